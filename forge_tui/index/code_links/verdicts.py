"""What is known of the code that each item names. Recall reads it, so Git runs only if a verdict may have turned."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.layout import Location, read_limited
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.index.memo import Memo

if TYPE_CHECKING:
    from forge_tui.index.code_links.judging import Judge
    from forge_tui.index.code_links.linker import Linker
    from forge_tui.index.code_links.names import Names

# Raise the number when the same code and items would give other verdicts.
FILE_NAME = "named-code-1.sqlite"
_FILES_IN_A_RECALL = 400
_RECENT_COMMITS, _FEWEST_COMMITS = 200, 20


class Named(NamedTuple):
    """A file, folder, symbol or command that an item names, and that the repository has had."""

    name: str
    written: str
    """As the item spells it."""
    path: str
    word: str
    """It is there as long as that path is, and holds this word."""
    removal: tuple[int, str, str] | None
    """The time, the hash and the subject of the commit that removed it."""
    is_own_folder: bool
    """It was made with the item or after it, and so is what the item brought about."""


class Verdict(NamedTuple):
    version: str
    refs: str
    named: list[Named]
    names: tuple[dict[str, int], ...]


def gone_of(named: list[Named]) -> list[Named]:
    """What is gone, if that is most of it, or half of the folders that were made for it."""
    gone, own = [entry for entry in named if entry.removal], [entry for entry in named if entry.is_own_folder]
    own_gone = [entry for entry in own if entry.removal]
    if len(gone) * 2 > len(named):
        return gone
    return own_gone if len(own_gone) * 2 >= len(own) else []


class _TooSlow(Exception):
    """More files would have to be read than a recall has time for."""


class Verdicts:
    """For one read or one write."""

    def __init__(self, location: Location) -> None:
        self.location, self.memo = location, Memo(location.state_dir / FILE_NAME)
        self._seen: dict[str, list[Named]] = {}

    @cached_property
    def _refs(self) -> str:
        return self.location.refs_mark()

    @cached_property
    def busy_files(self) -> list[str]:
        """Those that most commits touch."""
        return self.memo.get("busy", "") or [] if self.memo.file.exists() else []

    def bring_up_to_date(self, linker: "Linker", views: Iterable[ItemView]) -> None:
        """The first time, this reads the repository's history, which takes seconds."""
        from forge_tui.index.code_links.linker import linkable

        ours = {view["path"]: view for view in views if not view["from_pack"]}
        if not ours:
            return
        code = linker.code()
        known = self._known(ours) if self.memo.get("mark", "") == linker.mark else {}
        self._seen |= {path: verdict.named for path, verdict in known.items()}
        if new := [view for path, view in ours.items() if path not in known or known[path].version != view["version"]]:
            subjects = linker.subjects(linkable(new))
            self._judge(linker, [(view, subjects[view["version"]].names) for view in new], alone=not known)
            commits = min(len(code.history.steps), _RECENT_COMMITS)
            changes = code.history.recent_changes(commits) if commits >= _FEWEST_COMMITS else {}
            self.busy_files = [path for path, count in changes.items() if count * 2 > commits]
            self.memo.put("busy", {"": self.busy_files})
            self.memo.put("mark", {"": linker.mark})

    def gone(self, view: ItemView) -> list[Named]:
        """Nothing, for an item that has not been judged yet."""
        if view["path"] not in self._seen:
            verdict = self._known([view["path"]]).get(view["path"]) if self.memo.file.exists() else None
            self._seen[view["path"]] = self._as_it_stands(view, verdict) if verdict else []
        return gone_of(self._seen[view["path"]])

    def judge_afresh(self, view: ItemView, names: "Names") -> list[Named]:
        return gone_of(self._judge_of_head.named_by(view, names))

    @cached_property
    def _judge_of_head(self) -> "Judge":
        from forge_tui.index.code_links.judging import Judge

        return Judge(self._linker.code())

    def _known(self, paths: Iterable[str]) -> dict[str, Verdict]:
        stored = self.memo.many("verdicts", paths).items()
        return {path: Verdict(was[0], was[1], [*map(Named._make, was[2])], was[3]) for path, was in stored}

    def _as_it_stands(self, view: ItemView, verdict: Verdict) -> list[Named]:
        named, is_edited = verdict.named, verdict.version != view["version"]
        if is_edited and named:
            texts = [self._text(path) for path in (view["path"], view["source"]) if path]
            named = [entry for entry in named if all(entry.written in text for text in texts if text)]
        if verdict.refs == self._refs:
            return named
        seemingly = [entry._replace(removal=None if self._is_there(entry) else (0, "", "")) for entry in named]
        now, before = ({entry.name for entry in gone_of(entries)} for entries in (seemingly, named))
        if now <= before and bool(now) == bool(before):
            return named
        from forge_tui.index.code_links.names import Names

        # Only Git can tell a removal from a rename.
        with suppress(_TooSlow, ForgeError):
            again = self._judge(self._linker, [(view, Names(*verdict.names))], verdict.version, _refuse_much)
            self.memo.put("mark", {"": ""})
            dropped = {entry.name for entry in verdict.named} - {entry.name for entry in named}
            return [entry for entry in again[view["path"]] if entry.name not in dropped]
        return named

    def _is_there(self, entry: Named) -> bool:
        if not entry.word:
            return os.path.lexists(self.location.root / entry.path)
        letters = "_?".join(map(re.escape, entry.word.replace("_", "")))
        text = self._text(entry.path)
        return entry.word in text or bool(re.search(letters, text, re.IGNORECASE))

    def _text(self, path: str) -> str:
        with suppress(BadFile, OSError):
            if file := self.location.inside(path):
                return read_limited(file, path).decode("utf-8", "replace")
        return ""

    @cached_property
    def _linker(self) -> "Linker":
        from forge_tui.index.code_links.linker import Linker
        from forge_tui.index.store_files import WorktreeFiles

        return Linker(self.location, WorktreeFiles(self.location))

    def _judge(
        self,
        linker: "Linker",
        items: "list[tuple[ItemView, Names]]",
        version: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        alone: bool = False,
    ) -> dict[str, list[Named]]:
        from forge_tui.index.code_links.judging import Judge

        refs, judge = self._refs, Judge(linker.code(progress))
        found = {view["path"]: judge.named_by(view, names) for view, names in items}
        rows = {
            view["path"]: (version or view["version"], refs, [*map(tuple, found[view["path"]])], tuple(names))
            for view, names in items
        }
        self.memo.put("verdicts", rows, alone)
        self._seen |= found
        return found


def _refuse_much(_done: int, total: int) -> None:
    """What has been read is kept, so a later recall gets further."""
    if total > _FILES_IN_A_RECALL:
        raise _TooSlow
