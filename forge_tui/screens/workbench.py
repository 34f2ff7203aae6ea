"""The main screen: the tabs, with the bars around them and the keys bound."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.command import Provider
from textual.widgets import Input

from forge_tui.screens.background import in_background
from forge_tui.screens.bars import TABS, footer, status_bar, top_bar
from forge_tui.screens.keys.table import ACTIONS, perform
from forge_tui.screens.tab_deck import TabDeck
from forge_tui.widgets.bar import ClickBar

_POLL_SECONDS = 0.5


def _palette() -> type[Provider]:
    from forge_tui.screens.palette import Everything

    return Everything


def binding_name(key: str) -> str:
    return key.replace(",", "comma")


class Workbench(TabDeck):
    AUTO_FOCUS = ""
    BLANK = True
    COMMANDS: ClassVar[set[type[Provider] | Callable[[], type[Provider]]]] = {_palette}
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(binding_name(a.key), f"do({name!r})", priority=True, id=name) for name, a in ACTIONS.items()),
        *(Binding(str(number), f"open({label!r})", priority=True) for number, label in enumerate(TABS, 1)),
        Binding("escape", "back", priority=True),
        Binding("enter,down", "leave_filter", priority=True),
        Binding("tab", "app.focus_next", priority=True),
    ]

    def compose(self) -> ComposeResult:
        yield ClickBar(partial(top_bar, self), id="top")
        yield self.tab
        yield ClickBar(partial(status_bar, self), id="status")
        yield ClickBar(partial(footer, self), id="keys")

    def on_mount(self) -> None:
        self.session.on_change, self.session.starts_sitting = self.show_store, True
        self.session.links.on_progress, self.session.links.on_links = self._show_progress, self._show_links
        self.set_focus(self.tab.list)
        self.show_store()
        self.tab.first_look()
        self.call_after_refresh(in_background, self, self._start)

    async def _start(self) -> None:
        self.session.forge.watch()
        self.session.is_painted.set()
        if self.session.is_loaded:
            await self.tab.opened()
            await self.tab.caught_up()
        self.set_interval(_POLL_SECONDS, self._poll)
        if not self.session.lookout.is_slow:  # Until the watcher listens, each read would look at every file again.
            await self.session.poll()

    def _show_progress(self) -> None:
        if self.tab is self.map:
            self.map.count_scopes()
        self.on_moved()

    def _show_links(self, path: str) -> None:
        self.map.pager.forget_ahead()
        if self.tab.current and self.tab.current.path == path:
            self.tab.pager.redraw()
            self.on_moved()

    def _poll(self) -> None:
        in_background(self, self.session.poll)

    async def on_click_bar_clicked(self, message: ClickBar.Clicked) -> None:
        if self.focused is self.tab.filter or message.is_from_page:
            self.tab.focus_main()
        await self.run_action(message.action)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In the filter, every key is text. Textual sees to that for letters, and not for all punctuation."""
        is_typing = isinstance(self.focused, Input)
        return is_typing if action == "leave_filter" else not (is_typing and action in ("do", "open"))

    async def action_do(self, name: str) -> None:
        await perform(name, self)

    def action_choose(self) -> None:
        self.tab.choose()

    def action_leave_filter(self) -> None:
        self.set_focus(self.tab.list)

    def action_back(self) -> None:
        self.app.clear_notifications()
        if self.tab.zoom and self.focused is not self.tab.filter:
            self.tab.set_zoom("")
            self.set_focus(self.tab.list)
        elif self.focused not in (self.tab.list, self.tab.filter):
            self.set_focus(self.tab.list)
        elif not self.tab.filter.display:
            self.tab.list.marks.clear()
        else:
            self.tab.close_filter()
        self.show_store()
