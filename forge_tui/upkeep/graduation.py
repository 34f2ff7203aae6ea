"""Mature knowledge becomes a check, a skill or a test, and the item stays as its provenance."""

import re
from collections.abc import Iterator
from contextlib import suppress

import regex

from forge_tui.core.errors import BadFile, ForgeError, Problem
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line, printable, slug
from forge_tui.core.layout import SKILLS, STORE, read_limited
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import status_after
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.views.hook_views import Breach
from forge_tui.core.model.views.item_views import EnforcementView, ItemView
from forge_tui.core.store.change import Change, change_of
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.evidence import FOUND, check_citation
from forge_tui.index.anchors import applies
from forge_tui.index.fingerprints import Fingerprints
from forge_tui.operations.transitions import moved, require_accepted

_SECONDS_A_FILE = 1
_REPORTED = 20


def graduate(store: Snapshot, ref: str, how: str, value: str, why: str = "") -> Change:
    """`how` is forbid or require, with a pattern; skill; or to, with an existing test or lint rule."""
    item = require_accepted(store.item(ref), "graduate")
    status_after("graduate", item.id, item.status)
    if how in ("forbid", "require"):
        return change_of("graduate", [_as_check(store, item, how, value, why)], why)
    if how == "skill":
        return _as_skill(store, item, why)
    citation = check_citation(store, value)
    if how != "to" or citation.state != FOUND or not citation.path:
        raise ForgeError("not_found", f'"{value}" is not a file or a name in one.', "Give `path` or `path::name`.")
    if item.role == "constraint":  # An agent should still hear of the rule before a test fails on it.
        return change_of("graduate", [store.revised(item, "graduate", why, graduated_to=value)], why)
    return change_of("graduate", [moved(store, store.verified(item), "graduate", why, graduated_to=value)], why)


def _as_check(store: Snapshot, item: Item, how: str, pattern: str, why: str) -> Item:
    if item.confirmation != "confirmed" or not item.meta.related_files:
        fix = "It must be a confirmed constraint with `related_files`."
        raise ForgeError("cannot_graduate", f"{item.id} cannot become a check.", fix)
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ForgeError("invalid", f"That is not a regular expression: {error}.", "Correct it.") from None
    return store.revised(item, "graduate", why, enforce=(item.doc.data.get("enforce") or {}) | {how: pattern})


def _as_skill(store: Snapshot, item: Item, why: str) -> Change:
    if item.role != "runbook":
        raise ForgeError("cannot_graduate", f"{item.id} is a {item.role}.", "Only a runbook becomes a skill.")
    name = _skill_name(slug(item.title)) or _skill_name(f"runbook-{item.id.lower()}")
    path = f"{STORE}/{SKILLS}/{name}/SKILL.md"
    if store.read(path) is not None:
        raise ForgeError("exists", f"{path} is there already.", "Give the runbook another title, or remove that file.")
    body = f"# {item.title}\n\n{item.body.strip()}\n\nFrom the runbook {item.id}.\n"
    fields = {"name": name, "description": _inert(one_line(item.meta.summary, 1000))}
    change = change_of("graduate", [moved(store, store.verified(item), "graduate", why, graduated_to=path)], why)
    change.writes[path] = Document.build(fields, _inert(body), path).to_bytes()
    change.warn(
        NoticeKind.NEXT_STEP,
        f"Link {path.rpartition('/')[0]} into your agent's folder of skills, such as .claude/skills/.",
    )
    return change


def _skill_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text).strip("-")


def _inert(text: str) -> str:
    """When a skill loads, "!`command`" and a fence marked "!" are run, and `@path` is read in."""
    text = re.sub(r"(?m)(`{3,}|~{3,})[ \t]*!", r"\1", printable(text)).replace("!`", "! `")
    return re.sub(r"(?<!\S)@(?=[~/.])", r"\\@", text)


def violations(view: ItemView, enforce: EnforcementView, prints: Fingerprints) -> Iterator[Problem]:
    """Where the code breaks a constraint that has become a check."""
    anchors = view["related_files"]
    covered = {path for a in anchors for path in (prints.under(a) if prints.is_many(a) else prints.named_by(a))}
    paths = sorted(path for path in covered if applies(anchors, path))
    found: list[Problem] = []
    try:
        for path, text in _texts(prints, [path for path in paths if not path.startswith(f"{STORE}/")]):
            found += _in_file(view, enforce, path, text)
    except (regex.error, TimeoutError) as error:
        yield Problem(view["path"], 0, f"The pattern cannot be used: {error}.", "Write a simpler one.", "enforce")
    yield from found[:_REPORTED]


def _texts(prints: Fingerprints, paths: list[str]) -> Iterator[tuple[str, str]]:
    for path in paths:
        with suppress(BadFile):
            if (file := prints.location.inside(path)) and b"\0" not in (data := read_limited(file, path)):
                yield path, data.decode("utf-8", "replace").replace("\r\n", "\n")


def _in_file(view: ItemView, enforce: EnforcementView, path: str, text: str) -> Iterator[Problem]:
    broken, fix = f"This breaks {view['id']}: {view['summary']}.", f"See `forge-memory show {view['id']}`."
    for breach in _breaches(enforce, text):
        why = broken if breach["line"] else f"{broken} The file lacks /{breach['text']}/."
        yield Problem(path, breach["line"] or 1, why, fix, owner=view["owner"])


def _breaches(enforce: EnforcementView, text: str) -> Iterator[Breach]:
    forbid, require, lines = enforce["forbid"], enforce["require"], text.split("\n")
    for found in regex.finditer(forbid, text, regex.MULTILINE, timeout=_SECONDS_A_FILE) if forbid else ():
        before = text.count("\n", 0, found.start())
        yield {"line": before + 1, "text": lines[before].strip()}
    if require and not regex.search(require, text, regex.MULTILINE, timeout=_SECONDS_A_FILE):
        yield {"line": 0, "text": require}


def new_breaches(enforce: EnforcementView, before: str | None, after: str) -> list[Breach]:
    """A file that broke the check already may still be worked on, as long as it does not break it more often."""
    try:
        old = [] if before is None else list(_breaches(enforce, before))
        now = list(_breaches(enforce, after))
    except (regex.error, TimeoutError):  # `check` reports the pattern.
        return []
    found: list[Breach] = []
    for is_of_a_line in (True, False):
        were, are = ([breach for breach in side if bool(breach["line"]) == is_of_a_line] for side in (old, now))
        if len(are) > len(were):
            found += [breach for breach in are if breach["text"] not in {one["text"] for one in were}] or are
    return found
