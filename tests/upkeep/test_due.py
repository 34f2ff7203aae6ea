import json

import pytest

from tests.project import Project

HOOKS, CODE = "src/pay/hooks.py", "def send(event):\n    return post(event, tries=3)\n\n\ndef other():\n    return 1\n"


@pytest.fixture
def shop(project):
    project.write(HOOKS, CODE)
    project.add("D1", "Retry three times", related_files=[HOOKS], symbols=["send"], evidence=[f"{HOOKS}:2"])
    project.commit()
    project.forge.review(["D1"])
    return project


def kinds(project, **filters):
    return {item["id"]: [entry["kind"] for entry in item["reasons"]] for item in project.forge.due(**filters)["items"]}


def test_a_change_in_the_symbol_makes_it_due_and_stale_until_it_is_reviewed(shop):
    shop.write(HOOKS, CODE.replace("return 1", "return 2"))
    assert kinds(shop) == {}
    shop.write(HOOKS, CODE.replace("3", "5"))
    shop.commit("Try harder")
    assert kinds(shop) == {"D1": ["changed"]}
    assert shop.forge.recall("", [HOOKS])["hits"][0]["stale_because"] == [f"send in {HOOKS} has changed"]
    (drift,) = shop.forge.drift(shop.forge.due()["items"][0])
    assert "tries=3" in drift["then"]
    assert "other" not in drift["now"]
    assert drift["commits"][0]["subject"] == "Try harder"
    shop.forge.review(["D1"])
    assert kinds(shop) == {}
    assert not shop.forge.recall("", [HOOKS])["hits"][0]["stale"]


def test_a_moved_file_is_followed_and_a_change_on_the_way_still_shows(shop):
    shop.git("mv", HOOKS, "src/pay/delivery.py")
    shop.write("src/pay/delivery.py", CODE.replace("3", "5"))
    shop.commit()
    assert kinds(shop) == {"D1": ["changed", "moved"]}
    assert shop.run("check").returncode == 1
    assert shop.run("check", "--fix").returncode == 0
    assert kinds(shop) == {"D1": ["changed"]}
    assert shop.forge.show("D1")["evidence"] == ["src/pay/delivery.py:2"]


def test_a_shallow_clone_sees_a_move_by_content_alone(shop, tmp_path):
    shop.git("mv", HOOKS, "src/pay/delivery.py")
    shop.commit()
    shop.git("clone", "-q", "--depth=1", shop.root.as_uri(), str(tmp_path / "shallow"))
    assert kinds(Project(tmp_path / "shallow", git_init=False)) == {"D1": ["moved"]}


def test_a_removed_symbol_is_missing_but_an_old_algorithm_is_not_a_change(shop):
    shop.write(HOOKS, CODE.replace("send", "deliver"))
    assert kinds(shop) == {"D1": ["missing"]}
    for file in (file for file in (shop.root / ".forge").rglob("*") if file.is_file()):
        file.write_text(file.read_text().replace("algorithm: '2'", "algorithm: 0"))
    assert kinds(shop) == {}


def test_a_folder_is_due_when_it_is_reshaped_and_not_when_it_is_edited(shop):
    shop.add("M1", "Payments stands alone", related_files=["src/pay/**"])
    shop.forge.review(["M1"])
    shop.write(HOOKS, CODE + "x = 1\n")
    shop.write("src/pay/a.py", "")
    assert kinds(shop) == {}
    for number in range(6):
        shop.write(f"src/pay/b{number}.py", "")
    assert kinds(shop) == {"M1": ["changed"]}


def test_the_other_reasons_come_most_urgent_first_and_can_be_filtered_and_snoozed(shop):
    shop.write(".github/CODEOWNERS", "* @all\n/src/pay/ @pay\n")
    shop.write("docs/adr/0001-a.md", "# 1. Use a queue\n\nSee `src/pay/hooks.py` and its `other()`.\n")
    imported = shop.forge.import_documents(accept=True)["ids"][0]
    shop.write("docs/adr/0001-a.md", "# 1. Use a queue\n\nOr two.\n")
    shop.add("D2", "Dated", review_at="2026-03-02", related_files=[HOOKS])
    shop.add("D3", "Expired", expires_at="2026-03-01")
    shop.add("D4", "Flagged", status="needs-review", depends_on=["D9"])
    shop.add("C1", "Cents", role="constraint")
    order = [["unconfirmed"], ["flagged", "dependency"], ["expired"], ["source"], ["date"]]
    assert list(kinds(shop).values()) == order
    assert list(kinds(shop, owner="@pay")) == ["D2"]
    shop.forge.snooze(["D4"])
    shop.forge.review([imported, "D2", "D3"])
    assert list(kinds(shop)) == ["C1"]
    assert list(kinds(shop, snoozed=True, reason="flagged")) == ["D4"]
    shop.forge.anchor_mentions([imported])
    assert shop.recall("", HOOKS).count(imported) == 1
    assert shop.forge.show(imported)["related_files"] == [HOOKS]


def test_a_damaged_cache_of_fingerprints_fails_no_read(shop):
    shop.write(".git/forge/fingerprints-2.sqlite", "rubbish" * 200)
    assert kinds(shop) == {}


def test_a_new_store_passes_the_check(project):
    assert project.forge.check()["problems"] == []


def test_check_names_the_file_line_and_owner_of_each_problem(shop):
    password = "k8Zr" + "q2Vw91xT"
    shop.add("C1", "Cents", role="constraint", owner="@ledger")
    shop.forge.confirm(["C1"])
    file = shop.root / shop.forge.show("C1")["path"]
    file.write_text(file.read_text().replace("Cents", "Floats"))
    shop.add("d1", "Twin", role="model", status="draft")
    shop.add("D2", "Loop", depends_on=["D3"], links=["D404", "https://example.com"], related_files=["gone.py"])
    shop.add("D3", "Pool", f"## Problem\n<<<<<<< ours\n## Decision\nredis://a:{password}@db/\n", depends_on=["D2"])
    shop.write(".forge/knowledge/model/bad.md", "---\nid: [\n---\n")
    done = shop.run("check", "--json")
    problems = json.loads(done.stdout)["problems"]
    found = {(problem["file"].rpartition("/")[2], problem["field"], problem["line"]) for problem in problems}
    assert done.returncode == 1
    assert password not in done.stdout
    assert found == {
        ("C1.md", "confirmed", 8), ("D1.md", "id", 2), ("d1.md", "id", 2), ("D2.md", "depends_on", 7),
        ("D2.md", "links", 8), ("D2.md", "related_files", 9), ("D3.md", None, 10), ("D3.md", None, 12),
        ("bad.md", None, 3),
    }  # fmt: skip
    assert "::error file=.forge/knowledge/constraint/C1.md,line=8::" in (
        github := shop.run("check", "--format", "github").stdout
    )
    assert "(ask @ledger)" in github


@pytest.fixture
def folder(shop):
    shop.write("src/pay/money.py", "CENTS = 100\n")
    shop.write("src/pay.old/a.py", "")
    shop.add("M1", "Payments stands alone", related_files=["src/pay/**", "src/pay.old/a.py"])
    shop.commit()
    shop.forge.review(["M1"])
    return shop


def test_a_review_does_not_silence_an_anchor_that_is_gone(folder):
    folder.git("mv", "src/pay/money.py", "src/money.py")
    folder.git("rm", "-rq", "src/pay")
    folder.commit()
    folder.forge.review(["M1", "D1"])
    assert kinds(folder) == {"D1": ["missing"], "M1": ["missing"]}


def test_a_moved_folder_is_followed_alone_and_is_still_watched(folder):
    folder.git("mv", "src/pay", "src/billing")
    folder.commit()
    folder.forge.reanchor()
    assert kinds(folder) == {}
    assert folder.forge.show("M1")["related_files"] == ["src/billing/**", "src/pay.old/a.py"]
    folder.git("rm", "-rq", "src/billing")
    assert kinds(folder)["M1"] == ["missing"]


def test_a_long_name_is_not_taken_for_a_token(shop):
    name = "test_a_specific_anchor_outweighs_a_broad_one_and_a_rare_one_a_shared_one"
    shop.forge.edit("D1", settings={"symbols": name})
    assert shop.forge.show("D1")["symbols"] == [name]
