import itertools
import json
import re
import subprocess

from forge_tui.core.git.repository import Git
from forge_tui.core.layout import CONFIG


def record(title):
    return f"# {title}\n\n## Status\n\nAccepted\n\n## Context\n\nIt came up.\n\n## Decision\n\n{title} from now on.\n"


def adopt(project):
    project.write("docs/adr/0001-queue.md", record("Send mail from a queue"))
    project.commit()
    project.forge.import_documents(["docs/adr"], accept=True)


def waiting(project):
    return {part["name"]: (part["count"], part["next"]) for part in project.agent.status()["parts"] if part["count"]}


def set_follow(project, line):
    project.write(CONFIG, re.sub(r"(?m)^follow = .*", line, (project.root / CONFIG).read_text()))
    project.commit()


def test_with_nothing_waiting_it_says_so(project):
    adopt(project)
    assert project.run("status").stdout == "Nothing waits.\n"


def test_each_part_has_its_count_and_its_next_step(project):
    adopt(project)
    project.write("docs/adr/0002-utc.md", record("Store times in UTC"))
    project.write("notes/adr/0001-cents.md", record("Count money in cents"))
    project.add("D1", "Retry three times", status="needs-review")
    project.add("D2", "Retry five times")
    project.commit()
    project.agent.import_documents(["notes/adr"])
    conflict = project.forge.scan_conflicts()["found"][0]
    project.write(".forge/knowledge/rationale/broken.md", "---\nid: [\n---\n")
    assert waiting(project) == {
        "unreadable": (1, "forge-memory check"),
        "behind": (1, "forge-memory import"),
        "inbox": (1, "forge-memory inbox"),
        "conflicts": (1, f"forge-memory conflicts {conflict}"),
        "due": (1, "forge-memory due"),
        "uncommitted": (1, "forge-memory commit"),
    }
    assert json.loads(project.run("status", "--json").stdout)["behind"] == [
        {"path": "docs/adr/0002-utc.md", "why": "new"}
    ]
    assert "new  docs/adr/0002-utc.md" in project.run("status").stdout
    assert f"forge-memory resolve {conflict}" in project.run("conflicts", conflict).stderr


def test_a_stopped_merge_is_listed_once(project):
    project.add("D1", "Retry three times")
    project.commit()
    project.git("checkout", "-qb", "other")
    project.add("D1", "Retry five times")
    project.commit()
    project.git("checkout", "-q", "main")
    project.add("D1", "Retry twice")
    project.commit()
    subprocess.run(["git", "merge", "other"], cwd=project.root, capture_output=True)
    assert waiting(project) == {"merges": (1, "forge-memory conflicts .forge/knowledge/rationale/D1.md")}


def test_an_older_store_is_offered_to_follow_its_records(project):
    adopt(project)
    set_follow(project, "")
    assert waiting(project) == {"unfollowed": (1, "forge-memory import docs/adr")}
    project.forge.import_documents(["docs/adr"])
    assert waiting(project) == {}


def test_a_new_folder_of_records_is_offered_until_it_is_imported(project):
    adopt(project)
    project.write("billing/adr/0001-cents.md", record("Count money in cents"))
    project.commit()
    assert waiting(project) == {"newcomers": (1, "forge-memory import billing/adr")}
    project.forge.import_documents(["billing/adr"], accept=True)
    assert waiting(project) == {}


def test_it_does_not_claim_that_documents_are_level_when_following_is_off(project):
    adopt(project)
    set_follow(project, "follow = false")
    assert waiting(project) == {}
    assert "were not looked at" in project.run("status").stdout


def test_a_record_that_the_first_release_misread_is_named_and_not_rewritten(project):
    project.write("docs/adr/rejected/0002-fax.md", record("Send a fax"))
    adopt(project)
    [file] = [path for path in (project.root / ".forge/knowledge").rglob("*.md") if "Send a fax" in path.read_text()]
    old = re.sub(r"(?m)^  (?:meaning|summary): .*\n", "", file.read_text()).replace("archived", "active")
    file.write_text(old)
    project.commit()
    for _ in ("read", "remembered"):
        assert waiting(project) == {"retired": (1, "forge-memory import docs/adr/rejected/0002-fax.md")}
    assert file.read_text() == old
    project.forge.import_documents(["docs/adr/rejected/0002-fax.md"])
    assert list(waiting(project)) == ["inbox"]
    [item] = project.forge.import_documents(accept=True)["imported"]
    assert (item["status"], waiting(project)) == ("archived", {})


def test_status_answers_while_a_save_changes_what_git_reports(project, monkeypatch):
    project.commit()
    ask, numbers = Git.status, itertools.count()

    def ask_and_then_save(git, *paths):
        answer = ask(git, *paths)
        project.add(f"D{next(numbers)}", "Saved meanwhile")
        return answer

    project.add("D-first", "Saved before")
    monkeypatch.setattr(Git, "status", ask_and_then_save)
    assert waiting(project)["uncommitted"][1] == "forge-memory commit"
