"""Replacing a project's mirror, all at once or not at all."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.toml_text import parse_toml
from forge_tui.core.git.ancestry import is_ancestor, is_shallow
from forge_tui.core.git.history import commit_at
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import CONFIG, KNOWLEDGE, STORE, Location
from forge_tui.core.model.followed import Followed
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.views.sharing_views import HubPublication, HubRemoval
from forge_tui.index.store_files import CommittedFiles
from forge_tui.sharing.hub.access import MIRRORED, require_name, require_publisher
from forge_tui.sharing.hub.address import Address
from forge_tui.sharing.hub.connection import HubSession, storable, transaction
from forge_tui.sharing.hub.edition import Edition, edition_of

_BATCH = 2_000


class _Earlier(NamedTuple):
    """What the hub has of a project."""

    commit: str | None = None
    committed_at: int = 0
    digest: str | None = None


def publish(
    address: Address,
    location: Location,
    ref: str,
    name: str | None,
    today: str,
    force: bool,
    dry_run: bool,
    followed: Followed,
) -> HubPublication:
    git, files = Git(location), CommittedFiles(location, ref)
    if files.commit == git.commit_of("HEAD"):  # Documents are followed as of HEAD alone.
        uncommitted = git.status(STORE)
        files.files |= {path: data for path, data in followed.files.items() if path not in uncommitted}
    edition = edition_of(files, today)
    settings = parse_toml(plain_text(files.read(CONFIG) or b"", CONFIG), CONFIG)
    project = require_name(name or str(settings.get("project") or location.root.name))
    committed_at = commit_at(git, files.commit).committed_at
    with transaction(address, writes=True) as hub:
        _take(hub, project)
        rows = hub.run("SELECT commit, committed_at, digest FROM forge_hub.projects WHERE project = :p", p=project)
        before = _Earlier(*rows[0]) if rows else _Earlier()
        if not force:
            _require_successor(git, project, before, files.commit, committed_at)
        changed = (before.commit, before.digest) != (files.commit, edition.digest)
        if changed and not dry_run:
            if before.digest != edition.digest:
                _replace_items(hub, project, edition)
            hub.run("DELETE FROM forge_hub.projects WHERE project = :p", p=project)
            hub.run(
                "INSERT INTO forge_hub.projects VALUES (:p, :commit, :at, :digest, :items)",
                p=project, commit=files.commit, at=committed_at, digest=edition.digest, items=len(edition.items),
            )  # fmt: skip
    warnings = list(edition.warnings)
    if ref == "HEAD" and git.status(f"{STORE}/{KNOWLEDGE}"):
        warnings.append(Notice(NoticeKind.UNCOMMITTED, "Changes that are not committed were not published."))
    return {
        "project": project,
        "commit": files.commit,
        "previous": before.commit,
        "changed": changed,
        "items": len(edition.items),
        "private": edition.private,
        "warnings": sentences_of(warnings),
    }


def remove(hub: HubSession, project: str) -> HubRemoval:
    _take(hub, project)
    items = hub.value("SELECT items FROM forge_hub.projects WHERE project = :p", p=project)
    if items is None:
        raise ForgeError("not_found", f'The hub has no project "{project}".', "`forge-memory hub list` shows them.")
    for table in MIRRORED:
        hub.run(f"DELETE FROM forge_hub.{table} WHERE project = :p", p=project)
    return {"project": project, "items": items}


def _take(hub: HubSession, project: str) -> None:
    """One writer a project. Readers do not wait."""
    require_publisher(hub, project)
    hub.run("SELECT pg_advisory_xact_lock(hashtext('forge_hub'), hashtext(:p))", p=project)


def _require_successor(git: Git, project: str, before: _Earlier, commit: str, committed_at: int) -> None:
    """A slow CI job, a side branch or a namesake must not replace what is there by accident."""
    if not before.commit or is_ancestor(git, before.commit, commit):
        return
    # A shallow clone cannot see its ancestors, so the dates must do.
    if is_shallow(git) and committed_at >= before.committed_at:
        return
    why = f'The hub has "{project}" at {before.commit[:7]}, and {commit[:7]} does not descend from that.'
    raise ForgeError("hub_ahead", why, "Pull first, choose another name with --as, or replace it with --force.")


def _replace_items(hub: HubSession, project: str, edition: Edition) -> None:
    tables: dict[str, tuple[str, Iterator[tuple[Any, ...]]]] = {
        "items": ("number id path words document", edition.item_rows()),
        "keys": ("kind key written number", edition.key_rows(project)),
        "terms": ("term items heads numbers weights", edition.term_rows()),
    }
    for table, (columns, rows) in tables.items():
        hub.run(f"DELETE FROM forge_hub.{table} WHERE project = :p", p=project)
        names = columns.split()
        # COPY would be quicker, but row-level security rules it out.
        while batch := [dict(zip(names, map(_cell, row), strict=True)) for row in islice(rows, _BATCH)]:
            hub.run(
                f"INSERT INTO forge_hub.{table} (project, {', '.join(names)}) SELECT :p, {', '.join(names)}"
                f" FROM json_populate_recordset(NULL::forge_hub.{table}, :batch)",
                p=project, batch=json.dumps(batch, ensure_ascii=False),
            )  # fmt: skip


def _cell(value: Any) -> Any:
    return storable(value) if isinstance(value, str) else value
