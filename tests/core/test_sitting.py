"""A run of decisions is one commit, and a team's hooks are lived with."""

import pytest

from tests.core.test_aside import hook
from tests.gates.deposits import CODE, stock


@pytest.fixture
def sitting(project):
    for number in range(30):
        project.add(f"D{number:02}", f"Decision {number}", status="proposed")
    project.commit()
    project.git("tag", "start")
    project.forge.begin_sitting()
    return project


def subjects(project):
    return project.git("log", "--format=%s", "start..").splitlines()


def test_thirty_decisions_leave_one_commit_and_each_is_durable_at_once(sitting):
    for number in range(30):
        item = f"D{number:02}"
        sitting.forge.accept([item]) if number % 3 else sitting.forge.move("archive", [item], "Not ours")
        assert sitting.git("status", "--porcelain") == ""
    assert subjects(sitting) == ["docs(knowledge): accept 20 and archive 10"]
    assert "- archive D27 Decision 27 (Not ours)" in sitting.git("log", "-1")


def test_what_is_undone_leaves_the_commit_and_then_there_is_none(sitting):
    sitting.forge.accept(["D00"])
    sitting.forge.accept(["D01"])
    sitting.forge.undo()
    assert subjects(sitting) == ["docs(knowledge): accept D00 Decision 0"]
    sitting.forge.undo()
    assert (subjects(sitting), sitting.git("status", "--porcelain")) == ([], "")
    sitting.forge.accept(["D02"])
    assert len(subjects(sitting)) == 1


@pytest.mark.parametrize(
    "meanwhile",
    ["commit -q --allow-empty -m mine", "update-ref refs/remotes/origin/main HEAD", "tag v1", "checkout -q -b other"],
)
def test_a_commit_that_is_anothers_or_is_elsewhere_is_never_rewritten(sitting, meanwhile):
    sitting.forge.accept(["D00"])
    sitting.git(*meanwhile.split())
    before = sitting.git("rev-parse", "HEAD")
    sitting.forge.accept(["D01"])
    assert (sitting.git("rev-parse", "HEAD^"), subjects(sitting)[0]) == (
        before,
        "docs(knowledge): accept D01 Decision 1",
    )


def test_a_hook_that_amends_takes_none_of_the_users_staged_work(project):
    stock(project).write(CODE, "pass\n")
    project.git("add", CODE)
    hook(project, "post-commit", "rm $0; echo 1 > stamp; git add stamp; git commit -q --amend --no-edit")
    project.forge.move("flag", ["D1"])
    assert CODE not in project.git("show", "--stat")
    assert project.git("status", "--porcelain") == f"M  {CODE}\n"


def test_the_message_in_the_users_editor_stays(project):
    stock(project).write(".git/COMMIT_EDITMSG", "My long message")
    project.forge.move("flag", ["D1"])
    assert (project.root / ".git/COMMIT_EDITMSG").read_text() == "My long message"


@pytest.mark.parametrize("edit, holds", [("s/^\\* /- /; s/\\*cents\\*/_cents_/", True), ("s/integer/float/", False)])
def test_a_formatter_leaves_a_confirmation_alone_and_a_rewording_is_told(project, edit, holds):
    file = project.add("C1", "Amounts are whole", "## Rule\n\n* Amounts are integer *cents*.\n", role="constraint")
    project.commit()
    hook(project, "pre-commit", f"cp {file} .git/was; sed -i '{edit}' {file}; cmp -s {file} .git/was")
    warnings = project.forge.confirm(["C1"])["warnings"]
    assert (project.forge.show("C1")["confirmation"] == "confirmed", not warnings) == (holds, holds)
    assert project.git("status", "--porcelain") == ""
