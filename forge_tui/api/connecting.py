"""Coding agents' own files. They lie outside the store, so they are written and left for a person to commit."""

from functools import partial

from forge_tui.api.foundation import Foundation
from forge_tui.core.model.views.write_views import ExportedRules, SetupResult


class Connecting(Foundation):
    def set_up_agent(self, agent: str, removing: bool = False, dry_run: bool = False) -> SetupResult:
        from forge_tui.connecting.setup import setup

        return setup(self.location, agent, removing, dry_run)

    def export_rules(self, agent: str | None = None, removing: bool = False) -> ExportedRules:
        """Write the confirmed constraints as an agent's own rules. With no agent, renew those that were exported."""
        from forge_tui.connecting.agent_files import write_all
        from forge_tui.connecting.rule_export import exported_for, rule_changes

        agents, changed = [agent] if agent else exported_for(self.location), list[str]()
        if agent:
            self.require_person("export")
        for name in agents:
            changes = self._inspect(partial(rule_changes, agent=name, removing=removing))
            write_all(self.location, changes)
            changed += changes
        return {"agents": agents, "changed": sorted(changed)}
