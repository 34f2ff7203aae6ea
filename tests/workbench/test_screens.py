"""Golden screens. After a change that was meant, run pytest with --snapshot-update, and look at them."""

import pytest

from forge_tui.app import ForgeApp
from tests.workbench.driver import Driver, settle

SMALL, LARGE = (80, 24), (160, 48)
SCREENS = {
    "map-small": (SMALL, []),
    "map-by-scope-large": (LARGE, ["g", "G"]),
    "map-light": (SMALL, ["T", "j", "j"]),
    "diff-unified": (SMALL, ["2"]),
    "diff-side-by-side": (LARGE, ["2"]),
    "new-candidate": (SMALL, ["2", "G"]),
    "hunk-dropped": (SMALL, ["2", "]", "-"]),
    "conflict-small": (SMALL, ["3"]),
    "conflict-large": (LARGE, ["3", "j", "j"]),
    "ruling": (SMALL, ["3", ">"]),
    "rule": (SMALL, ["3", "G", "k", "k"]),
    "due-small": (SMALL, ["4"]),
    "due-large": (LARGE, ["4"]),
    "health": (SMALL, ["5"]),
    "help": (SMALL, ["question_mark"]),
}


def after(keys):
    async def run(pilot):
        await settle(pilot)
        await Driver(pilot).press(*keys)

    return run


@pytest.mark.parametrize("name", SCREENS)
def test_screen(shop, snap_compare, name):
    size, keys = SCREENS[name]
    assert snap_compare(ForgeApp(shop.forge), terminal_size=size, run_before=after(keys))


def test_welcome(records, snap_compare):
    assert snap_compare(ForgeApp(records.forge), terminal_size=SMALL, run_before=after([]))
