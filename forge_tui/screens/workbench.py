"""The main screen: it shows one tab, runs the keys' actions, and keeps the way back."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.command import Provider
from textual.screen import Screen
from textual.widgets import Input

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, LOG, RULES, TASKS
from forge_tui.index.catalog import Row
from forge_tui.screens.background import in_background
from forge_tui.screens.bars import TABS, footer, status_bar, top_bar
from forge_tui.screens.keys.table import ACTIONS, CHANGES
from forge_tui.screens.session import READ_ONLY, Session
from forge_tui.screens.tabs.base import Tab
from forge_tui.screens.trail import Place
from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.row_list import Moved

if TYPE_CHECKING:
    from forge_tui.screens.tabs.inbox import InboxTab
    from forge_tui.screens.tabs.map import MapTab
    from forge_tui.screens.tabs.tour import TourTab

_HOMES = {
    KNOWLEDGE: "Map",
    INBOX: "Inbox",
    CONFLICTS: "Conflicts",
    RULES: "Conflicts",
    LOG: "Journal",
    TASKS: "Journal",
}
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
        *(Binding(str(number + 1), f"open({label!r})", priority=True) for number, label in enumerate(TABS)),
        Binding("escape", "back", priority=True),
        Binding("enter,down", "leave_filter", priority=True),
        Binding("tab", "app.focus_next", priority=True),
    ]

    def __init__(self, session: Session, start_in_inbox: bool = False) -> None:
        super().__init__()
        self.session = session
        self._made: dict[str, Tab] = {}
        first = "Inbox" if start_in_inbox and session.rows(INBOX) else "Map"
        self.tab: Tab = self._tab("Tour" if session.read_only else first)

    def _tab(self, label: str) -> Tab:
        """Made when it is first wanted, so that the first frame waits for one tab alone."""
        if label not in self._made:
            module = import_module(f"forge_tui.screens.tabs.{label.lower()}")
            self._made[label] = getattr(module, f"{label}Tab")(self.session)
        return self._made[label]

    @property
    def map(self) -> "MapTab":
        return cast("MapTab", self._tab("Map"))

    @property
    def inbox(self) -> "InboxTab":
        return cast("InboxTab", self._tab("Inbox"))

    @property
    def tour(self) -> "TourTab":
        return cast("TourTab", self._tab("Tour"))

    def compose(self) -> ComposeResult:
        yield ClickBar(partial(top_bar, self), id="top")
        yield self.tab
        yield ClickBar(partial(status_bar, self), id="status")
        yield ClickBar(partial(footer, self), id="keys")

    def on_mount(self) -> None:
        self.session.on_change = self.show_store
        self.set_focus(self.tab.list)
        self.show_store()
        self.call_after_refresh(in_background, self, self._start)

    async def _start(self) -> None:
        self.session.forge.watch()
        self.session.is_painted.set()
        if self.session.is_loaded:
            await self.tab.opened()
            await self.tab.caught_up()
        self.set_interval(_POLL_SECONDS, self._poll)
        await self.session.poll()

    def _poll(self) -> None:
        in_background(self, self.session.poll)

    def show_store(self) -> None:
        self.tab.rebuild()
        self.on_moved()

    def on_moved(self, message: Moved | None = None) -> None:
        for bar in self.query_children(ClickBar):
            bar.refresh()

    async def on_click_bar_clicked(self, message: ClickBar.Clicked) -> None:
        if self.focused is self.tab.filter:
            self.set_focus(self.tab.list)
        await self.run_action(message.action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In the filter, every key is text. Textual sees to that for letters, and not for all punctuation."""
        is_typing = isinstance(self.focused, Input)
        return is_typing if action == "leave_filter" else not (is_typing and action in ("do", "open"))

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

    async def action_open(self, label: str) -> None:
        tab = self._tab(label)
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
