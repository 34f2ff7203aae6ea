import pytest

from forge_tui.core.errors import ForgeError
from tests.sources.documents import adr, imported, stored, write

FIRST, SECOND = "docs/adr/0001-mail.md", "docs/adr/0002-post.md"
CHANGED = adr("Mail", decision="We will send every mail at once.")


def edit_by_hand(project, old, new):
    file = project.root / stored(project)[0].path
    file.write_text(file.read_text().replace(old, new, 1))
    project.forge.commit()


@pytest.mark.parametrize("accept", [False, True])
def test_a_second_run_changes_nothing(project, accept):
    imported(project, {FIRST: adr("Mail"), SECOND: adr("Post", "Accepted. Supersedes ADR 1")}, accept=accept)
    head = project.git("rev-parse", "HEAD")
    assert imported(project, {}, accept=accept) == []
    assert project.git("rev-parse", "HEAD") == head


def test_a_rejected_import_returns_only_when_its_source_changes(project):
    [item] = imported(project, {FIRST: adr("Mail")}, accept=False)
    project.forge.reject([item["id"]], "Obvious")
    assert imported(project, {}) == []
    assert len(imported(project, {FIRST: CHANGED})) == 1


def test_accept_takes_the_candidates_that_wait(project):
    [waiting] = imported(project, {FIRST: adr("Mail", "Rejected")}, accept=False)
    [item] = imported(project, {}, status="active")
    assert (item["id"], item["status"]) == (waiting["id"], "active")
    assert not stored(project, "inbox")


def test_an_agent_may_import_but_not_accept(project):
    write(project, {FIRST: adr("Mail")})
    with pytest.raises(ForgeError, match="Only a person"):
        project.agent.import_documents(accept=True)
    assert len(project.agent.import_documents()["imported"]) == 1


def test_a_newer_update_replaces_the_one_that_waits_and_a_revert_withdraws_it(project):
    [item] = imported(project, {FIRST: adr("Mail")})
    imported(project, {FIRST: adr("Mail", "Deprecated")}, accept=False)
    imported(project, {FIRST: CHANGED}, accept=False)
    [update] = stored(project, "inbox")
    assert (update.meta.candidate.target, update.body, update.status) == (item["id"], CHANGED, "active")
    imported(project, {FIRST: adr("Mail")}, accept=False)
    assert not stored(project, "inbox")


def test_an_update_keeps_what_a_person_has_set(project):
    imported(project, {FIRST: adr("Mail")}, status="needs-review")
    edit_by_hand(project, "scope: project", "scope: post")
    [item] = imported(project, {FIRST: CHANGED})
    assert (item["summary"], item["scope"], item["status"]) == ("Send every mail at once", ["post"], "needs-review")


def test_an_update_keeps_a_summary_that_a_person_wrote(project):
    imported(project, {FIRST: adr("Mail")})
    edit_by_hand(project, "summary: Send every", "summary: Post every")
    [update] = imported(project, {FIRST: CHANGED})
    assert update["summary"] == "Post every mail from a queue"


def test_an_update_waits_when_a_person_has_edited_the_text(project):
    imported(project, {FIRST: adr("Mail")})
    edit_by_hand(project, "It came up twice.", "It came up daily.")
    imported(project, {FIRST: CHANGED})
    assert "daily" in stored(project)[0].body
    assert len(stored(project, "inbox")) == 1
    assert imported(project, {}) == []


@pytest.mark.parametrize("via_inbox", [False, True])
def test_a_new_successor_updates_a_record_imported_earlier(project, via_inbox):
    imported(project, {FIRST: adr("Mail")})
    write(project, {SECOND: adr("Post", "Accepted. Supersedes ADR 1")})
    if via_inbox:
        assert len(imported(project, {}, accept=False)) == 2
        assert imported(project, {}, accept=False) == []
    imported(project, {}, SECOND)
    old, new = stored(project)
    assert (old.status, old.meta.superseded_by, new.meta.supersedes) == ("superseded", [new.id], [old.id])
    assert not stored(project, "inbox")


def test_a_moved_record_stays_one_item(project):
    [item] = imported(project, {FIRST: adr("Mail")})
    (project.root / FIRST).rename(project.root / SECOND)
    assert [(moved["id"], moved["source"]) for moved in imported(project, {})] == [(item["id"], SECOND)]
