"""People raise and dismiss conflicts, and a scan names the pairs that are worth their look."""

import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.gates.conflicts import suspects as suspecting
from tests.gates.deposits import CODE, RETRY, body, change, proposal, stock

AMINO = "Public keys are serialised with amino"
PROTO = "Key serialisation moves to a protobuf oneof"


@pytest.fixture
def shop(project):
    stock(project)
    for name, decision, day in (("D2", AMINO, "2020-01-01"), ("D3", PROTO, "2021-01-01")):
        text = body(decision, f"Validators exchange public keys since {day}.", "Signatures must verify.")
        project.add(name, decision, text, title="Key encoding", scope=name.lower(), date=day)
    project.commit()
    return project


def raised(project, first="D3", second="D2"):
    return project.forge.raise_conflict(first, second, "One format only")["ids"][0]


def suspected(project):
    found = project.forge.scan_conflicts()["suspects"]
    return [[side["id"] for side in suspect["sides"].values()] for suspect in found]


def test_a_raised_conflict_has_the_older_side_first_and_warns_in_recall(shop):
    conflict = shop.forge.conflict(raised(shop))
    assert [(side["id"], side["claim"]) for side in conflict["sides"].values()] == [("D2", AMINO), ("D3", PROTO)]
    assert (conflict["raised"], conflict["is_one_text"]) == ("One format only", False)
    assert shop.forge.recall("key encoding amino")["hits"][0]["conflicts"] == [conflict["id"]]


@pytest.mark.parametrize(
    ("first", "second", "why", "code"),
    [
        ("D1", "d1", "x", "invalid"),
        ("D1", "D2", " ", "no_reason"),
        ("D2", "D3", "x", "already_raised"),
        ("D1", "C1", "x", "not_in_force"),
    ],
)
def test_what_cannot_be_raised(shop, first, second, why, code):
    raised(shop)
    shop.forge.move("archive", ["C1"])
    with pytest.raises(ForgeError) as refusal:
        shop.forge.raise_conflict(first, second, why)
    assert refusal.value.code == code


def test_an_agent_neither_raises_nor_dismisses(shop):
    for operation in (shop.agent.raise_conflict, shop.agent.dismiss_pair):
        with pytest.raises(ForgeError, match="Only a person"):
            operation("D2", "D3", "I think so")


def test_a_candidate_or_a_proposal_can_be_a_side_and_win(shop):
    candidate = shop.agent.deposit(proposal("Invoices are numbered per year", "Audits.", "The law."))["id"]
    shop.add("D4", "Keys are plain hex", body("Keys are plain hex"), status="proposed")
    shop.commit()
    for winner, loser in ((candidate, "D2"), ("D4", "D3")):
        shop.forge.resolve(raised(shop, winner, loser), "keep", "Newer", keep=winner)
        assert (shop.forge.show(winner)["withheld"], shop.forge.show(loser)["superseded_by"]) == (None, [winner])


def test_no_rule_settles_what_a_person_has_raised(shop):
    shop.add("D4", "Keys are plain hex", body("Keys are plain hex"), scope="d2/keys")
    shop.commit()
    conflict, rule = raised(shop, "D2", "D4"), shop.forge.propose_rule(prefer="narrower-scope")["ids"][0]
    for step in ("review", "eval", "canary", "merge"):
        shop.forge.advance_rule(step, rule)
    assert shop.forge.conflict(conflict)["status"] == "open"


def test_a_dismissed_pair_stays_as_it_is_and_is_not_raised_over_other_sentences(shop):
    five = RETRY.replace("3", "5")
    shop.add("D4", five, body(five), scope="pay")
    shop.commit()
    (conflict,), before = shop.forge.scan_conflicts()["found"], shop.forge.items()
    shop.forge.resolve(conflict, "dismiss", "Two providers")
    assert shop.forge.items() == before
    shop.forge.edit("D4", body(RETRY.replace("3", "7")), {"summary": RETRY.replace("3", "7")})
    assert shop.forge.scan_conflicts()["found"] == []
    ruling = shop.forge.conflict(conflict)["ruling"]
    assert (ruling["how"], ruling["dismissed"]) == ("both", True)  # An older release knows no other `how`.


@pytest.mark.parametrize(
    "deposit", [proposal(RETRY.replace("3", "5")), change("D1", "contradicts", body("Retry 9 times"))]
)
def test_a_dismissed_deposit_goes_to_the_inbox(shop, deposit):
    conflict = shop.agent.deposit(deposit)["id"]
    assert shop.forge.conflict(conflict)["is_one_text"]
    shop.forge.resolve(conflict, "dismiss", "Another provider")
    (candidate,) = shop.forge.inbox()["items"]
    assert shop.recall("", CODE) == ["D1"]
    shop.forge.accept([candidate["id"]])
    assert shop.forge.scan_conflicts()["found"] == []


def test_the_journal_names_the_side_that_won(shop):
    shop.forge.resolve(raised(shop), "keep", "Amino is gone", keep="B")
    (entry,) = shop.forge.digest()["rulings"]
    assert entry["title"] == PROTO


def test_a_scan_lists_items_on_one_subject_and_opens_no_conflict(shop):
    assert suspected(shop) == [["D2", "D3"]]
    assert shop.forge.conflicts(everything=True)["items"] == []


@pytest.mark.parametrize(
    "settle",
    [
        raised,
        lambda shop: shop.forge.dismiss_pair("D2", "D3", "Two layers"),
        lambda shop: shop.forge.edit("D3", settings={"depends_on": "D2"}),
        lambda shop: shop.forge.supersede("D2", "D3"),
    ],
)
def test_a_pair_that_somebody_has_judged_is_no_suspect(shop, settle):
    settle(shop)
    assert suspected(shop) == []


def test_the_pairs_that_are_scored_grow_with_the_store_and_not_with_its_square():
    assert len(list(suspecting._alike([{"same": 1.0}] * 500))) < 500 * 10


def test_the_command_line_lists_raises_and_dismisses(shop):
    assert PROTO in shop.run("conflicts", "--scan").stdout
    assert shop.run("conflicts", "--raise", "D2", "D3", "--scan", "--why", "x").returncode == 2
    assert f"B {PROTO}" in shop.run("conflicts", "--raise", "D3", "D2", "--why", "One format").stdout
    (conflict,) = shop.forge.conflicts()["items"]
    shop.run("resolve", conflict["id"], "--dismiss", "--why", "Two layers")
    assert "dismiss: Two layers" in shop.run("conflicts", "--all").stdout
