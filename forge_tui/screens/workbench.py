"""The main screen: the tabs, between a bar that names them and a bar that offers the keys."""

import inspect
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.command import Provider
from textual.screen import Screen
from textual.widgets import Input

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import INBOX
from forge_tui.screens.actions import ACTIONS, GROUPS, MOVING
from forge_tui.screens.background import in_background
from forge_tui.screens.conflicts_tab import ConflictsTab
from forge_tui.screens.dialogs import Reading
from forge_tui.screens.due_tab import DueTab
from forge_tui.screens.health_tab import HealthTab
from forge_tui.screens.inbox_tab import InboxTab
from forge_tui.screens.map_tab import MapTab
from forge_tui.screens.pages import SIGNS
from forge_tui.screens.palette import Everything
from forge_tui.screens.session import Session
from forge_tui.screens.tab import Tab
from forge_tui.widgets.bar import ClickBar, Parts, key_hint
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.row_list import Moved

_POLL_SECONDS = 0.5
_DUE_POLL_SECONDS = 10


class Workbench(Screen[None]):
    AUTO_FOCUS = ""
    COMMANDS: ClassVar[set[type[Provider] | Callable[[], type[Provider]]]] = {Everything}
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(action.key, f"do({name!r})", priority=True) for name, action in ACTIONS.items()),
        *(Binding(str(number + 1), f"tab({number})", priority=True) for number in range(6)),
        Binding("escape", "back", priority=True),
        Binding("enter,down", "leave_filter", priority=True),
        Binding("tab", "app.focus_next", priority=True),
    ]

    def __init__(self, session: Session, start_in_inbox: bool = False) -> None:
        super().__init__()
        self.session, self.start_in_inbox = session, start_in_inbox
        self.map: MapTab = MapTab(session)
        self.inbox: InboxTab = InboxTab(session)
        self.conflicts: ConflictsTab = ConflictsTab(session)
        self.tabs: list[Tab] = [self.map, self.inbox, self.conflicts, DueTab(session), HealthTab(session)]
        self.tab: Tab = self.map
        self.last_reason = ""

    def compose(self) -> ComposeResult:
        yield ClickBar(self._top_bar, id="top")
        yield from self.tabs
        yield ClickBar(self._status_bar)
        yield ClickBar(self._key_bar, id="keys")

    def on_mount(self) -> None:
        self.session.on_change = self.show_store
        self.action_tab(self.tabs.index(self.inbox) if self.start_in_inbox and self.session.rows(INBOX) else 0)
        in_background(self, self.session.poll)
        self.session.look_around()
        self.set_interval(_DUE_POLL_SECONDS, self.session.look_around)
        self.set_interval(_POLL_SECONDS, lambda: in_background(self, self.session.poll))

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

    async def action_do(self, name: str) -> None:
        action = ACTIONS[name]
        if obstacle := action.obstacle(self.tab):
            return self.session.tell(obstacle)
        try:
            if inspect.isawaitable(started := action.run(self)):
                await started
        except ForgeError as error:
            self.session.complain(error)
        return None

    def action_tab(self, number: int) -> None:
        if number < len(self.tabs):
            self.tab = self.tabs[number]
            for tab in self.tabs:
                tab.display = tab is self.tab
            self.set_focus(self.tab.list)
            self.show_store()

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
        for row in filter(None, (self.session.by_id.get(item_id.casefold()) for item_id in ids)):
            if stay and row.area in self.tab.AREAS:
                return self.tab.rebuild(row.path)
            if not stay:
                self.action_tab(next(number for number, tab in enumerate(self.tabs) if row.area in tab.AREAS))
                return self.tab.reveal(row)
        return None

    def mark(self) -> None:
        if self.tab.current:
            self.tab.list.toggle_mark()
        self.tab.list.action_step(1)

    def mark_all(self) -> None:
        every = {entry.key for entry in self.tab.list.entries if entry.row}
        marks = self.tab.list.marks
        self.tab.list.marks = marks - every if every <= marks else marks | every
        self.show_store()

    def show_help(self) -> Awaitable[object]:
        return self.app.push_screen(Reading("Keys", _help_page))

    def _top_bar(self, look: Look, width: int) -> Parts:
        tabs = []
        for number, tab in enumerate(self.tabs):
            count = tab.count
            label = f"{number + 1} {tab.LABEL}" + (f" {count}" if count else "")
            text = text_of((f"[{label}]", look.heading)) if tab is self.tab else text_of(f" {label} ")
            tabs.append((text + " ", f"tab({number})"))
        name = text_of((" Forge Memory  " if width >= 100 else " ", look.strong), (self.session.heading, look.muted))
        name.truncate(max(0, width - sum(text.cell_len for text, _ in tabs)), overflow="ellipsis", pad=True)
        return [(name, ""), *tabs]

    def _status_bar(self, look: Look, width: int) -> Parts:
        if self.session.writing:
            line = text_of((" Saving…", look.muted))
        elif self.tab.list.marks:
            line = text_of(
                (f" {len(self.tab.list.marks)} selected. The next key acts on all; Escape clears.", look.accent)
            )
        else:
            line = text_of((" ✓ ", look.good), (self.session.status, look.muted)) if self.session.status else Text()
        return [(line, "")]

    def _key_bar(self, look: Look, width: int) -> Parts:
        offered = [a for a in ACTIONS.values() if self.tab.LABEL in a.footer.split() and not a.obstacle(self.tab)]
        parts = [(key_hint(a.key, a.label, look), f"do({a.label!r})") for a in (*offered, ACTIONS["help"])]
        while len(parts) > 1 and sum(text.cell_len for text, _ in parts) > width:
            del parts[-2]
        return parts


def _help_page(look: Look, width: int) -> Iterator[RenderableType]:
    groups = {title: [(action.key, action.help) for action in actions] for title, actions in GROUPS.items()}
    for title, keys in (groups | {"Move": list(MOVING)}).items():
        yield Text(title, look.strong)
        yield from (text_of((f" {key:<9}", look.heading), help) for key, help in keys)
        yield Text()
    yield Text("Signs", look.strong)
    yield from (text_of((f" {sign:<9}", getattr(look, tone)), state) for state, (sign, tone) in SIGNS.items())
    yield Text("\nThe grid counts items in force. ○ means that there are only others, and · none at all.", look.muted)
