import pytest

from tests.core.helpers import BODY, TEXT, refused, state, status


def test_new_keeps_what_was_typed_and_is_a_draft(project):
    result = project.forge.new("rationale", f"---\n# mine\nsummary: Fix: retry\nversion: 1.10\n---\n{BODY}")
    item = project.forge.show(result["ids"][0])
    assert (item["status"], item["path"]) == ("draft", ".forge/knowledge/rationale/D-00007-fix-retry.md")
    assert "# mine\nsummary: 'Fix: retry'\nversion: 1.10\n" in (project.root / item["path"]).read_text()
    assert "draft" in result["warnings"][0]


def test_plain_markdown_takes_its_summary_from_its_heading(project):
    item = project.forge.show(project.forge.new("rationale", f"# Use a *queue*\n\n{BODY}", accept=True)["ids"][0])
    assert (item["summary"], item["status"]) == ("Use a queue", "active")


@pytest.mark.parametrize(
    "text, code, said",
    [
        ("---\nsummary: A\nstatus: actve\n---\n", "invalid", "The text:3"),
        ("---\nsummary: A\nknowledge_role: model\n---\n", "invalid", "model, not rationale"),
        ("---\nsummary: A\nid: d-00005\n---\n", "duplicate_id", "d-00005"),
        ("---\nsummary: A\nstatus: active\n---\n", "incomplete", "Problem, Decision"),
        ("No heading", "invalid", "summary"),
        ("", "invalid", "summary"),
    ],
)
def test_new_refuses_and_writes_nothing(project, text, code, said):
    with refused(code) as caught:
        project.forge.new("rationale", text)
    assert said in caught.value.message
    assert status(project) == ""


def test_set_adds_changes_and_removes_keys(project):
    project.add("D1", "Queue", owner="me")
    settings = {"summary": "[a] or [b]", "Related-Files": "[a.py, *.ts]", "owner": "", "scope": "no", "index": "false"}
    project.forge.edit("D1", settings=settings)
    item = project.forge.show("D1")
    wanted = {
        "summary": "[a] or [b]",
        "related_files": ["a.py", "*.ts"],
        "owner": None,
        "scope": ["no"],
        "index": False,
    }
    assert {key: item[key] for key in wanted} == wanted


def test_an_edit_keeps_the_encoding_and_the_history(project):
    file = project.add("D1", "Queue")
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-16"))
    project.forge.move("flag", ["D1"])
    text = project.forge.editable("D1")["text"]
    assert "revisions" not in text
    assert project.forge.edit("D1", text)["commit"] is None
    project.forge.edit("D1", text.replace("came up", "came back"))
    saved = file.read_bytes().decode("utf-16")
    assert "came back.\r\n" in saved
    assert saved.count("\n") == saved.count("\r\n")
    assert [step["op"] for step in project.forge.history("D1")["revisions"]] == ["flag", "edit"]


def test_a_new_role_moves_the_file(project):
    old = project.add("D1", "Queue", status="draft")
    project.commit()
    project.forge.edit("D1", settings={"role": "model"})
    assert (project.forge.show("D1")["path"], old.exists(), status(project)) == (
        ".forge/knowledge/model/D1.md",
        False,
        "",
    )


def test_an_edit_cannot_change_the_id_or_status_or_empty_an_active_item(project):
    text = project.add("D1", "Queue").read_text()
    before = state(project)
    for typed, code in [
        (text.replace("D1", "D2"), "invalid"),
        (text.replace("active", "archived"), "illegal_transition"),
        (text.replace("It came up.", ""), "incomplete"),
        (text + "<<<<<<< now\n", "invalid"),
    ]:
        with refused(code):
            project.forge.edit("D1", typed)
    assert state(project) == before


def test_a_text_with_no_id_or_role_keeps_those_of_the_item(project):
    project.add("D1", "Queue")
    project.forge.edit("D1", TEXT)
    item = project.forge.show("D1")
    assert (item["summary"], item["role"], item["status"]) == ("Retry webhooks", "rationale", "active")
