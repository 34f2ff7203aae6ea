"""The repository's files, with the knowledge behind each."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text

from forge_tui.core.format.text import plural
from forge_tui.core.model.views.browse_views import WhyItem
from forge_tui.core.model.views.recall_views import Scored
from forge_tui.facts import gist_of
from forge_tui.index.anchors import applies
from forge_tui.index.catalog import Row
from forge_tui.screens.item_pages import message_page, sign_of
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.fetching_tab import FetchingTab
from forge_tui.screens.tabs.reader import Detail, Link, ListEntry, Seen
from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.look import Look, text_of

_MATCHES = 500
_LISTED = 100
_GUESSES = _GROUNDS = 3
_OPEN_AT_FIRST = 30


class FolderTree(NamedTuple):
    counts: dict[str, int]
    inside: dict[str, list[str]]


class FilesTab(FetchingTab[FolderTree]):
    LABEL, AREAS = "Files", ()
    BESIDE_TITLE = 40  # Folders are opened later, and their files stand further in.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._toggled: set[str] = set()

    def fetch(self) -> FolderTree:
        self.session.links.wait()
        counts, inside = self.session.slow.file_tree(), defaultdict(list)
        for path in sorted(counts, key=lambda path: (not path.endswith("/"), path.casefold())):
            parent, slash, _ = path.rstrip("/").rpartition("/")
            inside[parent + slash].append(path)
        return FolderTree(counts, inside)

    def _is_open(self, folder: str) -> bool:
        is_alone = self.fetched.inside[""] == [folder]
        return (folder in self._toggled) != (is_alone or len(self.fetched.counts) <= _OPEN_AT_FIRST)

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        self.list.border_title = "Items behind each path"
        counts, words = self.fetched.counts, self.filter.value.casefold().split()
        if not words:
            return list(self._under("", 0))
        paths = list(counts)
        for word in words:
            paths = [path for path in paths if word in path.casefold()]
        paths.sort(key=lambda path: (words[-1] not in path.rpartition("/")[2].casefold(), -counts[path], len(path)))
        return [ListEntry(path, label=path) for path in paths[:_MATCHES]]

    def _under(self, folder: str, depth: int) -> Iterator[ListEntry]:
        for path in self.fetched.inside.get(folder, ()):
            while path.endswith("/") and len(only := self.fetched.inside[path]) == 1 and only[0].endswith("/"):
                path = only[0]
            yield ListEntry(path, label=path.removeprefix(folder), depth=depth)
            if path.endswith("/") and self._is_open(path):
                yield from self._under(path, depth + 1)

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        count, name = self.fetched.counts.get(entry.key, 0), entry.label
        is_folder = entry.key.endswith("/") and not self.filter.value.strip()
        lead = "  " * entry.depth
        if is_folder:
            lead += "− " if self._is_open(entry.key) else "+ "
        else:
            lead += "  "
        room = width - len(lead) - 5
        if len(name) > room and "/" in name[:-1]:  # Cut the start, so that the file's name stays.
            name = "…" + name[-max(1, room - 1) :]
        style = look.accent if entry.key.endswith("/") else Style()
        line = text_of((lead, look.muted), (name, style if count else look.muted))
        line.truncate(width - 5, overflow="ellipsis", pad=True)
        return line + text_of((f"{count or '·':>4}", look.good if count else look.faint))

    def detail(self, entry: ListEntry | None) -> Detail:
        if not entry:
            return Detail("", message_page("This repository has no files yet.", "Each file shows what is known of it."))
        count = self.fetched.counts.get(entry.key, 0) if entry.key.endswith("/") else 0
        inside = message_page(f"{plural(count, 'item')} behind the files in here.", "Enter opens or folds it.")
        if count > _LISTED:
            return Detail(entry.key, inside)
        forge, path = self.session.slow, str(self.session.forge.location.root / entry.key)
        behind = forge.why(path)["items"]
        answer = forge.recall("", [path], explain=True)
        known, named = {item["id"] for item in behind}, {lead["id"] for lead in answer["leads"]}
        misses = [miss for miss in answer["near_misses"] if miss["id"] not in known]
        leads = [miss for miss in misses if miss["id"] in named]
        worded: list[Scored] = [hit for hit in answer["hits"] if hit["id"] not in known]
        if not (behind or worded or leads):  # With nothing else to show, a person can judge a weak match.
            worded += misses[:_GUESSES]
        items: list[WhyItem | Scored] = [*behind, *worded, *leads]
        if not items:
            key = self.session.keys["new"]
            hint = "" if self.session.read_only else f"Press {key} to write down why it is as it is."
            return Detail(entry.key, inside if count else message_page("Nothing is known about this.", hint))

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            for item in behind:
                yield from _reason_lines(item, item["withheld"], look)
            if worded:
                yield Text("Related only by the words of its path", look.heading)
            for hit in worded:
                yield from _reason_lines(hit, None, look)
            if leads:
                yield text_of(("Leads", look.heading), ("  near misses, which an agent gets by name", look.muted))
            yield from (text_of((f"{lead['id']} ", look.accent), lead["title"]) for lead in leads)

        own = [item for item in behind if not item["from_pack"] and item["source"] != entry.key]
        seen = Seen(unanchored=[item for item in own if not applies(item["related_files"], entry.key)])
        links = [Link(item["id"], item["role"], item["title"]) for item in items]
        return Detail(entry.key, page, len(items) * 5, seen=seen, links=links)

    def choose(self) -> None:
        if (entry := self.list.current) and entry.key.endswith("/"):
            self.open_path(entry.key, not self._is_open(entry.key) or bool(self.filter.value))
        elif entry:
            self.post_message(ClickBar.Clicked("do('links')"))

    def open_path(self, folder: str, is_open: bool) -> None:
        self.close_filter()
        for path in self.fetched.inside:
            if path and folder.startswith(path) and self._is_open(path) != (is_open or path != folder):
                self._toggled ^= {path}
        self.rebuild(folder)


def _reason_lines(item: WhyItem | Scored, withheld: str | None, look: Look) -> Iterator[Text]:
    sign, state, style = sign_of(item["status"], withheld, look)
    yield text_of((f"{sign} ", style), (item["title"], look.strong))
    if gist := gist_of(item):
        yield text_of(gist)
    about = [item["id"], item["role"]]
    if state != "active":
        about.append(state)
    yield text_of((" · ".join(about), look.muted))
    yield from (text_of((f"↳ {grounds}", look.accent)) for grounds in item["why"][:_GROUNDS])
    yield Text()
