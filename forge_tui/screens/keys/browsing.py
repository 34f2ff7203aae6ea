"""Keys that look things up, and change nothing."""

import asyncio
from collections.abc import Awaitable, Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.editor import open_in_editor
from forge_tui.screens.background import outside
from forge_tui.screens.dialogs.ask import AskDialog
from forge_tui.screens.dialogs.history import HistoryDialog
from forge_tui.screens.dialogs.small import Picker, Reading
from forge_tui.screens.keys.deciding import named
from forge_tui.screens.keys.table import CHANGING, LOOKING, MOVING
from forge_tui.screens.pages import SIGNS, facts_table
from forge_tui.widgets.look import Look, text_of

if TYPE_CHECKING:
    from forge_tui.screens.workbench import Workbench


def follow(bench: "Workbench") -> Awaitable[object] | None:
    links = bench.tab.links
    if len(links) == 1:
        bench.reveal([links[0][0]])
        return None
    choices = {key: (key, relation, title) for key, relation, title in links}
    return Picker("Go to", list(choices.values())).open(bench, lambda key: bench.reveal([key]))


async def history(bench: "Workbench") -> None:
    row = bench.tab.current
    if row and row.area in (KNOWLEDGE, INBOX):
        versions = (await asyncio.to_thread(bench.session.forge.versions, row.path))["items"]
        await HistoryDialog(f"History of {named([row])}", versions).open(bench)
        return
    commits = (await asyncio.to_thread(bench.session.forge.history))["commits"]
    facts = [(f"{c['at'][:10]} {c['commit'][:7]}", f"{c['subject']} ({c['author']})") for c in commits]
    page = Reading("History of the store", lambda look, _: [facts_table(facts or [("", "No commit yet.")], look)])
    await page.open(bench)


def ask(bench: "Workbench") -> Awaitable[object]:
    return AskDialog(bench.session).open(bench, lambda item_id: bench.reveal([item_id]))


def copy(bench: "Workbench", paths: bool = False) -> None:
    rows, entry = bench.tab.selection, bench.tab.list.current
    texts = [row.path if paths else row.id for row in rows] or [entry.key if entry else ""]
    bench.app.copy_to_clipboard(" ".join(texts))
    bench.session.tell(f"Copied {texts[0] if len(texts) == 1 else plural(len(texts), 'path' if paths else 'id')}")


async def open_code(bench: "Workbench") -> None:
    forge, entry = bench.session.forge, bench.tab.list.current
    places: list[Json]
    if entry and bench.tab.LABEL == "Files":
        places = [{"path": entry.key, "line": 0}]
    else:
        places = (await asyncio.to_thread(forge.places, (bench.tab.current or bench.tab.selection[0]).path))["items"]

    def open_place(number: str) -> None:
        place = places[int(number)]
        try:
            outside(bench.app, lambda: open_in_editor(forge.location.root / place["path"], place["line"]))
        except ForgeError as error:
            bench.session.complain(error)

    if not places:
        bench.session.tell("It names no file that is here.")
    elif len(places) == 1:
        open_place("0")
    else:
        named_places = [f"{place['path']}" + f":{place['line']}" * bool(place["line"]) for place in places]
        choices = [(str(at), places[at]["kind"], name) for at, name in enumerate(named_places)]
        await Picker("Open in your editor", choices).open(bench, open_place)


def show_help(bench: "Workbench") -> Awaitable[object]:
    keys, groups = bench.session.keys, LOOKING if bench.session.read_only else LOOKING | CHANGING
    rows = {title: [(keys[action.label], action.help) for action in actions] for title, actions in groups.items()}

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        for title, entries in ({"Move": list(MOVING)} | rows).items():
            yield Text(title, look.strong)
            yield from (text_of((f" {key:<9}", look.heading), help) for key, help in entries)
            yield Text()
        yield Text("Signs", look.strong)
        yield from (text_of((f" {sign:<9}", getattr(look, tone)), state) for state, (sign, tone) in SIGNS.items())
        yield Text("\nThe grid counts items in force. ○ means that there are only others, and · none.", look.muted)

    return Reading("Keys", page).open(bench)
