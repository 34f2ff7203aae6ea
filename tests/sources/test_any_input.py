"""Whatever a file holds, a reader gives items or a reason."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forge_tui.sources.compiling.numbering import source_lines
from forge_tui.sources.compiling.transcripts import Scrubber, parse_transcript
from forge_tui.sources.page import UnusableSource
from tests.sources.documents import adr
from tests.sources.long_sources import FILLER, FIX, HANDBOOK
from tests.sources.test_okf import ORDERS

PIECES = [
    *re.split(" ", "\n \n\n # ## --- +++ ``` ~~~ <!-- --> | : [ ] ( ) ** ~~ ==== ---- :: .. , - { }"),
    *("\"", "\\", "\t", "\r", "\x85", "é", "决定", "../", "*"),
    *("\n## Status\n", "\n## Decision\n", "Status: ", "Superseded by ", "[x]", "ADR-1", "2026-02-30", "globs: ", " "),
    *("type: ", "tags: ", "forge: ", "sources: ", "stale_after: ", "id: ", "links: ", "test:", '"scripts"', "must"),
]  # fmt: skip
NOISE = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)
KEYS = "type role message content text payload item cwd output input name file_path timestamp"
WORDS = "user assistant text tool_result tool_use Edit agent_message function_call function_call_output"
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from([*WORDS.split(), "It fails because x \ud800\0", "Never do it at all"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
)
SAMPLES = {
    "docs/adr/0001-a.md": "---\nstatus: accepted\n---\n" + adr("Mail"),
    "docs/adr/0001-a.rst": "Mail\n====\n\nStatus\n------\n\nAccepted::\n\n  code\n",
    "docs/adr/0001-a.adoc": "= Mail\n\n:status: accepted\n\n== Decision\n\nUse link:a[b].\n",
    ".cursor/rules/a.mdc": "---\nglobs: *.ts\n---\n## Style\n\nNever use any.\n",
    "runbooks/a.md": "# DiskFull\n\n## Symptoms\n\n`error: disk full`\n",
    "README.md": "# Shop\n\n## Test\n\n```sh\nmake test\n```\n",
    "Makefile": "test:\n\tpytest\n",
    "package.json": '{"scripts": {"test": "jest"}}',
    "Taskfile.yml": "tasks:\n  test:\n    cmds: [go test]\n",
    "tox.ini": "[testenv:lint]\ncommands = ruff\n",
    "noxfile.py": "@nox.session\ndef test(s):\n    pass\n",
    "kb/a.md": ORDERS.replace("runtime", "forge: {id: D1, links: [D1], scope: pay}\nruntime"),
    "book.md": HANDBOOK.replace(FILLER, "\n" * 100),
}


def seeded(examples):
    slow = list(HealthCheck)
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=slow)


def spoiled(text, edits):
    lines = text.split("\n")
    for at, noise, keeps in edits:
        lines[at % len(lines)] = lines[at % len(lines)] * keeps + noise
    return "\n".join(lines)


EDITS = st.lists(st.tuples(st.integers(0, 30), NOISE, st.booleans()), max_size=4)


@pytest.mark.parametrize("path", SAMPLES)
@seeded(25)
@given(edits=EDITS)
def test_a_spoiled_document_is_imported_or_skipped(project, path, edits):
    project.write("kb/index.md", "---\nokf_version: '0.2'\n---\n")
    project.write(path, spoiled(SAMPLES[path], edits))
    result = project.forge.import_documents([path], accept=True, dry_run=True)
    assert result["imported"] or result["skipped"][0]["why"]


@seeded(15)
@given(edits=EDITS, subject=st.sampled_from(["Fix it", 'Revert "it"']))
def test_any_commit_message_gives_only_diagnoses(project, edits, subject):
    project.write("a.py", repr(edits))
    project.commit(f"{subject}\n\n{spoiled(FIX, edits)}")
    assert {item["role"] for item in project.forge.import_documents(git=True, limit=1)["imported"]} <= {"diagnosis"}


@seeded(200)
@given(st.lists(VALUES, max_size=4), st.binary(max_size=8))
def test_any_json_gives_turns_of_text_or_a_reason(records, tail):
    with suppress(UnusableSource):
        found = parse_transcript("\n".join(map(json.dumps, records)).encode() + b"\n" + tail)
        assert all(turn.text and "\0" not in Scrubber(found.folders, [])(turn.text) for turn in found.turns)


@seeded(25)
@given(said=st.lists(NOISE, min_size=4, max_size=4))
def test_any_conversation_is_imported_or_skipped(project, said):
    talk = [
        ("user", f"{said[0]} Never fail at this{said[1]}"),
        ("assistant", f"{said[2]} It is caused by {said[3]}\ud800"),
    ]
    project.write("a.jsonl", "\n".join(json.dumps({"role": role, "content": text}) for role, text in talk))
    result = project.forge.import_documents(["a.jsonl"], dry_run=True)
    assert result["imported"] or result["skipped"][0]["why"]


@seeded(100)
@given(st.lists(st.sampled_from(["a", "b", "", "c d"])), st.lists(st.sampled_from(["a", "title: b", "---", ""])))
def test_a_line_is_found_below_any_front_matter(lines, front):
    numbers = source_lines(lines, [*front, *lines])
    assert all(number == len(front) + at for at, number in enumerate(numbers, 1) if lines[at - 1])


# Each of these took minutes, or for ever, when a pattern went back over its own text.
@pytest.mark.parametrize(
    "path, start, unit",
    [
        ("AGENTS.md", "# Rules\n", "<!-- forge-memory:start -->"),
        ("docs/adr/0001-a.md", "# Mail\n", "## Status\n"),
        ("docs/adr/0001-a.md", "# Mail\n## Superseded by\n", "a"),
        ("docs/adr/0001-a.adoc", "= Mail\n\n", "link:a"),
        ("docs/adr/0001-a.rst", "Mail\n====\n\n`a", " "),
        ("runbooks/a.md", f"# a{'A' * 60} b\n", "a "),
    ],
)
def test_a_large_repetitive_file_is_read_to_its_end(project, path, start, unit):
    project.write(path, start + unit * (500_000 // len(unit)) + "x\n")
    result = project.forge.import_documents([path], dry_run=True)
    assert result["imported"] or "headings" in result["skipped"][0]["why"]
