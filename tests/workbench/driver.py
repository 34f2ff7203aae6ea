"""Drive the real workbench with real keys."""

import asyncio
import functools
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key

from forge_tui.app import ForgeApp
from forge_tui.screens.workbench import Workbench


async def settle(pilot):
    """Wait until nothing is being read, written or drawn."""
    calm = 0
    for _ in range(3000):
        await pilot.pause()
        app = pilot.app
        is_starting = isinstance(app.screen, Workbench) and (app.session.lookout.is_behind or app.session.links.is_busy)
        calm = 0 if is_starting or app.typed.is_busy or any(not w.is_finished for w in app.workers) else calm + 1
        if calm == 2:
            return
        await asyncio.sleep(0.005)
    raise AssertionError("The workbench never came to rest.")


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await settle(self.pilot)

    async def type(self, keys):
        """All in one burst, as over a slow link."""
        for key in keys:
            name = "space" if key == " " else _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(Key(name, key if len(key) == 1 else None))
        await settle(self.pilot)

    def place_of(self, text):
        """The last place where it stands, as key bars are at the bottom."""
        return [(line.index(text), y) for y, line in enumerate(self.screen.split("\n")) if text in line][-1]

    async def click(self, text, times=1):
        await self.pilot.click(offset=self.place_of(text), times=times)
        await settle(self.pilot)

    async def until(self, text):
        for _ in range(400):
            if text in self.screen:
                return
            await asyncio.sleep(0.05)
        raise AssertionError(f"{text!r} never appeared in:\n{self.screen}")

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())


@asynccontextmanager
async def workbench(forge, size=(120, 36), read_only=False):
    async with ForgeApp(forge, read_only).run_test(size=size, notifications=True) as pilot:
        await settle(pilot)
        yield Driver(pilot)


def story(test):
    """Let pytest run an async test."""

    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    return run
