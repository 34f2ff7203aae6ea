from tests.gates.deposits import proposal
from tests.workbench.driver import story, workbench


def titled(project, words):
    return project.forge.show(next(item["id"] for item in project.forge.items()["items"] if words in item["title"]))


def test_the_demo_has_candidates_and_conflicts_of_every_kind(shop):
    assert {row.kind for row in shop.forge.listing(["inbox"]).rows} == {"create", "update", "import"}
    kinds = {conflict["kind"] for conflict in shop.forge.conflicts()["items"]}
    assert kinds == {"number", "negation", "choice", "claimed", "doubt", "constraint"}


def test_the_demo_has_a_followed_record_a_compared_deposit_and_a_batch_of_cards(shop):
    assert shop.forge.recall("refund to another card")["hits"][0]["title"] == "Refund only to the card that paid"
    assert [entry["why"] for entry in shop.forge.status()["behind"]] == ["new"]
    new = [item["candidate"] for item in shop.forge.inbox()["items"] if item["candidate"]["kind"] == "create"]
    assert sorted(about["compared_by"] or "" for about in new) == ["", "sample-agent/1.0"]
    assert len(shop.forge.chore_batch()["items"]) == 3


def test_an_answer_to_a_chore_is_no_neighbour(shop):
    about_search = proposal("Use Postgres full-text search for orders too", "No search cluster.", "It is there.")
    about_search |= {"scope": "search", "evidence": ["src/search/index.py"], "related_files": ["src/search/index.py"]}
    near = shop.agent.deposit(about_search, dry_run=True)["near"]
    assert [item["title"] for item in near].count("Search in Postgres") == 1


@story
async def test_a_candidate_shows_its_verdicts_proposer_code_and_neighbours(shop):
    async with workbench(shop.forge) as bench:
        await bench.type(["2", "/", *"sign each", "enter"])
        for text in ("✓ stands alone", "sample-agent/1.0", "Stop forged payment", "def send(event, post):", "Near"):
            assert text in bench.screen


@story
async def test_a_dropped_hunk_is_not_accepted(shop):
    async with workbench(shop.forge) as bench:
        await bench.press("2", "]", "-", "a")
    item = titled(shop, "Rebuild the search")
    body = item["body"]
    assert item["evidence"] == ["src/search/index.py::rebuild"]
    assert "within 2 seconds" in body
    assert "or ranked" not in body
    assert shop.git("status", "--porcelain") == ""


@story
async def test_merge_into_turns_a_new_candidate_into_an_update(shop):
    async with workbench(shop.forge) as bench:
        await bench.type(["2", "/", *"sign each", "enter"])
        await bench.type(["m", *"from a queue", "enter"])
        assert "changes D-" in bench.screen
        await bench.press("a")
    assert "forged ones" in titled(shop, "from a queue")["body"]


@story
async def test_a_ruling_is_previewed_and_the_cursor_goes_to_the_next_conflict(shop):
    async with workbench(shop.forge) as bench:
        await bench.type(["3", "j", "j", ">"])
        assert "is superseded by" in bench.screen
        await bench.type([*"Sales", "enter"])
        assert "[3 Conflicts 5]" in bench.screen
        assert "The proposer is unsure" in bench.screen
    assert titled(shop, "10 minutes")["status"] == "active"


@story
async def test_a_ruling_becomes_a_rule_that_settles_and_is_rolled_back(shop):
    async with workbench(shop.forge) as bench:
        await bench.press("3", "G", "L")
        await bench.type([*"accepted", "enter"])
        await bench.press("+", "+", "+", "+")
        assert "[merged]" in bench.screen
        assert "has settled 1" in bench.screen
        assert "[3 Conflicts 5]" in bench.screen
        await bench.press("B")
        assert "[3 Conflicts 6]" in bench.screen


@story
async def test_keys_for_items_do_nothing_to_a_conflict(shop):
    head = shop.git("rev-parse", "HEAD")
    async with workbench(shop.forge) as bench:
        await bench.type(["3", *"acrdsvfexRzg]-+BL", "space"])
        assert "[3 Conflicts 6]" in bench.screen
    assert shop.git("rev-parse", "HEAD") == head


@story
async def test_a_merge_and_a_ruling_with_conditions_go_through_their_dialogs(shop):
    async with workbench(shop.forge) as bench:
        await bench.type(["3", "j", "j", "m", *"Halfway", "enter", "ctrl+s"])
        assert "markers" in bench.screen
        bench.app.screen.area.text = "## Problem\n\nLoad.\n\n## Decision\n\nCache for 2 minutes.\n"
        await bench.press("ctrl+s")
        await bench.type(["j", "b", *"env=prod", "enter", *"env=dev", "enter", *"Both do", "enter"])
        assert "[3 Conflicts 4]" in bench.screen
    assert "2 minutes" in titled(shop, "60 seconds")["body"]
    assert titled(shop, "carts in Redis")["applies_when"] == {"env": "dev"}
