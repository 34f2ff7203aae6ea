import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import Location
from forge_tui.sources.offer import discover
from tests.sources.documents import adr, imported, stored, write


def test_discovery_needs_no_store_and_skips_what_is_not_ours(repository):
    theirs = [
        "vendor/x/docs/adr/0001-a.md",
        "tests/fixtures/adr/0001-a.md",
        "docs/adr/template.md",
        "docs/adr/README.md",
    ]
    write(repository, dict.fromkeys([*theirs, "docs/adr/0001-template-engine.md", "AGENTS.md"], adr("Mail")))
    assert [found[:3] for found in discover(Location.find(repository.root))] == [
        ("decision records", "docs/adr", ["docs/adr/0001-template-engine.md"]),
        ("agent rules", "AGENTS.md", ["AGENTS.md"]),
    ]


@pytest.mark.parametrize(
    "settings",
    [{".adr-dir": "why\n"}, {".adr.json": '{"path": "why/"}'}, {".log4brains.yml": "project:\n  adrFolder: ./why\n"}],
)
def test_a_configured_folder_is_searched(repository, settings):
    write(repository, settings | {"why/mail.md": adr("Mail")})
    assert [found.label for found in discover(Location.find(repository.root))] == ["why"]


def test_a_folder_can_be_one_record(project):
    folder = "decisions/2024-01-02-mail"
    [item] = imported(project, {f"{folder}/README.md": adr("Mail"), f"{folder}/figures.md": "# Figures\n\nSome.\n"})
    assert (item["source"], item["date"]) == (f"{folder}/README.md", "2024-01-02")


def test_a_bad_file_is_skipped_with_a_reason(project, tmp_path):
    bad = {"adr/2-binary.md": b"\0\1", "adr/3-huge.md": "word " * 500_000, "adr/4-empty.md": ""}
    write(project, bad | {"adr/1-good.md": adr("Mail")})
    (tmp_path / "outside.md").write_text(adr("Outside"))
    (project.root / "adr/5-link.md").symlink_to(tmp_path / "outside.md")
    result = project.forge.import_documents()
    assert [item["source"] for item in result["imported"]] == ["adr/1-good.md"]
    assert {entry["path"] for entry in result["skipped"] if entry["why"]} == {*bad, "adr/5-link.md"}


@pytest.mark.parametrize("path", ["missing.md", "../elsewhere.md", ".forge"])
def test_a_path_that_cannot_be_imported_is_refused_with_a_fix(project, path):
    with pytest.raises(ForgeError) as refusal:
        project.forge.import_documents([path])
    assert refusal.value.fix


def test_secrets_are_masked_before_anything_is_derived(project):
    token = "ghp_" + "a1B2" * 9
    write(project, {"adr/1-mail.md": adr("Mail", decision=f"Use {token} to sign in.")})
    result = project.forge.import_documents(accept=True)
    assert token not in stored(project)[0].doc.text
    assert "masked 1 secret" in result["warnings"][0]


def test_steps_that_two_guides_share_are_one_item(project):
    shared = "# Contributing\n\n## Testing\n\n```sh\npytest -q\n```\n\n## Releasing\n\n```sh\nmake {}\n```\n"
    items = imported(project, {"CONTRIBUTING.md": shared.format("dist"), "docs/contributing.md": shared.format("ship")})
    assert sorted((item["title"], item["source_also"]) for item in items) == [
        ("Releasing", []),
        ("Releasing", []),
        ("Testing", ["docs/contributing.md"]),
    ]
    assert project.forge.import_documents()["imported"] == []


def test_with_nothing_else_the_how_tos_are_a_first_answer(project):
    files = {
        "README.md": "# Shop\n\nSells things.\n\n## Testing\n\n```sh\npytest -q\n```\n\n## Licence\n\nMIT\n",
        "Makefile": "CC := cc\nbuild: deps\n\tcc main.c\nclean:\n\trm a.out\n",
        "package.json": '{"scripts": {"release": "np"}}',
    }
    items = imported(project, files)
    assert {item["role"] for item in items} == {"runbook"}
    assert {item["summary"] for item in items} == {
        "Testing: pytest -q",
        "Build: make build",
        "Release: npm run release",
    }


def test_a_named_alert_runbook_is_a_diagnosis_with_its_alert_as_trigger(project):
    text = "# QueueBacklogHigh\n\n## Meaning\n\nMail has waited for ten minutes.\n\n## Mitigation\n\nAdd a worker.\n"
    [item] = imported(project, {"runbooks/mail/QueueBacklogHigh.md": text}, "runbooks")
    assert (item["role"], item["triggers"], item["scope"]) == ("diagnosis", ["QueueBacklogHigh"], ["mail"])


def test_a_named_record_is_read_as_one_wherever_it_lies(project):
    [item] = imported(project, {"notes/mail.md": adr("Mail", "Rejected")}, "notes/mail.md")
    assert (item["role"], item["status"]) == ("rationale", "archived")


def test_a_note_of_another_type_is_no_record_until_it_is_named(project):
    note = "---\ntype: learning\n---\n# Links mended\n\nTwo pages still cited the old record.\n"
    files = {"log/ADR-0007.md": note, "log/ADR-0008.md": "---\ntype: docs\n---\n" + adr("Mail"), "adr/1-a.md": note}
    write(project, files)
    result = project.forge.import_documents()
    assert sorted(item["source"] for item in result["imported"]) == ["adr/1-a.md", "log/ADR-0008.md"]
    assert [(entry["path"], "learning" in entry["why"]) for entry in result["skipped"]] == [("log/ADR-0007.md", True)]
    assert len(imported(project, {}, "log/ADR-0007.md")) == 1
    assert not any("learning" in entry["why"] for entry in project.forge.import_documents()["skipped"])
