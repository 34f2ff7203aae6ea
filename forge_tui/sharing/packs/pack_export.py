"""Building a pack from chosen scopes."""

import re
from collections.abc import Sequence
from pathlib import Path

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.toml_text import parse_toml, with_setting
from forge_tui.core.layout import KNOWLEDGE, SKILLS, STORE, read_limited
from forge_tui.core.model.config import FORMAT
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, has_expired
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.scopes import is_within
from forge_tui.core.model.views.sharing_views import ExportedPack
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sharing.export_folder import FolderExport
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

_HASHES = ".forge-pack.json"
_HASHES_KEY = "hashes"
"""In pack.toml, it names that file. An earlier release drops it, which shows that the hashes are out of date."""


def export(store: Snapshot, folder: Path, name: str, scopes: Sequence[str], version: str | None) -> ExportedPack:
    was = _earlier_version(store, folder, require_name(name))
    version = version and require_version(version)
    everything, private, warnings = outgoing(store)
    public = [item for item in everything if _is_in(item, scopes)]
    eligible = [i for i in public if not i.withheld and not has_expired(i.meta.expires_at, store.now.date())]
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
    settings = _settings(folder, name)
    is_recorded = _HASHES_KEY in parse_toml(plain_text(settings, MANIFEST), MANIFEST) and (folder / _HASHES).exists()
    texts = {path: mask_secrets(text) for path, text in files.items()}
    writer = FolderExport(folder, texts, _HASHES, _is_content, [] if is_recorded else _contents_of(folder))
    version = version or _next_version(was, bool(writer.changed))
    settings = with_setting(settings, MANIFEST, ["version"], version)
    write_atomically(
        folder / MANIFEST, settings
    )  # First, so that an export that is cut short still raises the version.
    warnings += writer.write()
    write_atomically(folder / MANIFEST, with_setting(settings, MANIFEST, [_HASHES_KEY], _HASHES))
    left_out = [f"{i.id} is left out: its id cannot be a file's name." for i in eligible if i.id not in kept]
    left_out += [f"{i.id} is left out until it is confirmed." for i in public if i.withheld in AWAITS_CONFIRMATION]
    left_out += [
        f"{i.id} is left out: it lacks {', '.join(i.missing_sections)}." for i in public if i.withheld == "incomplete"
    ]
    warnings += [Notice(NoticeKind.LEFT_OUT, why) for why in left_out]
    unused = (scope for scope in scopes if not any(_is_in(item, [scope]) for item in public))
    warnings += [Notice(NoticeKind.NOT_FOUND, f'No item has the scope "{scope}".') for scope in unused]
    return {
        "path": str(folder),
        "name": name,
        "version": version,
        "items": len(kept),
        "skills": len(files) - len(kept),
        "private": sum(_is_in(item, scopes) for item in private),
        "warnings": sentences_of(warnings),
    }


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


def _settings(folder: Path, name: str) -> bytes:
    if (folder / MANIFEST).exists():
        return read_limited(folder / MANIFEST, MANIFEST)
    return f'format = {FORMAT}\nname = "{name}"\n'.encode()


def _is_content(path: str) -> bool:
    return path != MANIFEST and is_wanted(path)


def _contents_of(folder: Path) -> list[str]:
    return list(filter(_is_content, (file.relative_to(folder).as_posix() for file in folder.glob("*/**/*.md"))))


def _next_version(was: str | None, has_changed: bool) -> str:
    if not was:
        return "0.1.0"
    if not has_changed:
        return was
    return re.sub(r"\d+(?=\D*$)", lambda number: str(int(number[0]) + 1), was)
