"""Reads answer from the team's documents as they are committed, with no command run."""

import subprocess
import sys

import pytest

from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFIG
from forge_tui.forge import Forge

QUEUE, THUMBS = "docs/adr/0001-queue.md", "docs/adr/0002-thumbs.md"
MONEY = "## Money\n\nNever store money as a float.\n"
LOGS = "## Logs\n\nNever log a card number, in any environment.\n"


def adr(decision="Send mail from a queue", status="Accepted", more=""):
    text = f"## Context\n\nSomething had to be done about it.\n\n## Decision\n\nWe will {decision.lower()}.\n{more}"
    return f"# {decision}\n\n## Status\n\n{status}\n\n{text}"


def commit(project, files):
    for path, text in files.items():
        project.write(path, text) if text else project.git("rm", "-q", path)
    project.commit()


@pytest.fixture
def adopted(project):
    commit(project, {QUEUE: adr(), "AGENTS.md": f"{MONEY}\n{LOGS}"})
    project.forge.import_documents(accept=True)
    project.forge.confirm([item["id"] for item in project.forge.items(role="constraint", status="active")["items"]])
    return project


def item_of(project, path, part=None):
    (item,) = (i for i in project.forge.items()["items"] if (i["source"], i["source_part"]) == (path, part))
    return item


def behind(project):
    return {entry["path"]: entry["why"] for entry in project.forge.behind()["items"]}


def due(project):
    return [reason["detail"] for item in project.forge.due()["items"] for reason in item["reasons"]]


def catches_up(project):
    """Writing down changes nothing that reads say, and leaves nothing behind."""
    before = [(item["id"], item["status"], item["summary"]) for item in project.forge.items()["items"]]
    project.forge.import_documents()
    assert [(item["id"], item["status"], item["summary"]) for item in project.forge.items()["items"]] == before
    assert (behind(project), project.git("status", "--porcelain")) == ({}, "")
    assert project.forge.import_documents()["commit"] is None


def test_a_new_record_is_read_everywhere_and_nothing_is_written(adopted, tmp_path):
    adopted.write(THUMBS, adr("Make thumbnails on upload"))
    assert adopted.recall("thumbnails on upload") == []
    adopted.commit()
    (new,) = adopted.recall("thumbnails on upload")
    assert "thumbnails" in adopted.agent.show(new)["body"]
    adopted.forge.export_okf(tmp_path / "bundle")
    assert any("thumbnails" in file.read_text() for file in (tmp_path / "bundle").rglob("*.md"))
    assert (behind(adopted), adopted.git("status", "--porcelain")) == ({THUMBS: "new"}, "")
    assert [problem["file"] for problem in adopted.forge.check()["problems"]] == [THUMBS]
    catches_up(adopted)
    assert adopted.forge.inbox()["items"] == []


@pytest.mark.parametrize("set_here", [None, "flag"])
def test_a_retired_record_is_not_recalled(adopted, set_here):
    if set_here:
        adopted.forge.move(set_here, [item_of(adopted, QUEUE)["id"]])
    commit(adopted, {QUEUE: adr(status="Deprecated")})
    assert (adopted.recall("send mail from a queue"), behind(adopted)) == ([], {QUEUE: "changed"})
    catches_up(adopted)


def test_a_later_record_supersedes_one_that_is_untouched(adopted):
    commit(adopted, {THUMBS: adr("Send mail directly", "Accepted. Supersedes [1](0001-queue.md)")})
    old, new = item_of(adopted, QUEUE), item_of(adopted, THUMBS)
    assert (old["status"], old["superseded_by"]) == ("superseded", [new["id"]])
    catches_up(adopted)


def test_new_markup_reaches_nobody_and_voids_nothing(adopted):
    rules = f"{MONEY}\n{LOGS}".replace("Never", "- **Never**").replace("as a", "as\n  a")
    commit(adopted, {QUEUE: adr(status="**Accepted**").replace("had to", "had\nto"), "AGENTS.md": rules})
    assert (behind(adopted), due(adopted), len(adopted.forge.map()["constraints"])) == ({}, [], 2)
    catches_up(adopted)
    assert (due(adopted), adopted.forge.inbox()["items"]) == ([], [])


def test_a_reversed_rule_is_not_given_until_it_is_confirmed_again(adopted):
    commit(adopted, {"AGENTS.md": f"## Money\n\nAlways store money as a float.\n\n{LOGS}"})
    rule = item_of(adopted, "AGENTS.md", "Money")
    assert (rule["confirmation"], len(adopted.forge.map()["constraints"])) == ("voided", 1)
    assert rule["id"] in adopted.forge.recall("store money as a float")["warnings"][0]
    adopted.forge.confirm([rule["id"]])
    assert adopted.forge.recall("store money as a float")["hits"][0]["passage"].startswith("Always")


def test_a_topic_that_is_gone_is_stale_until_a_person_vouches_for_it(adopted):
    commit(adopted, {"AGENTS.md": f"{LOGS}\n## Tests\n\nAlways run the linter first.\n"})
    rule = item_of(adopted, "AGENTS.md", "Money")["id"]
    assert "AGENTS.md no longer has this topic" in due(adopted)
    assert [entry["id"] for entry in adopted.forge.map()["constraints"] if entry.get("stale")] == [rule]
    assert item_of(adopted, "AGENTS.md", "Tests")["withheld"] == "unconfirmed"
    adopted.forge.review([rule])
    assert not adopted.forge.recall("store money as a float")["hits"][0]["stale"]


def test_a_topic_under_a_new_heading_is_the_same_rule(adopted):
    rule = item_of(adopted, "AGENTS.md", "Logs")["id"]
    commit(adopted, {"AGENTS.md": f"{MONEY}\n{LOGS.replace('Logs', 'Logging')}"})
    assert item_of(adopted, "AGENTS.md", "Logging")["id"] == rule


def test_a_record_that_is_gone_is_stale_and_fresh_again_when_it_is_back(adopted):
    commit(adopted, {QUEUE: None, THUMBS: adr("Make thumbnails on upload")})
    assert adopted.forge.recall("send mail from a queue")["hits"][0]["stale_because"] == [f"{QUEUE} is gone"]
    assert behind(adopted) == {QUEUE: "gone", THUMBS: "new"}
    catches_up(adopted)
    commit(adopted, {QUEUE: adr()})
    assert due(adopted) == []


@pytest.mark.parametrize("place", ["docs/adr/0001-mail.md", "design/decisions/0001-queue.md"])
def test_a_record_that_is_moved_and_edited_stays_one_item(adopted, place):
    before = item_of(adopted, QUEUE)["id"]
    commit(adopted, {QUEUE: None, place: adr(more="\nLetters follow the same rule.\n")})
    assert (item_of(adopted, place)["id"], behind(adopted)) == (before, {place: "moved"})
    catches_up(adopted)
    commit(adopted, {f"{place.rpartition('/')[0]}/0002-thumbs.md": adr("Make thumbnails on upload")})
    assert len(adopted.recall("thumbnails on upload")) == 1


def test_what_a_person_set_stays(adopted):
    record = item_of(adopted, QUEUE)["id"]
    adopted.forge.edit(record, settings={"summary": "Mail never blocks a request", "scope": "mail"})
    commit(adopted, {QUEUE: adr(more="\nThe queue is Redis.\n")})
    item = adopted.forge.show(record)
    assert (item["summary"], item["scope"], "Redis" in item["body"]) == ("Mail never blocks a request", ["mail"], True)


def test_a_body_that_was_edited_here_stays_and_is_due_but_still_retires(adopted):
    record = item_of(adopted, QUEUE)["id"]
    adopted.forge.edit(record, adr(more="\nOur own remark.\n"))
    commit(adopted, {QUEUE: adr(more="\nThe queue is Redis.\n")})
    assert "Our own remark" in adopted.forge.show(record)["body"]
    assert due(adopted) == [f"{QUEUE} has changed since it was imported"]
    commit(adopted, {QUEUE: adr(status="Rejected")})
    assert adopted.recall("send mail from a queue") == []


@pytest.mark.parametrize("decided", ["waits", "rejected", "forgotten"])
def test_what_waits_or_was_turned_down_stays_out(adopted, decided):
    adopted.write(THUMBS, adr("Make thumbnails on upload"))
    (candidate,) = adopted.forge.import_documents()["ids"]
    if decided != "waits":
        adopted.forge.reject([candidate], "No") if decided == "rejected" else adopted.forge.forget(candidate, "No")
    commit(adopted, {THUMBS: adr("Make thumbnails on upload", more="\nIn two sizes.\n")})
    assert (adopted.recall("thumbnails on upload"), behind(adopted)) == ([], {})


def test_a_record_that_only_a_branch_has_is_marked_until_it_is_merged(adopted):
    adopted.git("checkout", "-q", "-b", "feature")
    commit(adopted, {THUMBS: adr("Make thumbnails on upload")})
    assert "unreviewed" in adopted.run("recall", "thumbnails on upload").stdout
    adopted.git("branch", "-f", "main")
    assert adopted.forge.recall("thumbnails on upload")["hits"][0]["unreviewed"] is False


@pytest.mark.parametrize("accept", [True, False])
def test_two_people_who_import_on_two_branches_write_the_same_files(project, accept):
    commit(project, {QUEUE: adr(), "src/AGENTS.md": MONEY})
    project.git("branch", "other")
    project.forge.import_documents(accept=accept)
    project.git("checkout", "-q", "other")
    theirs = project.git("rev-parse", "main").strip()
    project.git("branch", "-D", "main")  # The colleague has not fetched it.
    Forge(project.root, Actor.human("Colleague")).import_documents(accept=accept)
    assert project.git("diff", theirs) == ""


def test_an_item_that_has_no_file_yet_can_be_curated_and_that_undone(adopted):
    commit(adopted, {THUMBS: adr("Make thumbnails on upload")})
    (new,) = adopted.recall("thumbnails on upload")
    adopted.forge.move("archive", [new])
    assert adopted.recall("thumbnails on upload") == []
    adopted.forge.undo()
    assert adopted.recall("thumbnails on upload") == [new]


def test_an_agent_neither_writes_it_down_nor_starts_following(adopted):
    commit(adopted, {THUMBS: adr("Make thumbnails on upload"), "ops/adr/0001-a.md": adr("Deploy on Mondays")})
    assert [item["source"] for item in adopted.agent.import_documents()["imported"]] == ["ops/adr/0001-a.md"]
    assert (adopted.forge.config.import_follow, behind(adopted)) == (["AGENTS.md", "docs/adr"], {THUMBS: "new"})
    with pytest.raises(ForgeError, match="Only a person"):
        adopted.agent.catch_up()


@pytest.mark.parametrize("setting, recalled", [("[]", 0), ("false", 1)])
def test_a_team_can_stop(adopted, setting, recalled):
    commit(
        adopted,
        {CONFIG: f"[import]\nfollow = {setting}\n", THUMBS: adr("Make thumbnails"), QUEUE: adr(status="Rejected")},
    )
    assert (adopted.recall("make thumbnails"), len(adopted.recall("send mail from a queue"))) == ([], recalled)


def test_a_running_process_sees_a_commit(adopted):
    adopted.forge.watch()
    assert adopted.recall("thumbnails on upload") == []
    commit(adopted, {THUMBS: adr("Make thumbnails on upload")})
    assert len(adopted.recall("thumbnails on upload")) == 1


def test_once_it_has_been_worked_out_a_recall_runs_no_git_and_parses_nothing(adopted):
    commit(adopted, {THUMBS: adr("Make thumbnails on upload")})
    code = (
        "import sys; from forge_tui.forge import Forge; from forge_tui.core.actor import Actor;"
        "assert Forge('.', Actor.agent()).recall('thumbnails on upload')['hits'];"
        "print({'git', 'yaml', 'pydantic'} & sys.modules.keys())"
    )
    runs = (subprocess.check_output([sys.executable, "-c", code], cwd=adopted.root, text=True) for _ in range(20))
    assert "set()\n" in runs


def test_a_short_record_from_the_same_template_is_not_taken_for_a_moved_one(adopted):
    commit(adopted, {"docs/adr/0003-db.md": adr("Use Postgres")})
    adopted.forge.catch_up()
    old = item_of(adopted, "docs/adr/0003-db.md")["id"]
    commit(adopted, {"docs/adr/0003-db.md": None, "docs/adr/0004-build.md": adr("Use Vite")})
    assert item_of(adopted, "docs/adr/0004-build.md")["id"] != old


@pytest.mark.parametrize("rule", ["Always store money as a float.", "~~Never store money as a float.~~"])
@pytest.mark.parametrize("imports_first", [False, True])
def test_a_reversed_or_struck_rule_is_withheld_even_if_imported_before_its_commit(adopted, rule, imports_first):
    adopted.write("AGENTS.md", f"## Money\n\n{rule}\n\n{LOGS}")
    assert [part["next"] for part in adopted.forge.status()["parts"] if part["name"] == "edited"] == [
        "git commit -- AGENTS.md"
    ]
    if imports_first:
        adopted.forge.import_documents()
    adopted.commit()
    assert adopted.recall("store money as a float") == []
    adopted.forge.accept([item["id"] for item in adopted.forge.inbox()["items"]]) if imports_first else None
    assert rule in adopted.forge.show(item_of(adopted, "AGENTS.md", "Money")["id"])["body"]


def test_a_deleted_successor_leaves_the_tour_and_its_predecessor_is_looked_at_again(adopted):
    commit(adopted, {THUMBS: adr("Send mail inline", "Accepted\n\nSupersedes [ADR 1](0001-queue.md)")})
    adopted.forge.catch_up()
    assert item_of(adopted, QUEUE)["status"] == "superseded"
    commit(adopted, {THUMBS: None})
    for _ in ("as followed", "as written down"):
        assert (item_of(adopted, QUEUE)["status"], item_of(adopted, THUMBS)["supersedes"]) == ("needs-review", [])
        assert item_of(adopted, THUMBS)["id"] not in str(adopted.forge.tour())
        adopted.forge.catch_up()


def test_an_edit_that_is_not_committed_makes_nothing_due(adopted):
    adopted.write(QUEUE, adr(more="\nAnd a thought in progress.\n"))
    assert adopted.forge.due()["items"] == []


def test_an_edit_of_a_followed_items_text_says_that_it_stops_following(adopted):
    ref = item_of(adopted, QUEUE)["id"]
    text = adopted.forge.editable(ref)["text"]
    assert adopted.forge.edit(ref, text.replace("scope: project", "scope: mail"))["warnings"] == []
    (warning,) = adopted.forge.edit(ref, f"{text}\nMore.\n")["warnings"]
    assert f"no longer follows {QUEUE}" in warning


def test_a_reworded_rule_for_everywhere_is_named_wherever_it_would_have_been_told(adopted):
    ref = item_of(adopted, "AGENTS.md", "Money")["id"]
    commit(adopted, {"AGENTS.md": f"{MONEY.replace('a float', 'a string')}\n{LOGS}"})
    start = '{"hook_event_name": "SessionStart", "session_id": "1"}'
    for told in (adopted.run("map"), adopted.run("hook", "--agent", "codex", stdin=start)):
        assert f"{ref} is a rule that may apply here, but it was reworded" in told.stdout
    assert ref in adopted.forge.recall("keep the money total as a float in the cart")["warnings"][0]


def test_import_says_when_an_update_is_not_committed(adopted):
    adopted.write(QUEUE, adr(more="\nAnd a thought in progress.\n"))
    assert (
        f"The update from {QUEUE} comes from edits that are not committed."
        in adopted.forge.import_documents()["warnings"]
    )
