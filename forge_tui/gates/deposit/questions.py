"""The first four questions of the gate. Each gives a verdict, or raises what would change the answer."""

from forge_tui.core.format.markdown import filled_sections, has_text
from forge_tui.core.model.item import Item
from forge_tui.core.model.roles import ROLES
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.evidence import FOUND, MISSING, UNVERIFIED, check_citation
from forge_tui.gates.deposit.proposal import Proposal

_MAX_CITATIONS = 50
_HOW_TO_CITE = "Cite at least one of `path`, `path:line`, `path::name` or `commit SHA` in `evidence`."


class Skip(Exception):
    def __init__(self, why: str, fix: str = "", target: Item | str | None = None) -> None:
        super().__init__(f"{why} {fix}".strip())
        self.target = target.id if isinstance(target, Item) else target


def recurs(store: Snapshot, proposal: Proposal) -> str:
    if proposal.source:
        return "an import picked it out; a person judges whether it will be needed"
    if not proposal.judgement.recurs:
        raise Skip("It is not said to recur.", "Set `recurs: true` if a later task will need it; else leave a note.")
    if proposal.judgement.derivable:
        raise Skip("It can be read from the code.", "Deposit only what the code cannot say, with `derivable: false`.")
    return "the proposer expects it to be needed again"


def evidence(store: Snapshot, proposal: Proposal) -> str:
    if len(proposal.judgement.evidence) > _MAX_CITATIONS:
        raise Skip(f"It cites more than {_MAX_CITATIONS} things.", "Keep the few that show it best.")
    citations = [check_citation(store, cited) for cited in proposal.judgement.evidence]
    if missing := [f'"{c.cited}": {c.detail}' for c in citations if c.state == MISSING]:
        raise Skip(f"Cited evidence does not exist: {'; '.join(missing)}.", "Correct or remove that.")
    found, unverified = ([c.cited for c in citations if c.state == state] for state in (FOUND, UNVERIFIED))
    if not found and proposal.source:  # A transcript that is large, or outside the repository.
        return f"quoted from {unverified[0]}, which only the import has read"
    if not found:
        raise Skip("URLs and free text cannot be checked." if unverified else "It cites no evidence.", _HOW_TO_CITE)
    return f"{len(found)} found" + (f"; unverified: {', '.join(unverified)}" if unverified else "")


def standalone(store: Snapshot, proposal: Proposal) -> str:
    if proposal.source:
        return "it is quoted with its context; a person judges whether that is enough"
    if not proposal.judgement.standalone:
        raise Skip(
            "It is not said to stand alone.", "Write it for a reader without your context, and set `standalone: true`."
        )
    return "the proposer says that it needs no other context"


def complete(store: Snapshot, proposal: Proposal) -> str:
    if proposal.source and has_text(proposal.body):
        return "it keeps its source's structure"
    if proposal.judgement.target:
        if not has_text(proposal.body) and not proposal.fields.keys() - {"evidence", "knowledge_role"}:
            raise Skip("It changes nothing.", "Put what changes in the body, under the target's headings.")
        return "it says what changes"
    lacks = [f"`{key}`" for key in ("knowledge_role", "summary", "scope", "invalid_when") if not _given(proposal, key)]
    role = ROLES.get(str(proposal.fields.get("knowledge_role")).strip().lower())
    filled = filled_sections(proposal.body)
    lacks += [f"text under `## {name}`" for name in (role.required if role else ()) if name not in filled]
    if lacks:
        raise Skip("It is not complete.", f"Add {', '.join(lacks)}.")
    return "it has its role's sections, a scope and `invalid_when`"


def _given(proposal: Proposal, key: str) -> bool:
    return bool(str(proposal.fields.get(key, "")).strip(" \t\n[]'"))


QUESTIONS = (recurs, evidence, standalone, complete)
