"""The gate finds a deposit's neighbours, and somebody else says how they relate."""

import json

import pytest

from forge_tui.agents.tools import TOOLS, checked_arguments
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.user import User
from forge_tui.forge import Forge
from tests.gates.deposits import CODE, RETRY, body, proposal, stock
from tests.models import endpoint

REWORDED = ("Give up on a webhook after its third failure", "The queue was flooded by retries.", "More never helps.")


@pytest.fixture
def shop(project):
    return stock(project)


def waiting(shop):
    return [item["id"] for item in shop.forge.inbox()["items"]]


def test_a_reworded_repeat_is_handed_back_and_waits_as_not_compared(shop):
    answer = shop.agent.deposit(proposal(*REWORDED))
    assert (answer["outcome"], answer["near"][0]["id"], answer["near"][0]["summary"]) == ("create", "D1", RETRY)
    assert answer["near"][0]["sentences"] == ["Later tries never succeed."]
    assert f'candidate: "{answer["id"]}"' in answer["reason"]
    about = shop.forge.show(answer["id"])["candidate"]
    assert (about["verdicts"]["new"], about["compared_by"]) == ("has not been compared with D1", "")


@pytest.mark.parametrize(
    "keys", [{"related_files": [CODE], "evidence": ["b.py"]}, {"evidence": ["b.py", f"{CODE}::send"]}]
)
def test_shared_code_makes_a_neighbour_with_no_shared_word(shop, keys):
    shop.write("b.py", "")
    apart = ("Sign payloads", "Forgery.", "Secrets differ.")
    assert shop.agent.deposit(proposal(*apart, evidence=["b.py"]), dry_run=True)["near"] == []
    assert [near["id"] for near in shop.agent.deposit(proposal(*apart, **keys))["near"]] == ["D1"]


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("verdict", "outcome", "candidates", "conflicts"),
    [
        ("same", "skip", 0, 0),
        ("adds", "update", 1, 0),
        ("contradicts", "conflict", 0, 1),
        ("unrelated", "create", 1, 0),
    ],
)
def test_a_judgement_decides_in_the_deposit_or_after_it(shop, later, verdict, outcome, candidates, conflicts):
    before, judged = shop.forge.show("D1")["version"], {"judged": {"D1": verdict}}
    first = shop.agent.deposit(proposal(*REWORDED) | ({} if later else judged))
    answer = shop.agent.deposit({"candidate": first["id"]} | judged) if later else first
    assert (answer["outcome"], answer["target"]) == (outcome, None if verdict == "unrelated" else "D1")
    assert (len(waiting(shop)), len(shop.forge.conflicts()["items"])) == (candidates, conflicts)
    item = shop.forge.show("D1")
    assert (item["version"], item["support"]) == (before, verdict == "same")
    for ref in waiting(shop):
        assert shop.forge.show(ref)["candidate"]["compared_by"] == "test-agent/1"


def test_what_is_judged_the_same_is_kept_in_a_note(shop):
    shop.agent.deposit(proposal(*REWORDED, judged=["D1: same"]))
    shop.forge.commit()
    assert "More never helps." in shop.git("grep", "-h", "", "--", ".forge/log")


@pytest.mark.parametrize("verdict", ["same", "unrelated"])
def test_a_plain_clash_is_a_conflict_whatever_the_caller_says(shop, verdict):
    assert shop.agent.deposit(proposal(RETRY.replace("3", "9"), judged={"D1": verdict}))["outcome"] == "conflict"


def test_an_agent_cannot_withdraw_anothers_candidate_or_overrule_a_person(shop):
    theirs = shop.open(Actor.agent("other", "1")).deposit(proposal(*REWORDED))["id"]
    assert shop.agent.judge(theirs, {"D1": "same"})["outcome"] == "create"
    assert (waiting(shop), shop.forge.show("D1")["support"]) == ([theirs], 0)
    shop.forge.judge(theirs, {"D1": "unrelated"})
    with pytest.raises(ForgeError, match="A person has compared"):
        shop.agent.judge(theirs, {"D1": "contradicts"})


def test_what_replaces_an_item_retires_it_only_when_a_person_accepts(shop):
    ref = shop.agent.deposit(proposal(*REWORDED, judged={"D1": "replaces"}))["id"]
    assert shop.forge.show("D1")["status"] == "active"
    shop.forge.accept([ref])
    assert shop.forge.show("D1")["superseded_by"] == [ref]


def test_a_persons_same_is_remembered_and_can_be_undone(shop):
    ref = shop.agent.deposit(proposal(*REWORDED))["id"]
    shop.forge.judge(ref, {"D1": "same"})
    assert "the same as D1" in shop.agent.deposit(proposal(*REWORDED))["reason"]
    assert shop.forge.show("D1")["support"] == 1
    shop.forge.undo()
    assert (waiting(shop), shop.forge.show("D1")["support"]) == ([ref], 0)


def test_an_uncompared_deposit_is_not_accepted_automatically(shop):
    shop.write(".forge/config.toml", 'format = 1\n[deposit]\nauto_accept = ["rationale"]\n')
    shop.commit()
    assert [shop.agent.deposit(proposal(*REWORDED))["id"]] == waiting(shop)


@pytest.mark.parametrize(
    "form", [["D1: contradicts"], "D1=contradicts", {"D1": "Contradicts"}, '{"D1": "contradicts"}']
)
def test_the_tool_takes_a_judgement_as_models_spell_it(shop, form):
    def call(arguments):
        return TOOLS["deposit"].run(shop.agent, checked_arguments("deposit", arguments))

    first = call(proposal(*REWORDED))
    assert first["near"][0]["id"] == "D1"
    assert call({"candidate": first["id"], "judged": form})["outcome"] == "conflict"


@pytest.mark.parametrize(("judged", "said"), [({"D1": "maybe"}, "judgement"), ({"D404": "same"}, "D404")])
def test_a_bad_judgement_is_refused_and_writes_nothing(shop, judged, said):
    with pytest.raises(ForgeError, match=said):
        shop.agent.deposit(proposal(*REWORDED, judged=judged))
    assert not waiting(shop)


@pytest.mark.parametrize(("reply", "outcome"), [({"judged": {"D1": "contradicts"}}, "conflict"), ("no idea", "create")])
def test_a_configured_model_judges_when_the_caller_does_not(shop, tmp_path, reply, outcome):
    settings = tmp_path / "own/forge-memory/config.toml"
    settings.parent.mkdir(parents=True)
    with endpoint(reply) as (url, requests):
        settings.write_text(f'[model]\nurl = "{url}"\nname = "small"\n')
        forge = Forge(shop.root, Actor.agent(), user=User.of({"XDG_CONFIG_HOME": str(tmp_path / "own")}))
        assert forge.deposit(proposal(*REWORDED, judged={"D1": "unrelated"}), dry_run=True)["outcome"] == "create"
        assert not requests
        answer = forge.deposit(proposal(*REWORDED))
    assert answer["outcome"] == outcome
    assert any("No model has compared it" in warning for warning in answer["warnings"]) == (outcome == "create")


def test_no_local_path_is_stored(shop):
    text = f"Read {shop.root}/{CODE}. Keys are in /home/someone/.keys, and the route is /api/hooks."
    deposit = proposal("Sign payloads", text, related_files=[f"{shop.root}/src/"], evidence=[f"{shop.root}/{CODE}:2"])
    item = shop.forge.show(
        Forge(shop.root, Actor.agent(), user=User.of({"HOME": "/home/someone"})).deposit(deposit)["id"]
    )
    assert (item["related_files"], item["evidence"]) == (["src"], [f"{CODE}:2"])
    assert f"Read {CODE}. Keys are in ~/.keys, and the route is /api/hooks." in item["body"]
    assert str(shop.root) not in json.dumps(item)


def test_a_long_summary_is_refused_and_a_long_task_is_cut(shop):
    with pytest.raises(ForgeError, match="longer than 500"):
        shop.agent.deposit(proposal("word " * 200))
    ref = shop.agent.deposit(proposal(*REWORDED, task="word " * 200))["id"]
    assert len(shop.forge.show(ref)["candidate"]["task"]) <= 300


def test_deposits_that_go_together_see_each_other_and_keep_their_senders(shop):
    one, other, cache = Actor.agent("one", "1"), Actor.agent("other", "1"), "Cache rates for {} minutes"
    first = proposal(cache.format(10), "Lookups were slow.", "Rates move slowly.")
    offers = [(one, first), (other, first), (other, first | proposal(cache.format(30), "Lookups were slow."))]
    made, repeated, opposed, wrong = shop.agent.deposit_together([*offers, (one, first | {"target": "D404"})])
    assert [answer["outcome"] for answer in (made, repeated, opposed)] == ["create", "skip", "conflict"]
    assert (repeated["target"], opposed["target"], wrong.code) == (made["id"], made["id"], "not_found")
    assert shop.forge.show(made["id"])["candidate"]["by"] == "one/1"
    assert shop.forge.conflict(opposed["id"])["by"] == "other/1"
    assert shop.git("rev-list", "--count", "refs/forge/aside") == "1\n"
    assert shop.agent.deposit_together([(one, proposal(*REWORDED)), (one, {"recurs": "maybe"})]) is None
    assert waiting(shop) == [made["id"], opposed["ids"][1]]


def test_what_is_the_same_as_one_item_adds_nothing_to_another(shop):
    answer = shop.agent.deposit(proposal(*REWORDED, judged={"C1": "adds", "D1": "same"}))
    assert (answer["outcome"], answer["target"]) == ("skip", "D1")


def test_replaces_gathers_can_be_taken_back_and_is_never_accepted_unseen(shop):
    shop.add("D2", "Poll the provider")
    ref = shop.agent.deposit(proposal(*REWORDED))["id"]
    shop.run("show", ref)
    shop.agent.judge(ref, {"D1": "replaces", "D2": "replaces"})
    assert "has changed since you read it" in shop.run("accept", ref).stderr
    assert shop.forge.show(ref)["supersedes"] == ["D1", "D2"]
    shop.agent.judge(ref, {"D1": "unrelated"})
    shop.run("show", ref)
    assert "supersedes D2 Poll" in shop.run("accept", ref).stderr
    assert [shop.forge.show(item)["status"] for item in ("D1", "D2")] == ["active", "superseded"]


@pytest.mark.parametrize("work", [("edit", "--set", "invalid_when=Soon"), ("conflicts", "D1", "--why", "They clash")])
def test_an_agent_cannot_withdraw_what_a_person_has_worked_on(shop, work):
    ref = shop.agent.deposit(proposal(*REWORDED))["id"]
    assert shop.run(work[0], *(["--raise"] * (work[0] == "conflicts")), ref, *work[1:]).returncode == 0
    shop.agent.judge(ref, {"D1": "same"})
    assert (waiting(shop), shop.forge.show("D1")["support"]) == ([ref], 0)


def test_an_addition_keeps_its_conditions(shop):
    adding = proposal(*REWORDED, judged={"D1": "adds"}, invalid_when="The queue is replaced")
    assert shop.agent.deposit(adding | {"applies_when": {"env": "prod"}}, dry_run=True)["outcome"] == "create"
    assert shop.forge.show(shop.agent.deposit(adding)["id"])["invalid_when"] == "The queue is replaced"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("**{}/src/a.py**", "**src/a.py**"),
        ("PATH=/bin:{}/src", "PATH=/bin:src"),
        ("cc -I{}/src", "cc -Isrc"),
        ("run it in {}.", "run it in ./."),
        ("{}/src/**/*.py", "src/**/*.py"),
        ("https://example.com{}/src", "https://example.com{}/src"),
    ],
)
def test_a_local_path_is_found_wherever_it_stands(shop, typed, kept):
    deposit = proposal(*REWORDED, applies_when={"dir": typed.format(shop.root)})
    assert shop.forge.show(shop.agent.deposit(deposit)["id"])["applies_when"] == {"dir": kept.format(shop.root)}


def test_what_a_record_was_asked_for_and_turned_down_is_not_quoted_as_its_claim(shop):
    asked, decided = "Users asked to cache exchange rates for an hour.", "Exchange rates are fetched on every call."
    shop.add("D2", "Rates stay fresh", body(decided, asked) + "\n## Options\n\n- Cache exchange rates.\n", scope="pay")
    offered = proposal("Cache exchange rates for an hour", "Calls are slow.", "It is quick.")
    assert shop.agent.deposit(offered, dry_run=True)["near"][0]["sentences"][0] == decided
    conflict = shop.agent.deposit(offered | {"judged": {"D2": "contradicts"}})["id"]
    assert shop.forge.conflict(conflict)["sides"]["A"]["claim"] == decided


@pytest.mark.parametrize("at_once", [False, True])
def test_a_clash_with_a_waiting_candidate_does_not_hide_the_item_that_holds(shop, at_once):
    shop.add("D2", "Exchange rates are fetched on every call", scope="pay")
    shop.agent.deposit(proposal("Cache exchange rates for 5 minutes", "Calls are slow.", "It is quick."))
    longer = proposal("Cache exchange rates for 60 minutes", "Calls cost money.", "It is cheap.")
    judged = {"judged": {"D2": "contradicts"}}
    answer = shop.agent.deposit(longer | judged if at_once else longer)
    if not at_once:
        assert (answer["outcome"], answer["target"] in waiting(shop)) == ("conflict", True)
        answer = shop.agent.deposit({"candidate": answer["reason"].split('"')[1]} | judged)
    assert (answer["outcome"], answer["target"]) == ("conflict", "D2")


def test_a_contradiction_that_a_person_saw_is_not_put_down_to_the_proposer(shop):
    conflict = shop.forge.judge(shop.agent.deposit(proposal(*REWORDED))["id"], {"D1": "contradicts"})["id"]
    assert shop.forge.conflict(conflict)["because"] == "a person says that they contradict"


@pytest.fixture
def rivals(shop):
    """Two candidates in conflict, near the item D2."""
    decided = "Exchange rates are fetched on every call"
    shop.add("D2", decided, f"## Status\n\nAccepted\n\n{body(decided)}", scope="pay")
    first = shop.agent.deposit(proposal("Cache exchange rates for 5 minutes", "Calls are slow.", "It is quick."))
    second = shop.agent.deposit(proposal("Cache exchange rates for 60 minutes", "Calls cost money.", "It is cheap."))
    return first["id"], second["ids"][1], second["id"]


def open_conflicts(shop):
    return [conflict["id"] for conflict in shop.forge.conflicts()["items"]]


def test_a_rival_that_replaces_an_item_does_so_when_it_wins(shop, rivals):
    _, second, conflict = rivals
    shop.agent.deposit({"candidate": second, "judged": {"D2": "replaces"}})
    assert f"D2 is superseded by {second}." in shop.forge.resolve(conflict, "keep", "Cheaper", keep="B")["effects"]
    assert shop.forge.show("D2")["superseded_by"] == [second]


def test_a_ruling_between_rivals_says_that_nobody_compared_the_winner(shop, rivals):
    (warning,) = shop.forge.resolve(rivals[2], "keep", "Cheaper", keep="B")["warnings"]
    assert f"nobody has compared {rivals[1]}" in warning


def test_judging_a_rival_again_opens_no_second_conflict(shop, rivals):
    first, second, conflict = rivals
    assert shop.agent.deposit({"candidate": second, "judged": {first: "contradicts"}})["id"] == conflict
    assert open_conflicts(shop) == [conflict]


def test_a_conflict_ends_with_the_rejection_of_a_side(shop, rivals):
    first, second, _ = rivals
    with_item = shop.agent.deposit({"candidate": second, "judged": {"D2": "contradicts"}})["id"]
    assert shop.forge.conflict(with_item)["sides"]["A"]["claim"] == "Exchange rates are fetched on every call"
    shop.forge.resolve(with_item, "keep", "It holds", keep="A")
    assert (open_conflicts(shop), waiting(shop)) == ([], [first])


def test_accepting_a_side_names_its_open_conflict(shop, rivals):
    assert shop.forge.accept([rivals[0]])["warnings"] == [f"{rivals[2]} is still open, with {rivals[0]} now in force."]
