"""The store as a bundle: a concept for each item, and an index."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import yaml

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.secrets import mask_secrets, mask_values
from forge_tui.core.format.text import plural, slug
from forge_tui.core.layout import STORE
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, ID_LISTS
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.views.sharing_views import Exported
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sharing.export_folder import FolderExport
from forge_tui.sharing.outgoing import outgoing
from forge_tui.sources.okf.vocabulary import LOCAL, OURS, STANDARD, STATUS_OF, VERSION, listed, stale_after, table

MANIFEST = ".forge-export.json"


def export_okf(store: Snapshot, folder: Path) -> Exported:
    for inner in (store.location.root / STORE, store.location.git_dir, store.location.common_dir):
        if folder.is_relative_to(inner):
            raise ForgeError("in_store", f"{folder} is inside {inner.name}.", "Name a folder of its own.")
    items, warnings = _shared_items(store)
    ids = {item.id.casefold() for item in items}
    concepts: dict[str, Item] = {}
    for item in items:
        stem = f"{item.role}/{slug(item.id) or 'item'}-{slug(mask_secrets(item.title))}".rstrip("-")
        is_free = f"{stem}.md" not in concepts and stem.rpartition("/")[2] not in ("index", "log")
        concepts[f"{stem}.md" if is_free else f"{stem}-{len(concepts)}.md"] = item
    texts = {path: _concept(item, store.config.project, ids) for path, item in concepts.items()}
    export = FolderExport(folder, texts | {"index.md": _index(concepts)}, MANIFEST, lambda path: path.endswith(".md"))
    return {
        "path": str(folder),
        "items": len(texts.keys() - export.kept),
        "warnings": sentences_of(warnings + export.write()),
    }


def _shared_items(store: Snapshot) -> tuple[list[Item], list[Notice]]:
    public, private, warnings = outgoing(store)
    # A draft is not yet offered to anybody, and `init` makes six.
    items = [item for item in public if item.status != "draft" or item.meta.source]
    if private:
        warnings.append(Notice(NoticeKind.LEFT_OUT, f"Left out {plural(len(private), 'private item')}."))
    return items, warnings


def _concept(item: Item, project: str, exported: Collection[str]) -> str:
    meta, earlier = item.meta, table(item.doc.data.get("imported"))
    earlier = earlier if "type" in earlier else {}  # What a concept came with goes out again.
    described = {table(entry).get("resource"): entry for entry in listed(earlier.get("sources")) if _is_source(entry)}
    cited = [*meta.evidence, *([meta.source.path] if meta.source and not earlier else [])]
    ours = {
        key: value for key, value in item.doc.data.items() if key not in (*LOCAL, *STANDARD, *ID_LISTS, "graduated_to")
    }
    ours |= {"project": project, "knowledge_role": item.role, "status": item.status, "scope": item.scope}
    ours |= {key: [other for other in getattr(meta, key) if other.casefold() in exported] for key in ID_LISTS}
    # A rule that nobody here stands behind must not pass for settled elsewhere.
    is_unconfirmed = item.confirmation in AWAITS_CONFIRMATION and STATUS_OF[item.status] == "stable"
    checks = [check for check in (meta.verified, meta.confirmed) if check and not is_unconfirmed]
    front = {
        "type": meta.type or ROLES[item.role].type,
        "title": item.title,
        "description": meta.summary,
        "tags": meta.concepts,
        "status": "draft" if is_unconfirmed else STATUS_OF[item.status],
        "stale_after": stale_after(meta.review_at, meta.expires_at),
        "sources": [described.get(c, {"resource": c}) for c in dict.fromkeys(cited) if c != earlier.get("resource")],
        "generated": _event(**table(earlier.get("generated"))),
        "verified": _events([*map(table, listed(earlier.get("verified"))), *(c.model_dump() for c in checks)]),
    }
    front |= {key: value for key, value in earlier.items() if key not in (*front, "as_written")}
    ours["unconfirmed"] = is_unconfirmed
    front[OURS] = {key: value for key, value in ours.items() if value}
    given = mask_values({key: value for key, value in front.items() if value})
    written = yaml.safe_dump(given, allow_unicode=True, sort_keys=False, width=1 << 20)
    return f"---\n{written}---\n{mask_secrets(item.body)}"


def _is_source(entry: object) -> bool:
    return isinstance(table(entry).get("resource"), str)


def _event(by: object = "", at: object = "", **others: object) -> Json:
    with suppress(ValueError):
        datetime.fromisoformat(str(at))
        return {"by": by, "at": at} if by else {}
    return {}


def _events(events: list[Json]) -> list[Json]:
    return list({str(event): event for event in (_event(**given) for given in events) if event}.values())


def _index(concepts: dict[str, Item]) -> str:
    lines = [f'---\nokf_version: "{VERSION}"\n---']
    for role in ROLES.values():
        if entries := [_entry(path, item) for path, item in concepts.items() if item.role == role.name]:
            lines += [f"\n# {role.name.capitalize()}: {role.question}\n", *entries]
    return mask_secrets("\n".join(lines if concepts else [*lines, "\n# Knowledge"])) + "\n"


def _entry(path: str, item: Item) -> str:
    title, summary = (re.sub(r"[\\\[\]<>]", r"\\\g<0>", mask_secrets(text)) for text in (item.title, item.meta.summary))
    return f"* [{title}]({quote(path)})" + (f" - {summary}" if summary != title else "")
