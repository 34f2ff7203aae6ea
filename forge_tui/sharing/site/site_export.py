"""Which items the site shows, and the files that it is made of."""

import json
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

from forge_tui.core.errors import Json
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import digest
from forge_tui.core.model.item import Item
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sharing.outgoing import outgoing
from forge_tui.sharing.site.html_pages import Site, index_page, item_page
from forge_tui.sharing.site.safe_html import plain_words
from forge_tui.sharing.site.site_folder import replace_site

_LEFT_OUT = ("draft", "archived")
_ASSETS = ("site.css", "search.js")


def export_site(store: Snapshot, folder: Path) -> Json:
    public, private, warnings = outgoing(store)
    today = store.now.date().isoformat()
    views = [_view(item, today) for item in public if item.status not in _LEFT_OUT]
    _name_pages(views)
    site = Site(store.config.project, today, views)
    texts = {view["page"]: item_page(site, view) for view in views}
    texts |= {name: files(__package__).joinpath(name).read_text(encoding="utf-8") for name in _ASSETS}
    # A script, because a page that was opened as a file may not fetch one.
    texts["words.js"] = f"const WORDS = {json.dumps({view['page']: plain_words(view) for view in views})};\n"
    replace_site(store.location, folder, texts | {"index.html": index_page(site)})
    return {"path": str(folder), "items": len(views), "private": len(private), "warnings": warnings}


def _view(item: Item, today: str) -> Json:
    view: Json = mask_values(item.view() | {"body": item.body})
    if not item.withheld and (view["expires_at"] or today) < today:
        view["status"] = "expired"
    return view


def _name_pages(views: list[Json]) -> None:
    """An address lasts as long as its id, and is a file name on every system."""
    uses = Counter(view["id"].casefold() for view in views)
    for view in views:
        plain = re.sub(r"[^a-z0-9-]", "", view["id"].lower())
        apart = view["path"] if uses[view["id"].casefold()] > 1 else view["id"] if plain != view["id"].lower() else ""
        view["page"] = f"item-{plain}{f'_{digest(apart)[:8]}' if apart else ''}.html"
