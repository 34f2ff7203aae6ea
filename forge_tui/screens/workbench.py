"""The main screen: it shows one tab, runs the keys' actions, and keeps the way back."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.command import Provider
from textual.screen import Screen
from textual.widgets import Input

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import INBOX
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background
from forge_tui.screens.bars import footer, status_bar, top_bar
from forge_tui.screens.keys.table import ACTIONS, CHANGES
from forge_tui.screens.session import READ_ONLY, Session
from forge_tui.screens.tabs.base import Tab
from forge_tui.screens.tabs.conflicts import ConflictsTab
from forge_tui.screens.tabs.due import DueTab
from forge_tui.screens.tabs.files import FilesTab
from forge_tui.screens.tabs.health import HealthTab
from forge_tui.screens.tabs.inbox import InboxTab
from forge_tui.screens.tabs.journal import JournalTab
from forge_tui.screens.tabs.map import MapTab
from forge_tui.screens.tabs.timeline import TimelineTab
from forge_tui.screens.tabs.tour import TourTab
from forge_tui.screens.trail import Place
from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.row_list import Moved

_POLL_SECONDS = 0.5


def _palette() -> type[Provider]:
    from forge_tui.screens.palette import Everything

    return Everything


def binding_name(key: str) -> str:
    return key.replace(",", "comma")


class Workbench(Screen[None]):
    AUTO_FOCUS = ""
    COMMANDS: ClassVar[set[type[Provider] | Callable[[], type[Provider]]]] = {_palette}
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(binding_name(a.key), f"do({name!r})", priority=True, id=name) for name, a in ACTIONS.items()),
        *(Binding(str(number + 1), f"tab({number})", priority=True) for number in range(6)),
        Binding("escape", "back", priority=True),
        Binding("enter,down", "leave_filter", priority=True),
        Binding("tab", "app.focus_next", priority=True),
    ]

    def __init__(self, session: Session, start_in_inbox: bool = False) -> None:
        super().__init__()
        self.session = session
        self.map: MapTab = MapTab(session)
        self.inbox: InboxTab = InboxTab(session)
        self.timeline: TimelineTab = TimelineTab(session)
        self.files: FilesTab = FilesTab(session)
        self.tour: TourTab = TourTab(session)
        others = (kind(session) for kind in (ConflictsTab, DueTab, JournalTab, HealthTab))
        self.tabs: list[Tab] = [self.map, self.inbox, *others]
        self.views: list[Tab] = [self.map, self.timeline, self.files, self.tour]
        """These share the first tab."""
        first = self.inbox if start_in_inbox and session.rows(INBOX) else self.map
        self.tab: Tab = self.tour if session.read_only else first
        self.last_reason = ""

    def compose(self) -> ComposeResult:
        yield ClickBar(partial(top_bar, self), id="top")
        yield self.tab  # The others are mounted when they are first opened.
        yield ClickBar(partial(status_bar, self), id="status")
        yield ClickBar(partial(footer, self), id="keys")

    def on_mount(self) -> None:
        self.session.on_change = self.show_store
        self.set_focus(self.tab.list)
        self.show_store()
        self.call_after_refresh(self._start_polling)

    def _start_polling(self) -> None:
        self.session.forge.watch()
        self._poll()
        self.set_interval(_POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        in_background(self, self.session.poll)

    def show_store(self) -> None:
        self.tab.rebuild()
        self.on_moved()

    def on_moved(self, message: Moved | None = None) -> None:
        for bar in self.query_children(ClickBar):
            bar.refresh()

    async def on_click_bar_clicked(self, message: ClickBar.Clicked) -> None:
        await self.run_action(message.action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return isinstance(self.focused, Input) if action == "leave_filter" else True

    def obstacle(self, name: str) -> str:
        return READ_ONLY if self.session.read_only and name in CHANGES else ACTIONS[name].obstacle(self.tab)

    async def action_do(self, name: str) -> None:
        if self.obstacle(name):  # It may only be that the keys are ahead of the screen.
            await self.tab.caught_up()
        if obstacle := self.obstacle(name):
            return self.session.tell(obstacle)
        try:
            if inspect.isawaitable(started := ACTIONS[name].run(self)):
                await started
        except ForgeError as error:
            self.session.complain(error)
        return None

    async def action_tab(self, number: int) -> None:
        await self.open(self.tabs[number])

    async def open(self, tab: Tab) -> None:
        with self.app.batch_update():
            if not tab.is_attached:
                await self.mount(tab, before="#status")
            self.tab.display, self.tab, tab.display = False, tab, True
            self.set_focus(tab.list)
            self.show_store()
        await tab.opened()

    def action_choose(self) -> None:
        self.tab.choose()

    def action_leave_filter(self) -> None:
        self.set_focus(self.tab.list)

    def action_back(self) -> None:
        self.app.clear_notifications()
        if self.focused not in (self.tab.list, self.tab.filter):
            self.set_focus(self.tab.list)
        elif not self.tab.filter.display:
            self.tab.list.marks.clear()
        else:
            self.tab.close_filter()
        self.show_store()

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
        stays = self.tab is self.timeline and row in self.timeline.rows()
        await self.open(self.tab if stays else next(tab for tab in self.tabs if row.area in tab.AREAS))
        self.tab.reveal(row)

    @property
    def _place(self) -> Place:
        entry = self.tab.list.current
        return Place(self.tab.LABEL, entry.key if entry else "", self.tab.filter.value)

    async def retrace(self, step: int) -> None:
        place = self.session.trail.go(step, self._place)
        await self.open(next(tab for tab in (*self.tabs, *self.views) if place.tab == tab.LABEL))
        self.tab.set_filter(place.filter)
        self.tab.rebuild(place.key)
        if self._place != place and (row := next((r for r in self.tab.rows() if r.path == place.key), None)):
            self.tab.reveal(row)
