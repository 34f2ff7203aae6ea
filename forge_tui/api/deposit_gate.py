"""The deposit gate, conflicts and rules."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from forge_tui.api.foundation import Foundation
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.model.lifecycle import Judged
from forge_tui.core.model.views.conflict_views import (
    ConflictList,
    Ruled,
    RuleList,
    RuleResult,
    ScanResult,
    ShownConflict,
    UnmergedFile,
)
from forge_tui.core.model.views.deposit_views import DepositReport, DepositResult, Dossier
from forge_tui.core.model.views.write_views import MergeResult, SetupResult, Shared, WaitingElsewhere, Written

if TYPE_CHECKING:
    from forge_tui.core.store.change import Change
    from forge_tui.gates.deposit.proposal import Proposal


class Gating(Foundation):
    def deposit(
        self, deposit: str | Json, dry_run: bool = False, note: bool = False, name: str = "The deposit"
    ) -> DepositResult:
        """Offer knowledge, or judge a candidate. With `note`, a skipped deposit leaves its text in the daily log."""
        from forge_tui.gates.deposit.gate import judge

        proposal = self._proposal(deposit, name)
        if ref := proposal.judged_candidate:
            return self.judge(ref, proposal.judgement.judged, dry_run=dry_run)
        proposal, warnings = self._judged_by_model(proposal)
        written, report = self._write_and_report(
            "deposit", lambda store: judge(store, proposal, self._shortlist, note), dry_run
        )
        return {**written, **report, "warnings": [*written["warnings"], *warnings]}

    def _proposal(self, deposit: str | Json, name: str) -> "Proposal":
        from forge_tui.gates.deposit.local_paths import without_local_paths
        from forge_tui.gates.deposit.proposal import read_proposal

        home = self.user.env.get("HOME", "")
        return read_proposal(deposit, name, lambda text: without_local_paths(text, self.location, home))

    def deposit_together(self, offers: Sequence[tuple[Actor, Json]]) -> list[DepositResult | ForgeError] | None:
        """Several agents' deposits as one write aside. None, with nothing written, if each must go by itself."""
        from forge_tui.gates.deposit.together import judge_together

        try:
            goes_aside = (self.user.deposit_place or self.config.deposit_place) == "aside"
            if not goes_aside or self.actor.is_human or self.user.settings("model"):
                return None
            proposals = [(actor, self._proposal(given, "The deposit")) for actor, given in offers]
            written, answers = self._write_and_report(
                "deposit", lambda store: judge_together(store, proposals, self._shortlist)
            )
        except ForgeError:  # One by one, the error reaches only the caller that it is about.
            return None

        def result(step: "Change", report: DepositReport) -> DepositResult:
            warnings = written["warnings"] if step.writes else []
            return {**written, "ids": step.ids, "subject": step.subject, "warnings": warnings, **report}

        return [answer if isinstance(answer, ForgeError) else result(*answer) for answer in answers]

    def _judged_by_model(self, proposal: "Proposal") -> "tuple[Proposal, list[str]]":
        """Before the write, so that no lock is held while a model thinks."""
        from forge_tui.gates.deposit.gate import judge

        if proposal.judgement.judged or proposal.judgement.target:
            return proposal, []
        try:
            if not (self.user.settings("model") and (model := self._model)):
                return proposal, []
            from forge_tui.memory.model_judge import judged_by

            report = judge(self._snapshot(), proposal, self._shortlist)[1]
            is_open = report["outcome"] == "create" and report["near"]
            return (judged_by(model, proposal, report["near"]) if is_open else proposal), []
        except ForgeError as error:
            return proposal, [f"No model has compared it: {error.message}"]

    def judge(
        self, ref: str, judged: Mapping[str, Judged], version: str | None = None, dry_run: bool = False
    ) -> DepositResult:
        """Say how a candidate relates to its neighbours, by their ids."""
        from forge_tui.gates.deposit.judging_later import judge_candidate

        written, report = self._write_and_report(
            "deposit", lambda store: judge_candidate(store, ref, judged, self._shortlist, version), dry_run
        )
        return {**written, **report}

    def dossier(self, ref: str) -> Dossier:
        """A candidate's cited code, cautions and nearest items."""
        from forge_tui.gates.deposit.triage import dossier

        return self._inspect(lambda store: dossier(store, ref, self._shortlist))

    def share(self, remote: str | None = None, dry_run: bool = False) -> Shared:
        """Push the candidates and conflicts that wait aside, to a branch of the remote that holds nothing else."""
        from forge_tui.operations.sharing_candidates import share

        self.require_person("share")
        return self._inspect(lambda store: share(store, remote, dry_run))

    def waiting_elsewhere(self) -> WaitingElsewhere:
        """Where each record is that this branch has no file for: `aside`, or on the branch of that name."""
        waiting = self._read(lambda _: self._files.overlay.waiting)
        return {"places": dict(waiting.places), "stuck": list(waiting.stuck), "fault": waiting.fault}

    def merge_into(self, ref: str, target: str, version: str | None = None) -> Written:
        from forge_tui.gates.deposit.triage import merge_into

        return self._write("edit", lambda store: merge_into(store, ref, target, version))

    def accept_part(self, ref: str, dropped: Collection[int], compared: list[str], confirm: bool = False) -> Written:
        """Accept an update without some hunks of the `compared` texts that `editable` gave."""
        from forge_tui.gates.deposit.triage import accept_part

        return self._write("accept", lambda store: accept_part(store, ref, dropped, compared, confirm))

    def conflicts(self, everything: bool = False) -> ConflictList:
        from forge_tui.gates.conflicts import presenting

        return self._inspect(lambda store: presenting.conflicts(store, everything))

    def unmerged(self) -> list[UnmergedFile]:
        """The files at which a Git merge has stopped. `resolve` and `merge_draft` take their paths."""
        from forge_tui.gates.conflicts.unmerged import unmerged

        return self._inspect(lambda store: [file.view() for file in unmerged(store)])

    def use_merge_driver(self, removing: bool = False, dry_run: bool = False) -> SetupResult:
        from forge_tui.core.git.merge_driver import register

        return register(self.location, removing, dry_run)

    def merge_files(self, base: str, ours: str, theirs: str) -> MergeResult:
        from forge_tui.core.git.merge_driver import merge_files

        return {"clashes": merge_files(self.location, self.cwd / base, self.cwd / ours, self.cwd / theirs)}

    def conflict(self, ref: str) -> ShownConflict | UnmergedFile:
        from forge_tui.gates.conflicts import presenting

        return self._inspect(lambda store: presenting.conflict(store, ref))

    def merge_draft(self, ref: str) -> str:
        """A text to start from when merging a conflict's sides."""
        from forge_tui.gates.conflicts import presenting

        return self._inspect(lambda store: presenting.draft(store, ref))

    def scan_conflicts(self, dry_run: bool = False) -> ScanResult:
        from forge_tui.gates.conflicts.scan import scan

        written, report = self._write_and_report("scan", scan, dry_run)
        return {**written, **report}

    def resolve(
        self,
        ref: str,
        how: str,
        why: str,
        *,
        keep: str = "",
        text: str = "",
        when: dict[str, dict[str, str]] | None = None,
        confirm: bool = False,
        version: str | None = None,
        dry_run: bool = False,
    ) -> Ruled:
        """Rule on a conflict. `how` is keep, merge, both, defer or dismiss. `effects` says what follows."""
        from forge_tui.gates.conflicts.ruling import Ruling
        from forge_tui.gates.conflicts.unmerged import rule_on

        ruling = Ruling(how, why, keep, text, when, confirm)
        written, effects = self._write_and_report(
            "resolve", lambda store: rule_on(store, ref, ruling, version), dry_run
        )
        return {**written, "effects": effects}

    def rules(self) -> RuleList:
        from forge_tui.gates.conflicts import presenting

        return self._inspect(presenting.rules)

    def propose_rule(
        self,
        conflict: str | None = None,
        prefer: str | None = None,
        kind: str | None = None,
        role: str | None = None,
        scope: str | None = None,
        why: str = "",
    ) -> Written:
        from forge_tui.gates.conflicts.stages import propose

        when = {"kind": kind, "role": role, "scope": scope}
        return self._write("rule-propose", lambda store: propose(store, prefer, when, conflict, why))

    def advance_rule(self, step: str, ref: str, why: str = "", share: int | None = None) -> RuleResult:
        """`review`, `eval`, `canary`, `merge` or `rollback`."""
        from forge_tui.gates.conflicts.stages import advance

        written, report = self._write_and_report("rule", lambda store: advance(store, step, ref, why, share))
        return {**written, **report}
