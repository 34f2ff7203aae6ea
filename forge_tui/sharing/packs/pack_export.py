"""Building a pack from chosen scopes."""

import re
from collections.abc import Sequence
from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.layout import KNOWLEDGE, SKILLS, STORE, read_limited
from forge_tui.core.model.config import FORMAT
from forge_tui.core.model.item import Item
from forge_tui.core.model.scopes import is_within
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sharing.outgoing import outgoing
from forge_tui.sharing.packs.contents import (
    FILE_ID,
    MANIFEST,
    SKILL_PATH,
    is_wanted,
    manifest,
    require_name,
    require_version,
    shared_fields,
)


def export(store: Snapshot, folder: Path, name: str, scopes: Sequence[str], version: str | None) -> Json:
    """Again into the same folder, it replaces the items and skills, and leaves everything else."""
    was = _earlier_version(store, folder, require_name(name))
    version = version and require_version(version)
    everything, private, warnings = outgoing(store)
    public = [item for item in everything if _is_in(item, scopes)]
    eligible = [i for i in public if not i.withheld and (i.meta.expires_at or store.now.date()) >= store.now.date()]
    kept = {item.id: item for item in eligible if FILE_ID.fullmatch(item.id)}
    files = {
        f"{KNOWLEDGE}/{item.role}/{item.id}.md": Document.build(shared_fields(item, kept), item.body, item.path).text
        for item in kept.values()
    }
    for item in (item for item in public if item.status == "graduated"):
        path = (item.meta.graduated_to or "").removeprefix(f"{STORE}/")
        if SKILL_PATH.fullmatch(path) and (data := store.read(f"{STORE}/{path}")):
            files[path] = Document.from_bytes(data, path).text
    if not files:
        raise ForgeError(
            "empty", "Those scopes hold nothing that is in force and public.", "`forge-memory map` lists them."
        )
    new = {path: mask_secrets(text).encode() for path, text in files.items()}
    old = _earlier_files(folder) if was else {}
    version = version or ("0.1.0" if not was else was if old == new else _next(was))
    write_atomically(folder / MANIFEST, f'format = {FORMAT}\nname = "{name}"\nversion = "{version}"\n'.encode())
    for path in old.keys() - new.keys():
        (folder / path).unlink()
    for path, data in new.items():
        if old.get(path) != data:
            write_atomically(folder / path, data, durable=False)
    warnings += [f"{i.id} is left out: its id cannot be a file's name." for i in eligible if i.id not in kept]
    warnings += [
        f"{i.id} is left out until it is confirmed." for i in public if i.withheld in ("unconfirmed", "voided")
    ]
    warnings += [
        f"{i.id} is left out: it lacks {', '.join(i.missing_sections)}." for i in public if i.withheld == "incomplete"
    ]
    warnings += [f'No item has the scope "{scope}".' for scope in scopes if not any(_is_in(i, [scope]) for i in public)]
    counts = {"items": len(kept), "skills": len(new) - len(kept), "private": sum(_is_in(i, scopes) for i in private)}
    return {"path": str(folder), "name": name, "version": version, **counts, "warnings": warnings}


def _is_in(item: Item, scopes: Sequence[str]) -> bool:
    return not scopes or any(is_within(own, scope) for own in item.scope for scope in scopes)


def _earlier_version(store: Snapshot, folder: Path, name: str) -> str | None:
    if folder.is_relative_to(store.location.root / STORE):
        raise ForgeError("invalid", f"{folder} is inside the store.", "Name a folder for the pack alone.")
    if (folder / MANIFEST).exists():
        known, version = manifest(read_limited(folder / MANIFEST, MANIFEST), str(folder))
        if known != name:
            raise ForgeError("not_empty", f"{folder} holds the pack {known}.", "Name another folder, or use that name.")
        if any(
            file.is_symlink() for part in (KNOWLEDGE, SKILLS) for file in (folder / part, *(folder / part).rglob("*"))
        ):
            raise ForgeError("invalid", f"{folder} has a symbolic link among its items or skills.", "Remove it.")
        return version
    if any((folder / part).exists() for part in (KNOWLEDGE, SKILLS)):
        raise ForgeError("not_empty", f"{folder} is no pack, and has a folder that one would replace.", "Name another.")
    return None


def _earlier_files(folder: Path) -> dict[str, bytes]:
    paths = (file.relative_to(folder).as_posix() for file in folder.glob("*/**/*.md"))
    return {path: (folder / path).read_bytes() for path in paths if is_wanted(path)}


def _next(version: str) -> str:
    return re.sub(r"\d+(?=\D*$)", lambda number: str(int(number[0]) + 1), version)
