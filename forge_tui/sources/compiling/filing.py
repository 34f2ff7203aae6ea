"""Offering passages to the deposit gate, as part of an import."""

import re
from collections import defaultdict

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.layout import INBOX, ITEM_AREAS, KNOWLEDGE, REJECTED, STORE, area_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.gate import judge
from forge_tui.gates.deposit.proposal import Proposal, read_proposal
from forge_tui.gates.likeness.nearest import Shortlist
from forge_tui.operations.candidates import admit
from forge_tui.sources.batch_reader import Batch
from forge_tui.sources.compiling.passages import Passage
from forge_tui.sources.draft import text_hash
from forge_tui.sources.ledger import is_edited, source_of

_HELD = {
    KNOWLEDGE: "it is already imported",
    INBOX: "it already waits in the inbox",
    REJECTED: "it was rejected, and is unchanged",
}
_RECENT = 20
_TASK = re.compile(r"import .* \(([0-9a-f]{16})\)")


class Compiled:
    """What earlier imports made of each passage."""

    def __init__(self, store: Snapshot) -> None:
        self.items: dict[tuple[str, str], list[Item]] = defaultdict(list)
        self._by_hash: dict[str, Item] = {}
        for item in store.all(Item, *ITEM_AREAS):
            source, about = item.meta.source, item.meta.candidate
            if source and source.part:
                self.items[source.path, source.part].append(item)
                self._by_hash.setdefault(source.hash or "", item)
            # A passage that only supplemented an item is not its source, but the task names it.
            for task in (
                about.task if about else "",
                *(step.why for step in item.meta.revisions if step.op == "supplements"),
            ):
                if named := _TASK.fullmatch(task):
                    self._by_hash.setdefault(named[1], item)

    def holding(self, passage: Passage) -> Item | None:
        """By its text alone: a resumed conversation, a rebased commit and a moved document bring nothing new."""
        return self._by_hash.get(passage.hash)

    def within(self, area: str, passage: Passage) -> list[Item]:
        return [item for item in self.items[passage.key] if item.area == area]


class Filing:
    def __init__(self, store: Snapshot, batch: Batch, change: Change, shortlist: Shortlist) -> None:
        self.store, self.batch, self.change, self._shortlist = store, batch, change, shortlist
        self.arrived: list[Item] = []
        self.conflicts: list[str] = []
        self._compiled = Compiled(store)

    def file(self, accept: bool, status: Status | None) -> None:
        for passage in self.batch.passages:
            self.batch.quiet.pop(passage.source, None)
            held = self._compiled.holding(passage)
            held = held and self._repointed(held, passage)
            try:
                item = held or self._offer(passage)
            except ForgeError as error:
                self.batch.skip(passage.pointer, error.message)
                continue
            if item and accept and item.area == INBOX and (admitted := self._admitted(item, status)):
                self.arrived.append(admitted)
            elif held:
                self.batch.skip(passage.pointer, _HELD[held.area])
            elif item:
                self.arrived.append(item)

    def _repointed(self, held: Item, passage: Passage) -> Item:
        """A waiting candidate follows its lines when text is added above them."""
        source, cited = source_of(held), held.meta.evidence
        is_same_part = (source.get("path"), source.get("part"), source.get("hash")) == (*passage.key, passage.hash)
        if held.area != INBOX or not is_same_part or not cited or passage.pointer in cited or is_edited(held):
            return held
        moved = held.with_body(held.body.replace(f"`{cited[0]}`", f"`{passage.pointer}`"))
        stamp = held.doc.data["source"] | {"imported": text_hash(moved.meta.summary, moved.body)}
        moved = moved.with_fields(evidence=[passage.pointer, *cited[1:]], source=stamp)
        self._take(Change("import").put(moved))
        return moved

    def _offer(self, passage: Passage) -> Item | None:
        accepted = next(iter(self._compiled.within(KNOWLEDGE, passage)), None)
        kin = {item.path for item in self.arrived if source_of(item).get("path") == passage.source}
        kin |= {i.path for (path, _), items in self._compiled.items.items() if path == passage.source for i in items}

        def others(item: Item) -> dict[str, float]:
            """The index has not seen this batch. And the parts of one document are not each other's repeats."""
            scores = dict.fromkeys((arrived.path for arrived in self.arrived[-_RECENT:]), 0.0) | self._shortlist(item)
            return {path: score for path, score in scores.items() if not (passage.origin == "document" and path in kin)}

        # An agent's own update carries the accepted item's source, and stays.
        settled = source_of(accepted)["hash"] if accepted else None
        waiting = self._compiled.within(INBOX, passage)
        self._take(
            Change("import").delete(*(i for i in waiting if source_of(i)["hash"] != settled and not is_edited(i)))
        )
        step, report = judge(self.store, _proposal(passage, accepted), others)
        self._take(step)
        if report["outcome"] == "skip":
            self.batch.skip(passage.pointer, report["reason"])
        elif report["outcome"] == "conflict":
            self.conflicts += step.ids
            self.change.warn(
                NoticeKind.CONFLICT, f"{passage.pointer} is in conflict {report['id']}. {report['reason']}"
            )
        else:
            return self.store.load(Item, f"{STORE}/{INBOX}/{report['id']}.md")
        return None

    def _take(self, step: Change) -> None:
        self.store.assume(step)
        self.change.writes |= step.writes
        for path in [path for path, data in step.writes.items() if data is None and area_of(path) == INBOX]:
            if self.store.read_on_disk(path) is None:  # It never waited there.
                del self.change.writes[path]

    def _admitted(self, item: Item, status: Status | None) -> Item | None:
        step = Change("import")
        try:
            if not (why := _needs_a_look(self.store, item)):
                admitted = admit(self.store, step, item, status=status)
                self._take(step)
                return admitted
        except ForgeError as error:
            why = error.message
        self.change.warn(NoticeKind.NEXT_STEP, f"{item.id} waits in the inbox: {why}")
        return None


def _needs_a_look(store: Snapshot, item: Item) -> str:
    if item.meta.candidate and item.meta.candidate.target:
        target = store.item(item.meta.candidate.target, (KNOWLEDGE,))
        if source_of(target) == source_of(item) or is_edited(target):
            return f"it would change {target.id}, whose text is not only this source's."
    return "a model worded it." if item.doc.data.get("worded_by") else " ".join(item.cautions)


def _proposal(passage: Passage, accepted: Item | None) -> Proposal:
    fields: Json = {"title": passage.title, "summary": passage.summary, "worded_by": passage.worded_by}
    fields |= {"evidence": [passage.pointer, *passage.evidence], "mentions": passage.mentions, "date": passage.date}
    if not accepted:  # Else a person may have set these.
        fields |= {"knowledge_role": passage.role, "scope": passage.scope, "invalid_when": passage.invalid_when}
        fields |= {"related_files": passage.anchors, "concepts": passage.concepts, "triggers": passage.triggers}
    judgement = {"recurs": True, "standalone": True, "task": f"import {passage.pointer} ({passage.hash})"}
    if accepted:
        judgement |= {"target": accepted.id, "relation": "corrects"}
    given = mask_values(fields | judgement | {"body": passage.text.strip()})
    proposal = read_proposal(given, passage.pointer)
    source, appendix = mask_values({"path": passage.source, "part": passage.part}), mask_values(passage.appendix)
    source |= {"hash": passage.hash, "imported": text_hash(str(given["summary"]), proposal.body + appendix)}
    return proposal._replace(source=source, appendix=appendix)
