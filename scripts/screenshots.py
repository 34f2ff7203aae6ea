"""Make the pictures in docs/images from the demo. Needs `rsvg-convert` and the DejaVu Sans Mono font."""

import asyncio
import re
import subprocess
import tempfile
from pathlib import Path

from forge_tui.app import ForgeApp
from forge_tui.core.actor import Actor
from forge_tui.demo.build import build_demo
from forge_tui.forge import Forge

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PICTURES = {
    "inbox": "2",
    "map": "jjjjjj",
    "timeline": "tjjj",
    "conflicts": "3jj",
    "due": "4",
    "journal": "5",
    "health": "6",
}


async def screenshot(root: Path, keys: str) -> str:
    forge = Forge(root, Actor.human())
    async with ForgeApp(forge).run_test(size=(124, 30)) as pilot:
        await pilot.pause(1)
        for key in keys:
            await pilot.press(key)
            await pilot.pause(0.5)
        svg = pilot.app.export_screenshot()
    forge.close()
    return svg


def to_png(svg: str, file: Path) -> None:
    svg = re.sub(r"font-family: [^;]+;", 'font-family: "DejaVu Sans Mono";', svg).replace(
        "font-size: 20px", "font-size: 20.26px"
    )
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    subprocess.run(["rsvg-convert", "--output", str(file)], input=svg.encode(), check=True)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        root = build_demo(Path(folder, "shop"))
        for name, keys in PICTURES.items():
            to_png(asyncio.run(screenshot(root, keys)), IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
