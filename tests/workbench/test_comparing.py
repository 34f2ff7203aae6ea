"""A new candidate beside its neighbours, and the keys that judge it."""

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.user import User
from forge_tui.forge import Forge
from forge_tui.screens.keys.table import ACTIONS
from tests.gates.deposits import CODE, RETRY, body, proposal, stock
from tests.workbench.driver import story, workbench

CLAIM = "Give up on a webhook after its third failure"


@pytest.fixture
def offered(project):
    stock(project).add("D2", "Sign payloads", body("Sign payloads", "Forgery.", "Safe."), related_files=[CODE])
    project.commit()
    project.agent.deposit(proposal(CLAIM, "The queue was flooded by retries.", "More never helps."))
    return project


@story
async def test_the_nearest_item_stands_beside_it_and_a_key_steps_on(offered):
    async with workbench(offered.forge, (160, 48)) as bench:
        await bench.press("2")
        await bench.until("Near, 1 of 2: D1")
        assert any(CLAIM in line and RETRY in line for line in bench.screen.split("\n"))
        assert "nobody has compared it" in bench.screen
        await bench.press("_")
        await bench.until("Near, 2 of 2: D2")
        assert "nobody has compared it" not in bench.screen
        await bench.press("_")
        await bench.until("new, says human:")
        await bench.press(")")
        await bench.until("Near, 2 of 2: D2 (judged unrelated)")


@pytest.mark.parametrize(
    ("key", "kinds", "conflicts"), [("~", [], 0), ("$", ["update"], 0), ("%", ["create"], 0), (";", [], 1)]
)
@story
async def test_one_key_judges_it_and_one_undoes_that(offered, key, kinds, conflicts):
    def state():
        waiting = offered.forge.inbox()["items"]
        return [item["candidate"]["kind"] for item in waiting], len(offered.forge.conflicts()["items"])

    async with workbench(offered.forge, (80, 24)) as bench:
        await bench.press("2")
        await bench.until("Near, 1 of 2: D1")
        await bench.press(key)
        assert state() == (kinds, conflicts)
        assert key != "%" or offered.forge.inbox()["items"][0]["supersedes"] == ["D1"]
        await bench.press("u")
        assert state() == (["create"], 0)


@story
async def test_a_key_of_the_users_wins_over_a_newer_actions(offered, tmp_path):
    (tmp_path / "own/forge-memory").mkdir(parents=True)
    (tmp_path / "own/forge-memory/config.toml").write_text('[keys]\naccept = ";"\n')
    forge = Forge(offered.root, Actor.human(), user=User.of({"XDG_CONFIG_HOME": str(tmp_path / "own")}))
    async with workbench(forge, (160, 48)) as bench:
        await bench.press("2")
        await bench.until("f2 contradicts")
        await bench.press(";")
    assert not offered.forge.inbox()["items"] + offered.forge.conflicts()["items"]


def test_no_two_actions_have_one_key():
    assert len({action.key for action in ACTIONS.values()}) == len(ACTIONS)
