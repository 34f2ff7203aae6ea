"""Accepting an update and Git's merge driver merge alike."""

import pytest

from forge_tui.core.format.document import Document
from tests.gates.deposits import RETRY, body

HEAD = f"id: D1\nknowledge_role: rationale\nsummary: {RETRY}\nstatus: active\nself: https://example.com/x\n"
CASES = [
    ("concepts", "a, b", "[a, b, c]", "[b]", ["b", "c"]),
    ("concepts", "[a, b]", "[b, c]", "[a, b, d]", ["b", "c", "d"]),
    ("related_files", "'src/{a,b}.py, x'", "['src/{a,b}.py', x, y]", "[x]", ["x", "y"]),
    ("evidence", "slow, then down", "['slow, then down', b]", "[c]", ["b", "c"]),
]


def text(key, value):
    return f"---\n{HEAD}{key}: {value}\n---\n{body(RETRY)}"


@pytest.mark.parametrize("key, base, ours, theirs, merged", CASES)
def test_the_driver_merges_a_list_however_its_base_was_typed(project, key, base, ours, theirs, merged):
    files = [project.write(name, text(key, value)) for name, value in {"o": base, "a": ours, "b": theirs}.items()]
    assert project.forge.merge_files("o", "a", "b") == {"clashes": []}
    assert Document.parse(files[1].read_text(), "a").data[key] == merged


@pytest.mark.parametrize("key, base, ours, theirs, merged", CASES)
def test_accepting_gives_the_same_list(project, key, base, ours, theirs, merged):
    project.write(".forge/knowledge/rationale/D1.md", text(key, ours))
    update = {"id": "U1", "candidate": {"kind": "update", "target": "D1", "base": text(key, base)}}
    project.write(".forge/inbox/U1.md", Document.parse(text(key, theirs), "U1").with_fields(update).text)
    project.forge.accept(["U1"])
    assert project.forge.show("D1")[key] == merged
