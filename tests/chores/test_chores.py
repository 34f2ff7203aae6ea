import json
from datetime import timedelta

import pytest

from forge_tui.agents.tools import TOOLS, checked_arguments
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.forge import Forge
from tests.gates.deposits import CODE, RETRY, body, proposal, stock
from tests.models import endpoint
from tests.project import NOW
from tests.workbench.driver import story, workbench

CUES = ["keep resending until it gets through", "customer missed a callback"]
BETTER = "A webhook is given up after 3 tries"


def chore(project, kind, about):
    listed = project.agent.chores(kind, 50, lease=False)["items"]
    return next((found for found in listed if about in found["title"]), None)


def answer(project, kind, about, **keys):
    return project.agent.answer_chores([{"id": chore(project, kind, about)["id"], **keys}])["items"][0]


def test_a_card_waits_aside_and_changes_its_item_once_accepted(project):
    head = stock(project).git("rev-parse", "HEAD")
    assert [found["title"][:2] for found in project.agent.chores("card", lease=False)["items"]] == ["C1", "D1"]
    given = answer(project, "card", "D1", summary=BETTER, cues=CUES, symbols=["send"])
    assert (project.forge.show("D1")["summary"], project.git("rev-parse", "HEAD")) == (RETRY, head)
    assert chore(project, "card", "D1") is None
    [row] = project.forge.chore_batch()["items"]
    assert row["differences"][0] == {"key": "summary", "before": RETRY, "after": BETTER}
    project.forge.accept(given["candidates"])
    assert (project.forge.show("D1")["summary"], project.forge.show("D1")["cues"]) == (BETTER, CUES)
    (project.root / ".git/forge/chores/board.json").unlink()  # As in another clone.
    assert chore(project, "card", "D1") is None
    project.forge.edit("D1", project.forge.editable("D1")["text"].replace("flooded", "filled"))
    assert chore(project, "card", "D1")


def test_the_core_refuses_a_bad_answer_and_keeps_its_chore_open(project):
    its_id = chore(stock(project), "card", "D1")["id"]
    faults = {
        "has 7, which": {"summary": "Retry 7 times"},
        "has retry_forever": {"summary": "Never call retry_forever"},
        "src/nope.py is not": {"related_files": ["src/nope.py"]},
        "symbol Nope": {"symbols": ["Nope"]},
        "is a constraint": {"role": "constraint"},
        "would lack": {"role": "runbook"},
        "at most 8": {"cues": list("abcdefghi")},
        "needs `cues`": {"cues": []},
        "status": {"status": "archived"},
        "no reason": {"keep": False},
        "The answer": {"cues": ["use ghp_" + "a1B2c3" * 6]},
    }
    got = project.agent.answer_chores([{"id": its_id, "cues": CUES} | keys for keys in faults.values()])["items"]
    for said, outcome in zip(faults, got, strict=True):
        assert (outcome["outcome"], said in outcome["reason"]) == ("refused", True), outcome
    twice = project.agent.answer_chores([{"id": its_id, "cues": CUES}] * 2)["items"]
    assert [outcome["outcome"] for outcome in twice] == ["waits", "refused"]
    for text in ("[", "[1]", '{"cues": []}', "[" * 100_000):
        with pytest.raises(ForgeError):
            project.agent.answer_chores(text)


def test_worktrees_share_a_lease_until_it_expires(project, tmp_path):
    stock(project).git("worktree", "add", "-qb", "other", str(tmp_path / "other"))

    def taken(root, minutes):
        forge = Forge(root, Actor.agent(), lambda: NOW + timedelta(minutes=minutes))
        return [found["title"][:2] for found in forge.chores("card", 1)["items"]]

    assert [taken(project.root, 0), taken(tmp_path / "other", 5), taken(project.root, 10)] == [["C1"], ["D1"], []]
    assert taken(tmp_path / "other", 31) == ["C1"]


def test_a_card_never_rewords_a_confirmed_rule(project):
    stock(project).add("C2", "Sign every webhook", role="constraint")
    project.commit()
    assert answer(project, "card", "C1", keep=False, why="Dull")["outcome"] == "refused"
    project.forge.accept(answer(project, "card", "C1", summary="Log bodies", cues=CUES)["candidates"])
    rule = project.forge.show("C1")
    assert (rule["summary"], rule["cues"], rule["confirmation"]) == ("Never log request bodies", CUES, "confirmed")
    late = answer(project, "card", "C2", summary="Sign some webhooks", cues=CUES)
    project.forge.confirm(["C2"])
    with pytest.raises(ForgeError, match="confirmed since"):
        project.forge.accept(late["candidates"])


def test_a_card_outlasts_an_edit_to_its_document(project):
    record = "# 1. Retry webhooks\n\nStatus: Accepted\n\n" + body(RETRY)
    project.write("docs/adr/0001-retry.md", record)
    project.commit()
    project.forge.init()
    [item] = project.forge.import_documents(["docs/adr"], accept=True)["imported"]
    project.forge.accept(answer(project, "card", item["id"], summary=BETTER, cues=CUES)["candidates"])
    project.write("docs/adr/0001-retry.md", record.replace("flooded", "swamped"))
    project.commit()
    shown = project.forge.show(item["id"])
    assert (shown["summary"], shown["cues"], "swamped" in shown["body"]) == (BETTER, CUES, True)


def test_only_a_recheck_of_the_present_code_clears_what_is_due(project):
    stock(project).forge.review(["D1"])
    project.write(CODE, "def send(event):\n    return post(event, tries=3, wait=1)\n")
    project.commit()
    project.forge.accept(answer(project, "card", "D1", cues=CUES)["candidates"])
    assert "+    return post(event, tries=3, wait=1)" in chore(project, "recheck", "D1")["material"]["code"][0]["diff"]
    holds = answer(project, "recheck", "D1", holds=True, why="It still tries 3 times")["candidates"]
    project.forge.accept(holds)
    assert project.forge.due()["items"] == []
    project.write(CODE, "def send(event):\n    return post(event, tries=3, wait=2)\n")
    holds = answer(project, "recheck", "D1", holds=True, why="It still tries 3 times")["candidates"]
    project.write(CODE, "def send(event):\n    return post(event, tries=9)\n")
    with pytest.raises(ForgeError, match="changed since"):
        project.forge.accept(holds)
    project.forge.accept(answer(project, "recheck", "D1", holds=False, why="It tries 9 times")["candidates"])
    assert project.forge.show("D1")["status"] == "needs-review"


@pytest.mark.parametrize(
    ("verdict", "status", "conflicts"),
    [("same", "superseded", 0), ("contradicts", "active", 1), ("unrelated", "active", 0)],
)
def test_a_verdict_on_a_pair_is_carried_out_by_a_person(project, verdict, status, conflicts):
    stock(project).add("D2", "A failed webhook is retried from a queue", body("Failed webhooks retry."), scope="pay")
    project.commit()
    given = answer(project, "pair", "D2", verdict=verdict, why="Both are about retries", keep="D1")
    assert (project.forge.show("D2")["status"], project.forge.conflicts()["items"]) == ("active", [])
    project.forge.accept(given["candidates"])
    assert (project.forge.show("D2")["status"], len(project.forge.conflicts()["items"])) == (status, conflicts)
    assert project.forge.inbox()["items"] == project.forge.scan_conflicts(dry_run=True)["suspects"] == []


def test_a_gap_is_filled_through_the_gate_and_never_past_a_person(project):
    project.write(".forge/config.toml", 'format = 1\n[deposit]\nplace = "aside"\nauto_accept = ["rationale"]\n')
    for tries in range(3):
        project.write(CODE, f"def send(event):\n    return post(event, tries={tries})\n")
        project.commit(
            "Fix a flood\n\nThe queue crashed every night, because failed webhooks were retried without any end."
        )
    [gap] = project.agent.chores()["items"]
    assert (gap["title"], "without any end" in gap["material"]["fixes"][0]["text"]) == ("src/pay", True)
    lessons = ([proposal(evidence=["src/nope.py"])], [proposal(), proposal()])
    refused, taken = project.agent.answer_chores([{"id": gap["id"], "deposits": d} for d in lessons])["items"]
    assert (refused["outcome"], taken["outcome"], len(taken["candidates"])) == ("refused", "waits", 1)
    assert taken["reason"].startswith(f"Deposit 1: create. It waits as {taken['candidates'][0]}. Deposit 2: skip.")
    assert [row["title"] for row in project.forge.chore_batch()["items"]] == [RETRY]


def test_the_command_line_and_the_tool_take_the_same_answers(project):
    assert "do the forge-memory chores" in stock(project).run("chores").stderr
    first, second = json.loads(project.run("chores", "--kind", "card", "--json").stdout)["items"]
    assert "waits" in project.run("chores", "--answer", "-", stdin=json.dumps({"id": first["id"], "cues": CUES})).stdout
    given = checked_arguments("chores", {"answers": [{"id": second["id"], "cues": CUES}]})
    assert TOOLS["chores"].run(project.agent, given)["items"][0]["outcome"] == "waits"


def test_a_model_s_run_stops_and_goes_on(project, own_config):
    stock(project)

    def stop_at_the_second(done, _):
        if done:
            raise KeyboardInterrupt

    with endpoint({"cues": CUES}, {"cues": CUES, "summary": "Retry 7 times"}, {"cues": CUES}) as (url, requests):
        own_config("config.toml", f'[model]\nurl = "{url}"\nname = "small"\n')
        forge = project.open(Actor.human())
        with pytest.raises(KeyboardInterrupt):
            forge.run_chores("card", progress=stop_at_the_second)
        rest = forge.run_chores("card")
    assert ([entry["outcome"] for entry in rest["items"]], rest["remaining"], len(requests)) == (["waits"], 0, 3)
    assert "The summary has 7" in json.dumps(requests[-1])
    assert [item["candidate"]["by"][:5] for item in forge.inbox()["items"]] == ["small", "small"]


@story
async def test_a_person_drops_a_row_and_accepts_the_rest_on_one_key(project):
    stock(project).add("D2", "Tea is at noon")
    project.commit()
    answer(project, "card", "C1", cues=["print the payload"])
    answer(project, "card", "D1", summary=BETTER, cues=CUES)
    answer(project, "card", "D2", keep=False, why="It is not about the code")
    async with workbench(project.forge, (160, 48)) as bench:
        await bench.press("2")
        assert all(text in bench.screen for text in ("before", BETTER, "archived: It is not about the code"))
        titles = [row["about"] for row in bench.app.screen.inbox.seen.batch]
        await bench.press(*["]"] * titles.index("D1"), "-")
        assert "accepts 2, rejects 1" in bench.screen
        await bench.press("a")
        shown = [project.forge.show(ref) for ref in ("C1", "D1", "D2")]
        assert (shown[0]["cues"], shown[1]["cues"], shown[2]["status"]) == (["print the payload"], [], "archived")
        assert project.forge.inbox()["items"] == project.agent.chores("card")["items"] == []
        await bench.press("u")
    assert (len(project.forge.inbox()["items"]), project.forge.show("D2")["status"]) == (3, "active")


@story
async def test_health_ties_a_question_that_found_nothing_to_an_item(project):
    stock(project)
    assert project.recall(CUES[1]) == project.recall("who waters the plants") == []
    async with workbench(project.forge) as bench:
        await bench.press("6", "Q", "enter", "D", "1", "enter")
    assert project.forge.show("D1")["cues"] == [CUES[1]]
    assert project.forge.evaluate()["cases"][0]["ranks"] == {"D1": 1}
    figure = next(figure for figure in project.forge.health()["figures"] if figure["name"] == "unanswered")
    assert [bar["label"] for bar in figure["bars"]] == ["who waters the plants"]


def test_a_rules_card_gives_way_when_the_rule_turns_round(project):
    project.write("AGENTS.md", "# Rules\n\n## Git\n\nNever commit to `src/pay` by yourself.\n")
    project.commit()
    [rule] = project.forge.import_documents(accept=True)["imported"]
    project.forge.accept(answer(project, "card", rule["id"], summary="Agents never commit", cues=CUES)["candidates"])
    project.write("AGENTS.md", "# Rules\n\n## Git\n\nAlways commit to `src/pay` by yourself.\n")
    project.commit()
    shown = project.forge.show(rule["id"])
    assert ("Always commit" in shown["summary"], shown["cues"]) == (True, CUES)


def test_answers_that_were_overtaken_are_marked_and_hold_no_batch_up(project):
    stock(project).add("D2", "A failed webhook is retried from a queue", body("Failed webhooks retry."), scope="pay")
    project.commit()
    [card] = answer(project, "card", "D1", cues=CUES)["candidates"]
    [verdict] = answer(project, "pair", "D2", verdict="same", why="Both are about retries", keep="D1")["candidates"]
    assert chore(project, "card", "D2") is None
    assert "duplicate" in project.run("inbox").stdout
    assert "D2 verdict: superseded by D1" in project.run("show", verdict).stdout
    project.forge.edit("D1", project.forge.editable("D1")["text"].replace("flooded", "filled"))
    assert all("D1 has changed since" in row["flags"][0] for row in project.forge.chore_batch()["items"])
    assert len(project.forge.accept_batch([card, verdict])["warnings"]) == 2
    assert (project.forge.show("D1")["cues"], project.forge.show("D2")["status"]) == (CUES, "active")
    assert [item["id"] for item in project.forge.inbox()["items"]] == [verdict]


def test_a_project_with_one_folder_gets_a_gap_for_each_page_of_its_fixes_and_no_invented_anchor(project):
    for number in range(15):
        project.write(f"src/pay/queue{number}.py", f"def send(event):\n    return post(event, tries={number})\n")
        project.write("plans/next.md", str(number))
        project.commit(
            f"Fix a flood\n\nQueue {number} crashed every night, because failed webhooks were retried without any end."
        )
    gaps = project.agent.chores("gap", lease=False)["items"]
    assert [(gap["title"], len(gap["material"]["fixes"])) for gap in gaps] == [("src/pay", 14), ("src/pay, part 2", 1)]
    refused = answer(
        project, "gap", "part 2", deposits=[proposal(related_files=["src/nope.py"], evidence=["src/pay/queue1.py"])]
    )
    assert (refused["outcome"], "src/nope.py is not in" in refused["reason"]) == ("refused", True)


@story
async def test_a_selection_honours_dropped_rows_and_confirms_no_rule_unseen(project):
    stock(project).agent.deposit(proposal("Sign each payload", "Forgery.", "Safe."))
    for about in ("C1", "D1"):
        answer(project, "card", about, cues=CUES)
    async with workbench(project.forge) as bench:
        await bench.press("2", "end", "up", "up", "-", "*", "c")
        assert "Accept the batch first" in bench.screen
        await bench.press("a")
    assert sorted(project.forge.show(about)["cues"] for about in ("C1", "D1")) == [[], CUES]
    assert "accept 1 answer to chores and 1 other" in project.git("log", "-1")
