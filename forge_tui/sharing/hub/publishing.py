"""Replacing a project's mirror, all at once or not at all."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import CONFIG, Location
from forge_tui.core.model.config import parse_toml
from forge_tui.index.store_files import CommittedFiles
from forge_tui.sharing.hub.access import MIRRORED, require_name, require_publisher
from forge_tui.sharing.hub.address import Address
from forge_tui.sharing.hub.connection import Session, storable, transaction
from forge_tui.sharing.hub.edition import Edition, edition_of

_BATCH = 2_000


def publish(
    address: Address, location: Location, ref: str, name: str | None, today: str, force: bool, dry_run: bool
) -> Json:
    git, files = Git(location), CommittedFiles(location, ref)
    edition = edition_of(files, today)
    settings = parse_toml(plain_text(files.read(CONFIG) or b"", CONFIG), CONFIG)
    project = require_name(name or str(settings.get("project") or location.root.name))
    committed_at = int(git.run("show", "-s", "--no-show-signature", "--format=%ct", files.commit).text)
    with transaction(address, writes=True) as hub:
        _take(hub, project)
        before = hub.run("SELECT commit, committed_at, digest FROM forge_hub.projects WHERE project = :p", p=project)
        commit, at, digest = before[0] if before else (None, 0, None)
        if commit and not force:
            _require_successor(git, project, (commit, at), (files.commit, committed_at))
        changed = (commit, digest) != (files.commit, edition.digest)
        if changed and not dry_run:
            if digest != edition.digest:
                _replace_items(hub, project, edition)
            hub.run("DELETE FROM forge_hub.projects WHERE project = :p", p=project)
            hub.run(
                "INSERT INTO forge_hub.projects VALUES (:p, :commit, :at, :digest, :items)",
                p=project, commit=files.commit, at=committed_at, digest=edition.digest, items=len(edition.items),
            )  # fmt: skip
    waiting = ref == "HEAD" and git.status(".forge/knowledge")
    return {
        "project": project,
        "commit": files.commit,
        "previous": commit,
        "changed": changed,
        "items": len(edition.items),
        "private": edition.private,
        "warnings": edition.warnings + ["Changes that are not committed were not published."] * bool(waiting),
    }


def remove(hub: Session, project: str) -> Json:
    _take(hub, project)
    items = hub.value("SELECT items FROM forge_hub.projects WHERE project = :p", p=project)
    if items is None:
        raise ForgeError("not_found", f'The hub has no project "{project}".', "`forge-memory hub list` shows them.")
    for table in MIRRORED:
        hub.run(f"DELETE FROM forge_hub.{table} WHERE project = :p", p=project)
    return {"project": project, "items": items}


def _take(hub: Session, project: str) -> None:
    """One writer a project. Readers do not wait."""
    require_publisher(hub, project)
    hub.run("SELECT pg_advisory_xact_lock(hashtext('forge_hub'), hashtext(:p))", p=project)


def _require_successor(git: Git, project: str, old: tuple[str, int], new: tuple[str, int]) -> None:
    """A slow CI job, a side branch or a namesake must not replace what is there by accident."""
    if git.commit_of(old[0]) and not git.attempt("merge-base", "--is-ancestor", old[0], new[0]).code:
        return
    # A shallow clone cannot see its ancestors, so the dates must do.
    if git.run("rev-parse", "--is-shallow-repository").text == "true" and new[1] >= old[1]:
        return
    why = f'The hub has "{project}" at {old[0][:7]}, and {new[0][:7]} does not descend from that.'
    raise ForgeError("hub_ahead", why, "Pull first, choose another name with --as, or replace it with --force.")


def _replace_items(hub: Session, project: str, edition: Edition) -> None:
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
