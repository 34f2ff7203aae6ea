import pytest

from forge_tui.sources.decision_logs import read_log
from forge_tui.sources.page import Page

TABLE = "| Decision | Why |\n|--|--|\n| {} | It is so |\n"


def read(log):
    return read_log(Page("DECISIONS.md", f"# Decisions\n\n{log}", {}))


@pytest.mark.parametrize("entry", ["- {}\n", "### {}\n\nIt is so.\n", TABLE])
@pytest.mark.parametrize(
    ("live", "retired", "status"),
    [
        ("Accepted", "Rejected", "archived"),
        ("Current", "Rejected ideas", "archived"),
        ("Active decisions", "Rejected alternatives", "archived"),
        ("In force", "Superseded / deprecated", "superseded"),
        ("Akzeptiert", "Verworfene Ideen", "archived"),
    ],
)
def test_an_entry_has_the_status_of_its_group(entry, live, retired, status):
    drafts = read(f"## {live}\n\n{entry.format('Use Vue')}\n## {retired}\n\n{entry.format('Use Elm')}")
    assert [(draft.title, draft.status) for draft in drafts] == [("Use Vue", "active"), ("Use Elm", status)]


def test_a_group_may_stand_beside_entries():
    drafts = read("## D1: Use Vue\n\nWe know it.\n\n## Rejected\n\n- Use Elm\n- Use Ember\n\n## Superseded\n\nNone.\n")
    assert [draft.status for draft in drafts] == ["active", "archived", "archived"]


def test_only_headings_about_the_log_are_left_out_and_a_warning_names_them():
    live = ["Search index", "Date format", "Email template", "Naming conventions", "How to handle retries"]
    live += ["Store dates as YYYY-MM-DD", "About pages are static"]
    about = ["Entry format", "How to add a decision", "YYYY-MM-DD: Title"]
    drafts = read("".join(f"## {title}\n\nIt is so.\n\n" for title in about + live))
    assert [draft.title for draft in drafts] == live
    [warning] = drafts[0].warnings
    assert all(title in warning.sentence for title in about)


def test_an_entry_keeps_all_its_text():
    assert "We know it best." in read("- Use Vue.\n\n  We know it best.\n- Use Go.\n")[0].body
    [row] = read(TABLE.format("Write `a \\| b`"))
    assert (row.title, "It is so" in row.body) == ("Write a | b", True)
