"""What a pack holds, and what of it is kept. A pack is untrusted: only known keys of regular files are read."""

import re
from collections.abc import Collection
from typing import NamedTuple

from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import mask_secrets, mask_values
from forge_tui.core.format.text import one_line
from forge_tui.core.format.toml_text import parse_toml
from forge_tui.core.layout import KNOWLEDGE, SKILLS, is_record
from forge_tui.core.model.config import FORMAT, PACK_NAME
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.notices import Notice, NoticeKind

MANIFEST = "pack.toml"
FILE_ID = re.compile(r"(?i)(?!(?:con|prn|aux|nul|com\d|lpt\d|readme)(?:\.|$))[a-z0-9][a-z0-9_.-]{0,57}", re.ASCII)
"""An id that can be a file's name anywhere."""
SKILL_PATH = re.compile(rf"{SKILLS}/([a-z0-9]+(?:-[a-z0-9]+){{0,20}})/SKILL\.md")
_SHARED = (
    "knowledge_role type title summary scope status date owner related_files symbols concepts triggers evidence "
    "invalid_when applies_when expires_at index"
)


class Contents(NamedTuple):
    name: str
    version: str
    files: dict[str, bytes]
    """Of the items and skills, by their path in the pack."""


def is_wanted(path: str) -> bool:
    is_item = path.startswith(f"{KNOWLEDGE}/") and is_record(path.rpartition("/")[2])
    return is_item or path == MANIFEST or bool(SKILL_PATH.fullmatch(path))


def manifest(data: bytes | None, where: str) -> tuple[str, str]:
    if data is None:
        raise ForgeError("not_a_pack", f"{where} has no {MANIFEST}.", "Make a pack with `forge-memory pack export`.")
    given = parse_toml(plain_text(data, MANIFEST), f"{MANIFEST} of {where}")
    settings = {key.lower(): value for key, value in given.items()}
    if str(settings.get("format")) != str(FORMAT):
        why = f"{where} is not a pack of format {FORMAT}."
        raise ForgeError("newer_format", why, f"Upgrade Forge Memory, or correct `format` in its {MANIFEST}.")
    return require_name(str(settings.get("name", ""))), require_version(str(settings.get("version", "")))


def require_name(name: str) -> str:
    if not re.fullmatch(PACK_NAME, name):
        why = f'"{one_line(name, 60)}" cannot be a pack\'s name.'
        raise ForgeError("invalid", why, "Use up to 40 lower-case letters, digits and dashes.")
    return name


def require_version(version: str) -> str:
    if not re.fullmatch(r"[\w.+-]{1,40}", version, re.ASCII):
        raise ForgeError("invalid", f'"{one_line(version, 60)}" cannot be a version.', "Write it as 1.2.0.")
    return version


def shared_fields(item: Item, ids: Collection[str], prefix: str = "") -> Json:
    """Without its history, its confirmation and its checks, and with links to the pack's own `ids` alone."""
    known = item.meta.model_dump(mode="json", exclude_defaults=True) | {"status": item.status}
    links = {key: [prefix + other for other in known.get(key, ()) if other in ids] for key in ("links", "depends_on")}
    return {"id": prefix + item.id} | {key: known[key] for key in _SHARED.split() if key in known} | links


def as_used(
    contents: Contents, name: str, commit: str, warnings: list[Notice]
) -> tuple[dict[str, Item], dict[str, str]]:
    """The items by their own id, and the skills by name, as this project reads them."""
    items: dict[str, Item] = {}
    skills: dict[str, str] = {}
    folded: set[str] = set()
    for path, data in contents.files.items():
        try:
            doc = Document.from_bytes(data, path)
            if skill := SKILL_PATH.fullmatch(path):
                skills[skill[1]] = _inert_skill(skill[1], doc, name)
            elif (item := Item.of(doc)).status in IN_FORCE:
                if not FILE_ID.fullmatch(item.id) or item.id.casefold() in folded:
                    raise BadFile(path, 1, "Its id is used twice, or is not plain letters and digits.", "", "id")
                items[item.id] = item
                folded.add(item.id.casefold())
        except BadFile as error:
            warnings.append(Notice(NoticeKind.UNREADABLE, f"Left out of {name}: {mask_secrets(error.message)}"))
    used = {}
    for key, item in items.items():
        fields = shared_fields(item, items, f"{name}:")
        fields["evidence"] = [f"(in {name}) {cited}" for cited in item.meta.evidence]  # It is not in this repository.
        fields["links"] += fields.pop("depends_on")  # Upkeep is the pack's own affair.
        fields["from_pack"] = {"name": name, "version": contents.version, "commit": commit}
        used[key] = Item.build(item.path, mask_values(fields), mask_secrets(item.body))
        warnings += [Notice(NoticeKind.CAUTION, f"{name}:{key}: {caution}") for caution in item.cautions]
    return used, skills


def _inert_skill(name: str, doc: Document, pack: str) -> str:
    """Some agents run hooks that a skill's front matter names, and commands that follow a `!` in its text."""
    about = {"name": name, "description": one_line(str(doc.data.get("description") or name), 1000)}
    body = re.sub(r"(?m)^([ \t>]*(?:```+|~~~+)[ \t]*)!", r"\1", doc.body.replace("!`", "! `"))
    return mask_secrets(Document.build(about, f"{skill_mark(pack)}\n{body}", name).text)


def skill_mark(pack: str) -> str:
    return f"<!-- forge-memory: from the pack {pack} -->"
