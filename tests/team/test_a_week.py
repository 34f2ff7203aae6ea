"""Three people and their agents, through a bare remote, with no merge driver. Any Git command that stops fails it."""

from forge_tui.core.actor import Actor
from forge_tui.forge import Forge
from tests.gates.deposits import CODE, RETRY, change, proposal

LESSONS = {
    "carts": ("Keep carts in Redis", "Loading a cart took seconds.", "Memory is quick."),
    "money": ("Store amounts as integer cents", "Floats lost pennies.", "Integers add up exactly."),
    "mail": ("Send receipts from a nightly batch", "The mail server throttles bursts.", "Nobody waits for one."),
    "search": ("Rebuild the product index on deploy", "Stale results confused buyers.", "Deploys are frequent."),
    "fonts": ("Serve typefaces from our own host", "A foreign network leaked visitors.", "Privacy law asks it."),
}


def record(title, status, decision):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{decision}\n"


def agent_works(person, branch, *offers):
    """In a worktree of its own, which is gone afterwards. Its code stays on the branch."""
    folder = person.root.parent / f"{person.root.name}-{branch}"
    person.git("worktree", "add", "-q", "-b", branch, str(folder))
    agent = Forge(folder, Actor.agent("coder", "1"))
    (folder / f"{branch}.txt").write_text("work\n")
    person.git("-C", str(folder), "add", "-A")
    ids = [agent.deposit(offer)["id"] for offer in offers]
    agent.note(f"Worked on {branch}")
    person.git("-C", str(folder), "commit", "-qm", f"feat: {branch}")
    assert person.git("-C", str(folder), "show", "--name-only", "--format=").split() == [f"{branch}.txt"]
    agent.close()
    person.git("worktree", "remove", str(folder))
    return ids


def sync(person):
    person.git("pull", "-q", "--rebase")
    person.git("push", "-q")


def squash(person, branch):
    """As a hosting service does it."""
    person.git("checkout", "-q", "main")
    person.git("pull", "-q", "--rebase")
    person.git("merge", "-q", "--squash", branch)
    person.git("commit", "-qm", f"Merge {branch}")
    person.git("push", "-q")
    person.git("branch", "-qD", branch)


def inbox(person):
    return {item["id"] for item in person.forge.inbox()["items"]}


def test_a_week_has_no_conflict_that_people_did_not_have_and_loses_nothing(clone):
    team = ana, ben, cy = clone("ana"), clone("ben"), clone("cy")

    # Monday: Ana adopts the team's records, and each one's agent learns something.
    ana.write("docs/adr/0001-bower.md", record("1. Use Bower", "Accepted", "Bower fetches the scripts of the shop."))
    ana.commit()
    (bower,) = ana.forge.import_documents(["docs/adr"], accept=True)["ids"]
    for person in team:
        sync(person)
    carts, fonts = agent_works(ana, "carts", proposal(*LESSONS["carts"]), proposal(*LESSONS["fonts"]))
    money, costs = agent_works(
        ben, "money", proposal(*LESSONS["money"]), change("D1", "supplements", "## Costs\n\nSome events are lost.\n")
    )
    mail, clash = agent_works(cy, "mail", proposal(*LESSONS["mail"]), proposal(RETRY.replace("3", "5")))
    for person in team:
        person.git("gc", "-q", "--prune=now")
        person.forge.share()
    for person in team:
        person.git("fetch", "-q")
        assert inbox(person) == {carts, fonts, money, costs, mail}

    # Tuesday: Ana has a sitting, over what others' agents found too. Ben and Cy each review D1 on a branch.
    start, sitting = ana.git("rev-parse", "HEAD").strip(), ana.open(Actor.human())
    sitting.begin_sitting()
    sitting.accept([carts])
    sitting.accept([fonts])
    sitting.undo()
    sitting.reject([fonts], "We have no typefaces")
    sitting.accept([money])
    sitting.resolve(clash, "keep", "Three will do", keep="A")
    assert ana.git("rev-list", "--count", f"{start}..") == "1\n"
    sync(ana)
    for person, branch in ((ben, "money"), (cy, "mail")):
        person.git("checkout", "-q", branch)
        person.forge.review(["D1"], f"Checked for {branch}")
        person.git("fetch", "-q")
        assert inbox(person) == {costs, mail}

    # Wednesday: they change different parts of D1. Ben's branch is squashed, and Cy's is rebased and merged.
    ben.forge.accept([costs])
    cy.forge.edit("D1", cy.forge.editable("D1")["text"].replace("flooded the queue", "filled the disk"))
    cy.forge.edit("D1", settings={"owner": "@payments", "review_at": "2030-01-01"})
    cy.forge.accept([mail])
    squash(ben, "money")
    cy.git("pull", "-q", "--rebase", "origin", "main")
    report = cy.forge.check("origin/main")
    assert {item["id"]: item["change"] for item in report["items"]} == {"D1": "changed", mail: "added"}
    assert report["problems"] == []
    cy.git("checkout", "-q", "main")
    cy.git("merge", "-q", "--ff-only", "mail")
    sync(cy)

    # Thursday: a colleague without the tool replaces a record, and two people write that down at once.
    ben.write("docs/adr/0001-bower.md", record("1. Use Bower", "Deprecated", "Bower fetches the scripts of the shop."))
    ben.write("docs/adr/0002-vite.md", record("2. Bundle with Vite", "Accepted", "One quick build makes the assets."))
    ben.commit()
    for person in (ben, ana, cy):
        sync(person)
    assert bower not in ana.recall("Bower fetches scripts")
    (vite,) = set(ana.forge.catch_up()["ids"]) - {bower}
    assert vite in cy.forge.catch_up()["ids"]
    sync(ana)
    cy.git("pull", "-q", "--no-rebase", "--no-edit")
    cy.git("push", "-q")

    # Friday: Monday's old branch lands at last, and one more lesson is left to wait.
    squash(ana, "carts")
    (search,) = agent_works(ben, "search", proposal(*LESSONS["search"]))
    for person in team:
        person.forge.share()
    for person in (*team, *team):
        sync(person)

    assert len({person.git("rev-parse", "HEAD") for person in team}) == 1
    for person in (*team, clone("newcomer")):
        active = {item["id"] for item in person.forge.items()["items"] if item["status"] == "active"}
        assert active == {"D1", "C1", carts, money, mail, vite}
        assert inbox(person) == {search}
        assert (person.forge.conflicts()["items"], person.forge.check()["problems"]) == ([], [])
        retry = person.forge.show("D1")["body"]
        assert "Some events are lost" in retry
        assert "filled the disk" in retry
        reasons = {step["why"] for step in person.forge.history("D1")["revisions"]}
        assert reasons >= {"Checked for money", "Checked for mail"}
        notes = "".join(file.read_text() for file in person.root.glob(".forge/log/*/*"))
        assert [notes.count(f"Worked on {branch}") for branch in ("carts", "money", "mail")] == [1, 1, 1]
        assert person.agent.deposit(proposal(*LESSONS["fonts"]))["outcome"] == "skip"
        assert "D1" in person.recall("", CODE)
        assert person.git("status", "--porcelain") == ""
