"""A file reads the same however it was saved or typed, or else a message names the cause."""

import pytest

from tests.sources.long_sources import HANDBOOK, claude
from tests.sources.test_okf import ORDERS

RECORD = "---\nstatus: rejected\ndate: 2024-03-25\n---\n# Café mail\n\n## Decision\n\nWe will queue every mail.\n"
RULES = '---\nglobs: ["src/*.ts"]\n---\n## Style\n\nNever use any in café code.\n'
FILES = {
    "docs/adr/0001-a.md": RECORD,
    ".cursor/rules/a.mdc": RULES,
    "kb/a.md": ORDERS,
    "book.md": HANDBOOK,
    "talk.jsonl": claude(),
    "Makefile": "test:\n\tpytest\n",
    "package.json": '{\n"scripts": {"test": "jest"}\n}\n',
}
KEYS = "role type title summary status date scope related_files concepts evidence review_at triggers"


def read(project, path, content):
    project.write(path, content)
    result = project.forge.import_documents([path.removesuffix("/a.md")], dry_run=True)
    assert result["imported"], result["skipped"]
    return [{key: item[key] for key in KEYS.split()} for item in result["imported"]], result["warnings"]


@pytest.mark.parametrize("path", FILES)
def test_the_encoding_and_line_endings_do_not_count(project, path):
    expected = read(project, path, FILES[path])
    for encoding, newline in (("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")):
        assert read(project, path, FILES[path].replace("\n", newline).encode(encoding)) == expected


@pytest.mark.parametrize(
    "path, usual, typed",
    [
        *((path, "---\n", "\n \n---\n") for path in list(FILES)[:3]),
        ("docs/adr/0001-a.md", "status: rejected", "Status: REJECTED"),
        ("docs/adr/0001-a.md", "status: rejected", "status: [rejected]"),
        ("docs/adr/0001-a.md", "## Decision", "## DECISION"),
        *(("docs/adr/0001-a.md", "2024-03-25", day) for day in ("25.03.2024", "March 25, 2024", "2024/3/25")),
        (".cursor/rules/a.mdc", 'globs: ["src/*.ts"]', "Globs: src/*.ts"),
        ("docs/adr/0001-a.md", "Café", "Cafe\u0301"),
        (".cursor/rules/a.mdc", "Never", "\x1b[31mNever\x1b[0m"),
        ("kb/a.md", "type:", "Type:"),
        ("kb/a.md", "tags: [sales, orders]", "Tags: sales, orders"),
        ("kb/a.md", "stale_after: 2026-09-23", "Stale-After: 23 Sep 2026"),
        ("kb/a.md", "2026-09-23", "2026-09-23T00:00:00Z"),
        ("kb/a.md", "runtime: bigquery", "status: Stable"),
        ("kb/a.md", '\n  - {id: schema, resource: "https://example.com/schema"}', " https://example.com/schema"),
        ("kb/a.md", "  - {id: schema, resource:", "  {Resource:"),
        ("talk.jsonl", '"role": "user", "content": "The', '"role": "User", "content": "The'),
    ],
)
def test_another_spelling_reads_the_same(project, path, usual, typed):
    assert usual in FILES[path]
    assert read(project, path, FILES[path].replace(usual, typed, 1)) == read(project, path, FILES[path])


@pytest.mark.parametrize("path, usual", [("docs/adr/0001-a.md", "2024-03-25"), ("kb/a.md", "2026-09-23")])
def test_a_date_that_could_be_two_is_left_out_with_a_warning(project, path, usual):
    (item,), (warning,) = read(project, path, FILES[path].replace(usual, "01/02/2026"))
    assert (item["date"], item["review_at"], "day first or month first" in warning) == (None, None, True)


def test_a_concept_with_broken_front_matter_says_so(project):
    _, (warning,) = read(project, "kb/a.md", ORDERS.replace("runtime: bigquery", "runtime: a\nruntime: b"))
    assert "not valid YAML" in warning


@pytest.mark.parametrize("path, typed", [("book.md", "BOOK.MD"), ("talk.jsonl", "TALK.JSONL")])
def test_the_case_of_an_extension_does_not_count(project, path, typed):
    assert len(read(project, typed, FILES[path])[0]) == len(read(project, path, FILES[path])[0])


def test_broken_json_is_named_as_the_cause(project):
    project.write("package.json", '{\n"scripts": {"test": "jest",}}')
    assert "line 2 is not valid JSON" in project.forge.import_documents(["package.json"])["skipped"][0]["why"]
