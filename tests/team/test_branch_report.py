"""A reviewer sees all that a branch does to the team's knowledge."""

import pytest

from tests.gates.deposits import CODE, RETRY, proposal, stock
from tests.project import Project


def record(title, status="Accepted", decision="We do it so from now on."):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


@pytest.fixture
def shop(project):
    return stock(project)


def changes(project, base="main"):
    return {item["title"]: (item["change"], *item["details"]) for item in project.forge.check(base)["items"]}


def test_every_changed_item_is_listed_with_before_and_after(shop):
    for number, status in ((2, "active"), (3, "expired"), (4, "active"), (5, "active"), (6, "active")):
        shop.add(f"D{number}", f"Thing {number}", status=status)
    shop.commit()
    shop.git("checkout", "-qb", "work")
    shop.forge.edit("D1", settings={"summary": "Call the provider directly"})
    shop.forge.move("archive", ["D2"])
    shop.forge.review(["D3", "D5"])
    shop.git("rm", "-q", ".forge/knowledge/rationale/D4.md")
    shop.add("D7", "Thing 7")
    shop.agent.deposit(proposal("Keep carts in Redis", "Carts are slow.", "Fast."))
    assert changes(shop) == {
        "Thing 4": ("removed",),
        "Thing 2": ("retired", "active → archived"),
        "Thing 3": ("back in force", "expired → active"),
        "Call the provider directly": ("changed", "summary"),
        "Thing 7": ("added",),
        "Thing 5": ("reviewed", "review by human:Maintainer"),
    }
    shop.forge.commit()
    assert changes(shop)["Keep carts in Redis"] == ("proposed",)
    report = shop.forge.check("main")
    assert f'  - summary: "{RETRY}"\n  + summary: ' in report["markdown"]
    assert report["problems"] == []


def test_a_constraint_that_is_put_back_in_force_is_named(shop):
    shop.forge.move("expire", ["C1"])
    file = shop.root / shop.forge.show("C1")["path"]
    file.write_text(file.read_text().replace("status: expired", "status: active").replace('"expired"', "active"))
    assert shop.forge.check("HEAD")["constraints"][0]["changes"] == ["put back in force: it was expired"]


def test_followed_documents_count_but_only_for_what_the_branch_did(shop):
    for number, title in enumerate(["Use Bower", "Use Postgres", "Use gRPC"], 1):
        shop.write(f"docs/adr/000{number}-a.md", record(title))
    shop.commit()
    shop.forge.import_documents(["docs/adr"], accept=True)
    shop.write("docs/adr/0003-a.md", record("Use gRPC", decision="Only between our own services."))
    shop.write("docs/adr/0004-a.md", record("Use Kafka"))
    shop.commit("Main moves on, and nobody imports")
    shop.git("checkout", "-qb", "work")
    assert changes(shop) == {}
    shop.write("docs/adr/0001-a.md", record("Use Bower", "Deprecated"))
    shop.write("docs/adr/0005-a.md", record("Bundle with Vite", decision="It builds the front end in a second."))
    shop.git("rm", "-q", "docs/adr/0002-a.md")
    shop.commit()
    wanted = {"Use Bower": "retired", "Bundle with Vite": "added", "Use Postgres": "changed"}
    for _ in ("as reads say", "written down"):
        assert {title: change[0] for title, change in changes(shop).items()} == wanted
        assert not [problem for problem in shop.forge.check("main")["problems"] if problem["severity"] == "error"]
        shop.forge.catch_up()
    assert shop.git("worktree", "list").count("\n") == 1


def test_touched_knowledge_has_every_role_symbols_and_strong_links(shop):
    shop.add("R1", "Replay webhooks", "## Steps\n\nRun it.\n", "runbook", related_files=["src/pay"])
    shop.add("D2", "Sending is quick", symbols=["send"])
    shop.add("D3", "Elsewhere", related_files=["web"])
    shop.write("docs/adr/0007-cents.md", record("7. Use cents"))
    shop.write("src/money.py", "# See docs/adr/0007-cents.md\nRATE = 1\n")
    shop.write("web/a.js", "")
    shop.commit()
    shop.forge.import_documents(["docs/adr"], accept=True)
    shop.write(CODE, "def send(event):\n    return post(event, tries=4)\n")
    shop.write("src/money.py", "# See docs/adr/0007-cents.md\nRATE = 2\n")
    touched = {item["title"]: item["files"] or item["why"] for item in shop.forge.check("HEAD")["touched"]}
    assert sorted(touched.values()) == [["anchored to send"], ["src/money.py"], [CODE], [CODE]]


def test_steps_that_a_rebase_interleaves_are_no_fault(shop):
    shop.git("checkout", "-qb", "work")
    assert shop.forge.review(["D1"], "On the branch")["commit"]
    shop.git("checkout", "-q", "main")
    assert shop.run("archive", "D1").returncode == 0
    shop.git("rebase", "-q", "main", "work")
    assert shop.forge.check("main")["problems"] == []


def test_a_shallow_clone_compares_only_what_it_can(shop, tmp_path):
    shop.git("checkout", "-qb", "work")
    shop.forge.move("archive", ["D1"])
    shop.commit()
    shop.git("checkout", "-q", "main")
    shop.forge.note("Written on main")
    shop.commit()
    shop.git("checkout", "-qb", "pull-request")
    shop.git("merge", "-q", "--no-edit", "work")
    shop.git("clone", "-q", "--depth=1", "--no-single-branch", shop.root.as_uri(), str(tmp_path / "ci"))
    clone = Project(tmp_path / "ci", git_init=False)
    assert changes(clone, "origin/main") == {RETRY: ("retired", "active → archived")}
    clone.git("checkout", "-q", "work")
    report = clone.forge.check("origin/main")
    assert report["markdown"].startswith("**Not checked.** This clone is shallow")
    assert [problem["why"][:21] for problem in report["problems"]] == ["This clone is shallow"]


def test_an_items_text_cannot_break_out_of_the_report(shop):
    file = shop.root / shop.forge.show("D1")["path"]
    file.write_text(file.read_text() + "\n```\n@everyone <img src=x>\n")
    lines = shop.forge.check("HEAD")["markdown"].split("\n")
    assert lines[-5:] == ["  ```diff", "  +", "  + ```", "  + @everyone <img src=x>", "  ```"]
