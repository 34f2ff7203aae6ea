"""Keys that look things up, and change nothing."""

import asyncio
from collections.abc import Awaitable, Iterator

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.views.browse_views import CodePlace
from forge_tui.editor import open_in_editor
from forge_tui.screens.background import outside
from forge_tui.screens.dialogs.dialog import PageDialog, Picker
from forge_tui.screens.gate_page import WAITS_ELSEWHERE
from forge_tui.screens.item_pages import SIGNS, facts_table
from forge_tui.screens.keys.selection import named
from forge_tui.screens.tab_deck import TabDeck
from forge_tui.widgets.look import Look, text_of


def follow(deck: TabDeck) -> Awaitable[object] | None:
    links = deck.tab.links
    if len(links) == 1:
        deck.reveal([links[0].id])
        return None
    choices = {link.id: link for link in links}
    return Picker("Go to", list(choices.values())).open(deck, lambda key: deck.reveal([key]))


async def history(deck: TabDeck) -> None:
    from forge_tui.screens.dialogs.history_dialog import HistoryDialog

    row = deck.tab.current
    if row and row.area in (KNOWLEDGE, INBOX):
        versions = (await asyncio.to_thread(deck.session.forge.versions, row.path))["items"]
        await HistoryDialog(f"History of {named([row])}", versions).open(deck)
        return
    commits = (await asyncio.to_thread(deck.session.forge.history))["commits"]
    facts = [(f"{c['at'][:10]} {c['commit'][:7]}", f"{c['subject']} ({c['author']})") for c in commits]
    page = PageDialog("History of the store", lambda look, _: [facts_table(facts or [("", "No commit yet.")], look)])
    await page.open(deck)


def ask(deck: TabDeck) -> Awaitable[object]:
    from forge_tui.screens.dialogs.ask_dialog import AskDialog

    return AskDialog(deck.session).open(deck, lambda item_id: deck.reveal([item_id]))


def copy(deck: TabDeck, paths: bool = False) -> None:
    rows, entry = deck.tab.selection, deck.tab.list.current
    texts = [row.path if paths else row.id for row in rows] or [entry.key if entry else ""]
    deck.app.copy_to_clipboard(" ".join(texts))
    deck.session.tell(f"Copied {texts[0] if len(texts) == 1 else plural(len(texts), 'path' if paths else 'id')}")


async def open_code(deck: TabDeck) -> None:
    forge, entry = deck.session.forge, deck.tab.list.current
    places: list[CodePlace]
    if entry and deck.tab.LABEL == "Files":
        places = [{"path": entry.key, "line": 0, "kind": "anchor"}]
    else:
        places = (await asyncio.to_thread(forge.places, (deck.tab.current or deck.tab.selection[0]).path))["items"]

    def open_place(number: str) -> None:
        place = places[int(number)]
        try:
            outside(deck.app, lambda: open_in_editor(forge.location.root / place["path"], place["line"]))
        except ForgeError as error:
            deck.session.complain(error)

    if not places:
        deck.session.tell("It names no file that is here.")
    elif len(places) == 1:
        open_place("0")
    else:
        choices = [
            (str(at), place["kind"], f"{place['path']}:{place['line']}" if place["line"] else place["path"])
            for at, place in enumerate(places)
        ]
        await Picker("Open in your editor", choices).open(deck, open_place)


def show_help(deck: TabDeck, groups: dict[str, list[tuple[str, str]]]) -> Awaitable[object]:
    def page(look: Look, width: int) -> Iterator[RenderableType]:
        for title, entries in groups.items():
            yield Text(title, look.strong)
            yield from (text_of((f" {key:<9}", look.heading), help) for key, help in entries)
            yield Text()
        yield Text("Signs", look.strong)
        yield from (text_of((f" {sign:<9}", getattr(look, tone)), state) for state, (sign, tone) in SIGNS.items())
        yield text_of((f" {WAITS_ELSEWHERE:<9}", look.accent), "a candidate that waits aside, or on another branch")
        yield Text("\nThe scopes count items in force. ○ means that there are only others, and · none.", look.muted)
        yield Text("A gap is busy code with no item. The bar is how many recent commits changed it.", look.muted)

    return PageDialog("Keys", page).open(deck)
