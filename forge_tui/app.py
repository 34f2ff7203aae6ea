"""The workbench application. It only mounts screens."""

from typing import Any

from textual import events
from textual.app import App
from textual.screen import Screen
from textual.widgets import Input

from forge_tui.api.browsing import Listing
from forge_tui.forge import Forge
from forge_tui.screens.background import in_background
from forge_tui.screens.key_queue import KeyQueue
from forge_tui.screens.keys.table import ACTIONS
from forge_tui.screens.session import Session
from forge_tui.screens.settings import load_settings
from forge_tui.screens.workbench import Workbench, binding_name


class ForgeApp(App[None]):
    TITLE = "Forge Memory"
    CSS_PATH = "app.tcss"

    def __init__(self, forge: Forge, read_only: bool = False, listing: Listing | None = None) -> None:
        """A fault in the user's settings is a `ForgeError` here, before the terminal is taken."""
        settings = load_settings(forge.user)
        super().__init__()
        self.session = Session(self, forge, settings.keys, read_only)
        self.animation_level = "none"
        self.typed = KeyQueue(self, super().on_event)
        self.register_theme(settings.theme)
        self.theme = self._own_theme = settings.theme.name
        self._has_store = forge.location.has_store
        if self._has_store:
            self.session.first_look(listing or forge.last_listing())

    def get_default_screen(self) -> Screen[Any]:
        return Workbench(self.session) if self._has_store else super().get_default_screen()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.session.lookout.note_key()
            if isinstance(event, events.Paste) and isinstance(self.focused, Input):  # It would keep one line alone.
                event.text = " ".join(event.text.splitlines())
            self.typed.add(event)
        else:
            await super().on_event(event)

    async def on_mount(self) -> None:
        if own := {name: key for name, key in self.session.keys.items() if key != ACTIONS[name].key}:
            self.set_keymap({name: binding_name(key) for name, key in own.items()})
        if not self._has_store:
            from forge_tui.screens.welcome import Welcome

            await self.push_screen(Welcome(self.session), lambda _: self.push_screen(Workbench(self.session, True)))

    def action_toggle_dark(self) -> None:
        opposite = "textual-light" if self.current_theme.dark else "textual-dark"
        self.theme = opposite if self.theme == self._own_theme else self._own_theme

    def copy_to_clipboard(self, text: str) -> None:
        if text:  # Ctrl+C after a stray drag of the mouse would else empty the clipboard.
            super().copy_to_clipboard(text)

    def on_app_focus(self) -> None:
        if self.is_web:  # A page that was reloaded is blank.
            self.screen.refresh()

    def on_unmount(self) -> None:
        self.session.close()

    async def action_quit(self) -> None:
        if getattr(self.screen, "may_close", lambda: True)():
            in_background(self, self._quit_when_saved)

    async def _quit_when_saved(self) -> None:
        await self.session.drain()
        self.exit()
