import pytest
from textual.app import App

from forge_tui.widgets.diff import aligned, diff_rows, marked
from forge_tui.widgets.look import Look


@pytest.fixture
def look():
    return Look(App())


def test_a_changed_line_stands_beside_the_one_it_resembles():
    pairs = aligned("a\nRetry 3 times\nz", "a\nSomething new\nRetry 5 times\nz")
    texts = [(pair.old and pair.old.text, pair.new and pair.new.text) for pair in pairs]
    assert texts == [("a", "a"), (None, "Something new"), ("Retry 3 times", "Retry 5 times"), ("z", "z")]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("Retry 3 times", "Retry 5 times", ["3", "5"]), ("最多重试三次", "最多重试五次", ["三", "五"])],
)
def test_only_the_changed_words_are_marked(look, old, new, words):
    assert [text.plain[span.start : span.end] for text in marked(old, new, look) for span in text.spans] == words


@pytest.mark.parametrize("width", [40, 81, 120])
def test_wide_characters_wrap_within_their_column_and_none_is_lost(look, width):
    old, new = "支付" * 70, "x" + "支付" * 70
    rows = list(diff_rows(aligned(old, new), ("now", "proposed"), look, width))[1:]
    assert len({row.cell_len for row in rows}) == 1
    assert rows[0].cell_len <= width
    assert sum(row.plain.count("支") for row in rows) == 140


def test_unchanged_runs_fold_with_two_lines_of_context(look):
    same = "".join(f"line {number}\n" for number in range(20))
    rows = [row.plain for row in diff_rows(aligned(same + "old", same + "new"), ("a", "b"), look, 100)]
    assert "18 unchanged lines" in rows[1]
    assert "line 18" in rows[2]
    assert len(rows) == 5
