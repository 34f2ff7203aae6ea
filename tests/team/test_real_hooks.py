"""The hooks and linters that teams really use. `.ci/run` installs them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from forge_tui.core.actor import Actor
from tests.gates.deposits import CODE, proposal
from tests.project import Project

ROOT = Path(__file__).parents[2]
# Prettier changes all of this: the bullets, the emphasis, the numbering and the table.
RULE = """\
---
summary: 'Amounts are integer cents: never floats.'
related_files: ['src/pay/hooks.py']
---
## Rule
* Amounts are *integer* cents.
* Never use __floats__.

1. Parse.
1. Round.

|a|b|
|-|-|
|1|2|
"""
RECORD = "Use a queue\n===\n\n## Status\n\nAccepted\n\n## Decision\n\n* Webhooks go through a *queue*.\n"


def tool(name):
    if not (found := shutil.which(name)):
        (pytest.fail if os.environ.get("FORGE_TEST_ALL") else pytest.skip)(f"needs {name}, which is not installed")
    return found


def run(project, *command):
    done = subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def git_hook(project, name, command):
    project.write(f".git/hooks/{name}", f"#!/bin/sh\n{command}\n").chmod(0o755)


def pre_commit(project):
    """Prettier, and our own hook as its manifest has it. That runs this checkout, so that nothing is downloaded."""
    ours = Project(project.root.parent / "forge-memory")
    ours.write(".pre-commit-hooks.yaml", (ROOT / ".pre-commit-hooks.yaml").read_text())
    ours.commit()
    prettier = {"id": "prettier", "name": "prettier", "language": "system", "types": ["markdown"]}
    check = {"id": "forge-memory-check", "language": "system"}
    repos = [
        {"repo": "local", "hooks": [prettier | {"entry": f"{tool('prettier')} --write"}]},
        {"repo": str(ours.root), "rev": ours.git("rev-parse", "HEAD").strip(), "hooks": [check]},
    ]
    project.write(".pre-commit-config.yaml", json.dumps({"repos": repos}))
    project.commit("chore: add hooks")
    run(project, tool("pre-commit"), "install")


def lint_staged(project):
    project.write(".lintstagedrc.json", json.dumps({"*.md": f"{tool('prettier')} --write --prose-wrap always"}))
    project.commit("chore: add hooks")
    git_hook(project, "pre-commit", tool("lint-staged"))


def commitlint(project):
    (project.root / "node_modules").symlink_to(Path(tool("commitlint")).parents[1])
    project.write(".gitignore", "node_modules\n")
    project.write(".commitlintrc.json", json.dumps({"extends": ["@commitlint/config-conventional"]}))
    project.commit("chore: add hooks")
    git_hook(project, "commit-msg", f'{tool("commitlint")} --strict --edit "$1"')


@pytest.fixture
def shop(repository, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    repository.write(CODE, "def send(event):\n    return post(event, tries=3)\n")
    repository.write("docs/adr/0001-queue.md", RECORD)
    repository.write("README.md", "# Shop\n")
    repository.commit("feat: start")
    return repository


def work_in_progress(project):
    """Staged, unstaged and untracked, and each in a shape that Prettier would change."""
    project.write("README.md", "# Shop\n\n* staged\n")
    project.git("add", "README.md")
    project.write("README.md", "# Shop\n\n* staged\n* unstaged\n")
    project.write("notes.md", "* untracked\n")


def state_of(project):
    texts = [(project.root / name).read_text() for name in ("README.md", "notes.md")]
    return texts, project.git("status", "--porcelain"), project.git("diff", "--cached"), project.git("stash", "list")


@pytest.mark.parametrize("set_up", [pre_commit, lint_staged, commitlint])
def test_a_days_work_passes_the_hooks_and_leaves_the_users_own_alone(shop, set_up):
    set_up(shop)
    work_in_progress(shop)
    before, forge = state_of(shop), shop.forge

    def does(result):
        assert result["commit"], result
        assert state_of(shop) == before
        return result["ids"]

    does(forge.init())
    offers = [("Keep carts in Redis.", "Carts are slow.", "* Fast."), ("URLs END in a Slash", "Links broke.", "Same.")]
    first, second = (shop.agent.deposit(proposal(*offer))["id"] for offer in offers)
    does(forge.accept([first]))
    (rule,) = does(forge.new("constraint", RULE, accept=True))
    does(forge.confirm([rule]))
    (imported,) = does(forge.import_documents(["docs/adr"], accept=True))

    start, sitting = shop.git("rev-parse", "HEAD").strip(), shop.open(Actor.human())
    sitting.begin_sitting()
    does(sitting.accept([second]))
    does(sitting.review([first, rule], "It still holds, says the payments team. " * 4))
    does(sitting.move("flag", [second]))
    does(sitting.undo())
    assert shop.git("rev-list", "--count", f"{start}..") == "1\n"
    if set_up is commitlint:  # A sitting's commit is put together after the hook has run.
        run(shop, tool("commitlint"), "--strict", "--from", start)
    else:
        assert "- Amounts are _integer_ cents." in forge.show(rule)["body"]

    assert rule in shop.recall("", CODE)
    assert {forge.show(item)["status"] for item in (first, second, imported)} == {"active"}
    assert (forge.check(start)["problems"], forge.due()["items"]) == ([], [])
    shop.write("docs/adr/0001-queue.md", RECORD.replace("a *queue*", "two queues"))
    shop.git("commit", "-q", "--no-verify", "-m", "docs: two queues", "docs")
    assert "two queues" in forge.show(imported)["body"]


@pytest.mark.parametrize("set_up", [pre_commit, lint_staged])
def test_a_hook_that_formats_a_rule_as_it_is_confirmed_does_not_void_it(shop, set_up):
    shop.forge.init()
    (rule,) = shop.forge.new("constraint", RULE, accept=True)["ids"]
    set_up(shop)
    assert shop.forge.confirm([rule])["warnings"] == []
    assert "- Amounts are _integer_ cents." in shop.forge.show(rule)["body"]
    assert rule in shop.recall("", CODE)


def test_under_pre_commit_our_hook_stops_a_reworded_rule(shop):
    shop.forge.init()
    (rule,) = shop.forge.confirm(shop.forge.new("constraint", RULE, accept=True)["ids"])["ids"]
    pre_commit(shop)
    file = shop.root / shop.forge.show(rule)["path"]
    file.write_text(file.read_text().replace("Never use", "Do use"))
    done = subprocess.run(["git", "commit", "-am", "Reword"], cwd=shop.root, capture_output=True, encoding="utf-8")
    assert done.returncode
    assert f"forge-memory confirm {rule}" in done.stdout + done.stderr


def test_the_example_workflow_passes_actionlint(repository):
    repository.write(".github/workflows/knowledge.yml", (ROOT / "docs/examples/knowledge.yml").read_text())
    run(repository, tool("actionlint"))


def test_our_hook_lets_the_store_be_mended_one_item_at_a_time(shop):
    shop.forge.init()
    for item in ("D1", "D2"):
        shop.add(item, f"Thing {item}", related_files=["src/gone.py"])
    pre_commit(shop)
    for item in ("D1", "D2"):
        assert shop.run("check").returncode == 1
        assert shop.forge.move("archive", [item])["commit"]
    assert shop.run("check").returncode == 0
