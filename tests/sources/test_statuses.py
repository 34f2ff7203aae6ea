import pytest

from forge_tui.core.errors import BadFile
from forge_tui.sources.decision_records import read_record
from forge_tui.sources.page import page_in
from tests.sources.documents import adr, imported, write

FIRST, SECOND = "docs/adr/0001-mail.md", "docs/adr/0002-post.md"
REST = "\n## Context\n\nIt came up twice.\n\n## Decision\n\nQueue every mail.\n"


@pytest.fixture
def read(tmp_path):
    def read(text, path=FIRST):
        (tmp_path / "record").write_text(text, encoding="utf-8")
        return read_record(page_in(tmp_path / "record", path))[0]

    return read


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("Title: Mail\nAuthor: Ana,\n  Bo\nStatus: Withdrawn\n", "archived"),
        ("```\n  BIP: 7\n  Title: Mail\n  Status: Rejected\n```\n", "archived"),
        ('+++\nstatus = "accepted"\n[params]\nstatus = "rejected"\n+++\n# Mail\n', "active"),
        ("---\nestado: Rechazada\n---\n# Mail\n", "archived"),
        ("---\ntags: [mail, status/rejected]\n---\n# Mail\n", "archived"),
        ("---\nsuperseded_by: a page in the wiki\n---\n# Mail\n", "superseded"),
        ("---\nsuperseded_by: n/a\n---\n# Mail\n", "active"),
        ("# Mail\n\n##\u00a0Status\n\nDeprecated\n", "expired"),
        ("# Mail\n\n##\u3000Status\n\nDeprecated\n", "expired"),
        ("# Mail\n\n##Status\n\nDeprecated\n", "expired"),
        ("# Mail\n\n## Estado (Status)\n\nRechazado\n", "archived"),
        ("# Mail\n\n## Status\n\n### Rejected\n", "archived"),
        ("# Mail\n\n**Date**: 2024-01-02 · **Status**: Rejected\n", "archived"),
        ("# Mail\n\n📌 <b>Status</b> - Rejected\n", "archived"),
        ("# Mail\n\nstatus:: rejected\n", "archived"),
        ("# Mail\n\n**Status** Rejected\n", "archived"),
        ("# Mail\n\n- Statut\u00a0: Rejetée\n", "archived"),
        ("# Mail\n\n- ステータス：不採用\n", "archived"),
        ("# Mail\n\nStatus: Proposed | Accepted | **Rejected**\n", "archived"),
        ("# [DEPRECATED] Mail\n", "expired"),
        ("# Mail (rejected letters)\n", "active"),
        ("# Mail\n\n## This RFC was once approved\n", "active"),
        ("# Mail\n\n## This RFC was approved, but later **withdrawn**\n", "archived"),
        ("# Mail\n\n> This decision has been partly superseded.\n", "needs-review"),
        ("# Mail\n\n> **Deprecated.** Use the post.\n", "expired"),
        ("# Mail\n\n## Motivation\n\n### Current status: two queues\n", "active"),
        ("# Mail\n\nThis proposal is about rejected mail.\n", "active"),
    ],
)
def test_a_status_is_found_in_any_of_its_places(read, head, status):
    assert read(head + REST).status == status


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("Accepted on 2021-02-03, deprecated on 2023-05-06", "expired"),
        ("Deprecated (May 6, 2023), accepted (February 3, 2021)", "expired"),
        ("Rejected in 2020; accepted in 2022", "active"),
        ("- 2023-05-06 Rejected\n- 2021-02-03 Proposed", "archived"),
        ("Accepted → Deprecated", "expired"),
        ("Accepted\n\nSuperseded by a page in the wiki", "superseded"),
        ("Accepted\n\nSuperseded by: none", "active"),
        ("Accepted 2021-02-03. The post was rejected 2023-05-06.", "active"),
        ("Accepted, rejected alternatives are below", "active"),
        ("Deprecated (accepted on 2021-02-03)", "expired"),
        ("Active review", "proposed"),
        ("Akzeptiert", "active"),
        ("Nicht akzeptiert", "archived"),
        ("Teilweise ersetzt", "needs-review"),
        ("Aceito", "active"),
        ("Substituída", "superseded"),
        ("Nao aceito", "archived"),
        ("Aceptada", "active"),
        ("Obsolète", "expired"),
        ("Accepté", "active"),
        ("承認済み", "active"),
        ("未承認", "proposed"),
        ("廃止", "expired"),
        ("已採納", "active"),
    ],
)
def test_the_words_give_the_status(read, words, status):
    draft = read(adr("Mail", words))
    assert (draft.status, draft.warnings) == (status, [])


@pytest.mark.parametrize("head", ["Status: [Proposed | Accepted]", "Status: {status}", "Статус: Отклонено"])
def test_what_is_not_understood_is_proposed_with_a_warning(read, head):
    draft = read(f"# Mail\n\n{head}\n{REST}")
    assert (draft.status, len(draft.warnings)) == ("proposed", 1)


@pytest.mark.parametrize(
    ("folder", "words", "status", "warnings"),
    [
        ("adr/rejected", "", "archived", 0),
        ("adr/3-superseded/2021", "", "superseded", 0),
        ("adr/drafts", "", "proposed", 0),
        ("adr/archive", "Accepted", "archived", 1),
        ("adr/accepted", "Deprecated", "expired", 0),
        ("adr/rejected-mail", "", "active", 0),
        ("packages/draft/docs/adr", "", "active", 0),
    ],
)
def test_the_folder_may_give_the_status(read, folder, words, status, warnings):
    draft = read(adr("Mail", words), f"{folder}/0001-mail.md")
    assert (draft.status, len(draft.warnings)) == (status, warnings)


@pytest.mark.parametrize("named", [[], [SECOND]])
def test_a_record_that_alone_has_no_status_gets_a_warning(project, named):
    write(project, {FIRST: adr("Mail"), SECOND: f"# Post\n{REST}", "docs/adr/0003-fax.md": adr("Fax")})
    [warning] = project.forge.import_documents(named)["warnings"]
    assert f"{SECOND}: it states no status" in warning


def test_a_team_that_writes_no_statuses_gets_no_warning(project):
    write(project, {FIRST: f"# Mail\n{REST}", SECOND: f"# Post\n{REST}"})
    assert project.forge.import_documents()["warnings"] == []


def test_proposals_with_no_statuses_get_one_warning(project):
    write(project, {"rfcs/0001-mail.md": f"# Mail\n{REST}", "rfcs/0002-post.md": f"# Post\n{REST}"})
    [warning] = project.forge.import_documents()["warnings"]
    assert "rfcs: no status is given for 2 proposals" in warning


def test_a_side_file_gives_title_and_status_and_is_followed(project):
    side = "keps/sig-mail/41-queue/kep.yaml"
    write(project, {side: "title: A queue for mail\nstatus: implementable # or withdrawn\n"})
    project.write("keps/sig-mail/41-queue/README.md", "# KEP-41: Queue\n\n## Summary\n\nQueue every mail.\n")
    project.commit()
    [item] = imported(project, {})
    assert (item["title"], item["status"]) == ("A queue for mail", "active")
    project.write(side, "title: A queue for mail\nstatus: withdrawn\n")
    project.commit()
    assert project.forge.show(item["id"])["status"] == "archived"
    assert [item["status"] for item in imported(project, {})] == ["archived"]
    assert imported(project, {}) == []


@pytest.mark.parametrize(
    "words",
    ["Ersetzt durch ADR-2", "Reemplazado por [2](0002-post.md)", "Remplacé par ADR 2", "廃止（ADR-2 により置換）"],
)
def test_a_successor_is_named_in_the_teams_language(project, words):
    first, second = imported(project, {FIRST: adr("Mail", words), SECOND: adr("Post")})
    assert first["superseded_by"] == [second["id"]]


def test_a_team_adds_its_own_words_and_imports_again(project):
    text = "# Post\n\n## Läge\n\nFörkastad\n\n## Beslut\n\nAlla brev skickas från en kö.\n"
    imported(project, {FIRST: text})
    config = project.root / ".forge/config.toml"
    words = '[import.statuses]\narchived = ["förkastad"]\n[import.headings]\nstatus = ["Läge"]\ndecision = "Beslut"\n'
    config.write_text(config.read_text() + words, encoding="utf-8")
    [item] = imported(project, {})
    assert (item["status"], item["summary"]) == ("archived", "Post: Alla brev skickas från en kö")
    config.write_text(config.read_text(encoding="utf-8").replace("archived = [", "gone = ["), encoding="utf-8")
    with pytest.raises(BadFile, match="superseded, expired, archived"):
        imported(project, {})


def test_a_proposal_that_only_discusses_is_not_in_force(project):
    for number, last in enumerate(("Discussion", "Detailed design"), 1):
        project.write(
            f"rfcs/rfc-00{number}-a.md", f"# Idea {number}\n\n## Abstract\n\nOn {last}.\n\n## {last}\n\nText.\n"
        )
    project.commit()
    result = project.forge.import_documents(accept=True)
    assert [item["status"] for item in result["imported"]] == ["proposed", "active"]
    assert "1 proposal with no status and no decision" in "".join(result["warnings"])
