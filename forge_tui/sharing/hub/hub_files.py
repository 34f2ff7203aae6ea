"""Files from the hub. Each is parsed like a local one, so that nothing a publisher stored is believed unchecked."""

from forge_tui.core.errors import BadFile, Json, Problem
from forge_tui.core.layout import KNOWLEDGE, STORE
from forge_tui.core.model.lifecycle import ID_LISTS
from forge_tui.index.indexing import Entry, entry_of
from forge_tui.index.store_files import Stamp
from forge_tui.sharing.hub.hub_ids import hub_id
from forge_tui.sharing.hub.projects import Published


class Fetched:
    def __init__(self) -> None:
        self.origins: dict[str, Json] = {}
        """The provenance of each path."""
        self.problems: list[Problem] = []
        self._data: dict[str, bytes] = {}

    def add(self, origin: Published, path: str, document: str) -> Entry | None:
        """The item under its hub id, if it is valid and eligible."""
        name, data = hub_id(origin.project, path), document.encode()
        try:
            entry = entry_of(f"{STORE}/{KNOWLEDGE}/mirrored.md", data)
        except BadFile as error:
            self.problems.append(Problem(name, error.problem.line, "This is not a valid item.", "Publish it again."))
            return None
        view = entry.view
        if view["withheld"] or view["private"]:
            return None
        self._data[name] = data
        self.origins[name] = {key: value for key, value in origin._asdict().items() if key != "items"}
        view |= {key: [hub_id(origin.project, other) for other in view[key]] for key in ID_LISTS}
        view |= {"id": hub_id(origin.project, view["id"]), "path": name, "hub": self.origins[name]}
        return entry

    def listing(self) -> dict[str, Stamp]:
        return dict.fromkeys(self._data, (0, 0, 0, 0))

    def read(self, path: str) -> bytes | None:
        return self._data.get(path)
