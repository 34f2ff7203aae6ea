"""Whether the code that an item names is mostly gone."""

import re
from datetime import UTC, datetime

from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.fates import Fate, Fates
from forge_tui.index.code_links.file_history import Step
from forge_tui.index.code_links.file_kinds import is_code, is_document
from forge_tui.index.code_links.grounds import spellings
from forge_tui.index.code_links.names import Names
from forge_tui.index.code_links.verdicts import Named

_TAKES_AWAY = re.compile(r"(?i)\b(?:remov|delet|drop|deprecat|retir|eliminat|sunset|abandon)(?:e|es|s|al|p?ing|ion)?\b")
_WRITTEN_UP_WITHIN = 90 * 24 * 3600
"""A record is often committed some weeks after the work that it describes."""
_PICTURES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".pdf")


class Judge:
    def __init__(self, code: CodeBase) -> None:
        self.code, self.fates = code, Fates(code)

    def named_by(self, view: ItemView, names: Names) -> list[Named]:
        """All that the item names and the repository has had. Planned work and other projects' code are left out."""
        if _TAKES_AWAY.search(view["title"]):  # Its code is gone because it holds.
            return []
        written = self._paths(view, names)
        found = {path: self.fates.of_path(path) for path in written}
        found |= {name: self.fates.of_name(name) for name in (*names.symbols, *names.commands)}
        return [
            self._named(view, name, written.get(name, name.rpartition(" ")[2]), fate)
            for name, fate in found.items()
            if fate and not (fate.removed_in and self._author_knew(view, fate.removed_in))
        ]

    def _named(self, view: ItemView, name: str, written: str, fate: Fate) -> Named:
        step = fate.removed_in
        removal = (step.at, step.commit, step.subject) if step else None
        is_folder = name in self.code.paths.folders or name in self.code.former_paths.folders
        return Named(name, written, fate.path, fate.word, removal, is_folder and self._was_made_for(view, name))

    def _paths(self, view: ItemView, names: Names) -> dict[str, str]:
        """Each with the words that name it."""
        origin, found = view["source"] or "", {}
        modules = self.code.modules.named_in(view["title"])
        for name in names.paths:
            # In a record about a module, a bare `v1` is the module's folder of that name.
            within = [f"{module}/{name}" for module in modules if "/" not in name]
            places = (self.code.paths, self.code.former_paths)
            meant = [path for path in within if any(path in paths for paths in places)]
            meant += (path for paths in places for way in spellings(name) if (path := paths.named(way, origin)))
            if meant and self._is_telling(meant[0], name, origin):
                found[meant[0]] = name
        return found

    def _is_telling(self, path: str, name: str, origin: str) -> bool:
        if path in self.code.paths.files or path in self.code.former_paths.files:
            is_anybodys = "/" not in name and not is_code(path) and path not in self.code.blobs  # `config.toml`
            return not (is_document(path) or path.lower().endswith(_PICTURES) or is_anybodys)
        # One word means a folder only at the root with its slash, or in the module that the title names.
        word = name.strip("/")
        is_a_word = "/" not in word and (word == name if word == path else word != name) and path not in self.code.paths
        return not (is_a_word or f"{origin}/".startswith(f"{path}/")) and is_code(f"{path}/file.py")

    def _first_age(self, view: ItemView) -> int | None:
        """How many steps back its document was added."""
        steps = self.code.history.steps_of.get(view["source"] or "")
        return steps[-1] if steps else None

    def _author_knew(self, view: ItemView, removal: Step) -> bool:
        """What had gone when the item was written is named as history."""
        began, added = view["began_at"], self._first_age(view)
        if began and began < _day(removal):
            return added == self.fates.ages[removal.commit]
        if added is None:
            return bool(began and began > _day(removal))
        return self.fates.ages[removal.commit] >= added

    def _was_made_for(self, view: ItemView, folder: str) -> bool:
        steps, inside = self.code.history.steps, f"{folder}/"
        first = next((step for step in reversed(steps) if any(path.startswith(inside) for path in step.added)), None)
        if not first or first is steps[-1]:
            return False
        began, added = view["began_at"], self._first_age(view)
        is_near_its_record = added is not None and first.at >= steps[added].at - _WRITTEN_UP_WITHIN
        return is_near_its_record or bool(began and began <= _day(first))


def _day(step: Step) -> str:
    return datetime.fromtimestamp(step.at, UTC).date().isoformat()
