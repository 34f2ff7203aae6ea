from datetime import date

import pytest

from forge_tui.core.errors import BadFile
from tests.core.helpers import item_of


@pytest.mark.parametrize(
    "typed, value",
    [
        ("status: Needs Review", "needs-review"),
        ("status:", "draft"),
        ("scope: no", ["no"]),
        ("scope: a/b/, c", ["a/b", "c"]),
        (r"related_files: .\src\a.py, *.{js,ts}", ["src/a.py", "*.{js,ts}"]),
        ("triggers:\n  - error: disk full", ["error: disk full"]),
        ("applies_when: {version: 1.10}", {"version": "1.10"}),
        ("index: no", False),
        *(
            (f"review_at: {day}", date(2027, 6, 21))
            for day in ("2027-6-21", "21.06.2027", "June 21, 2027", "2027年6月21日")
        ),
    ],
)
def test_fields_are_read_as_people_write_them(typed, value):
    assert getattr(item_of(typed).meta, typed.partition(":")[0]) == value


@pytest.mark.parametrize(
    "typed, said",
    [
        ("status: actve", 'Did you mean "active"?'),
        ("review_at: 01/02/2027", "day first or month first"),
        ("review_at: 2027-02-30", "not a day of the calendar"),
        ("related_files: [../other]", "out of the repository"),
        ("summary: [a, b]", "Put it in quotes"),
        ("summary:", "missing or empty"),
        ("index: maybe", "true or false"),
        ("applies_when: always", "key: value"),
    ],
)
def test_a_wrong_field_names_its_line_and_key(typed, said):
    with pytest.raises(BadFile) as caught:
        item_of(typed)
    assert str(caught.value).startswith(f"item.md:4  {typed.partition(':')[0]}: ")
    assert said in str(caught.value)


@pytest.mark.parametrize(
    "body, missing",
    [
        ("# 1. CONTEXT:\nSlow.\n### Decision Outcome\nQueue.", []),
        ("##背景\n慢\n\n决定\n---\n队列", []),
        ("## Problem\nTODO\n## Decision\n<!-- say it -->", ["Problem", "Decision"]),
        ("## Problem\n```\n## Decision\nx\n```", ["Decision"]),
    ],
)
def test_required_sections_need_real_text(body, missing):
    assert item_of(body=body).missing_sections == missing


@pytest.mark.parametrize(
    "first, second, same",
    [
        ("Never log a card number.", "Never log\na card   number.\n\n", True),
        ("One.\nTwo.", "One.\r\nTwo.", True),
        ("不要记录卡号。", "不要记录\n卡号。", True),
        ("> Never log a card.", "> Never log\n> a card.", True),
        ("Never log a card.", "Always log a card.", False),
        ("Keep it\n>= 5", "Keep it\n= 5", False),
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```", False),
    ],
)
def test_meaning_follows_wording_and_not_wrapping(first, second, same):
    assert (item_of(body=first).meaning_hash == item_of(body=second).meaning_hash) is same
