"""What the keys do. Each gathers its input, calls one operation, and leaves the showing to the session."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text
from textual.app import SuspendNotSupported

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.lifecycle import IN_FORCE
from forge_tui.core.roles import ROLES
from forge_tui.core.text import plural
from forge_tui.editor import run_editor
from forge_tui.forge import Forge
from forge_tui.index.catalog import Row
from forge_tui.screens.ask_dialog import AskDialog
from forge_tui.screens.dialogs import Picker, Prompt, Reading
from forge_tui.screens.edit_dialog import EditDialog, Overtaken
from forge_tui.screens.pages import facts_table
from forge_tui.widgets.look import Look

if TYPE_CHECKING:
    from forge_tui.screens.workbench import Workbench

Handler = Callable[["Workbench"], Awaitable[object] | None]
Decision = Callable[[Forge, list[str], dict[str, str]], Json]


def _decide(bench: "Workbench", rows: list[Row], decision: Decision) -> None:
    """Act on rows as they were seen. Candidates leave the list at once, so the cursor is on the next."""
    versions = {row.path: row.version for row in rows}
    tab, marks = bench.tab, set(bench.tab.list.marks)
    tab.list.marks.clear()

    if tab.LABEL == "Due":
        tab.list.action_step(1)

    def complain(error: ForgeError) -> None:
        tab.list.marks |= marks
        tab.rebuild(rows[0].path)
        bench.session.complain(error)

    leaving = [row.path for row in rows if row.area == INBOX]
    bench.session.write(lambda forge: decision(forge, list(versions), versions), leaving, refused=complain)


def _named(rows: list[Row]) -> str:
    return f"{rows[0].id} {rows[0].title}" if len(rows) == 1 else plural(len(rows), "item")


def accept(bench: "Workbench", confirm: bool = False) -> None:
    tab, rows = bench.inbox, bench.tab.selection
    if bench.tab is tab and rows == [tab.current] and tab.seen and tab.choice.dropped:
        dropped, compared = tab.choice.dropped, tab.seen["compared"]
        _decide(bench, rows, lambda forge, refs, _: forge.accept_part(refs[0], dropped, compared, confirm))
    else:
        _decide(bench, rows, lambda forge, refs, versions: forge.accept(refs, versions=versions, confirm=confirm))


def confirm(bench: "Workbench") -> None:
    if bench.tab is bench.inbox:
        accept(bench, confirm=True)
    else:
        _decide(bench, bench.tab.selection, lambda forge, refs, versions: forge.confirm(refs, versions=versions))


def merge_into(bench: "Workbench") -> Awaitable[object]:
    row, nearest = bench.tab.selection[0], [near["path"] for near in (bench.tab.seen or {}).get("nearest", ())]
    items = [item for item in bench.session.rows(KNOWLEDGE) if item.status in IN_FORCE]
    items.sort(
        key=lambda item: (nearest.index(item.path) if item.path in nearest else len(nearest), item.title.casefold())
    )

    def merge(target: str) -> None:
        bench.session.write(
            lambda forge: forge.merge_into(row.path, target, row.version), done=lambda done: bench.reveal(done["ids"])
        )

    return Picker(f"Merge {_named([row])} into", [(item.path, item.id, item.title) for item in items]).open(
        bench, merge
    )


def review(bench: "Workbench") -> None:
    _decide(bench, bench.tab.selection, lambda forge, refs, versions: forge.review(refs, versions=versions))


def snooze(bench: "Workbench") -> None:
    _decide(bench, bench.tab.selection, lambda forge, refs, versions: forge.snooze(refs, versions=versions))


def anchor_mentions(bench: "Workbench") -> None:
    _decide(bench, bench.tab.selection, Forge.anchor_mentions)


def reanchor(bench: "Workbench") -> None:
    bench.session.write(Forge.reanchor)


def move(name: str) -> Handler:
    return lambda bench: _decide(bench, bench.tab.selection, lambda f, refs, seen: f.move(name, refs, versions=seen))


def flag(bench: "Workbench") -> Awaitable[object]:
    rows = bench.tab.selection

    def flagged(why: str) -> None:
        _decide(bench, rows, lambda forge, refs, versions: forge.move("flag", refs, why, versions))

    return Prompt(f"Flag {_named(rows)}", "what is doubtful?").open(bench, flagged)


def reject(bench: "Workbench") -> Awaitable[object]:
    rows = bench.tab.selection

    def rejected(why: str) -> None:
        bench.last_reason = why  # Offered again, for the next one or for a retry.
        _decide(bench, rows, lambda forge, refs, versions: forge.reject(refs, why, versions))

    prompt = Prompt(f"Reject {_named(rows)}", "why? Whoever proposes it again is told", bench.last_reason, True)
    return prompt.open(bench, rejected)


def supersede(bench: "Workbench") -> Awaitable[object]:
    old = bench.tab.selection[0]
    others = [row for row in bench.session.rows(KNOWLEDGE) if row.status in IN_FORCE and row.path != old.path]
    others.sort(key=lambda row: (row.role != old.role, row.scope != old.scope, row.title.casefold()))
    picker = Picker(f"What replaces {_named([old])}?", [(row.path, row.id, row.title) for row in others])
    return picker.open(bench, lambda new: bench.session.write(lambda forge: forge.supersede(old.path, new)))


def undo(bench: "Workbench") -> None:
    bench.session.write(Forge.undo, done=lambda result: bench.reveal(result["ids"], stay=True))


def commit(bench: "Workbench") -> None:
    bench.session.write(Forge.commit)


def import_documents(bench: "Workbench") -> Awaitable[object]:
    def start(path: str) -> None:
        bench.session.write(
            lambda forge: forge.import_documents([path] if path else []),
            done=lambda result: bench.reveal(result["ids"]),
        )

    hint = "a file or folder; leave it empty for whatever is found"
    return Prompt("Import into the inbox", hint).open(bench, start)


def new(bench: "Workbench") -> Awaitable[object]:
    grid = bench.map.grid

    def write(role: str) -> None:
        template = bench.session.forge.template(role, grid.scope or "project")
        title = f"New {role}: active once it has {' and '.join(ROLES[role].required)}, else a draft"
        dialog = EditDialog(bench.session, title, template, lambda forge, text: forge.new(role, text, accept=None))
        dialog.open(bench, lambda result: bench.reveal(result["ids"]))

    roles = [(role.name, role.name, role.question) for role in ROLES.values()]
    return Picker("What does it answer?", roles, grid.role or "rationale").open(bench, write)


async def edit(bench: "Workbench", outside: bool = False) -> None:
    entry = bench.tab.list.current
    if entry and entry.problem:
        return _mend(bench, entry.problem.file)
    row = bench.tab.current or bench.tab.selection[0]
    seen = await asyncio.to_thread(bench.session.forge.editable, row.path)

    def save(forge: Forge, text: str) -> Json:
        try:
            return forge.edit(row.path, text, version=seen["version"])
        except ForgeError as error:
            if error.code != "changed":
                raise
            seen.update(forge.rebased(row.path, seen["text"], text))
            raise Overtaken(seen["merged"], seen["clean"]) from None

    dialog = EditDialog(bench.session, f"Edit {_named([row])}", seen["text"], save, outside)
    await dialog.open(bench, lambda result: bench.reveal(result["ids"], stay=True))
    return None


def _mend(bench: "Workbench", path: str) -> None:
    """The core cannot read this file, so its owner edits it by hand."""
    file = bench.session.forge.location.stored(path)
    try:
        with bench.app.suspend():
            try:
                run_editor(file)
                bench.session.tell("Press C to commit your edit.")
            except ForgeError as error:
                bench.session.complain(error)
    except SuspendNotSupported:
        bench.session.tell(f"Open {path} in your editor.")


async def history(bench: "Workbench") -> None:
    row = bench.tab.current if bench.tab is not bench.conflicts else None
    found = await asyncio.to_thread(bench.session.forge.history, row.path if row else None)

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        steps = [
            (step["at"][:10], f"{step['op']} → {step['status']}, by {step['by']}" + f"\n{step['why']}".rstrip())
            for step in reversed(found["revisions"])
        ]
        commits = [(f"{c['at'][:10]} {c['commit'][:7]}", f"{c['subject']} ({c['author']})") for c in found["commits"]]
        for title, facts in (("Revisions", steps), ("Commits", commits or [("", "None yet.")])):
            if facts:
                yield from (Text(title, look.heading), facts_table(facts, look), Text())

    await bench.app.push_screen(Reading(f"History of {_named([row]) if row else 'the store'}", page))


def ask(bench: "Workbench") -> Awaitable[object]:
    return AskDialog(bench.session).open(bench, lambda item_id: bench.reveal([item_id]))
