"""Near misses, and the cues that find an item by other words than its own."""

import pytest

from tests.gates.deposits import proposal, stock

VAGUE = "just call the vendor sdk directly for now"
NEAR_MISS = "show webhook colours and icons"


@pytest.fixture
def shop(project):
    return stock(project)


def test_a_near_miss_is_a_lead_and_a_budget_drops_it_first(shop):
    answer = shop.forge.recall(NEAR_MISS)
    assert (answer["hits"], answer["leads"]) == ([], [{"id": "D1", "title": "Retry a failed webhook at most 3 times"}])
    assert "maybe D1 Retry" in shop.run("recall", NEAR_MISS).stdout
    assert shop.forge.recall(NEAR_MISS, tokens=28)["warnings"] == ["Over the budget: the leads."]


def test_what_recall_withholds_is_no_lead(shop):
    assert shop.forge.recall(NEAR_MISS, scope="mail")["leads"] == []
    shop.forge.move("archive", ["D1"])
    assert shop.forge.recall(NEAR_MISS)["leads"] == []


def test_a_deposits_cues_find_it_and_say_so(shop):
    cues = ["call the vendor sdk directly", "add a second provider, or swap it"]
    ref = shop.agent.deposit(proposal("Adapters own all outside traffic", "Tests hung.", "One seam.", cues=cues))["id"]
    shop.forge.accept([ref])
    (hit,) = shop.forge.recall(VAGUE)["hits"]
    assert (hit["id"], hit["why"][0][:9], shop.forge.show(ref)["cues"]) == (ref, "cues have", cues)


def test_a_reason_names_only_the_part_of_a_name_that_the_item_has(shop):
    (hit,) = shop.forge.recall("set FAILED_WEBHOOK_RETRY_CONFIG")["hits"]
    assert '"WEBHOOK"' in hit["why"][0]
    assert "CONFIG" not in " ".join(hit["why"])
