"""The workbench application. It only mounts screens."""

from textual import events
from textual.app import App

from forge_tui.forge import Forge
from forge_tui.screens.background import in_background
from forge_tui.screens.edit_dialog import EditDialog
from forge_tui.screens.key_queue import KeyQueue
from forge_tui.screens.session import Session
from forge_tui.screens.welcome import Welcome
from forge_tui.screens.workbench import Workbench


class ForgeApp(App[None]):
    TITLE = "Forge Memory"
    CSS_PATH = "app.tcss"

    def __init__(self, forge: Forge) -> None:
        super().__init__()
        self.session = Session(self, forge)
        self.animation_level = "none"
        self.typed = KeyQueue(self, super().on_event)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.typed.add(event)
        else:
            await super().on_event(event)

    async def on_mount(self) -> None:
        self.session.forge.watch()
        if self.session.forge.location.has_store:
            await self.push_screen(Workbench(self.session))
        else:
            await self.push_screen(Welcome(self.session), lambda _: self.push_screen(Workbench(self.session, True)))

    async def action_quit(self) -> None:
        if not isinstance(self.screen, EditDialog) or self.screen.may_close():
            in_background(self, self._quit_when_saved)

    async def _quit_when_saved(self) -> None:
        await self.session.drain()
        self.exit()
