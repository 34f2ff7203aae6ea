"""The import operation: documents become candidates, or with `accept`, knowledge."""

from dataclasses import replace

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.git.code_files import edited_among
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.views.import_views import ImportReport
from forge_tui.core.store.change import Change
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.likeness.nearest import Shortlist
from forge_tui.operations.candidates import admit, as_candidate, unconfirmed_warning
from forge_tui.sources.batch_reader import Batch
from forge_tui.sources.compiling.filing import Filing
from forge_tui.sources.draft import DESIGN, RECORDS, Draft, Key
from forge_tui.sources.following.writing_down import start_following, write_down
from forge_tui.sources.ledger import Ledger, holds, is_current, is_edited, new_item, page_of, source_of, updated
from forge_tui.sources.okf.bundles import assign_ids
from forge_tui.sources.rule_sharing import settle
from forge_tui.sources.supersession import Edge, edges_among


def import_batch(
    store: Snapshot, batch: Batch, accept: bool, status: Status | None, shortlist: Shortlist
) -> tuple[Change, ImportReport]:
    asked = {draft.page.path for draft in batch.drafts}
    caught_up, written = (
        write_down(store, None if batch.is_everything else asked) if store.is_human else (Change("import"), [])
    )
    files = store.git.files()
    ledger = Ledger(store)
    ledger.follow_moves(batch.drafts, {path for path in files if (store.location.root / path).exists()})
    ledger.follow_shared([*batch.drafts, *batch.other_rules])
    drafts, left_out = settle(batch.drafts, batch.other_rules, ledger.knows)
    batch = replace(batch, drafts=drafts, skipped=[*batch.skipped, *left_out])
    run = ImportRun(store, batch, ledger)
    own = assign_ids(store, run.ledger, batch.drafts)
    run.idle |= dict.fromkeys(own, "it is an export of an item that is here already")
    for draft in (draft for draft in batch.drafts if draft.page.path not in own):
        run.propose(draft)
    run.warn_of_uncommitted_edits()
    run.drop_vanished_topics()
    run.link_successors()
    change, report = run.finish(accept, status, shortlist)
    if store.is_human:
        start_following(store, caught_up, batch.whole)
    change.subject = ", and ".join(
        filter(None, [change.subject, caught_up.subject if written or not change.subject else ""])
    )
    caught_up.writes = {path: data for path, data in caught_up.writes.items() if path not in change.writes}
    change.absorb(caught_up)
    arrived = [item for item in written if item.path in caught_up.writes]
    sources = {item.meta.source.path for item in arrived if item.meta.source}
    return change, {
        "imported": [*(item.view() for item in arrived), *report["imported"]],
        "skipped": [entry for entry in report["skipped"] if entry["path"] not in sources],
    }


def _is_record(key: Key, item: Item) -> bool:
    return item.role == "rationale" and (not key[1] or reading_of(key[0]) == "log")


class ImportRun:
    def __init__(self, store: Snapshot, batch: Batch, ledger: Ledger) -> None:
        self.store, self.batch, self.ledger = store, batch, ledger
        self.change = Change("import")
        self.drafts = {draft.key: draft for draft in batch.drafts}
        self.proposals: dict[Key, Item] = {}
        """What each item should become. A candidate that already waits as it should is here too."""
        self.fresh: set[Key] = set()
        """The documents that are new, or have changed."""
        self.idle: dict[str, str] = {}
        """The reason to give for a file, if it ends up bringing nothing."""

    def propose(self, draft: Draft) -> None:
        key, path = draft.key, draft.page.path
        accepted, pending = self.ledger.accepted.get(key), self.ledger.pending.get(key)
        if pending and is_current(pending, draft):
            self.proposals[key], self.idle[path] = pending, "it already waits in the inbox"
            return
        unchanged = accepted is not None and is_current(accepted, draft)
        if unchanged or any(holds(item, draft) for item in self.ledger.rejected[key]):
            self.idle.setdefault(path, "it is already imported" if unchanged else "it was rejected, and is unchanged")
            self._withdraw(key)
            return
        if (
            draft.kind in (DESIGN, RECORDS)
            and draft.part
            and (path, None) in self.ledger.accepted | self.ledger.pending
        ):
            self.idle[path] = "it is already imported as a whole"
            return
        try:
            earlier = accepted or pending
            item = updated(earlier, draft) if earlier else new_item(draft, draft.id or self.ledger.id_for(draft))
        except BadFile as error:
            self.idle[path] = ": ".join(filter(None, [error.problem.field, error.problem.why]))
            return
        self.proposals[key] = item
        self.fresh.add(key)
        self.change.warnings += draft.warnings
        if earlier and draft.status not in (source_of(earlier)["status"], item.status):
            why = f"{path} now says {draft.status}. {earlier.id} stays {item.status}, as set."
            self.change.warn(NoticeKind.KEPT, why)

    def warn_of_uncommitted_edits(self) -> None:
        """Reads follow what is committed, so such an update goes beyond what they say."""
        updated = {path for path, _ in self.fresh & self.ledger.accepted.keys()}
        for path in edited_among(self.store.git, self.store.head, updated):
            self.change.warn(NoticeKind.CAUTION, f"The update from {path} comes from edits that are not committed.")

    def drop_vanished_topics(self) -> None:
        hashes = {path: draft.page.hash for (path, part), draft in self.drafts.items() if part}
        unasked = {draft.page.path for draft in self.batch.other_rules}
        for (path, part), pending in list(self.ledger.pending.items()):
            has_changed = path in hashes and path not in unasked and hashes[path] != source_of(pending)["hash"]
            if has_changed and part and (path, part) not in self.drafts and not is_edited(pending):
                self._withdraw((path, part))

    def _withdraw(self, key: Key) -> None:
        """Take back a candidate that its source no longer stands behind."""
        if pending := self.ledger.pending.pop(key, None):
            self.change.delete(pending)

    def link_successors(self) -> None:
        known = self.ledger.accepted | self.ledger.pending
        pages = {key: page_of(item) for key, item in known.items() if _is_record(key, item)}
        pages |= {draft.key: draft.own_page for draft in self.batch.drafts if draft.kind == RECORDS}
        edges, ambiguous = edges_among(list(pages.values()) if self.proposals else [])
        for path in sorted(ambiguous.keys() & {path for path, _ in self.fresh}):
            which = " or ".join(part or other for other, part in ambiguous[path])
            why = f"{path} speaks of a supersession, and may mean {which}. Nothing was linked: name the file there."
            self.change.warn(NoticeKind.CAUTION, why)
        partly = {(edge.old, edge.new) for edge in edges if edge.partly}
        for edge in edges:
            ends = [edge.old, edge.new]
            # Between two records that are as they were, a link is already made, or a person has removed it.
            if self.fresh.intersection(ends):
                self._link(edge._replace(partly=(edge.old, edge.new) in partly))
            elif any(end in self.drafts for end in ends):
                self.proposals |= {end: item for end in ends if (item := self._waiting_link(end))}

    def _waiting_link(self, key: Key) -> Item | None:
        """The update that an earlier run made for a record only because of its successor."""
        pending, accepted = self.ledger.pending.get(key), self.ledger.accepted.get(key)
        is_link = pending and accepted and source_of(pending) == source_of(accepted)
        return pending if is_link and key not in self.proposals else None

    def _link(self, edge: Edge) -> None:
        old_key, new_key = edge.old, edge.new
        old, new = self._latest(old_key), self._latest(new_key)
        if not old or not new:
            return
        if edge.said_by == edge.new and new.status in ("draft", "proposed", "archived"):
            return
        old_id, new_id = (self.ledger.accepted.get(key, item).id for key, item in ((old_key, old), (new_key, new)))
        status = "needs-review" if edge.partly else "superseded"
        # A record that calls itself partly superseded knows best, and so does a person who has set its status.
        gives_way = old.status == source_of(old)["status"] and old.status in ("active", "proposed")
        # `superseded_by` means replaced. What still partly holds only links to its successor.
        is_partial = edge.partly or old.status == "needs-review" == source_of(old)["status"]
        forward, back = ("links", "links") if is_partial else ("superseded_by", "supersedes")
        self._amend(old_key, old, forward, new_id, status if gives_way else old.status)
        self._amend(new_key, new, back, old_id, new.status)

    def _latest(self, key: Key) -> Item | None:
        return self.proposals.get(key) or self.ledger.pending.get(key) or self.ledger.accepted.get(key)

    def _amend(self, key: Key, item: Item, field: str, other: str, status: str) -> None:
        linked = getattr(item.meta, field)
        if other not in linked or status != item.status:
            self.proposals[key] = item.with_fields(**{field: list(dict.fromkeys([*linked, other]))}, status=status)

    def finish(self, accept: bool, status: Status | None, shortlist: Shortlist) -> tuple[Change, ImportReport]:
        arrived: dict[Key, Item] = {}
        for key, proposal in self.proposals.items():
            try:
                if item := self._file(key, proposal, accept, status if key in self.drafts else None):
                    arrived[key] = item
            except ForgeError as error:
                self.idle[key[0]] = error.problem.why if isinstance(error, BadFile) else error.message
        for path in sorted(self.idle.keys() - {path for path, _ in arrived}):
            self.batch.skip(path, self.idle[path])
        change, items = self.change, list(arrived.values())
        kinds: list[str] = [self.drafts[key].kind if key in self.drafts else RECORDS for key in arrived]
        if self.batch.passages:
            filing = Filing(self.store, self.batch, change, shortlist)
            filing.file(accept, status)
            items += filing.arrived
            kinds += ["passages"] * len(filing.arrived) + ["conflicts"] * len(filing.conflicts)
        for path, why in self.batch.quiet.items():
            self.batch.skip(path, why)
        change.subject = self._subject(kinds, items)
        change.ids, change.details = [item.id for item in items], [f"{item.id} {item.title}" for item in items]
        change.warnings += [*self.batch.warnings, *unconfirmed_warning(items)]
        return change, {"imported": [item.view() for item in items], "skipped": self.batch.skipped}

    def _file(self, key: Key, proposal: Item, accept: bool, status: Status | None) -> Item | None:
        """Put a proposal in the inbox or the store. None means that it is in its place already."""
        accepted, pending = self.ledger.accepted.get(key), self.ledger.pending.get(key)
        candidate = proposal.with_fields(status=status) if status else proposal
        if candidate.area == KNOWLEDGE or candidate.meta.candidate is None:
            candidate = as_candidate(self.store, candidate, "import", base=accepted)
        is_new = pending is None or candidate.doc.text != pending.doc.text
        if is_new:
            check_file(candidate.path, candidate.doc.to_bytes())
        if pending and pending.path != candidate.path:
            self.change.delete(pending)
        if accept and (item := self._admitted(candidate, accepted)):
            return item
        if is_new:
            self.change.put(candidate)
        return candidate if is_new else None

    def _admitted(self, candidate: Item, accepted: Item | None) -> Item | None:
        if accepted and is_edited(accepted) and source_of(accepted) != source_of(candidate):
            why = f"{accepted.id} was edited here, so its update {candidate.id} waits in the inbox."
            self.change.warn(NoticeKind.NEXT_STEP, why)
            return None
        try:
            return admit(self.store, self.change, candidate)
        except ForgeError as error:
            self.change.warn(NoticeKind.NEXT_STEP, f"{candidate.id} waits in the inbox: {error.message}")
            return None

    def _subject(self, kinds: list[str], items: list[Item]) -> str:
        if not kinds:
            verb = "renew" if any(self.change.writes.values()) else "withdraw"
            return f"{verb} {plural(len(self.change.writes), 'outdated import')}" if self.change.writes else ""
        *others, last = (plural(kinds.count(kind), kind.removesuffix("s")) for kind in dict.fromkeys(kinds))
        what = f"{', '.join(others)} and {last}" if others else last
        all_wait = items and all(item.area == INBOX for item in items)
        return f"import {what} into the inbox" if all_wait else f"import {what}"
