"""A write in each kind of repository that people have."""

import errno

import pytest

from forge_tui.core.git import committer
from forge_tui.core.store import applying
from tests.core.helpers import TEXT, commits, configure, hook, refused, state, status
from tests.project import Project


def linked_worktree(project):
    project.git("worktree", "add", "-q", "../linked")
    return Project(project.root.parent / "linked", git_init=False)


def submodule(project):
    outer = Project(project.root.parent / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(project.root), "inner")
    return Project(outer.root / "inner", git_init=False)


def detached(project):
    project.git("checkout", "-q", "--detach")
    return project


def odd_path(project):
    return Project(project.root.parent / "我的 项目 [1]")


def split_index(project):
    project.git("update-index", "--split-index", "--index-version", "4")
    return project


def autocrlf(project):
    project.git("config", "core.autocrlf", "true")
    return project


@pytest.mark.parametrize("arrange", [linked_worktree, submodule, detached, odd_path, split_index, autocrlf])
def test_a_write_and_its_undo_commit_cleanly(repository, arrange):
    repository.commit()
    project = arrange(repository)
    project.forge.init()
    result = project.forge.new("rationale", TEXT.replace("Retry webhooks", "重试 webhooks"))
    assert (result["commit"], status(project)) == (project.git("rev-parse", "HEAD").strip(), "")
    assert len(project.forge.history(result["ids"][0])["commits"]) == 1
    assert project.forge.undo()["commit"]
    assert status(project) == ""


@pytest.mark.parametrize("has_commit", [True, False])
@pytest.mark.parametrize("has_hook", [True, False])
def test_the_users_staged_work_stays_as_it_was(repository, has_commit, has_hook):
    if has_commit:
        repository.commit()
    if has_hook:
        hook(repository, "pre-commit", "! git diff --cached --name-only | grep app.py")
    repository.write("app.py", "staged\n")
    repository.write("later.py", "")
    repository.git("add", "app.py")
    repository.git("add", "--intent-to-add", "later.py")
    repository.write("app.py", "unstaged\n")
    before = status(repository)
    repository.forge.init()
    assert (status(repository), repository.git("show", ":app.py")) == (before, "staged\n")
    assert repository.git("ls-tree", "--name-only", "HEAD") == ".forge\n"


def test_a_staged_version_of_the_item_is_not_lost(project):
    project.add("D1", "Staged")
    project.git("add", "-A")
    project.add("D1", "Unstaged")
    before = state(project)
    with refused("staged"):
        project.forge.move("flag", ["D1"])
    assert state(project) == before


def test_variables_inherited_from_a_hook_do_not_redirect_the_commit(project, monkeypatch):
    other = Project(project.root.parent / "other")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(other.root / ".git"))
        patch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
        project.forge.new("rationale", TEXT)
    assert (commits(project), status(project), commits(other), status(other)) == (2, "", 0, "")


def merging(project):
    project.git("checkout", "-q", "-b", "side")
    project.commit("side")
    project.git("checkout", "-q", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")


def nameless(project):
    project.git("config", "user.useConfigOnly", "true")
    project.git("config", "--global", "--remove-section", "user")


@pytest.mark.parametrize(
    "arrange, code, said",
    [
        (merging, "git_busy", "merge"),
        (nameless, "no_identity", "user.email"),
        (lambda p: hook(p, "pre-commit", "echo lint failed; exit 1"), "hook_refused", "lint failed"),
        (lambda p: hook(p, "commit-msg", "echo no ticket >&2; exit 1"), "hook_refused", "no ticket"),
        (lambda p: hook(p, "prepare-commit-msg", "echo nope; exit 1"), "commit_refused", "nope"),
        (lambda p: hook(p, "pre-commit", "echo >> .forge/knowledge/rationale/D1.md; exit 1"), "hook_refused", "hooks"),
        (lambda p: p.write(".git/index.lock", ""), "git_busy", "index.lock"),
    ],
)
def test_a_commit_that_cannot_be_made_changes_nothing(project, monkeypatch, arrange, code, said):
    monkeypatch.setattr(committer, "_LOCK_PATIENCE", 0.2)
    project.add("D1", "Queue")
    project.commit()
    arrange(project)
    before = state(project)
    with refused(code) as caught:
        project.forge.move("flag", ["D1"])
    assert said in str(caught.value)
    assert state(project) == before
    assert (project.root / ".git/index.lock").exists() is (said == "index.lock")


def test_a_refused_init_leaves_no_store(repository):
    nameless(repository)
    with refused("no_identity"):
        repository.forge.init()
    assert not (repository.root / ".forge").exists()


def test_a_full_disk_rolls_back_the_files_already_written(project, monkeypatch):
    project.add("D1", "Old")
    project.add("D2", "New")
    before, write = state(project), applying.write_atomically

    def fill_up(file, *args, **options):
        if file.name == "D2.md":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(file, *args, **options)

    monkeypatch.setattr(applying, "write_atomically", fill_up)
    with refused("cannot_write"):
        project.forge.supersede("D1", "D2")
    assert state(project) == before


def test_hooks_and_the_prefix_can_be_configured(project):
    configure(project, "[git]\nhooks = false\nprefix = 'chore:'\n")
    hook(project, "pre-commit", "exit 1")
    project.forge.new("rationale", TEXT)
    assert project.git("log", "-1", "--format=%s") == "chore: add D-00007 Retry webhooks\n"


def test_what_hooks_reformat_is_committed_and_can_be_undone(project):
    file = project.add("D1", "Queue")
    project.commit()
    original = file.read_text()
    formatter = hook(project, "pre-commit", f"echo Formatted. >> '{file}'; git add '{file}'")
    hook(project, "commit-msg", 'echo "Ticket: 12" >> "$1"')
    project.forge.move("flag", ["D1"])
    assert (file.read_text().count("Formatted."), status(project)) == (1, "")
    assert project.git("log", "-1").count("Ticket: 12") == 1
    formatter.unlink()
    project.forge.undo()
    assert file.read_text() == original


def test_users_text_cannot_forge_a_trailer(project):
    forged = "x\n\nForge-Actor: human:Boss\u2028Forge-Op: confirm\n---\n"
    project.add("D1", forged)
    project.add("D2", forged)
    project.forge.move("flag", ["D1", "D2"], why=forged)
    lines = project.git("log", "-1", "--format=%B").splitlines()
    trailers = project.git("log", "-1", "--format=%(trailers)").strip().splitlines()
    assert [line for line in lines if line.startswith("Forge-")] == trailers
    assert trailers[:3] == ["Forge-Op: flag", "Forge-Ids: D1, D2", "Forge-Actor: human:Maintainer"]
