"""`check`: everything that can be wrong with the store as it stands. Each check is a row of one table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from forge_tui.core.errors import BadFile, Problem, Severity
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.secrets import ALLOW_MARKER, find_secrets
from forge_tui.core.layout import AREAS, CONFIG, INBOX, KNOWLEDGE, REJECTED, Location
from forge_tui.core.model.followed import Followed
from forge_tui.core.model.lifecycle import ID_LISTS, IN_FORCE, IdListKey
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.upkeep_views import CheckReport, DueItem
from forge_tui.index.catalog import Catalog, Row
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.upkeep.branch import Branch
from forge_tui.upkeep.gone_code import BODY
from forge_tui.upkeep.graduation import violations
from forge_tui.upkeep.owners import Owners


class _Inspected(NamedTuple):
    views: list[ItemView]
    """Of the items and the candidates."""
    rejected: list[Row]
    due: list[DueItem]
    texts: dict[str, str]
    prints: Fingerprints


def _at(view: ItemView, field: str, why: str, fix: str, severity: Severity = "error") -> Problem:
    return Problem(view["path"], 0, why, fix, field, severity)


def _duplicate_ids(subject: _Inspected) -> Iterator[Problem]:
    by_id = defaultdict(list)
    for view in subject.views:
        by_id[view["id"].casefold()].append(view)
    for views in (views for views in by_id.values() if len(views) > 1):
        for view in views:
            others = ", ".join(other["path"] for other in views if other is not view)
            yield _at(view, "id", f"{others} has the id {view['id']} too.", "Give one of them another id.")


def _also_rejected(subject: _Inspected) -> Iterator[Problem]:
    """One clone accepted an item, another rejected it, and the two were merged."""
    rejected = {row.id.casefold(): row.path for row in subject.rejected}
    for view in subject.views:
        if view["status"] in IN_FORCE and view["withheld"] != INBOX and (path := rejected.get(view["id"].casefold())):
            fix = "If the rejection holds, archive the item. If not, delete that file."
            yield _at(view, "status", f"It is in force, but {path} says that it was rejected.", fix, "warning")


def _broken_links(subject: _Inspected) -> Iterator[Problem]:
    known = {view["id"].casefold() for view in subject.views}
    for view in (view for view in subject.views if view["withheld"] != INBOX):
        for field in ID_LISTS:
            for name in view[field]:
                if name.casefold() not in known and not _may_be_elsewhere(field, name):
                    yield _at(view, field, f"No item has the id {name}.", "Correct the id, or remove it.")


def _may_be_elsewhere(field: IdListKey, name: str) -> bool:
    """A link may be a path or a URL, and a pack may have dropped an item that was replaced here."""
    if field == "links":
        return "/" in name or "." in name
    return field == "supersedes" and ":" in name


def _cycles(subject: _Inspected) -> Iterator[Problem]:
    by_id = {view["id"].casefold(): view for view in subject.views}

    def edges(field: IdListKey) -> dict[str, set[str]]:
        return {key: {name.casefold() for name in view[field]} & by_id.keys() for key, view in by_id.items()}

    supersedes = edges("supersedes")
    for old, successors in edges("superseded_by").items():
        for new in successors:
            supersedes[new].add(old)
    for field, graph in (("supersedes", supersedes), ("depends_on", edges("depends_on"))):
        while cycle := _a_cycle(graph):
            chain = " → ".join(by_id[key]["id"] for key in cycle)
            yield _at(by_id[cycle[0]], field, f"This goes in a circle: {chain}.", "Remove one of those links.")
            graph[cycle[0]] = set()


def _a_cycle(graph: dict[str, set[str]]) -> list[str]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _incomplete(subject: _Inspected) -> Iterator[Problem]:
    for view in subject.views:
        if view["status"] in IN_FORCE and view["withheld"] == "incomplete":
            yield _at(
                view, "status", f"It lacks {', '.join(view['missing'])}, so recall withholds it.", "Fill that in."
            )


def _staleness(subject: _Inspected) -> Iterator[Problem]:
    for view in subject.due:
        review = f"`forge-memory review {view['id']}`"
        for entry in view["reasons"]:
            why = f"{entry['detail']}."
            if entry.get("field") == BODY:
                fix = f"If it still holds, run {review}. If not, retire it."
                yield _at(view, "status", f"The {why}", fix, "warning")
            elif entry["kind"] == "missing":
                field = entry.get("field") or ("symbols" if "::" in entry["anchor"] else "related_files")
                yield _at(view, field, why, "Correct the anchor, or archive the item.")
            elif entry["kind"] == "moved":
                yield _at(view, "related_files", why, "Run `forge-memory check --fix`.")
            elif entry["kind"] == "expired" and view["from_pack"]:
                yield _at(view, "expires_at", why.capitalize(), "Update the pack, or expire the item.", "warning")
            elif entry["kind"] == "expired":
                yield _at(view, "expires_at", why.capitalize(), f"Run {review}, or expire it.")
            elif entry["kind"] == "changed":
                yield _at(view, "verified", why, f"If the item still holds, run {review}.", "warning")
            elif entry["kind"] == "unconfirmed":
                severity: Severity = "error" if view["confirmation"] == "voided" else "warning"
                yield _at(view, "confirmed", why.capitalize(), f"Run `forge-memory confirm {view['id']}`.", severity)


def _enforced(subject: _Inspected) -> Iterator[Problem]:
    for view in subject.views:
        if view["enforce"] and view["status"] in IN_FORCE and view["withheld"] != INBOX:
            yield from violations(view, view["enforce"], subject.prints)


def _secrets(subject: _Inspected) -> Iterator[Problem]:
    for path, text in subject.texts.items():
        for secret in find_secrets(text):
            fix = f"Remove it and revoke it. If it is no secret, add `{ALLOW_MARKER}` to the line."
            yield Problem(path, secret.line, f"This looks like a secret ({secret.kind}).", fix)


_CHECKS: tuple[Callable[[_Inspected], Iterator[Problem]], ...] = (
    _duplicate_ids, _also_rejected, _broken_links, _cycles, _incomplete, _staleness, _enforced, _secrets,
)  # fmt: skip


def check(
    catalog: Catalog,
    prints: Fingerprints,
    owners: Owners,
    due: list[DueItem],
    branch: Branch | None,
    followed: Followed,
    exports: list[Problem],
) -> CheckReport:
    texts = dict(_texts(prints.location))
    subject = _Inspected(catalog.views(catalog.rows(KNOWLEDGE, INBOX)), catalog.rows(REJECTED), due, texts, prints)
    views = {view["path"]: view for view in subject.views}
    branch = branch or Branch([], {})
    found = (
        *catalog.problems(),
        *branch.problems,
        *_behind(followed),
        *exports,
        *(problem for run in _CHECKS for problem in run(subject)),
    )
    distinct = {(problem.file, problem.line, problem.why): problem for problem in found}

    def placed(problem: Problem) -> Problem:
        view = views.get(problem.file)
        owner = owners.of(view) if view else problem.owner or owners.of_path(problem.file)
        return problem._replace(line=problem.line or _line_of(texts.get(problem.file, ""), problem.field), owner=owner)

    problems = sorted(
        map(placed, distinct.values()), key=lambda problem: (problem.severity, problem.file, problem.line)
    )
    return {"problems": [problem.view() for problem in problems], **branch.report}


def _behind(followed: Followed) -> Iterator[Problem]:
    words = {"new": "is new", "changed": "has changed", "moved": "has moved here", "gone": "is gone"}
    for path, why in followed.behind:
        fix = "Reads follow it already. Run `forge-memory import` to write that down."
        yield Problem(
            path, 1, f"This document {words[why]}, and the store's files are behind.", fix, severity="warning"
        )
    if followed.fault:
        yield Problem(CONFIG, 1, followed.fault, "Correct that, and check again.", severity="warning")


def _texts(location: Location) -> Iterator[tuple[str, str]]:
    for path in (path for area in AREAS for path, _ in location.walk(area)):
        try:
            yield path, plain_text(location.read_stored(path) or b"", path)
        except BadFile:
            continue  # The index reports it.


def _line_of(text: str, field: str | None) -> int:
    found = re.search(rf"(?im)^{field}:", text) if field else None
    return text.count("\n", 0, found.start()) + 1 if found else 1
