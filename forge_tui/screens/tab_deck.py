"""The tabs: which one is shown, and the way back. The keys act on this, and the workbench binds them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from textual.screen import Screen

from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, LOG, RULES, TASKS
from forge_tui.index.catalog import Row
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.map_tab import MapTab
from forge_tui.screens.tabs.tab import Tab
from forge_tui.screens.trail import Place, TabLabel
from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.row_list import Moved

if TYPE_CHECKING:
    from forge_tui.screens.tabs.conflicts_tab import ConflictsTab
    from forge_tui.screens.tabs.inbox_tab import InboxTab
    from forge_tui.screens.tabs.tour_tab import TourTab

T = TypeVar("T", bound=Tab)
_HOMES: dict[str, TabLabel] = {
    KNOWLEDGE: "Map",
    INBOX: "Inbox",
    CONFLICTS: "Conflicts",
    RULES: "Conflicts",
    LOG: "Journal",
    TASKS: "Journal",
}


def _class_of(label: TabLabel) -> type[Tab]:
    """A tab is imported when it is first wanted, so that the first frame does not wait for the others."""
    match label:
        case "Map":
            return MapTab
        case "Inbox":
            from forge_tui.screens.tabs.inbox_tab import InboxTab

            return InboxTab
        case "Conflicts":
            from forge_tui.screens.tabs.conflicts_tab import ConflictsTab

            return ConflictsTab
        case "Due":
            from forge_tui.screens.tabs.due_tab import DueTab

            return DueTab
        case "Journal":
            from forge_tui.screens.tabs.journal_tab import JournalTab

            return JournalTab
        case "Health":
            from forge_tui.screens.tabs.health_tab import HealthTab

            return HealthTab
        case "Timeline":
            from forge_tui.screens.tabs.timeline_tab import TimelineTab

            return TimelineTab
        case "Files":
            from forge_tui.screens.tabs.files_tab import FilesTab

            return FilesTab
        case "Tour":
            from forge_tui.screens.tabs.tour_tab import TourTab

            return TourTab


class TabDeck(Screen[None]):
    def __init__(self, session: Session, start_in_inbox: bool = False) -> None:
        super().__init__()
        self.session = session
        self._made: list[Tab] = []
        self._bars_are_due = False
        first: TabLabel = "Inbox" if start_in_inbox and session.rows(INBOX) else "Map"
        self.tab = self._tab(_class_of("Tour" if session.read_only else first))

    def _tab(self, kind: type[T]) -> T:
        for tab in self._made:
            if isinstance(tab, kind):
                return tab
        self._made.append(made := kind(self.session))
        return made

    @property
    def map(self) -> MapTab:
        return self._tab(MapTab)

    @property
    def inbox(self) -> "InboxTab":
        from forge_tui.screens.tabs.inbox_tab import InboxTab

        return self._tab(InboxTab)

    @property
    def conflicts(self) -> "ConflictsTab":
        from forge_tui.screens.tabs.conflicts_tab import ConflictsTab

        return self._tab(ConflictsTab)

    @property
    def tour(self) -> "TourTab":
        from forge_tui.screens.tabs.tour_tab import TourTab

        return self._tab(TourTab)

    def show_store(self) -> None:
        self.tab.rebuild()
        self.on_moved()

    def on_moved(self, message: Moved | None = None) -> None:
        if not self._bars_are_due:  # A key sends several of these.
            self._bars_are_due = self.call_later(self._update_bars)

    def _update_bars(self) -> None:
        self._bars_are_due = False
        for bar in self.children:
            if isinstance(bar, ClickBar):
                bar.update()

    async def action_open(self, label: TabLabel) -> None:
        tab = self._tab(_class_of(label))
        with self.app.batch_update():
            if not tab.is_attached:
                await self.mount(tab, before="#status")
            self.tab.display, self.tab, tab.display = False, tab, True
            tab.focus_main()
            self.show_store()
        await tab.opened()

    def reveal(self, ids: Sequence[str], stay: bool = False) -> None:
        """Put the cursor on the first of these that is there. With `stay`, only if it is on this tab."""
        for row in filter(None, map(self.session.row_of, ids)):
            if stay and row.area in self.tab.AREAS:
                return self.tab.rebuild(row.path)
            if not stay:
                self.session.trail.leave(self._place)
                self.call_later(self._go_to, row)
                break
        return None

    async def _go_to(self, row: Row) -> None:
        stays = self.tab.LABEL == "Timeline" and row in self.tab.rows()
        await self.action_open(self.tab.LABEL if stays else _HOMES[row.area])
        self.tab.reveal(row)

    @property
    def _place(self) -> Place:
        entry = self.tab.list.current
        return Place(self.tab.LABEL, entry.key if entry else "", self.tab.filter.value)

    async def retrace(self, step: int) -> None:
        place = self.session.trail.go(step, self._place)
        await self.action_open(place.tab)
        self.tab.set_filter(place.filter)
        self.tab.rebuild(place.key)
        if self._place != place and (row := next((r for r in self.tab.rows() if r.path == place.key), None)):
            self.tab.reveal(row)
