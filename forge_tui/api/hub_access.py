"""The hub, where projects find each other's knowledge."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from forge_tui.api.read_gate import ReadGate
from forge_tui.core.model.views.item_views import CutItem, ItemList, ShownItem
from forge_tui.core.model.views.recall_views import RecallAnswer, Recalled
from forge_tui.core.model.views.sharing_views import HubGrants, HubListing, HubPublication, HubRemoval, HubSetUp
from forge_tui.gates import budget

if TYPE_CHECKING:
    from forge_tui.sharing.hub.connection import HubSession


class Hub(ReadGate):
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
    ) -> RecallAnswer:
        """Recall from this store and from some projects of the hub. `*` is all the others."""
        from forge_tui.sharing.hub.joint_answers import joint_recall

        question, today = self._question(text, files, symbols, scope, diff), self.clock().date().isoformat()
        local = Recalled({"hits": [], "leads": []}, [])
        if self.location.has_store:
            local = self._recall(question, limit, explain, as_of, count_use=not (explain or as_of))
        answer = joint_recall(local, self.user, projects, self.config, question, today, limit, explain)
        return budget.fit_recall(answer, tokens)

    def hub_search(self, projects: Sequence[str], text: str, limit: int = 20) -> ItemList:
        from forge_tui.sharing.hub.joint_answers import joint_search

        local: ItemList = self.search(text, limit) if self.location.has_store else {"items": [], "problems": []}
        return joint_search(local, self.user, projects, self.config.project, text, limit)

    def hub_show(self, ref: str, section: str | None = None, *, tokens: int | None = None) -> ShownItem | CutItem:
        """An item by the id that a hit has, such as `hub:billing/D-7k2mq`."""
        from forge_tui.sharing.hub.joint_answers import fit_with_origin
        from forge_tui.sharing.hub.querying import show_from

        return fit_with_origin(show_from(self.user, ref, section), tokens)

    def hub_list(self) -> HubListing:
        from forge_tui.sharing.hub.projects import listing

        with self._hub_transaction() as hub:
            return listing(hub)

    def hub_init(self) -> HubSetUp:
        from forge_tui.sharing.hub.access import set_up

        with self._hub_transaction("init") as hub:
            return set_up(hub)

    def hub_grant(self, role: str, projects: Sequence[str], publishes: bool = False) -> HubGrants:
        from forge_tui.sharing.hub.access import grant

        with self._hub_transaction("grant") as hub:
            return grant(hub, role, projects, publishes)

    def hub_revoke(self, role: str, projects: Sequence[str]) -> HubGrants:
        from forge_tui.sharing.hub.access import revoke

        with self._hub_transaction("revoke") as hub:
            return revoke(hub, role, projects)

    def hub_publish(
        self, ref: str = "HEAD", name: str | None = None, *, force: bool = False, dry_run: bool = False
    ) -> HubPublication:
        """Mirror the eligible items that a commit has, other than the private ones."""
        from forge_tui.sharing.hub.address import address_of
        from forge_tui.sharing.hub.publishing import publish

        self.require_person("hub publish")
        today = self.clock().date().isoformat()
        return publish(address_of(self.user), self.location, ref, name, today, force, dry_run, self._overlay().followed)

    def hub_remove(self, project: str) -> HubRemoval:
        from forge_tui.sharing.hub.publishing import remove

        with self._hub_transaction("remove") as hub:
            return remove(hub, project)

    def _hub_transaction(self, change: str = "") -> "AbstractContextManager[HubSession]":
        from forge_tui.sharing.hub.address import address_of
        from forge_tui.sharing.hub.connection import transaction

        if change:
            self.require_person(f"hub {change}")
        return transaction(address_of(self.user), writes=bool(change), is_set_up=change != "init")
