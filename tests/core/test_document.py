import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forge_tui.core.errors import BadFile
from forge_tui.core.format.document import Document

FILE = """---
# Who to ask: the payments team
id: 007
scope: no   # Norway
version: 1.10
at: 12:30
status: draft  # for now
content: mine
related_files:  # the hot path
    # the sender
    - a.py  # main
    - b.py

notes: |
  first: line
  # not a comment

handler: {a: 1}
---
    indented

正文
"""


def parse(front):
    return Document.parse(f"---\n{front}\n---\n", "item.md")


def test_values_are_the_text_that_was_typed():
    assert Document.parse(FILE, "item.md").data == {
        "id": "007", "scope": "no", "version": "1.10", "at": "12:30", "status": "draft", "content": "mine",
        "related_files": ["a.py", "b.py"], "notes": "first: line\n# not a comment\n", "handler": {"a": "1"},
    }  # fmt: skip


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "mark, encoding", [("", "utf-8"), *(("\ufeff", e) for e in ("utf-8", "utf-16-le", "utf-16-be"))]
)
def test_a_rewrite_changes_only_its_own_bytes(newline, mark, encoding):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode(encoding)

    changed = Document.from_bytes(saved(FILE), "item.md").with_fields({"status": "active", "reviewer": "李"})
    assert changed.to_bytes() == saved(FILE.replace("draft", "active").replace("1}\n", "1}\nreviewer: 李\n"))


@pytest.mark.parametrize(
    "fields, old, new",
    [
        ({"related_files": ["a.py", "b.py", "c.py"]}, "- b.py\n", "- b.py\n    - c.py\n"),
        ({"related_files": ["a.py", "c.py"]}, "- b.py\n", "- c.py\n"),
        ({"related_files": ["a.py"]}, "    - b.py\n", ""),
        ({"version": None}, "version: 1.10\n", ""),
        ({"scope": "yes"}, "scope: no ", "scope: 'yes' "),
        ({"notes": "one\ntwo\n"}, "  first: line\n  # not a comment\n\n", "  one\n  two\n"),
        ({"id": "007"}, "", ""),
    ],
)
def test_the_diff_is_the_change_alone(fields, old, new):
    assert Document.parse(FILE, "item.md").with_fields(fields).raw == FILE.replace(old, new)


def test_a_pasted_line_separator_does_not_shift_the_rewrite():
    doc = parse('summary: "one\u2028two\x85three"\nstatus: draft')
    assert doc.with_fields({"status": "active"}).raw == doc.raw.replace("draft", "active")


def test_a_rewrite_that_would_disturb_an_alias_is_refused():
    with pytest.raises(BadFile, match="without disturbing"):
        parse("a: &x one\nb: *x").with_fields({"a": "two"})


def test_a_body_can_follow_a_last_line_with_no_newline():
    assert Document.parse("---\na: b\n---", "item.md").with_body("text").raw == "---\na: b\n---\ntext"


TEXTS = st.text(max_size=20) | st.text(" \n\t#:-'\"[]{},*&!|>a1.", max_size=12)
VALUES = TEXTS | st.lists(TEXTS, max_size=3) | st.dictionaries(st.sampled_from("ab"), TEXTS, max_size=2)
KEYS = st.sampled_from(["summary", "evidence", "status", "related_files", "notes", "handler", "other"])


@settings(max_examples=200, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=3), max_size=2), st.sampled_from(["\n", "\r\n"]))
def test_whatever_is_written_is_read_back(changes, newline):
    doc = original = Document.parse(FILE.replace("\n", newline), "item.md")
    wanted = dict(doc.data)
    for fields in changes:
        doc = Document.from_bytes(doc.with_fields(fields).to_bytes(), "item.md")
        wanted |= fields
    assert doc.data == wanted
    assert doc.raw_body == original.raw_body
    assert "scope: no   # Norway" in doc.raw


@pytest.mark.parametrize(
    "typed, value",
    [
        ("summary: Fix: retry", "Fix: retry"),
        ("summary: See issue #12", "See issue #12"),
        ("summary: See issue #12  # a comment", "See issue #12"),
        ("summary: #12 broke it", "#12 broke it"),
        ("summary: It's C# # a comment", "It's C#"),
        ("summary: [WIP] Retry", "[WIP] Retry"),
        ('summary: "Exactly once" is a myth', '"Exactly once" is a myth'),
        ('summary: "See #12" # a comment', "See #12"),
        ("summary: !important is banned", "!important is banned"),
        ("summary: > 5 retries is a bug", "> 5 retries is a bug"),
        ("summary: `send` never blocks", "`send` never blocks"),
        ("summary: One\n  and two", "One and two"),
        ("summary: >-\n  See #12\n  - and #13", "See #12 - and #13"),
        ("owner: @platform", "@platform"),
        ("status: active #checked", "active"),
        ("globs: *.ts,*.tsx", "*.ts,*.tsx"),
        ("related_files: [*.ts, src/*.{js,jsx}, app/[id]/page.tsx]", ["*.ts", "src/*.{js,jsx}", "app/[id]/page.tsx"]),
        ("related_files:\n  - **/*.ts\n  - a.py #main", ["**/*.ts", "a.py"]),
        ("evidence: PR #12", "PR #12"),
        ("evidence: [PR #12, commit abc]", ["PR #12", "commit abc"]),
        ("evidence:\n- PR #12\n- #13\n- error: disk: full", ["PR #12", "#13", "error: disk: full"]),
        ("Related-Files: a.py", "a.py"),
        ("summary:\xa0Pasted", "Pasted"),
        ("summary：重试：队列", "重试：队列"),
        ("related_files:\n\xa0\xa0-\xa0a.py\n  - b.py", ["a.py", "b.py"]),
    ],
)
def test_yaml_is_read_as_it_was_meant(typed, value):
    doc = parse(f"{typed}\nlast: one")
    assert list(doc.data.values()) == [value, "one"]
    assert doc.with_fields({"last": "two"}).front == f"{typed}\nlast: two\n"
    assert list(doc.with_fields({next(iter(doc.data)): "new"}).data.values()) == ["new", "one"]


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
CHAIN = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} {'[' * 30}*a{n}{']' * 30}\n" for n in range(100))


@pytest.mark.parametrize(
    "front, line, why",
    [
        ("a: 1\nb: 2\na: 3", 4, "twice"),
        ("a: 1\nb: [x, y\nc: 2", 3, "not valid YAML"),
        ('a: 1\nsummary: "open\nc: 2', 3, "not valid YAML"),
        ("a: 1\nb:\n\t- x", 4, "not valid YAML"),
        ("a: 1\nb: \x1b[31m", 3, "control character"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> other", 3, "merge"),
        ("- a\n- b", 2, "key: value"),
        pytest.param("a: " + "x" * 300_000, 2, "256 KiB", id="size"),
        pytest.param("a: " + "[" * 5000 + "]" * 5000, 2, "32 deep", id="depth"),
        pytest.param(BOMB, 7, "aliases expand", id="aliases"),
        pytest.param(CHAIN, 4, "32 deep", id="depth through aliases"),
    ],
)
def test_a_fault_names_its_file_line_and_fix(front, line, why):
    with pytest.raises(BadFile, match=why) as caught:
        parse(front)
    assert caught.value.problem[:2] == ("item.md", line)
    assert caught.value.fix


@pytest.mark.parametrize(
    "data, line, why",
    [(b"---\na: 1\n", 1, "never ends"), (b"---\na: caf\xe9\n---\n", 2, "not UTF-8"), (b"---\n\n\0", 3, "NUL")],
)
def test_a_file_that_is_not_whole_text_is_refused(data, line, why):
    with pytest.raises(BadFile, match=why) as caught:
        Document.from_bytes(data, "item.md")
    assert caught.value.problem.line == line
