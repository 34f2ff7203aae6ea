"""Files from the hub. Each is parsed like a local one, so that nothing a publisher stored is believed unchecked."""

from forge_tui.core.errors import BadFile, Problem
from forge_tui.core.layout import KNOWLEDGE, STORE
from forge_tui.core.model.lifecycle import ID_LISTS
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.indexing import Indexed, item_entry_of
from forge_tui.index.store_files import Stamp
from forge_tui.sharing.hub.hub_ids import hub_id
from forge_tui.sharing.hub.projects import Published


class HubFiles:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._data: dict[str, bytes] = {}

    def add(self, origin: Published, path: str, document: str) -> Indexed[ItemView] | None:
        """The item under its hub id, if it is valid and eligible."""
        name, data = hub_id(origin.project, path), document.encode()
        try:
            entry = item_entry_of(f"{STORE}/{KNOWLEDGE}/mirrored.md", data)
        except BadFile as error:
            self.problems.append(Problem(name, error.problem.line, "This is not a valid item.", "Publish it again."))
            return None
        view = entry.view
        if view["withheld"] or view["private"]:
            return None
        self._data[name] = data
        for key in ID_LISTS:
            view[key] = [hub_id(origin.project, other) for other in view[key]]
        view.update({"id": hub_id(origin.project, view["id"]), "path": name, "hub": origin.origin})
        return entry

    def listing(self) -> dict[str, Stamp]:
        return dict.fromkeys(self._data, (0, 0, 0, 0))

    def read(self, path: str) -> bytes | None:
        return self._data.get(path)
