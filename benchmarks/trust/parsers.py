"""Every parser that the project wrote, each with a sample. Whatever the text, it gives a result or a refusal."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.trust import scene
from forge_tui.agents import hook, tools
from forge_tui.connecting import jsonc
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.format import markdown
from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.three_way import merge_records
from forge_tui.core.format.yaml_text import MAX_SIZE
from forge_tui.core.layout import CONFIG, MAX_FILE_BYTES, Location
from forge_tui.core.model.config import load_config
from forge_tui.core.model.item import Item
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.core.user import User
from forge_tui.gates.conflicts.conditions import can_both_hold
from forge_tui.gates.deposit.evidence import check_citation
from forge_tui.gates.deposit.proposal import read_proposal
from forge_tui.gates.recall.query import Question, parse_query
from forge_tui.index import anchors
from forge_tui.index.graph.parsing import outline_of
from forge_tui.index.graph.scripts import settings_in
from forge_tui.index.indexing import entry_of
from forge_tui.index.syntax import prints_of
from forge_tui.language_model.model_client import configured_model, object_in
from forge_tui.memory.preferences import PREFERENCES, preferences
from forge_tui.sharing.hub.address import VARIABLE, address_of
from forge_tui.sharing.packs.contents import manifest
from forge_tui.sharing.packs.pack_cache import split_address
from forge_tui.sources.compiling.transcripts import Scrubber, parse_transcript
from forge_tui.sources.page import UnusableSource
from forge_tui.upkeep.owners import Owners

REFUSALS = (ForgeError, UnusableSource)
_KEYS = "id: D1\nknowledge_role: rationale\nsummary: Fix: see #12\nscope: [a, b]\nrelated_files:\n  - src/*.py\n"
_FRONT = _KEYS + "review_at: 2027-06-01\napplies_when: {version: '>=2'}\nrevisions:\n  - {at: now, op: new}\n"
_BODY = "## Problem\n\nA [link](b) and `code`.\n\n```sh\nmake\n```\n\nDecision\n--------\n\n- **One** <!-- two -->\n"
_ITEM = f"---\n{_FRONT}---\n{_BODY}"
_OTHER_FILES = 64 * 1024
"""What is tried for a text that has no limit of its own, and that people type."""


class Parser(NamedTuple):
    sample: str
    read: Callable[[Path, str], object]
    """It is given a repository from `prepare`."""
    limit: int = MAX_FILE_BYTES


def prepare(root: Path) -> None:
    for folder in (".forge/knowledge", "own"):
        (root / folder).mkdir(parents=True)
    (root / "code.py").write_bytes(b"class Test:\n    def test_it(): pass\n")
    (root / ".forge/knowledge/D1.md").write_bytes(_ITEM.replace("scope:", "status: active\nscope:").encode())
    scene.git(root, "init", "--quiet")


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _saved(root: Path, path: str, text: str) -> Location:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(_bytes(text))
    return Location.find(root)


def _store(root: Path) -> Snapshot:
    return Snapshot(Location.find(root), Actor.human(), scene.NOW, lambda: "00001")


def _item(root: Path, text: str) -> None:
    data = _bytes(text)
    entry_of(".forge/knowledge/a.md", data)
    doc = Document.from_bytes(data, "a.md")
    assert not doc.opening or doc.to_bytes() == data
    edited = Item.of(doc).doc.with_fields({"owner": "@team"})
    assert (edited.data, edited.body) == (doc.data | {"owner": "@team"}, doc.body)


def _record(area: str) -> Callable[[Path, str], object]:
    return lambda root, text: check_file(f".forge/{area}/a.md", _bytes(f"---\n{text}\n---\nText\n"))


def _markdown(root: Path, text: str) -> None:
    assert all(s.start < s.content <= s.end for s in markdown.sections(text))
    markdown.filled_sections(text), markdown.section_text(text, "Problem"), markdown.plain(text)
    assert all("\n" not in paragraph for paragraph in markdown.paragraphs(text))


def _date(root: Path, text: str) -> None:
    with suppress(ValueError):
        day = parse_date(text)
        assert parse_date(day.isoformat()) == day


def _config(root: Path, text: str) -> None:
    try:
        load_config(_saved(root, CONFIG, text))
    finally:
        (root / CONFIG).unlink()


def _own_config(root: Path, text: str) -> None:
    _saved(root, "own/config.toml", text)
    configured_model(User(root / "own", {})), address_of(User(root / "own", {}))


def _conditions(root: Path, text: str) -> None:
    for other in (">=2, <3", "linux", text):
        assert can_both_hold({"a": text}, {"a": other}) == can_both_hold({"a": other}, {"a": text})


def _glob(root: Path, text: str) -> None:
    for path in ("src/pay/a.py", "a/a/a/a/" + "a" * 40):
        assert not anchors.covers(text, path) or anchors.anchor_key(text) in anchors.keys_for(path)


def _owners(root: Path, text: str) -> None:
    location = _saved(root, "CODEOWNERS", text)
    Owners(location, load_config(location)).of_path("src/pay/a.py")


def _jsonc(root: Path, text: str) -> None:
    try:
        before = jsonc.parse(text)
        added = jsonc.add(text, ["ours", "list"], ["entry"], lambda entry: entry == "entry")
    except ValueError:
        return
    assert jsonc.parse(added) == before | {"ours": {"list": ["entry"]}}
    assert jsonc.parse(jsonc.remove(added, ["ours", "list"], lambda entry: entry == "entry", True)) == before


def _hook(root: Path, text: str) -> None:
    given = {"prompt": text, "tool_name": "Bash", "tool_response": [text], "session_id": text[:50]}
    for event in ("UserPromptSubmit", "PostToolUse"):
        hook.respond(json.dumps(given | {"hook_event_name": event}).encode(), root)
    for tool in ("apply_patch", "Bash", "Read"):
        call = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": text, "path": text}}
        hook.respond(json.dumps(call).encode(), root, "claude")


def _arguments(root: Path, text: str) -> None:
    for name, tool in tools.TOOLS.items():
        for key in tool.schema["properties"]:
            with suppress(ForgeError):
                tools.checked_arguments(name, dict.fromkeys(tool.required, "a") | {key: text})


def _reply(root: Path, text: str) -> None:
    with suppress(ValueError, RecursionError):
        assert isinstance(object_in(text), dict)


def _preferences(root: Path, text: str) -> None:
    preferences(User(root / "own", {"HOME": str(root)}), _saved(root, f"own/{PREFERENCES}", text), [])


def _merge(root: Path, text: str) -> None:
    if "\0" not in text and _bytes(text) == text.encode("utf-8", "replace"):  # It is given files that were decoded.
        merge_records(_store(root).git.merge_text, _ITEM, text, _ITEM.replace("[a, b]", "[a, c]"))


def _secrets(root: Path, text: str) -> None:
    token = "ghp" + "_" + "a1B2c3D4e5F6" * 3
    assert token not in mask_secrets(f"{text}\n{token}\n")


def _transcript(root: Path, text: str) -> None:
    found = parse_transcript(_bytes(text))
    for turn in found.turns[:50]:
        Scrubber(found.folders, [])(turn.text)


def _imported(path: str) -> Callable[[Path, str], object]:
    def read(root: Path, text: str) -> None:
        _saved(root, "kb/index.md", "---\nokf_version: '0.2'\n---\n")
        _saved(root, path, text)
        with scene.forge_at(root) as forge:
            result = forge.import_documents([path], dry_run=True)
        assert result["imported"] or result["skipped"][0]["why"]

    return read


def _code(root: Path, text: str) -> None:
    for path in ("a.py", "a.ts"):
        outline_of(path, _bytes(text)), prints_of(path, _bytes(text))


_DEPOSIT = {"role": "rationale", "summary": "A", "recurs": True, "evidence": ["code.py:1"], "body": "## Problem\nB"}
_JSONC = '{\n  // Servers\n  "a": {"b": [1, "c",],}, /* d */\n  "e": null\n}\n'
_CONFIG = 'format = 1\n[git]\ncommit = "curated"\n[recall]\nlimit = 5\n[aliases]\na = ["b"]\n[retention]\nnotes = 9\n'
_CONFLICT = "id: X1\nsummary: A\nkind: number\nsides:\n  A: {id: D1}\n  B: {id: D2, checked: 1}\nprefer: newer"
PARSERS = {
    "front matter": Parser(_FRONT, lambda root, text: _item(root, f"---\n{text}\n---\n{_BODY}"), MAX_SIZE),
    "item": Parser(_ITEM, _item),
    "task": Parser("id: T1\ngoal: Ship\ndone: [a]\nuncommitted: {a: b}", _record("tasks"), MAX_SIZE),
    "conflict": Parser(_CONFLICT, _record("conflicts"), MAX_SIZE),
    "Markdown": Parser(_BODY, _markdown),
    "date": Parser("Monday, 1 June 2027", _date, MAX_SIZE),
    "config": Parser(_CONFIG, _config),
    "own config": Parser('[model]\ncommand = ["a"]\ntimeout = 5\n[hub]\nurl = "postgres://a@b/c"\n', _own_config),
    "deposit": Parser(json.dumps(_DEPOSIT, indent=1), lambda root, text: read_proposal(text, "a")),
    "citation": Parser("code.py::Test::test_it[a]", lambda root, text: check_citation(_store(root), text), MAX_SIZE),
    "condition": Parser(">=1.2, <3 | 4.x | !=linux", _conditions, MAX_SIZE),
    "glob": Parser("src/**/*.{py,ts}", _glob, MAX_SIZE),
    "CODEOWNERS": Parser("# Teams\n* @all\n/src/pay/ @pay\n[Docs]\n*.md @docs\n", _owners, _OTHER_FILES),
    "JSONC": Parser(_JSONC, _jsonc, _OTHER_FILES),
    "tsconfig": Parser(_JSONC, lambda root, text: settings_in(text)),
    "query": Parser("Hi\nFix `A.b()` in src/a.py:3", lambda _, text: parse_query(Question(text, [text], [text]), {})),
    "hook event": Parser("*** Update File: src/a.py\nKeyError: a\ncd src && cat > 'b.py' <<E\nx\nE", _hook),
    "MCP arguments": Parser('["a", "b"]', _arguments, _OTHER_FILES),
    "model reply": Parser('<think>{a}</think>```json\n{"result": "{\\"a\\": 1}"}\n```', _reply, 1 << 20),
    "preferences": Parser("- Be brief\n\n# In ~/own\n\nPrefer:\n- tabs\n", _preferences, _OTHER_FILES),
    "pack manifest": Parser('format = 1\nname = "a"\nversion = "1"\n', lambda _, text: manifest(_bytes(text), "a")),
    "pack address": Parser("git@host:a/b.git@v1", lambda root, text: split_address(text, root), _OTHER_FILES),
    "hub address": Parser(
        "postgres://a:b@[::1]:5/c?sslmode=require", lambda _, t: address_of(User(None, {VARIABLE: t})), _OTHER_FILES
    ),
    "record merge": Parser(_ITEM, _merge, MAX_SIZE),
    "secrets": Parser("https://a:b@c password=abcdefghijklmnop1234 -----BEGIN " + "PRIVATE KEY-----", _secrets),
    "transcript": Parser('{"role": "user", "cwd": "/home/a", "content": "See /home/a/b.py"}\n', _transcript),
    "decision record": Parser(f"# Mail\n\n## Status\n\nAccepted\n\n{_BODY}", _imported("docs/adr/0001-a.md")),
    "rule file": Parser("---\nglobs: *.ts\n---\n## Style\n\nNever use any.\n", _imported(".cursor/rules/a.mdc")),
    "OKF concept": Parser(f"---\ntype: Table\ntitle: Orders\ntags: [a]\n---\n{_BODY}", _imported("kb/a.md")),
    "source code": Parser("import a.b\nfrom . import c\nclass D:\n    def e(f): return 'g'\n", _code, MAX_SIZE),
}
_MARKS = r"""
# ## - --- ``` ~~~ <!-- --> | : :: [ ] ( ) { } {a,b} * ** **/ , . .. / // /* */ \ \" " ' ` &a *a ! ? @ = == <a >= ^ ~
% $ _ + 0 1 1. a A a. a/ a1 a| a, :// ://a:b@ ： é İ ² ٣ 决 null true inf 1e999 2026-02-30
"""
PIECES = [
    *_MARKS.split(),
    *" \n\r\t\x00\x1b\x85\xa0\u2028\ufeff\ud800",
    *("\n\n", "- ", ": ", " #", "\n  ", "\n# a", "\n- a", "a: b\n", "a ", "1 ", "9" * 30, "commit ", "a1" * 10 + " "),
]
"""What means something to one parser or another."""
