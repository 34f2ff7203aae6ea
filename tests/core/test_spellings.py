"""A file reads the same however it was saved or typed, or its refusal names the cause."""

import json
import re

import pytest

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import plain_text
from forge_tui.language_model.model_client import configured_model
from forge_tui.memory.preferences import preferences
from forge_tui.sharing.hub.address import address_of
from forge_tui.sharing.packs.contents import manifest
from tests.core.helpers import BODY

SHARED = "knowledge_role: rationale\nsummary: Retry from the café\nscope: [pay]\nreview_at: 2027-06-21\n"
ITEM = f"---\nid: D1\n{SHARED}status: active\nindex: true\n---\n{BODY}"
DEPOSIT = f"---\n{SHARED}recurs: true\nstandalone: true\nevidence: [a.py]\ninvalid_when: Never\n---\n{BODY}"
TASK = "---\nid: T1\ngoal: Open the café\nstatus: open\nat: 2027-06-21\nnext: [Measure]\n---\n"
NOTE = "---\nid: L1\nat: 2027-06-21\n---\nThe café was slow.\n"
CONFIG = 'project = "café"\n[git]\ncommit = "curated"\n[deposit]\nauto_accept = ["runbook"]\n'
OWN = '[model]\ncommand = ["llm"]\n[hub]\nurl = "postgresql://ann@localhost/café"\n'


def item(project, data):
    project.write(".forge/knowledge/a.md", data)
    return project.forge._snapshot().item("D1").meta


def deposit(project, data):
    found = project.forge.deposit(plain_text(data, "deposit"))
    meta = project.forge._snapshot().item(found["id"], ("inbox",)).meta
    project.forge.undo()
    return meta.model_dump(exclude={"id"})


def task(project, data):
    project.write(".forge/tasks/a.md", data)
    return [view | {"version": ""} for view in project.forge.tasks()["items"]]


def note(project, data):
    project.write(".forge/log/2027-06-21/a.md", data)
    return project.forge.log_entry("L1") | {"version": ""}


def config(project, data):
    project.write(".forge/config.toml", data)
    return project.forge.config


def own(project, name, data):
    project.forge.user.folder.mkdir(parents=True, exist_ok=True)
    (project.forge.user.folder / name).write_bytes(data)
    return project.forge.user


def own_config(project, data):
    user = own(project, "config.toml", data)
    return configured_model(user).name, address_of(user)


def own_preferences(project, data):
    return [text for _, text in preferences(own(project, "preferences.md", data), project.forge.location, [])]


FILES = {
    item: ITEM, deposit: DEPOSIT, task: TASK, note: NOTE, config: CONFIG, own_config: OWN,
    own_preferences: "- Be brief\n- Meet in the café\n",
    lambda project, data: manifest(data, "the pack"): 'format = 1\nname = "base"\nversion = "1.2"\n',
}  # fmt: skip
SAVED = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "blank lines above": lambda text: f"\n \n{text}".encode(),
}
TYPED = {
    "keys in capitals": lambda text: re.sub(r"(?m)^\[?\w+(?=[]:]| =)", lambda key: key[0].upper(), text),
    "words in capitals": lambda text: re.sub(
        r"\b(rationale|active|open|true|curated|runbook)\b", lambda word: word[0].title(), text
    ),
    "one string for a list": lambda text: re.sub(r"(?<= )\[(.*)\]", r"\1", text),
    **{
        date: lambda text, date=date: text.replace("2027-06-21", date)
        for date in ("2027/6/21", "21.06.2027", "06/21/2027", "Mon, 21 June 2027", "Jun 21st, 2027", "2027年6月21日")
    },
}


@pytest.mark.parametrize("read", FILES, ids=lambda read: read.__name__.replace("<lambda>", "pack"))
def test_each_spelling_reads_the_same(project, read):
    project.write("a.py", "")
    text = FILES[read]
    spellings = {name: save(text) for name, save in SAVED.items()}
    spellings |= {name: retype(text).encode() for name, retype in TYPED.items() if retype(text) != text}
    if "format = 1" in text:  # A pack's manifest is written by `pack export`, and its keys are exact.
        del spellings["keys in capitals"]
    expected = read(project, text.encode())
    assert expected
    assert {name: read(project, data) for name, data in spellings.items()} == dict.fromkeys(spellings, expected)


@pytest.mark.parametrize("text, path", [(ITEM, "knowledge/a.md"), (TASK, "tasks/a.md"), (NOTE, "log/a.md")])
@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda text: text.replace("2027-06-21", "01/02/2027").encode(), "day first or month first"),
        (lambda text: text.encode("cp1252"), "not UTF-8"),
        (lambda text: text.replace("é", "e").encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_what_cannot_be_told_is_refused_with_its_cause(project, text, path, spoil, cause):
    project.write(f".forge/{path}", spoil(text))
    assert [cause in found["why"] for found in project.forge.check()["problems"] if path in found["file"]] == [True]


def test_a_typed_time_of_day_is_kept(project):
    assert task(project, TASK.replace("2027-06-21", "June 21, 2027 2:05 PM"))[0]["at"] == "2027-06-21T14:05:00Z"


def test_a_deposit_may_stand_in_a_code_block(project):
    project.write("a.py", "")
    assert deposit(project, f"```markdown\n{DEPOSIT}```\n".encode()) == deposit(project, DEPOSIT.encode())
    assert project.forge.deposit(f"```json\n{json.dumps({'recurs': False})}\n```")["outcome"] == "skip"


def test_a_setting_nested_too_deep_is_refused(project):
    with pytest.raises(BadFile, match=r"config\.toml:2 .*32 deep"):
        config(project, "format = 1\n" + 'a."b".' * 20 + "c = 1")
