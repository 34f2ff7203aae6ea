import pytest

from forge_tui.core.model.item import Item
from forge_tui.gates.conflicts.conditions import can_both_hold
from forge_tui.gates.likeness.judging import OPPOSITES
from forge_tui.gates.likeness.quantities import take_amounts
from forge_tui.gates.likeness.statements import Statement, compare
from tests.gates.deposits import body
from tests.gates.subjects import SUBJECTS


def statement(decision, *reasons):
    return Statement(
        Item.build("x", {"id": "x", "knowledge_role": "rationale", "summary": decision}, body(decision, *reasons))
    )


@pytest.mark.parametrize("subject", SUBJECTS, ids=lambda subject: subject["stored"][0])
def test_a_rewording_a_contradiction_and_a_sibling_are_told_apart(subject):
    kinds = {name: compare(statement(*texts), statement(*subject["stored"])).kind for name, texts in subject.items()}
    assert (kinds["repeat"], kinds["opposite"] in OPPOSITES, kinds["other"]) == ("repeat", True, "unrelated")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("30s", "half a minute"),
        ("three tries", "3 tries"),
        ("1,000 rows", "a thousand rows"),
        ("三十分钟", "半小时"),
        ("2 MB", "2048 KiB"),
    ],
)
def test_one_amount_in_two_spellings_is_one(first, second):
    assert take_amounts(first)[1] == take_amounts(second)[1] != {}


def test_versions_are_not_decimals():
    assert take_amounts("Python 3.10")[1] != take_amounts("Python 3.1")[1]


@pytest.mark.parametrize(
    ("first", "second", "overlap"),
    [
        (">=2", "<2", False),
        (">=2", "<=2", True),
        (">2", "<=2", False),
        ("1.x", "^1.4", True),
        ("~1.4", ">=1.5", False),
        (">=1.9, <1.10", "1.10", False),
        ("2", "2.7", True),
        ("!=2", "2.1", False),
        ("1 - 3", "2", True),
        ("3+", "<3", False),
        ("prod", "staging", False),
        ("prod | staging", "Staging", True),
        ("!=prod", "prod", False),
        ("!=prod", "dev", True),
        ("when it rains", "when it snows", True),
        ("any", "prod", True),
        (">=2", "latest", True),
    ],
)
def test_conditions_overlap_unless_they_surely_exclude_each_other(first, second, overlap):
    assert can_both_hold({"v": first}, {"V": second}) is can_both_hold({"v": second}, {"v": first}) is overlap
