"""The key that makes an anchor of a link."""

import asyncio
import os

from forge_tui.core.layout import INBOX
from forge_tui.screens.dialogs.dialog import Picker
from forge_tui.screens.keys.decision_keys import anchor_mentions
from forge_tui.screens.keys.selection import named
from forge_tui.screens.tab_deck import TabDeck

_MENTIONS = "/"
"""No link has this path."""


async def anchor(deck: TabDeck) -> None:
    if deck.tab.LABEL == "Files":
        await _pick_item(deck)
    elif len(deck.tab.selection) > 1:
        anchor_mentions(deck)
    else:
        await _pick_link(deck)


def _write(deck: TabDeck, item_path: str, version: str, path: str) -> None:
    file = str(deck.session.forge.location.root / path)
    deck.session.write(lambda forge: forge.anchor_paths(item_path, [file], version))


async def _pick_link(deck: TabDeck) -> None:
    session, row = deck.session, deck.tab.selection[0]
    await asyncio.to_thread(session.links.wait)
    item = await asyncio.to_thread(session.slow.show, row.path)
    choices = [(link["path"], link["path"], link["why"]) for link in item["linked"]]
    root = session.forge.location.root
    if row.area != INBOX and any(os.path.exists(root / name.strip("/")) for name in item["mentions"]):
        choices.append((_MENTIONS, "all that it mentions", "  ".join(item["mentions"])))
    if not choices:
        session.tell(f"No more code is linked to {row.id}. Press {session.keys['edit']} to name its files.")
        return

    def chosen(path: str) -> None:
        if path == _MENTIONS:
            anchor_mentions(deck)
        else:
            _write(deck, row.path, row.version, path)

    await Picker(f"Anchor {named([row])} to", choices, spells_out=True).open(deck, chosen)


async def _pick_item(deck: TabDeck) -> None:
    assert deck.tab.list.current
    path, items = deck.tab.list.current.key, {item["path"]: item for item in deck.tab.seen.unanchored}
    choices = [(key, f"{item['id']} {item['title']}", "; ".join(item["why"])) for key, item in items.items()]
    picker = Picker(f"Anchor to {path}", choices, spells_out=True)
    await picker.open(deck, lambda key: _write(deck, key, items[key]["version"], path))
