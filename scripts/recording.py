"""Make docs/images/loop.gif: the demo, driven by real keys. Needs what `scripts.screenshots` needs."""

import asyncio
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from textual.pilot import Pilot

from forge_tui.app import ForgeApp
from forge_tui.core.actor import Actor
from forge_tui.demo.build import build_demo
from forge_tui.forge import Forge
from scripts.screenshots import IMAGES, to_png

_WIDTH, _COLOURS = 1200, 96


class Scene(NamedTuple):
    caption: str
    keys: list[str]
    shows: str
    """The frame is taken once this is on the screen, so a demo that has drifted fails here."""
    seconds: float = 4


SCENES = (
    Scene("A record was merged into a followed folder. Nobody had to import it", [*"/refund", "enter"], "ahead"),
    Scene("An agent's deposit waits beside the item that is nearest to it", ["escape", *"2jjj"], "nobody has", 5),
    Scene("Press $: it adds to that item, so it becomes an update", ["$"], "propose an update"),
    Scene("Press a to accept. The agent has compared the next one itself", ["a"], "accept D-"),
    Scene("The agent's answers to chores wait as one batch of cards", ["j"], "3 answers", 5),
    Scene("Press - to drop a card", ["]", "]", "-"], "rejects 1", 2.5),
    Scene("Press a to accept the rest. The whole sitting is one commit", ["a"], "and reject 1", 3),
    Scene("Press A to see what an agent is told. A card's cue finds the record", [*"1Aadd Elasticsearch"], "Given: 1"),
)


async def _until(pilot: Pilot[None], text: str) -> None:
    for _ in range(300):
        await pilot.pause(0.1)
        if text in re.sub("<[^>]+>", "", pilot.app.export_screenshot()).replace("&#160;", " "):
            await pilot.pause(1)
            return
    raise SystemExit(f"The demo never showed {text!r}.")


async def _frames(root: Path) -> list[str]:
    forge, frames = Forge(root, Actor.human()), []
    async with ForgeApp(forge).run_test(size=(124, 30)) as pilot:
        for scene in SCENES:
            await pilot.press(*scene.keys)
            await _until(pilot, scene.shows)
            frames.append(pilot.app.export_screenshot(title=scene.caption))
    forge.close()
    return frames


def _picture(svg: str, file: Path) -> Image.Image:
    to_png(svg.replace("font-size: 18px", "font-size: 24px"), file)  # The window's title is the caption.
    with Image.open(file) as drawn:
        return drawn.convert("RGB").resize((_WIDTH, drawn.height * _WIDTH // drawn.width), Image.Resampling.BOX)


def _with_one_palette(pictures: list[Image.Image]) -> list[Image.Image]:
    """Else the background would change its tint from frame to frame."""
    height = pictures[0].height
    sheet = Image.new("RGB", (_WIDTH, height * len(pictures)))
    for at, picture in enumerate(pictures):
        sheet.paste(picture, (0, at * height))
    sheet = sheet.quantize(_COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    return [sheet.crop((0, top, _WIDTH, top + height)) for top in range(0, sheet.height, height)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        frames = asyncio.run(_frames(build_demo(Path(folder, "shop"))))
        first, *rest = _with_one_palette([_picture(svg, Path(folder, "frame.png")) for svg in frames])
    times = [round(scene.seconds * 1000) for scene in SCENES]
    first.save(IMAGES / "loop.gif", save_all=True, append_images=rest, duration=times, loop=0, optimize=True)


if __name__ == "__main__":
    main()
