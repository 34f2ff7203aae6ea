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


@pytest.mark.parametrize(
    ("words", "status", "warnings"),
    [
        ("Not implemented", "proposed", 1),
        ("Not fully implemented", "proposed", 1),
        ("Isn't approved", "proposed", 1),
        ("Nicht umgesetzt", "proposed", 1),
        ("No implementado", "proposed", 1),
        ("Não implementado", "proposed", 1),
        ("未完成", "proposed", 1),
        ("合意していない", "proposed", 1),
        ("To be decided", "proposed", 0),
        ("Not yet implemented", "proposed", 0),
        ("Pas encore adopté", "proposed", 0),
        ("承認依頼中", "proposed", 0),
        ("Accepted → Proposed", "proposed", 0),
        ("Proposed → Accepted once it is fast", "proposed", 0),
        ("Will not be implemented", "archived", 0),
        ("Never implemented", "archived", 0),
        ("Non adopté", "archived", 0),
        ("Pas accepté", "archived", 0),
        ("Não adotado", "archived", 0),
        ("採用しない", "archived", 0),
        ("非採用", "archived", 0),
        ("不予采纳", "archived", 0),
        ("Nicht gültig", "expired", 0),
        ("N'est plus en vigueur", "expired", 0),
        ("Ya no está vigente", "expired", 0),
        ("Accepted\n\nDeprecated because the service is gone.", "expired", 0),
        ("Accepted\n\nDeprecated: the service is gone", "expired", 0),
        ("| Date | Status |\n|--|--|\n| 2021-01-02 | Accepted |\n| 2023-01-02 | Deprecated |", "expired", 0),
        ("| Status | Date |\n|--|--|\n| Deprecated | 2023-01-02 |\n| Accepted | 2021-01-02 |", "expired", 0),
        ("- 2021-01-02 Accepted\n- 2022-03-04 Removed", "expired", 0),
        ("Accepted\n\nSuperseded in 2023 by the handbook", "superseded", 0),
        ("Remplacé le 3 mars 2023", "superseded", 0),
        ("Accepté, remplace 0003", "active", 0),
        ("Accepted, replaced 0003", "active", 0),
        ("Accepted, not implemented", "active", 0),
        ("Accepted, not superseded", "active", 0),
        ("- 2021-01-02 Accepted\n- 2022-03-04 Removed the section on caching", "active", 0),
        ("- 2021-01-02 Accepted\n- 2022-03-04 Section on caching removed", "active", 0),
        ("Accepted (2021-01-02). Removed the flag on 2022-03-04.", "active", 0),
        ("Proposed → Accepted", "active", 0),
        ("Proposed\n\nAccepted", "active", 0),
        ("已接受，取代 ADR-0098", "active", 0),
        ("Accepted\n\nDeprecated: no", "active", 0),
        ("Accepted\n\nDeprecated going forward", "active", 1),
        ("- 2021-01-02 Accepted\n- 2022-03-04 Removed caching", "active", 1),
    ],
)
def test_negations_and_histories_are_read_and_a_doubt_is_told(read, words, status, warnings):
    draft = read(adr("Mail", words))
    assert (draft.status, len(draft.warnings)) == (status, warnings)


@pytest.mark.parametrize(
    ("head", "status", "warnings"),
    [
        ("# Mail\n\n- Status: Accepted (2021-01-02)\n- Status: Deprecated (2023-01-02)\n", "expired", 0),
        ("# Mail\n\n- Status: Rejected (2021-01-02)\n- Status: Accepted (2023-01-02)\n", "active", 0),
        ("# Mail\n\n- Status: Accepted\n- Status: Deprecated\n", "expired", 1),
        ("---\nstatus: accepted\n---\n# Mail\n\n## Status\n\nRejected\n", "archived", 1),
        ("# Mail\n\n> **Deprecated:** we post now.\n\nStatus: Accepted\n", "expired", 1),
        ("# Mail\n\n> ⚠️ DEPRECATED - see the handbook\n\nStatus: Accepted\n", "expired", 1),
        ("# Mail\n\nDeprecated: no\n\nStatus: Accepted\n", "active", 0),
        ("# Mail\n\n**Rejected:** the post.\n\nStatus: Accepted\n", "active", 0),
        ("---\nstatus: accepted\nsuperseded_by: ADR-999\n---\n# Mail\n", "superseded", 1),
        ("---\nstatus: accepted\nsuperseded_by: ADR-XXX\n---\n# Mail\n", "active", 0),
        ("# Mail - DEPRECATED\n\nStatus: Accepted\n", "expired", 1),
        ("# 1. [Rejected] Mail\n\nStatus: Accepted\n", "archived", 1),
        ("# 1. ~~Mail~~\n\nStatus: Accepted\n", "expired", 1),
        ("# Use ~~post~~ mail\n\nStatus: Accepted\n", "active", 0),
        ("# Mail - rejected letters\n\nStatus: Accepted\n", "active", 0),
    ],
)
def test_a_retirement_outweighs_a_status_that_was_left_as_it_was(read, head, status, warnings):
    draft = read(head + REST)
    assert (draft.status, len(draft.warnings)) == (status, warnings)


def test_the_directive_deprecated_at_the_top_retires_a_record(read):
    text = "Mail\n####\n\n:Status: Accepted\n\n.. deprecated:: 2.0\n   Post it.\n\nContext\n*******\n\nIt came up.\n"
    assert read(text, "docs/adr/0001-mail.rst").status == "expired"


@pytest.mark.parametrize("words", ["Accepted, replaced ADR-1", "Accepté, remplace 0001"])
def test_a_record_that_replaces_another_stays_and_the_other_goes(project, words):
    items = imported(project, {FIRST: adr("Mail"), SECOND: adr("Post", words)})
    assert [item["status"] for item in items] == ["superseded", "active"]
