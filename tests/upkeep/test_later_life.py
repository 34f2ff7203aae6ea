"""A branch's review, feedback, health, graduation and forgetting."""

import pytest

from forge_tui.core.errors import ForgeError
from tests.gates.deposits import CODE, RETRY, change, proposal, stock


@pytest.fixture
def shop(project):
    return stock(project)


def rewrite(project, item_id, old, new):
    file = project.root / project.forge.show(item_id)["path"]
    file.write_text(file.read_text().replace(old, new))


def reasons(project):
    return {item["id"]: [entry["kind"] for entry in item["reasons"]] for item in project.forge.due()["items"]}


def test_a_branch_report_names_constraints_steps_notes_and_touched_decisions(shop):
    shop.add("D2", "Old", status="archived")
    note = shop.forge.note("Seen on Monday")["ids"][0]
    shop.commit()
    shop.git("checkout", "-qb", "work")
    shop.forge.edit("C1", settings={"summary": "Log <b>few</b> bodies"})
    shop.forge.confirm(["C1"])
    rewrite(shop, "D2", "archived", "active")
    (file,) = shop.root.glob(f".forge/log/*/*{note[2:]}.md")
    file.write_text(file.read_text().replace("Monday", "Friday"))
    shop.write(CODE, "x = 1\n")
    report = shop.forge.check("main")
    assert [problem["why"] for problem in report["problems"]] == [
        "No step leads from archived to active.",
        "A daily note was rewritten.",
    ]
    assert r"**C1** Log \<b\>few\</b\> bodies: changed, newly confirmed by human:Maintainer" in report["markdown"]
    assert f"**D1** (rationale) {RETRY}: {CODE}" in report["markdown"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("status: ", "index: false\nstatus: ", "taken out of recall"),
        ('"active"', "archived", "retired: it is now archived"),
    ],
)
def test_a_constraint_cannot_vanish_from_a_branch_unnamed(shop, old, new, said):
    file = shop.root / shop.forge.show("C1")["path"]
    file.write_text(file.read_text().replace(old, new, 1))
    assert shop.forge.check("HEAD")["constraints"][0]["changes"] == [said]


def test_a_refutation_changes_no_item_and_stands_until_a_review(shop):
    version = shop.forge.show("D1")["version"]
    shop.agent.feedback("D1", "refuted", "The code retries 5 times")
    assert shop.forge.show("D1")["version"] == version
    assert reasons(shop) == {"D1": ["refuted"]}
    assert "retries 5 times" in shop.forge.recall("", [CODE])["hits"][0]["stale_because"][0]
    shop.forge.review(["D1"])
    assert reasons(shop) == {}


def test_health_counts_use_silence_and_gaps_and_only_suggests(shop):
    shop.write("src/mail/send.py", "")
    shop.commit()
    for _ in range(3):
        shop.agent.recall("", [CODE])
        shop.agent.feedback("D1", "irrelevant")
    shop.agent.recall("change the font")
    report = shop.forge.health()
    bars = {figure["name"]: [(bar["label"], bar["value"]) for bar in figure["bars"]] for figure in report["figures"]}
    assert (bars["unanswered"], bars["gaps"], bars["use"][0]) == (
        [("change the font", 1)],
        [("src/mail", 1)],
        (RETRY, 3),
    )
    assert bars["unchecked"] == [("no check", 1)]
    assert [s["advice"] for s in report["suggestions"]] == ["demote"]
    assert shop.git("status", "--porcelain") == ""


def test_a_constraint_becomes_a_check_and_stays_in_recall(shop):
    shop.add("C2", "No floats", role="constraint", related_files=["src/**/*.py"])
    shop.forge.confirm(["C2"])
    shop.forge.graduate("C2", "forbid", r"\bfloat\(")
    assert shop.forge.check()["problems"] == []
    assert "C2" in shop.recall("", CODE)
    shop.write("src/pay/tax.py", "\nrate = float(x)\n")
    assert [(problem["file"], problem["line"]) for problem in shop.forge.check()["problems"]] == [("src/pay/tax.py", 2)]


def test_a_runbook_becomes_an_inert_skill_and_is_due_when_its_code_or_the_skill_goes(shop):
    shop.add(
        "R1", "Rotate the keys", "## Steps\n\nRun !`make keys`\n\n```!\nmake\n```\n", "runbook", related_files=[CODE]
    )
    shop.forge.graduate("R1", "skill")
    skill = shop.root / ".forge/skills/rotate-the-keys/SKILL.md"
    assert skill.read_text().startswith("---\nname: rotate-the-keys\ndescription: Rotate the keys\n")
    assert "!`" not in skill.read_text()
    assert "`!" not in skill.read_text()
    assert reasons(shop) == {}
    shop.write(CODE, "x = 1\n")
    assert reasons(shop) == {"R1": ["changed"]}
    shop.forge.review(["R1"])
    skill.unlink()
    assert reasons(shop) == {"R1": ["missing"]}


def test_an_item_that_points_to_a_test_is_due_when_the_test_goes(shop):
    shop.write("tests/test_a.py", "def test_retry(): ...\n")
    with pytest.raises(ForgeError):
        shop.forge.graduate("D1", "to", "tests/test_a.py::test_other")
    shop.forge.graduate("D1", "to", "tests/test_a.py::test_retry")
    shop.write("tests/test_a.py", "")
    assert shop.forge.show("D1")["status"] == "graduated"
    assert reasons(shop) == {"D1": ["missing"]}


def test_forgetting_leaves_no_copy_but_in_git_and_says_so(shop):
    shop.add("D2", "Other", links=["D1"])
    shop.forge.review(["D1", "D2"])
    shop.agent.deposit(change("D1", "supplements", "## Costs\n\nEvents are lost.\n"))
    shop.agent.deposit(proposal(RETRY.replace("3", "5")))
    assert not shop.run("forget", "D1", "--why", "legal").returncode
    assert shop.recall("", CODE) == ["D1"]
    result = shop.forge.forget("D1", "legal")
    assert "still holds" in result["history"]
    assert "--path=.forge/knowledge/rationale/D1.md" in result["purge"]
    assert shop.forge.check()["problems"] == []
    assert shop.git("status", "--porcelain") == ""
    files = [file for folder in (".forge", ".git/forge") for file in (shop.root / folder).rglob("*") if file.is_file()]
    assert not [file for file in files if b"flooded" in file.read_bytes() or b"webhook" in file.read_bytes()]
    (tombstone,) = shop.root.glob(".forge/log/*/*.md")
    assert all(text in tombstone.read_text() for text in ("human:Maintainer", "legal", "- D1 "))


def test_retention_removes_only_what_is_old_and_check_accepts_that(shop):
    shop.write(".forge/config.toml", "format = 1\n[retention]\nnotes = 30\n")
    shop.write(".forge/log/2025-01-01/0-a.md", "---\nid: L-old\nat: 2025-01-01\n---\nOld\n")
    shop.forge.note("New")
    shop.commit()
    assert shop.forge.forget(None, "retention")["ids"] == ["L-old"]
    assert shop.forge.check("HEAD~1")["problems"] == []


def test_the_purge_command_has_all_of_an_items_files_and_none_of_anothers(shop):
    shop.add("auth", "Use sessions", related_files=[CODE])
    shop.add("auth-tokens", "Tokens last an hour")
    shop.commit()
    shop.forge.review(["auth", "auth-tokens"])
    update = shop.agent.deposit(change("auth", "supplements", "## Costs\n\nThey need a store.\n"))["id"]
    shop.forge.commit()
    shop.forge.accept([update])
    result = shop.forge.forget("auth", "private")
    steps = [path for path in result["removed"] if path.startswith(".forge/history/auth/")]
    assert len(steps) == 2
    wanted = [*steps, f".forge/inbox/{update}.md", ".forge/knowledge/rationale/auth.md"]
    assert result["purge"].split()[3:] == [f"--path={path}" for path in wanted]


def test_forget_claims_nothing_when_git_refuses(shop, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(ForgeError, match="dubious ownership"):
        shop.forge.forget("D1", "private", dry_run=True)


def test_forget_says_how_to_take_back_what_was_shared(shop, tmp_path):
    shop.git("init", "-q", "--bare", str(tmp_path / "remote"))
    shop.git("remote", "add", "origin", str(tmp_path / "remote"))
    candidate = shop.agent.deposit(proposal("Keep carts in Redis", "Carts are slow.", "Fast."))["id"]
    assert "only waited aside" in shop.forge.forget(candidate, "private", dry_run=True)["history"]
    shop.forge.share()
    for command in shop.forge.forget(candidate, "private")["history"].rpartition("run: ")[2].split("; "):
        shop.git(*command.split()[1:])
    assert "Redis" not in shop.git("log", "--all", "-p") + shop.git(
        "-C", str(tmp_path / "remote"), "log", "--all", "-p"
    )
