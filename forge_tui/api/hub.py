"""The hub, where projects find each other's knowledge."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from forge_tui.api.read_gate import Reading
from forge_tui.core.errors import Json
from forge_tui.gates import budget

if TYPE_CHECKING:
    from forge_tui.sharing.hub.connection import Session


class Hub(Reading):
    def hub_recall(
        self,
        projects: Sequence[str],
        text: str = "",
        files: Sequence[str] = (),
        symbols: Sequence[str] = (),
        scope: str | None = None,
        limit: int | None = None,
        *,
        explain: bool = False,
        diff: str | None = None,
        tokens: int | None = None,
        as_of: str | None = None,
    ) -> Json:
        """Recall from this store and from some projects of the hub. `*` is all the others."""
        from forge_tui.sharing.hub.joint_answers import merged_hits, or_warning

        question, config = self._question(text, files, symbols, scope, diff), self.config
        most, today = limit or config.recall_limit, self.clock().date().isoformat()

        def ask() -> Json:
            from forge_tui.sharing.hub.querying import recall_from

            return recall_from(self.user, projects, config, question, today, most, explain)

        local: Json = {"hits": [], "warnings": []}
        if self.location.has_store:
            local = self.recall(text, files, symbols, scope, limit, explain=explain, diff=diff, as_of=as_of)
        return budget.fit_recall(merged_hits(local, or_warning(ask), most), tokens)

    def hub_search(self, projects: Sequence[str], text: str, limit: int = 20) -> Json:
        from forge_tui.sharing.hub.joint_answers import merged_items, or_warning

        own = self.config.project

        def ask() -> Json:
            from forge_tui.sharing.hub.querying import search_in

            return search_in(self.user, projects, own, text, limit)

        local = self.search(text, limit) if self.location.has_store else {"items": [], "problems": []}
        return merged_items(local, or_warning(ask), limit)

    def hub_show(self, ref: str, section: str | None = None, *, tokens: int | None = None) -> Json:
        """An item by the id that a hit has, such as `hub:billing/D-7k2mq`."""
        from forge_tui.sharing.hub.querying import show_from

        item = show_from(self.user, ref, section)
        origin = {"hub": item["hub"]}
        return budget.fit_item(item, tokens and max(1, tokens - budget.tokens(origin))) | origin

    def hub_list(self) -> Json:
        from forge_tui.sharing.hub.access import grants
        from forge_tui.sharing.hub.projects import readable

        with self._hub_transaction() as hub:
            projects = [entry._asdict() for entry in readable(hub)]
            return {"hub": str(hub.address), "projects": projects, "grants": grants(hub)}

    def hub_init(self) -> Json:
        from forge_tui.sharing.hub.access import set_up

        with self._hub_transaction("init") as hub:
            return set_up(hub)

    def hub_grant(self, role: str, projects: Sequence[str], publishes: bool = False) -> Json:
        from forge_tui.sharing.hub.access import grant

        with self._hub_transaction("grant") as hub:
            return grant(hub, role, projects, publishes)

    def hub_revoke(self, role: str, projects: Sequence[str]) -> Json:
        from forge_tui.sharing.hub.access import revoke

        with self._hub_transaction("revoke") as hub:
            return revoke(hub, role, projects)

    def hub_publish(
        self, ref: str = "HEAD", name: str | None = None, *, force: bool = False, dry_run: bool = False
    ) -> Json:
        """Mirror the eligible items that a commit has, other than the private ones."""
        from forge_tui.sharing.hub.address import address_of
        from forge_tui.sharing.hub.publishing import publish

        self.require_person("hub publish")
        today = self.clock().date().isoformat()
        return publish(address_of(self.user), self.location, ref, name, today, force, dry_run)

    def hub_remove(self, project: str) -> Json:
        from forge_tui.sharing.hub.publishing import remove

        with self._hub_transaction("remove") as hub:
            return remove(hub, project)

    def _hub_transaction(self, change: str = "") -> "AbstractContextManager[Session]":
        from forge_tui.sharing.hub.address import address_of
        from forge_tui.sharing.hub.connection import transaction

        if change:
            self.require_person(f"hub {change}")
        return transaction(address_of(self.user), writes=bool(change), is_set_up=change != "init")
