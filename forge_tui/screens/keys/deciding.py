"""Keys that decide on items."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.forge import Forge
from forge_tui.index.catalog import Row
from forge_tui.screens.dialogs.small import Picker, Prompt

if TYPE_CHECKING:
    from forge_tui.screens.workbench import Workbench

Handler = Callable[["Workbench"], Awaitable[object] | None]
Decision = Callable[[Forge, list[str], dict[str, str]], Json]
_SETTABLE = {
    "scope": "such as payments/webhooks",
    "owner": "who to ask, such as @payments",
    "review_at": "a day to look again, as YYYY-MM-DD",
    "expires_at": "a day after which it no longer holds",
    "private": "true keeps it out of packs, the hub and exports",
}


def _decide(bench: "Workbench", rows: list[Row], decision: Decision) -> None:
    """Act on rows as they were seen. Candidates and due items leave the list at once, so the cursor is on the next."""
    versions = {row.path: row.version for row in rows}
    tab, marks = bench.tab, set(bench.tab.list.marks)
    tab.list.marks.clear()

    def complain(error: ForgeError) -> None:
        tab.list.marks |= marks
        tab.rebuild(rows[0].path)
        bench.session.complain(error)

    leaving = [row.path for row in rows if row.area == INBOX or tab.LABEL == "Due"]
    bench.session.write(lambda forge: decision(forge, list(versions), versions), leaving, refused=complain)


def named(rows: list[Row]) -> str:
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

    return Picker(f"Merge {named([row])} into", [(item.path, item.id, item.title) for item in items]).open(bench, merge)


def review(bench: "Workbench") -> None:
    _decide(bench, bench.tab.selection, lambda forge, refs, versions: forge.review(refs, versions=versions))


def snooze(bench: "Workbench") -> None:
    _decide(bench, bench.tab.selection, lambda forge, refs, versions: forge.snooze(refs, versions=versions))


def anchor_mentions(bench: "Workbench") -> None:
    _decide(bench, bench.tab.selection, Forge.anchor_mentions)


def reanchor(bench: "Workbench") -> None:
    bench.session.write(Forge.reanchor)


def move(bench: "Workbench", name: str) -> None:
    _decide(bench, bench.tab.selection, lambda forge, refs, versions: forge.move(name, refs, versions=versions))


def flag(bench: "Workbench") -> Awaitable[object]:
    rows = bench.tab.selection

    def flagged(why: str) -> None:
        _decide(bench, rows, lambda forge, refs, versions: forge.move("flag", refs, why, versions))

    return Prompt(f"Flag {named(rows)}", "what is doubtful?").open(bench, flagged)


def reject(bench: "Workbench") -> Awaitable[object]:
    rows = bench.tab.selection

    def rejected(why: str) -> None:
        bench.session.reasons["reject"] = why  # Offered again, for the next one or for a retry.
        _decide(bench, rows, lambda forge, refs, versions: forge.reject(refs, why, versions))

    prompt = Prompt(
        f"Reject {named(rows)}", "why? Whoever proposes it again is told", bench.session.reasons["reject"], True
    )
    return prompt.open(bench, rejected)


def supersede(bench: "Workbench") -> Awaitable[object]:
    old = bench.tab.selection[0]
    others = [row for row in bench.session.rows(KNOWLEDGE) if row.status in IN_FORCE and row.path != old.path]
    others.sort(key=lambda row: (row.role != old.role, row.scope != old.scope, row.title.casefold()))
    picker = Picker(f"What replaces {named([old])}?", [(row.path, row.id, row.title) for row in others])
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


def set_key(bench: "Workbench") -> Awaitable[object]:
    rows = bench.tab.selection

    def ask_value(key: str) -> None:
        def given(value: str) -> None:
            _decide(bench, rows, lambda forge, refs, versions: forge.set_keys(refs, {key: value}, versions))

        Prompt(f"Set {key} on {named(rows)}", f"{_SETTABLE[key]}; empty removes it").open(bench, given)

    return Picker(f"Set on {named(rows)}", [(key, key, hint) for key, hint in _SETTABLE.items()]).open(bench, ask_value)


def promote(bench: "Workbench") -> None:
    path = bench.tab.selection[0].path
    bench.session.write(lambda forge: forge.promote(path), done=lambda result: bench.reveal(result["ids"]))


def finish_task(bench: "Workbench") -> None:
    path = bench.tab.selection[0].path
    bench.session.write(lambda forge: forge.checkpoint_task(path, finish=True))
