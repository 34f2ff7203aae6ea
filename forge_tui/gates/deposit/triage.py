"""What a person needs in order to judge a candidate, and the ways of taking only part of it."""

from collections.abc import Collection
from typing import cast

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.hunks import without_hunks
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.views.deposit_views import CitationView, Dossier
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.amending import amended, unsaid
from forge_tui.gates.deposit.evidence import MISSING, Citation, check_citation
from forge_tui.gates.likeness.nearest import Shortlist, near_view, nearest, neighbours
from forge_tui.gates.likeness.statements import Statement
from forge_tui.operations.candidates import accept, as_candidate, decided_elsewhere, rejected
from forge_tui.operations.editing import edit, editable


def dossier(store: Snapshot, ref: str, shortlist: Shortlist) -> Dossier:
    """A candidate's evidence as the code reads today, its cautions, and the items that are nearest to it."""
    candidate = store.item(ref, (INBOX,))
    target_id = candidate.meta.candidate.target if candidate.meta.candidate else None
    has_target = target_id and store.is_taken(target_id, (KNOWLEDGE,))
    cited_before = store.item(target_id, (KNOWLEDGE,)).meta.evidence if target_id and has_target else []
    cited = [entry for entry in candidate.meta.evidence if entry not in cited_before] or cited_before
    is_pack_update = candidate.meta.candidate and candidate.meta.candidate.pack
    said = Statement(candidate)
    around = [] if is_pack_update else neighbours(store, said, shortlist(candidate))
    near = nearest(n for n in around if n.item.id != target_id)
    place = store.waiting.places.get(candidate.path)
    made_on = (candidate.meta.candidate.branch if candidate.meta.candidate else "") or place or ""
    made_on = "" if made_on == store.location.branch else made_on
    found: Dossier = {
        "citations": [
            cast(CitationView, _seen_from_here(check_citation(store, entry), made_on)._asdict()) for entry in cited
        ],
        "waits_in": place,
        "cautions": [*candidate.cautions, *filter(None, [decided_elsewhere(store, candidate)])],
        "nearest": [
            {
                **near_view(said, n.statement),
                "path": n.item.path,
                "kind": n.finding.kind,
                "matching": said.nearest_to(n.statement, 2),
            }
            for n in near
        ],
    }
    return mask_values(found)


def _seen_from_here(citation: Citation, made_on: str) -> Citation:
    """What a candidate from another branch cites may only be waiting to be merged."""
    if citation.state != MISSING or not made_on:
        return citation
    return citation._replace(detail=f"not on this branch yet: it was cited on {made_on}, and {citation.detail}")


def merge_into(store: Snapshot, ref: str, target_ref: str, version: str | None = None) -> Change:
    """Turn a new candidate into an update of an item. It stays in the inbox, where its diff can be judged."""
    candidate, target = store.item(ref, (INBOX,), version), store.item(target_ref, (KNOWLEDGE,))
    about = candidate.meta.candidate
    if (about and about.pack) or target.pack:
        raise ForgeError(
            "read_only", "A pack is read-only, and its update is taken whole.", "Accept or reject the candidate."
        )
    if about and about.target:
        raise ForgeError("is_update", f"{candidate.id} is an update of {about.target} already.", "Accept or edit it.")
    lists = {
        key: getattr(candidate.meta, key)
        for key in ("evidence", "related_files", "symbols", "concepts", "cues", "triggers")
    }
    item = amended(target, {k: v for k, v in lists.items() if v}, unsaid(candidate.body, Statement(target)), False)
    if item.doc.text == target.doc.text:
        raise ForgeError("nothing_new", f"{target.id} says all of that already.", "Reject the candidate instead.")
    facts = about.model_dump(include={"by", "at", "task", "why", "verdicts"}) if about else {}
    update = as_candidate(store, item, "update", target, relation="supplements", **facts)
    subject = f"turn {candidate.id} into an update of {target.id} {target.title}"
    change = Change("edit", subject, [update.id, candidate.id]).put(update).delete(candidate)
    if candidate.meta.source:  # Else the next import would offer the document again.
        change.put(rejected(store, candidate, f"merged into {target.id}"))
    return change


def accept_part(store: Snapshot, ref: str, dropped: Collection[int], seen: list[str], confirm: bool = False) -> Change:
    """Accept an update without some of its hunks. `seen` is the pair of texts in which they were counted."""
    texts = editable(store, ref)
    if not texts["compared"] or texts["compared"] != seen:
        raise ForgeError("changed", f"{texts['id']} has changed since you saw it.", "Look at it again, then retry.")
    text = without_hunks(seen[0], seen[1], dropped)
    if text.rstrip("\n") == seen[0].rstrip("\n"):
        raise ForgeError(
            "nothing_left", "Every hunk is dropped, so nothing would change.", "Reject the candidate instead."
        )
    if "evidence" not in Document.parse(seen[1], ref).data:  # It was left out of the comparison.
        evidence = Document.parse(texts["text"], ref).data.get("evidence")
        text = Document.parse(text, ref).with_fields({"evidence": evidence}).text
    store.assume(edit(store, texts["path"], text))
    return accept(store, [texts["path"]], confirm=confirm)
