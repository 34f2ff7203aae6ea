import pytest

from forge_tui.sources.front_matter import split_front_matter


def test_values_stay_as_typed_and_the_body_keeps_its_indent_and_its_rules():
    body = "\n    code\n\n---\n\nMore\n"
    front = {"id": "007", "version": "1.10", "draft": "no", "content": "x"}
    assert split_front_matter(f"\n---\nid: 007\nversion: 1.10\ndraft: no\ncontent: x\n---\n{body}", "a") == (
        front,
        body,
    )


@pytest.mark.parametrize("text", ["---\nA rule, and prose.\n---\n", "---\nkey: never closed\n", "----\na: b\n----\n"])
def test_a_rule_across_the_page_is_no_front_matter(text):
    assert split_front_matter(text, "a") == ({}, text)


def test_toml_is_read_as_toml():
    toml = 'title = "Say \\"no\\"" # why\ndate = 2024-03-01\ntags = [\n  "a",\n  "b",\n]\n[extra]\nstatus = "draft"\n'
    front = {"title": 'Say "no"', "date": "2024-03-01", "tags": ["a", "b"], "status": "draft", "as_written": toml}
    assert split_front_matter(f"+++\n{toml}+++\nText\n", "a") == (front, "Text\n")


def test_the_plain_keys_of_broken_toml_are_still_read():
    assert split_front_matter("+++\nstatus = draft\n+++\n", "a")[0]["status"] == "draft"
