"""What waits, followed documents, sharing, a branch's review, and a sitting."""

from contextlib import nullcontext

import pytest

from tests.gates.deposits import CODE, proposal, stock
from tests.workbench.driver import story, workbench

RECORD = "docs/adr/0001-choice.md"
CARTS = proposal("Keep carts in Redis", "Carts are slow.", "Fast.")


@pytest.fixture
def adopted(records):
    records.forge.init()
    records.forge.import_documents(["docs/adr"], accept=True)
    return records


def rewrite(project, old, new):
    project.write(RECORD, (project.root / RECORD).read_text().replace(old, new))
    project.commit()


@story
async def test_it_opens_with_what_waits_and_one_key_brings_the_store_level(adopted):
    rewrite(adopted, "Accepted", "Deprecated")
    async with workbench(adopted.forge, (80, 24)) as bench:
        assert "! 1 document ahead" in bench.screen
        await bench.press("!")
        assert f"changed  {RECORD}" in bench.screen
        await bench.press("escape", "#")
        assert "catch up on" in bench.screen
        assert "# catch up" not in bench.screen
    assert adopted.forge.behind()["items"] == []


@story
async def test_a_followed_item_is_edited_in_its_document(adopted, tmp_path, monkeypatch):
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\necho "One more line." >> "$1"\n')
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(editor))
    async with workbench(adopted.forge) as bench:
        await bench.type([*"/Postgres", "enter", "e"])
        assert "Edit D-" in bench.screen  # With no terminal to lend, as in a browser.
        monkeypatch.setattr(bench.app, "suspend", nullcontext)
        await bench.press("escape", "e")
        assert f"This item follows {RECORD}" in bench.screen
    assert adopted.git("status", "--porcelain") == f" M {RECORD}\n"


@story
async def test_an_item_says_that_it_is_unreviewed_or_that_its_source_is_gone(adopted):
    adopted.git("checkout", "-qb", "work")
    rewrite(adopted, "from now on", "until spring")
    async with workbench(adopted.forge) as bench:
        await bench.type([*"/Postgres", "enter"])
        assert "Unreviewed" in bench.screen
        adopted.git("rm", "-q", RECORD)
        adopted.commit()
        await bench.until("Its source is gone")


@story
async def test_a_deposit_appears_with_its_place_and_a_key_shares_it(project, tmp_path):
    stock(project).git("init", "-q", "--bare", str(tmp_path / "remote"))
    project.git("remote", "add", "origin", str(tmp_path / "remote"))
    async with workbench(project.forge) as bench:
        await bench.press("2")
        project.agent.deposit(CARTS)
        await bench.until("waits aside in this clone")
        await bench.press("&", "escape")
        assert project.git("ls-remote", "origin") == ""
        await bench.press("&", "enter")
        assert "shared 1 proposal on origin/forge/inbox/" in bench.screen
        assert "refs/heads/forge/inbox/" in project.git("ls-remote", "origin")


@story
async def test_a_candidate_of_another_branch_names_it(project):
    stock(project).git("checkout", "-qb", "carts")
    project.agent.deposit(CARTS)
    project.forge.commit()
    project.git("checkout", "-q", "main")
    async with workbench(project.forge, (80, 24)) as bench:
        await bench.press("2")
        assert "waits on carts" in bench.screen


@story
async def test_a_branch_is_shown_item_by_item_with_its_diff(project):
    stock(project).git("checkout", "-qb", "work")
    project.forge.move("archive", ["C1"])
    project.forge.edit("D1", settings={"summary": "Call [/] directly"})
    project.write(CODE, "x = 1\n")
    async with workbench(project.forge) as bench:
        await bench.press("V", "enter")
        assert "work since it left main" in bench.screen
        assert "A constraint: retired: it is now archived" in bench.screen
        await bench.press("j")
        assert any("at most 3 times" in line and "Call [/] directly" in line for line in bench.screen.split("\n"))
        await bench.press("j")
        assert CODE in bench.screen
        await bench.press("enter")
        assert "D1 · pay" in bench.screen


@story
async def test_the_line_names_the_sittings_commit_as_it_now_is(waiting):
    start = waiting.git("rev-parse", "HEAD")
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "a", "a", "a")
        assert f"{waiting.git('rev-parse', 'HEAD')[:7]} (3 changes) accept" in bench.screen
        await bench.press("u")
        assert f"{waiting.git('rev-parse', 'HEAD')[:7]} (2 changes) undo accept" in bench.screen
        await bench.press("u", "u")
        assert "✓ undo accept" in bench.screen
    assert waiting.git("rev-parse", "HEAD") == start
