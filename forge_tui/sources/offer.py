"""The sources that a repository has to offer, and which of them an import takes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from forge_tui.core.errors import ForgeError, did_you_mean
from forge_tui.core.format.text import plural
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import ITEM_AREAS, Location
from forge_tui.core.model.followed import is_followed
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.source_groups import is_rule_file
from forge_tui.core.model.views.import_views import ARGUMENT_PREFIX, Found, SourceKind
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.sources.batch_reader import Batch, Progress, read_batch
from forge_tui.sources.compiling.commit_lessons import history_passages, uncited
from forge_tui.sources.compiling.passages import LIMIT, Passage, distinct
from forge_tui.sources.discovery import Finder, rule_entry
from forge_tui.sources.draft import CONCEPTS, DESIGN, DOCUMENTS, HOW_TOS, LESSONS, RECORDS, RULES, Draft, SourceFile
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.rule_sharing import settle

# The most valuable first. Records and concepts are offered by the folder, which follows the key.
_KEYS: dict[SourceKind, str] = {
    RECORDS: "records:",
    CONCEPTS: "concepts:",
    DOCUMENTS: "documents",
    DESIGN: "design",
    RULES: "rules",
    HOW_TOS: "how-tos",
    LESSONS: "lessons",
}
_SAMPLE = 3


def discover(location: Location, store: Snapshot | None = None) -> list[Found]:
    git = Git(location)
    files = git.files()
    offer = Offer(location, git, files, RepositoryTree(files), store)
    return [found for key in offer.keys if (found := offer.describe(key))]


def _followable(places: Sequence[str], drafts: Sequence[Draft]) -> list[str]:
    """Those that hold records or rules. One record that is named by itself says nothing of its folder."""
    files = {draft.page.path for draft in drafts if draft.kind == RULES or (draft.kind == RECORDS and draft.part)}
    paths = files | {draft.page.path for draft in drafts if draft.kind == RECORDS}
    return sorted(p for p in set(places) if p in files or any(path != p and is_followed(path, [p]) for path in paths))


class Offer:
    def __init__(
        self, location: Location, git: Git, files: Sequence[str], tree: RepositoryTree, store: Snapshot | None
    ) -> None:
        self._location, self._git, self._tree, self._store = location, git, tree, store
        self._finder = Finder(location, files)

    @property
    def keys(self) -> list[str]:
        return [*self._entries, _KEYS[LESSONS]]

    def read(self, named: Sequence[str], keys: Sequence[str] | None, progress: Progress | None) -> Batch:
        """The named paths and these sources. With None for `keys`, those that are ticked by default."""
        taken = [key for key in self.keys if self._is_ticked(key)] if keys is None else [*map(self._known, keys)]
        entries = {entry.path: entry for key in taken for entry in self._entries.get(key, [])}
        entries |= {entry.path: entry for entry in self._finder.named(named)}
        batch = read_batch(self._location, list(entries.values()), self._tree, progress)
        if any(entry.kind == RULES for entry in entries.values()):
            earlier = [rule_entry(path) for path in sorted(self._seen - entries.keys()) if is_rule_file(path)]
            batch.other_rules = read_batch(self._location, earlier, self._tree).drafts
        places = [*(entry.label for key in taken for entry in self._entries.get(key, [])), *named]
        batch.whole, batch.is_everything = _followable(places, batch.drafts), keys is None
        if _KEYS[LESSONS] in taken:
            batch.passages += self._lessons
        if keys is None:
            batch.warnings += self._left_over(key for key in self.keys if key not in taken)
        return batch

    def describe(self, key: str) -> Found | None:
        """None if it would give nothing."""
        kind: SourceKind
        if key == _KEYS[LESSONS]:
            lessons = [passage for passage in distinct(self._lessons) if not passage.is_hunch][:LIMIT]
            kind, label, paths, titles = LESSONS, "reverts and explained fixes", [], [p.title for p in lessons]
        else:
            entries = self._entries[key]
            drafts, _ = settle(read_batch(self._location, entries, self._tree).drafts)
            paths = list(dict.fromkeys(path for draft in drafts for path in (draft.page.path, *draft.also)))
            labels = list(dict.fromkeys(entry.label for entry in entries if entry.path in paths))
            kind, label, titles = entries[0].kind, _listed(labels or paths), [draft.title for draft in drafts]
        if not titles:
            return None
        sample = titles[:: max(1, len(titles) // _SAMPLE)][:_SAMPLE]
        return Found(kind, label, paths, key, len(titles), sample, self._is_ticked(key))

    @cached_property
    def _entries(self) -> dict[str, list[SourceFile]]:
        groups: dict[str, list[SourceFile]] = defaultdict(list)
        for entry in sorted(self._finder.everything(), key=lambda entry: list(_KEYS).index(entry.kind)):
            key = _KEYS[entry.kind]
            groups[key + entry.label if entry.kind in (RECORDS, CONCEPTS) else key].append(entry)
        return dict(groups)

    @cached_property
    def _items(self) -> list[Item]:
        return list(self._store.all(Item, *ITEM_AREAS)) if self._store else []

    @cached_property
    def _seen(self) -> set[str]:
        """The sources of all that is accepted, waits or was rejected."""
        sources = (item.meta.source for item in self._items if item.meta.source)
        return {path for source in sources for path in (source.path, *source.also)}

    @cached_property
    def _lessons(self) -> list[Passage]:
        passages, _ = history_passages(self._git, self._tree, (), None, living=True)
        return uncited(passages, self._items)

    def _is_ticked(self, key: str) -> bool:
        """What a team wrote down as knowledge always is. The rest is a first answer where there is little else."""
        if key == _KEYS[LESSONS]:
            return False
        kinds = {entry.kind for entries in self._entries.values() for entry in entries if not entry.skip}
        better: dict[SourceKind, set[SourceKind]] = {DESIGN: {RECORDS, CONCEPTS}, HOW_TOS: {RECORDS, CONCEPTS, RULES}}
        return not kinds & better.get(self._entries[key][0].kind, set())

    def _known(self, key: str) -> str:
        if key in self.keys:
            return key
        raise ForgeError("not_found", f'There is no source "{key}" here.', did_you_mean(key, self.keys))

    def _left_over(self, keys: Iterable[str]) -> list[Notice]:
        """Name the sources that were not taken, unless the team has had a look at them before."""

        def is_new(key: str) -> bool:
            if key == _KEYS[LESSONS]:
                return not any(path.startswith("commit ") for path in self._seen)
            return self._seen.isdisjoint(entry.path for entry in self._entries[key])

        others = [found for key in filter(is_new, keys) if (found := self.describe(key))]
        if not others:
            return []
        what = "; ".join(f"{found.kind} ({plural(found.items, 'item')}: {found.label})" for found in others)
        command = " ".join(ARGUMENT_PREFIX + found.key for found in others)
        return [Notice(NoticeKind.NEXT_STEP, f"Not taken: {what}. `forge-memory import {command}` takes them.")]


def _listed(labels: Sequence[str]) -> str:
    more = len(labels) - _SAMPLE
    return ", ".join(labels[:_SAMPLE]) + (f" and {more} more" if more > 0 else "")
