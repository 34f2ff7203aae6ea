from tests.sources.documents import imported, stored

RULES = """# Notes for agents

This file provides guidance to coding agents.

## Project structure

The shop is in `src/`, and its tests are beside it.

## Testing

```sh
# Everything
make test
```

## Money

- Never use a float for money.
"""


def test_a_rule_file_is_split_by_topic_and_no_line_is_lost(project):
    items = imported(project, {"AGENTS.md": RULES})
    assert [item["role"] for item in items] == ["navigation", "runbook", "constraint"]
    assert (items[2]["summary"], items[2]["confirmation"]) == ("Money: Never use a float for money", "unconfirmed")
    kept = "".join(item.body for item in stored(project))
    assert all(line in kept for line in RULES.split("\n"))


def test_a_changed_topic_leaves_the_others_alone(project):
    imported(project, {"AGENTS.md": RULES})
    [update] = imported(project, {"AGENTS.md": RULES.replace("a float", "a double")}, accept=False)
    assert update["source_part"] == "Money"


def test_globs_become_anchors_and_follow_their_source(project):
    rule = "---\nglobs: *.go,web/**/*.{ts,tsx}\n---\nNever log a card number.\n"
    [item] = imported(project, {".cursor/rules/cards.mdc": rule})
    assert item["related_files"] == ["*.go", "web/**/*.{ts,tsx}"]
    [item] = imported(project, {".cursor/rules/cards.mdc": rule.replace("*.go", "*.rs")})
    assert item["related_files"][0] == "*.rs"


def test_a_nested_rule_file_applies_to_its_folder(project):
    [item] = imported(project, {"services/mail/CLAUDE.md": "Always sign outgoing mail.\n"})
    assert (item["related_files"], item["scope"]) == (["services/mail"], ["mail"])


def test_copies_pointers_and_our_own_block_are_left_out(project):
    own = "<!-- forge-memory:start -->\nAlways recall first.\n<!-- forge-memory:end -->\n"
    files = {"AGENTS.md": RULES + own, "CLAUDE.md": RULES + own, "GEMINI.md": "@AGENTS.md\n", ".cursorrules": own}
    assert {item["source"] for item in imported(project, files)} == {"AGENTS.md"}
    assert not any("recall first" in item.body for item in stored(project))
