import asyncio

from tests.workbench.driver import story, workbench


def titles(answer):
    return sorted(item["title"] for item in answer["items"] if item["source"])


@story
async def test_from_the_welcome_to_a_committed_store_that_answers(records):
    async with workbench(records.forge, (80, 24)) as bench:
        assert "docs/adr" in bench.screen
        assert "[x]    3 decision records" in bench.screen
        await bench.press("enter")
        assert "[2 Inbox 3]" in bench.screen
        await bench.press("*", "a")
        assert "The inbox is empty" in bench.screen
    assert records.git("status", "--porcelain") == ""
    assert records.git("log", "-1", "--format=%s") == "docs(knowledge): accept 3 items\n"
    assert [hit["title"] for hit in records.forge.recall("redis carts")["hits"]] == ["Use Redis for carts"]


@story
async def test_keys_typed_ahead_each_act_on_the_next_candidate(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.type(["2", "a", "r", *"dated", "enter"])
    assert titles(waiting.forge.items()) == ["Use gRPC between services"]
    assert titles(waiting.forge.inbox()) == ["Use Redis for carts"]
    assert "Use Postgres for orders (dated)" in waiting.git("log", "-1")


@story
async def test_a_decision_names_its_commit_and_undo_brings_the_candidate_back(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "a")
        assert waiting.git("rev-parse", "--short=7", "HEAD").strip() in bench.screen
        await bench.press("u")
        assert "We keep gRPC" in bench.screen
    assert len(waiting.forge.inbox()["items"]) == 3


@story
async def test_space_selects_several(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "space", "j", "space", "a")
    assert titles(waiting.forge.inbox()) == ["Use Postgres for orders"]


@story
async def test_a_refused_decision_says_why_and_keeps_the_candidate(waiting):
    waiting.write(".git/hooks/pre-commit", "#!/bin/sh\necho 'not [/] today' >&2\nexit 1\n").chmod(0o755)
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "a")
        await bench.until("not [/] today")
        assert "[2 Inbox 3]" in bench.screen
        assert "We keep gRPC" in bench.screen


@story
async def test_an_edit_with_a_fault_stays_open_with_its_text(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "e")
        await bench.type([*["enter"] * 7, *"soon"])
        assert "is not a date" in bench.screen
        assert "Review on ✗    soon" in bench.screen
        await bench.type(["tab", "ctrl+s"])
        assert "is not a date" in bench.screen
        await bench.type(["end", *["backspace"] * 4, *"2027-01-31", "ctrl+s"])
        assert "Review on 2027-01-31" in bench.screen


@story
async def test_escape_warns_once_before_it_drops_typed_text(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.press("2", "e", "x", "escape")
        assert "not saved" in bench.screen
        await bench.press("escape")
        assert "Candidates 3" in bench.screen


@story
async def test_a_changed_source_shows_as_a_diff_without_bookkeeping(records):
    records.forge.init()
    records.forge.import_documents(accept=True)
    file = records.root / "docs/adr/0002-choice.md"
    file.write_text(file.read_text().replace("from now on", "until spring"))
    records.forge.import_documents()
    async with workbench(records.forge, (160, 48)) as bench:
        await bench.press("2")
        assert any("from now on" in line and "until spring" in line for line in bench.screen.split("\n"))
        assert "− updates 1" in bench.screen
        assert "hash:" not in bench.screen
        assert "unchanged line" in bench.screen
        await bench.press("z")
        assert "unchanged line" not in bench.screen


@story
async def test_quitting_waits_for_queued_decisions(waiting):
    waiting.write(".git/hooks/pre-commit", "#!/bin/sh\nsleep 0.2\n").chmod(0o755)
    async with workbench(waiting.forge) as bench:
        await bench.pilot.press("2", "a", "a", "q")
        await asyncio.sleep(0.05)
        while bench.app.is_running:
            await asyncio.sleep(0.05)
    assert len(titles(waiting.forge.items())) == 2


@story
async def test_a_burst_of_keys_acts_on_the_filtered_list(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.type(["2", "/", *"redis", "enter", "*", "a", "escape", "r", *"no", "enter", "a"])
    assert len(titles(waiting.forge.items())) == 2
    assert "Use Redis for carts" in titles(waiting.forge.items())
    assert titles(waiting.forge.inbox()) == []


@story
async def test_a_selection_outlasts_a_filter(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.type(["2", "space", "/", *"redis", "enter", "a"])
    assert titles(waiting.forge.items()) == ["Use gRPC between services"]


@story
async def test_an_edit_that_was_overtaken_is_merged_and_quitting_warns_first(project):
    project.add("D1", "Note: use a queue")
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"d1", "enter", "e", *" now", "ctrl+q"])
        assert "not saved" in bench.screen
        project.forge.edit("D1", settings={"owner": "@pay"})
        await bench.press("ctrl+s")
        assert "Both changes are merged" in bench.screen
        await bench.press("ctrl+s")
    assert [project.forge.show("D1")[key] for key in ("summary", "owner")] == ["Note: use a queue now", "@pay"]
