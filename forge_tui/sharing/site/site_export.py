"""Which items the site shows, the files that it is made of, and where they may go."""

import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import digest
from forge_tui.core.layout import CONFLICTS, STORE, Location, read_limited
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import has_expired
from forge_tui.core.model.notices import Notice, sentences_of
from forge_tui.core.model.record_numbers import number_of_item
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.views.sharing_views import ExportedSite
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sharing.export_folder import FolderExport
from forge_tui.sharing.outgoing import outgoing
from forge_tui.sharing.site.html_pages import index_page, item_page
from forge_tui.sharing.site.link_targets import LinkTargets
from forge_tui.sharing.site.repository_files import RepositoryFiles
from forge_tui.sharing.site.search_data import search_script
from forge_tui.sharing.site.site_items import Site, SiteItem

_LEFT_OUT = ("draft", "archived")
_ASSETS = ("site.css", "ranking.js", "search.js")
_OURS = re.compile(r"item-[a-z0-9_-]*\.html|index\.html|site\.css|(?:ranking|search|words)\.js")
_HASHES = ".forge-site.json"
_NAMES = ".forge-site"
"""The list that earlier releases go by. They drop `_HASHES` from it, which shows that those are out of date."""
_ELSEWHERE = "Name a new or empty folder."


def export_site(store: Snapshot, folder: Path) -> ExportedSite:
    public, private, warnings = outgoing(store)
    today = store.now.date().isoformat()
    views = [_view(item, today) for item in public if item.status not in _LEFT_OUT]
    _name_pages(views)
    site = Site(store.config.project, today, views, _open_conflicts(store))
    targets = LinkTargets(views, RepositoryFiles(store.git, folder))
    texts = {view["page"]: item_page(site, view, targets) for view in views}
    texts |= {name: files(__package__).joinpath(name).read_text(encoding="utf-8") for name in _ASSETS}
    texts["words.js"] = search_script(views)
    warnings += _write(store.location, folder, texts | {"index.html": index_page(site)})
    return {"path": str(folder), "items": len(views), "private": len(private), "warnings": sentences_of(warnings)}


def _open_conflicts(store: Snapshot) -> list[list[str]]:
    conflicts = (conflict.meta for conflict in store.all(Conflict, CONFLICTS))
    return [[side.id for side in meta.sides.values()] for meta in conflicts if meta.status != "resolved"]


def _view(item: Item, today: str) -> SiteItem:
    view: SiteItem = {**item.view(), "body": item.body, "page": "", "number": ""}
    view["number"] = str(number_of_item(view) or "")
    if not item.withheld and has_expired(view["expires_at"], today):
        view["status"] = "expired"
    return mask_values(view)


def _name_pages(views: list[SiteItem]) -> None:
    """An address lasts as long as its id, and is a file name on every system."""
    uses = Counter(view["id"].casefold() for view in views)
    for view in views:
        name = re.sub(r"[^a-z0-9-]", "", view["id"].lower())
        if uses[view["id"].casefold()] > 1:
            name += f"_{digest(view['path'])[:8]}"
        elif name != view["id"].lower():
            name += f"_{digest(view['id'])[:8]}"
        view["page"] = f"item-{name}.html"


def _write(location: Location, folder: Path, texts: dict[str, str]) -> list[Notice]:
    if any(folder.is_relative_to(kept) for kept in (location.root / STORE, location.git_dir, location.common_dir)):
        raise ForgeError("folder_in_use", f"{folder} belongs to the store or to Git.", _ELSEWHERE)
    names = []
    if (folder / _NAMES).exists():
        names = read_limited(folder / _NAMES, str(folder / _NAMES)).decode("utf-8", "replace").split()
    elif folder.exists() and not (folder / _HASHES).exists() and not _is_empty(folder):
        raise ForgeError("folder_in_use", f"{folder} holds something other than an exported site.", _ELSEWHERE)
    is_recorded = _HASHES in names and (folder / _HASHES).exists()
    unrecorded = [] if is_recorded else list(filter(_OURS.fullmatch, names))
    export = FolderExport(folder, texts, _HASHES, _OURS.fullmatch, unrecorded)
    if export.foreign:
        why = f"{folder / export.foreign[0]} was not written by an export."
        raise ForgeError("folder_in_use", why, f"Move it. {_ELSEWHERE}")
    warnings = export.write()
    write_atomically(folder / _NAMES, "".join(f"{name}\n" for name in sorted({_HASHES, *texts, *export.kept})).encode())
    return warnings


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and all(entry.name.startswith(".") for entry in folder.iterdir())
