"""Promoting a note to a candidate. The log is append-only, so it is the candidate that names its note."""

import errno
import re

from forge_tui.core.errors import ForgeError, did_you_mean
from forge_tui.core.format.markdown import filled_sections, sections
from forge_tui.core.format.text import one_line
from forge_tui.core.layout import LOG
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import OBSERVATIONS
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Note
from forge_tui.core.model.roles import ROLES, Role
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.evidence import FOUND, check_citation
from forge_tui.index.catalog import Catalog
from forge_tui.memory.notes_and_tasks import outcomes
from forge_tui.operations.candidates import as_candidate

_ERRNO = "|".join(name for name in errno.errorcode.values() if len(name) > 5)
_PLACE = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.\w{1,10}(?:::[\w.]+|:\d+)?")
_ERROR = re.compile(rf"\b\w{{1,60}}(?:Error|Exception): [^\n`(,]{{4,80}}|\b(?:ERR_[A-Z_]{{3,40}}|{_ERRNO})\b")
_LOOKED_AT = 20_000


def promote(store: Snapshot, catalog: Catalog, ref: str, role_name: str | None) -> Change:
    note = store.find(Note, ref, LOG)
    if note.meta.kind not in OBSERVATIONS or not note.headline:
        what = f"a {note.meta.kind} entry" if note.headline else "empty"
        raise ForgeError("invalid", f"{note.meta.id} is {what}, so it cannot be promoted.", "Write an item with `new`.")
    if made := outcomes(catalog, note.meta.id):
        raise ForgeError("promoted", f"{note.meta.id} has become {made[0]} already.", "Edit that instead.")
    if role_name and role_name not in ROLES:
        raise ForgeError("invalid", f'"{role_name}" is not a role.', did_you_mean(role_name, ROLES))
    # A trace has this machine's paths.
    note = note.with_body(note.body.replace(f"{store.location.root.as_posix()}/", ""))
    role = ROLES[role_name] if role_name else _likely_role(note)
    text = re.sub(r'", line (?=\d)', ":", note.body[:_LOOKED_AT])
    cited = [
        c for place in dict.fromkeys(_PLACE.findall(text)[:30]) if (c := check_citation(store, place)).state == FOUND
    ]
    fields = {
        "id": store.new_id(role.letter),
        "knowledge_role": role.name,
        "type": role.type,
        "summary": note.headline.rstrip("."),
        "scope": "project",
        "status": "proposed",
        "related_files": list(dict.fromkeys(citation.path for citation in cited if citation.path))[:5],
        "evidence": [citation.cited for citation in cited][:5],
        "triggers": [*dict.fromkeys(map(one_line, _ERROR.findall(text)))][:3] if role.name == "diagnosis" else [],
        "from_note": note.meta.id,
    }
    item = Item.build(note.path, fields, _body(note, role))
    candidate = as_candidate(store, item, "create", task=note.meta.task, why=f"promoted from the note {note.meta.id}")
    change = Change("promote", f"promote {note.meta.id} to {item.id} {item.title}", [item.id]).put(candidate)
    if item.missing_sections:
        missing = " and ".join(item.missing_sections)
        change.warn(NoticeKind.NEXT_STEP, f"{item.id} can be accepted once you fill in {missing}.")
    return change


def _likely_role(note: Note) -> Role:
    filled = filled_sections(note.body)
    fitting = max(ROLES.values(), key=lambda role: len(filled.intersection(role.required)))
    if filled.intersection(fitting.required):
        return fitting
    return ROLES["diagnosis" if note.meta.kind == "failure" or _ERROR.search(note.body[:_LOOKED_AT]) else "rationale"]


def _body(note: Note, role: Role) -> str:
    """The note's text, whole, and a heading for each required section that it lacks."""
    present = {section.name for section in sections(note.body)}
    lacking = [name for name in role.required if name not in present]
    text = note.body.strip("\n")
    if len(lacking) == len(role.required):
        text = f"## {lacking.pop(0)}\n\n{text}"
    return "\n\n".join([text, *(f"## {name}" for name in lacking)]) + "\n"
