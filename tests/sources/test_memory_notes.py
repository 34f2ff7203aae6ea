import pytest


@pytest.fixture
def memory(tmp_path):
    folder = tmp_path / "home/.claude/projects/-code-shop/memory"
    folder.mkdir(parents=True)
    notes = {
        "MEMORY.md": "# Memory\n\n- [Mocks](mocks.md) – about tests\n\n## Deploy\n\n1. `make build`\n2. `make ship`\n",
        "mocks.md": "---\nname: No mocks\ndescription: Tests never mock the database\ntype: feedback\n---\n"
        "Use a real one, as in /home/someone/notes/db.txt.\n\n**Why:** a mock hid a broken migration.\n",
        "me.md": "---\nname: Me\ndescription: New to Go\nmetadata:\n  type: user\n---\nPrefers short answers.\n",
    }
    for name, text in notes.items():
        (folder / name).write_text(text)
    return folder


def test_claudes_notes_wait_in_the_inbox_without_the_person_or_their_paths(project, memory):
    result = project.forge.import_documents([str(memory)])
    assert sorted((item["role"], item["title"]) for item in result["imported"]) == [
        ("constraint", "No mocks"),
        ("runbook", "Deploy"),
    ]
    assert {"path": "memory me.md", "why": "it is about a person, and not about the project"} in result["skipped"]
    written = "".join(file.read_text() for file in project.root.glob(".forge/inbox/*.md"))
    assert "a mock hid a broken migration" in written
    assert ("someone" in written, str(memory) in written) == (False, False)
    assert project.forge.import_documents([str(memory)])["imported"] == []
