"""Conflicts that a person raises, or rules out."""

from forge_tui.api.foundation import Foundation
from forge_tui.core.model.views.write_views import Written


class RaisingConflicts(Foundation):
    def raise_conflict(self, first: str, second: str, why: str, dry_run: bool = False) -> Written:
        """Open a conflict between any two items or candidates. The older one becomes side A."""
        from forge_tui.gates.conflicts.raising import raise_conflict

        return self._write("raise", lambda store: raise_conflict(store, first, second, why), dry_run)

    def dismiss_pair(self, first: str, second: str, why: str, dry_run: bool = False) -> Written:
        """Record that two items, such as a scan's suspects, are no conflict."""
        from forge_tui.gates.conflicts.raising import dismiss_pair

        return self._write("resolve", lambda store: dismiss_pair(store, first, second, why), dry_run)
