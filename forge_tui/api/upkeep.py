"""Keeping knowledge current."""

from collections.abc import Callable, Sequence

from forge_tui.api.foundation import Versions
from forge_tui.api.reviewing import Reviewing
from forge_tui.core.layout import ITEM_AREAS
from forge_tui.core.model.views.item_views import StaleReason
from forge_tui.core.model.views.upkeep_views import (
    CheckReport,
    Drift,
    DueItem,
    DueList,
    Forgotten,
    HealthReport,
    StatusReport,
)
from forge_tui.core.model.views.write_views import Written
from forge_tui.index import linked_files
from forge_tui.index.code_links.verdicts import Verdicts
from forge_tui.index.memo import Memo
from forge_tui.upkeep import usage
from forge_tui.upkeep.reasons import reasons_for


class Upkeep(Reviewing):
    def due(
        self,
        owner: str | None = None,
        reason: str | None = None,
        snoozed: bool = False,
        pace: Callable[[], object] = lambda: None,
    ) -> DueList:
        """The items that need a look, most urgent first, each with its `reasons`. `pace` is called before each."""
        from forge_tui.upkeep.due import due, narrowed

        index, config, today = self._reader()
        self._judge_named_code()
        with self._fingerprints() as prints:
            items = index.read(lambda catalog: due(catalog, prints, config, today, snoozed, pace))
        return {"items": narrowed(items, owner, reason)}

    def status(self, due: list[DueItem] | None = None) -> StatusReport:
        """All that waits for a person, in parts. `due` is the queue, for a caller that has it already."""
        from forge_tui.connecting.contact import agent_states
        from forge_tui.sources.following.newcomers import newcomers
        from forge_tui.upkeep.status import scene_of, status

        queue = self.due()["items"] if due is None else due
        agents = agent_states(self.location)
        return self._inspect(lambda store: status(self._read(lambda c: scene_of(store, c, queue, newcomers, agents))))

    def staleness(self, ref: str) -> list[StaleReason]:
        """The reasons for which recall would mark one item stale."""
        (index, _, today), quotes = self._reader(), self.actor.is_human
        with self._fingerprints() as prints:
            return index.read(lambda c: reasons_for(c, prints, c.view(c.find(ref, ITEM_AREAS).number), today, quotes))

    def drift(self, item: DueItem) -> list[Drift]:
        """For an item that `due` gave: its code then and now, and the commits between."""
        from forge_tui.upkeep.drift import drift

        return drift(self.location, item)

    def check(self, base: str | None = None) -> CheckReport:
        """What is wrong with the store. With `base`, also what the branch has done since it left that commit."""
        from forge_tui.connecting.rule_export import outdated_rules
        from forge_tui.upkeep.checks import check
        from forge_tui.upkeep.owners import Owners

        due, owners = self.due(snoozed=True)["items"], Owners(self.location, self.config)
        branch = self._against(base) if base else None
        exports = self._inspect(lambda store: list(outdated_rules(store)))
        with self._fingerprints() as prints:
            return self._read(lambda c: check(c, prints, owners, due, branch, self._files.followed, exports))

    def health(self, due: list[DueItem] | None = None) -> HealthReport:
        """`due` is the queue, for a caller that has it already."""
        from forge_tui.upkeep.health import health

        queue = self.due()["items"] if due is None else due
        return self._read(lambda catalog: health(catalog, self.location, queue, self.clock().date()))

    def snooze(self, refs: Sequence[str], days: int = 14, why: str = "", versions: Versions = None) -> Written:
        from forge_tui.upkeep.tending import snooze

        return self._write("snooze", lambda store: snooze(store, refs, days, why, versions))

    def feedback(self, ref: str, verdict: str, why: str = "") -> Written:
        from forge_tui.upkeep.feedback import feedback

        written = self._write("note", lambda store: feedback(store, ref, verdict, why))
        usage.record_feedback(self.location, verdict, written["ids"])
        return written

    def graduate(self, ref: str, how: str, value: str = "", why: str = "") -> Written:
        """`how` is forbid or require, with a pattern; skill; or to, with the place of a test or a lint rule."""
        from forge_tui.upkeep.graduation import graduate

        return self._write("graduate", lambda store: graduate(store, ref, how, value, why))

    def forget(self, ref: str | None, why: str, dry_run: bool = False) -> Forgotten:
        """Remove an item and its copies, or with no id, whatever is past its retention."""
        from forge_tui.upkeep.forgetting import forget

        written, report = self._write_and_report("forget", lambda store: forget(store, ref, why), dry_run)
        if report["removed"] and not dry_run:
            self._index.discard()
            self._meaning.discard()
            self._linker.memo.discard()
            Memo(self.location.state_dir / linked_files.FILE_NAME).discard()
            self._follower.memo.discard()
            Verdicts(self.location).memo.discard()
            self._elsewhere.memo.discard()
            usage.drop_usage(self.location, set(written["ids"]))
        return {**written, **report}

    def reanchor(self) -> Written:
        """Follow every anchor whose file has moved."""
        from forge_tui.upkeep.tending import reanchor

        with self._fingerprints() as prints:
            return self._write("reanchor", lambda store: reanchor(store, self.due(snoozed=True)["items"], prints))

    def anchor_mentions(self, refs: Sequence[str], versions: Versions = None) -> Written:
        from forge_tui.upkeep.tending import anchor_mentions

        with self._fingerprints() as prints:
            return self._write("anchor", lambda store: anchor_mentions(store, refs, prints, versions))
