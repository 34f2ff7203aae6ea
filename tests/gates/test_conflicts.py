import json

import pytest

from forge_tui.core.errors import ForgeError
from tests.gates.deposits import CODE, RETRY, body, change, proposal, stock


@pytest.fixture
def shop(project):
    return stock(project)


def dispute(project, tries=5, **keys):
    return project.agent.deposit(proposal(RETRY.replace("3", str(tries)), **keys))["id"]


def rule_in(project, stage, prefer="more-evidence", share=None):
    rule = project.agent.propose_rule(prefer=prefer, kind="number")["ids"][0]
    steps = ["review", "eval", "canary", "merge"]
    for step in steps[: steps.index(stage) + 1]:
        project.forge.advance_rule(step, rule, share=share)
    return rule


def test_an_open_or_deferred_conflict_is_shown_with_every_recall(shop):
    conflict = dispute(shop)
    shop.forge.resolve(conflict, "defer", "Ask the provider")
    answer = shop.forge.recall("", [CODE])
    assert answer["hits"][0]["conflicts"] == [conflict]
    assert "cannot be undone" in answer["warnings"][0]
    shop.forge.resolve(conflict, "keep", "The provider agrees", keep="D1")
    assert shop.forge.recall("", [CODE])["warnings"] == []


def test_keeping_the_old_side_rejects_the_new_with_the_reason(shop):
    shop.forge.resolve(dispute(shop), "keep", "Five floods the queue", keep="a")
    assert "Five floods the queue" in shop.agent.deposit(proposal(RETRY.replace("3", "5")))["reason"]


def test_keeping_the_new_side_supersedes_the_old_in_one_commit_that_undo_takes_back(shop):
    conflict, commits = dispute(shop), int(shop.git("rev-list", "--count", "HEAD"))
    preview = shop.forge.resolve(conflict, "keep", "Measured", keep="B", dry_run=True)["effects"]
    new = shop.forge.resolve(conflict, "keep", "Measured", keep="B")["ids"][1]
    assert preview == [f"{new} is accepted.", f"D1 is superseded by {new}."]
    assert shop.recall("", CODE) == [new]
    assert int(shop.git("rev-list", "--count", "HEAD")) == commits + 1
    assert shop.git("status", "--porcelain") == ""
    shop.forge.undo()
    assert shop.recall("", CODE) == ["D1"]
    assert shop.forge.conflict(conflict)["status"] == "open"


def test_a_merge_refuses_its_own_markers_and_then_takes_the_text(shop):
    conflict = dispute(shop)
    with pytest.raises(ForgeError, match="markers"):
        shop.forge.resolve(conflict, "merge", "Both", text=shop.forge.merge_draft(conflict))
    shop.forge.resolve(conflict, "merge", "Both", text=body("Retry 4 times"))
    assert shop.forge.show("D1", "Decision")["body"] == "Retry 4 times"
    assert not shop.forge.conflicts()["items"]


def test_both_stay_only_under_conditions_that_exclude_each_other(shop):
    conflict = dispute(shop)
    overlapping = shop.run(
        "resolve", conflict, "--both", "--when", "A:version<3", "--when", "B:version>=2", "--why", "v2"
    )
    assert overlapping.returncode == 1
    assert "can both hold" in overlapping.stderr
    assert not shop.run(
        "resolve", conflict, "--both", "--when", "A:version<2", "--when", "B:version=>=2", "--why", "v2"
    ).returncode
    conditions = [hit["applies_when"]["version"] for hit in shop.forge.recall(RETRY[:22])["hits"]]
    assert sorted(conditions) == ["<2", ">=2"]
    assert shop.forge.scan_conflicts()["found"] == []


@pytest.mark.parametrize(("confirm", "state"), [(False, "voided"), (True, "confirmed")])
def test_a_ruling_that_rewords_a_constraint_confirms_it_only_when_asked(shop, confirm, state):
    conflict = shop.agent.deposit(change("C1", "supplements", "## Exceptions\n\nHealth checks.\n"))["id"]
    shop.forge.resolve(conflict, "keep", "Fair", keep="B", confirm=confirm)
    assert shop.forge.show("C1")["confirmation"] == state
    assert "Health checks." in shop.forge.show("C1")["body"]


def test_a_ruling_needs_a_person_a_reason_and_the_text_that_was_seen(shop):
    conflict = dispute(shop)
    seen = shop.forge.conflict(conflict)["version"]
    shop.forge.edit("D1", settings={"owner": "@pay"})
    for forge, why, version, code in [
        (shop.agent, "x", None, "human_only"),
        (shop.forge, " ", None, "no_reason"),
        (shop.forge, "x", seen, "changed"),
    ]:
        with pytest.raises(ForgeError) as refusal:
            forge.resolve(conflict, "keep", why, keep="B", version=version)
        assert refusal.value.code == code


def test_a_scan_finds_a_pair_once_and_passes_over_what_structure_explains(shop):
    for name, keys in {
        "D2": {},
        "D3": {"status": "archived"},
        "D4": {"scope": "mail"},
        "D5": {"depends_on": ["D1", "D2"]},
    }.items():
        decision = RETRY.replace("3", f"1{name[1]}")
        shop.add(name, decision, body(decision), **{"scope": "pay"} | keys)
    found = json.loads(shop.run("conflicts", "--scan", "--json").stdout)["items"]
    assert [[side["id"] for side in conflict["sides"].values()] for conflict in found] == [["D1", "D2"]]
    shop.forge.resolve(found[0]["id"], "both", "They differ by merchant")
    assert shop.forge.scan_conflicts()["found"] == []


def test_a_rule_goes_stage_by_stage_and_only_with_a_person(shop):
    rule = shop.agent.propose_rule(prefer="newer")["ids"][0]
    for forge, step in [(shop.agent, "review"), (shop.forge, "merge"), (shop.forge, "canary")]:
        with pytest.raises(ForgeError):
            forge.advance_rule(step, rule)
    assert [(found["stage"], found["next"]) for found in shop.forge.rules()["items"]] == [("proposed", "review")]


def test_a_rule_that_disagrees_with_a_ruling_cannot_merge(shop):
    conflict = dispute(shop, applies_when={"region": "eu"})
    rule = rule_in(shop, "canary", share=1)
    assert shop.forge.conflict(conflict)["suggestions"][0]["keep"] == "B"
    shop.forge.resolve(conflict, "keep", "Evidence is not all", keep="A")
    with pytest.raises(ForgeError, match=f"disagrees with the ruling on {conflict}"):
        shop.forge.advance_rule("merge", rule)


def test_a_canary_settles_a_stable_share_and_suggests_on_the_rest(shop):
    rule_in(shop, "canary", prefer="accepted", share=50)

    def settled():
        deposits = (proposal(RETRY.replace("3", str(tries))) for tries in range(10, 30))
        return ["A rule settled it" in shop.agent.deposit(deposit, dry_run=True)["reason"] for deposit in deposits]

    first = settled()
    assert first == settled()
    assert 4 <= sum(first) <= 16


def test_a_rollback_reopens_what_the_rule_settled(shop):
    rule = rule_in(shop, "merge")
    first = dispute(shop)
    second = dispute(shop, 7, evidence=[CODE, f"commit {shop.git('rev-parse', 'HEAD').strip()}"])
    assert not shop.forge.conflicts()["items"]
    assert shop.forge.show("D1")["status"] == "superseded"
    assert shop.forge.advance_rule("rollback", rule)["reopened"] == [second, first]
    assert shop.recall("", CODE) == ["D1"]
    assert shop.git("status", "--porcelain") == ""
    assert [step["op"] for step in shop.forge.history("D1")["revisions"]] == ["supersede", "rollback"]
    shop.forge.resolve(first, "keep", "Right after all", keep="B")


def test_a_rollback_only_flags_what_a_person_has_edited_since(shop):
    rule = rule_in(shop, "merge")
    new = shop.forge.conflict(dispute(shop))["sides"]["B"]["id"]
    shop.forge.edit(new, settings={"owner": "@pay"})
    shop.forge.advance_rule("rollback", rule)
    assert [shop.forge.show(new)[key] for key in ("status", "owner")] == ["needs-review", "@pay"]


def test_no_rule_settles_a_constraint_even_if_the_record_is_doctored(shop):
    conflict = shop.agent.deposit(proposal("Always log request bodies", "Support needs them."))["id"]
    shop.forge.commit()
    file = shop.root / f".forge/conflicts/{conflict}.md"
    file.write_text(
        file.read_text()
        .replace("risk: high", "risk: low")
        .replace("role: constraint", "role: model")
        .replace("negation", "number")
    )
    rule_in(shop, "merge")
    assert shop.forge.conflict(conflict)["status"] == "open"
    assert shop.forge.show("C1")["status"] == "active"


def test_a_rule_edited_after_its_review_settles_nothing(shop):
    file = shop.root / f".forge/rules/{rule_in(shop, 'merge')}.md"
    file.write_text(file.read_text().replace("more-evidence", "accepted"))
    assert shop.forge.conflict(dispute(shop))["status"] == "open"


@pytest.mark.parametrize("keys", [{"evidence": [CODE, f"{CODE}:1", "trust me"]}, {"supersedes": ["D2"]}])
def test_padded_evidence_and_a_third_item_leave_a_conflict_to_a_person(shop, keys):
    shop.add("D2", "Zebras graze at noon")
    if "evidence" in keys:
        shop.forge.edit("D1", settings={"evidence": CODE})
    rule_in(shop, "merge")
    assert shop.forge.conflict(dispute(shop, **keys))["status"] == "open"


def test_a_deposit_cannot_date_itself(shop):
    assert shop.forge.conflict(dispute(shop, date="2099-01-01"))["sides"]["B"]["date"].startswith("2026-03-02")


def test_a_second_conflict_follows_the_winner_of_the_first(shop):
    first, second = dispute(shop, 9), dispute(shop, 1)
    shop.forge.resolve(first, "keep", "Measured", keep="B")
    assert "9 times" in shop.forge.conflict(second)["sides"]["A"]["claim"]
    winner = shop.forge.resolve(second, "keep", "Measured again", keep="B")["ids"][1]
    assert [
        row.id for row in shop.forge.listing(["knowledge"]).rows if row.role == "rationale" and row.status == "active"
    ] == [winner]


def test_a_supplement_that_contradicts_replaces_only_that_section_and_the_summary(shop):
    deposit = change("D1", "supplements", f"## Decision\n\n{RETRY.replace('3', '9')}.\n\n## Why\n\nDisks got faster.\n")
    shop.forge.resolve(shop.agent.deposit(deposit)["id"], "keep", "Measured", keep="B")
    item = shop.forge.show("D1")
    assert "9 times" in item["summary"]
    assert "3 times" not in item["body"]
    assert "Later tries never succeed.\n\nDisks got faster." in item["body"]
