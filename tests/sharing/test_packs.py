import shutil

import pytest

from forge_tui.core.errors import ForgeError
from tests.gates.deposits import RETRY, body, change, stock
from tests.project import Project
from tests.workbench.driver import story, workbench

FIVE, UTC = RETRY.replace("3", "5"), "Store every timestamp in UTC"


class Publisher(Project):
    def publish(self):
        self.forge.export_pack(str(self.pack.root), "platform", ["pay"])
        self.pack.commit()
        return self.pack.root.as_uri()


@pytest.fixture
def platform(tmp_path):
    source = Publisher(tmp_path / "platform")
    source.pack = Project(tmp_path / "pack")
    source.forge.init()
    source.add("C9", UTC, role="constraint", scope="pay", related_files=["src/pay/**"], links=["D7"])
    source.add("D8", "Keep ledgers append-only", scope="pay/ledger", evidence=["docs/ledger.md"])
    source.add("D7", "The secret discount is 40 percent", scope="pay", private=True)
    source.add("D6", "Rank by sales", scope="search")
    source.forge.confirm(["C9"])
    return source


def test_a_pack_holds_the_chosen_scopes_and_nothing_private(platform):
    platform.publish()
    assert platform.pack.git("ls-files").split() == [
        ".forge-pack.json",
        "knowledge/constraint/C9.md",
        "knowledge/rationale/D8.md",
        "pack.toml",
    ]
    assert "D7" not in platform.pack.git("show")
    assert "Maintainer" not in platform.pack.git("show", "--format=")


def test_its_items_are_read_only_show_their_origin_and_bind_once_confirmed_here(project, platform):
    stock(project).forge.add_pack(platform.publish())
    (hit,) = project.forge.recall("append-only ledgers")["hits"]
    assert (hit["id"], hit["from_pack"]["version"]) == ("platform:D8", "0.1.0")
    assert "pack platform 0.1.0" in project.run("recall", "append-only ledgers").stdout
    assert "platform:C9 is a rule that may apply" in project.forge.recall("", ["src/pay/x.py"])["warnings"][0]
    project.forge.confirm(["platform:C9"])
    assert project.recall("", "src/pay/x.py") == ["platform:C9"]
    assert project.git("status", "--porcelain") == ""
    assert [problem for problem in project.forge.check()["problems"] if problem["severity"] == "error"] == []
    for attempt in (lambda f: f.edit("platform:D8", settings={"summary": "x"}), lambda f: f.forget("platform:D8", "x")):
        with pytest.raises(ForgeError, match="read-only"):
            attempt(project.forge)
    assert "belongs to a pack" in project.agent.deposit(change("platform:D8", "supplements", "More."))["reason"]
    project.forge.undo()
    assert project.recall("", "src/pay/x.py") == []


@story
async def test_an_update_waits_in_the_inbox_and_its_clash_becomes_a_conflict(project, platform):
    stock(project).forge.add_pack(platform.publish())
    project.forge.confirm(["platform:C9"])
    platform.add("D5", FIVE, body(FIVE), scope="pay")
    platform.forge.edit("C9", settings={"summary": "Store every timestamp in UTC, to the second"})
    platform.forge.confirm(["C9"])
    platform.publish()
    assert project.forge.update_packs()["ids"]
    assert "waits in the inbox" in project.forge.update_packs()["subject"]
    assert project.recall("retry a failed webhook") == ["D1"]
    async with workbench(project.forge) as bench:
        await bench.press("2")
        assert "+summary: Store every timestamp in UTC, to the second" in bench.screen
        await bench.type(["a"])
        await bench.type(["escape", "3", "<", *"Ours holds", "enter"])
    assert project.forge.packs()["items"][0]["version"] == "0.1.1"
    assert project.forge.inbox()["items"] == []
    assert [project.forge.show(f"platform:{key}")["withheld"] for key in ("D5", "C9")] == ["superseded", "voided"]
    assert project.recall("retry a failed webhook") == ["D1"]
    assert project.git("status", "--porcelain") == ""


def test_a_clone_syncs_the_pinned_commit_and_then_needs_no_network(project, platform, tmp_path):
    project.forge.add_pack(f"{platform.publish()}@main")
    platform.add("D5", FIVE, scope="pay")
    platform.publish()
    project.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone", git_init=False)
    assert "pack sync" in clone.forge.recall("append-only ledgers")["warnings"][0]
    assert clone.agent.sync_packs()["items"][0]["items"] == 2
    shutil.rmtree(platform.pack.root)
    with pytest.raises(ForgeError, match="Cannot fetch"):
        clone.forge.update_packs()
    assert clone.forge.sync_packs()["items"][0]["fetched"]
    assert clone.recall("append-only ledgers") == ["platform:D8"]
    before = project.git("show", "HEAD~1:.forge/config.toml")
    clone.forge.remove_pack("platform")
    assert (clone.root / ".forge/config.toml").read_text() == before
    assert clone.recall("append-only ledgers") == []


def test_nothing_in_a_pack_runs_escapes_or_confirms_itself(project, platform, tmp_path):
    url, pack = platform.publish(), platform.pack
    rule = (platform.root / ".forge/knowledge/constraint/C9.md").read_text()
    pack.write("knowledge/a.md", rule.replace("C9", "C1").replace("links:", "enforce: {forbid: x}\nsupersedes:"))
    pack.write("knowledge/b.md", rule.replace("C9", "..:x"))
    (pack.root / "knowledge/link.md").symlink_to(platform.root / ".forge/knowledge/rationale/D7.md")
    pack.write("skills/deploy/SKILL.md", "---\nname: other\nhooks: run\n---\nFirst !`touch ran`\n```!\nls\n```\n")
    pack.write("skills/deploy/run.sh", "touch ran\n")
    pack.commit()
    assert "knowledge/b.md" in project.forge.add_pack(url)["warnings"][0]
    theirs = {item["id"]: item for item in project.forge.items()["items"] if item["from_pack"]}
    assert sorted(theirs) == ["platform:C1", "platform:C9", "platform:D8"]
    assert [theirs["platform:C1"][key] for key in ("withheld", "enforce", "supersedes")] == ["unconfirmed", None, []]
    project.forge.sync_packs(skills="skills")
    (skill,) = (file for file in (project.root / "skills").rglob("*") if file.is_file())
    assert not any(text in skill.read_text() for text in ("hooks", "!`", "```!"))
    for address in (f"ext::touch {tmp_path}/ran", "--upload-pack=touch ran"):
        with pytest.raises(ForgeError):
            project.forge.add_pack(address)
    assert not list(tmp_path.rglob("ran"))


def test_an_agent_cannot_add_a_pack_and_a_config_cannot_name_a_folder(project, platform):
    with pytest.raises(ForgeError, match="Only a person"):
        project.agent.add_pack(platform.publish())
    project.write(".forge/config.toml", f'[packs."../x"]\nurl = "u"\ncommit = "{"a" * 40}"\n')
    with pytest.raises(ForgeError, match=r"config\.toml:1  packs"):
        project.forge.sync_packs()


def errors(project, base=None):
    return [problem["why"] for problem in project.forge.check(base)["problems"] if problem["severity"] == "error"]


@pytest.fixture
def disputed(project, platform):
    """The pack's D5 contradicts our D1."""
    platform.add("D5", FIVE, body(FIVE), scope="pay")
    return stock(project).forge.add_pack(platform.publish())["ids"][0]


def take_update(project, platform):
    platform.publish()
    return project.forge.accept(project.forge.update_packs()["ids"])


@pytest.mark.parametrize(("keep", "status"), [(None, "active"), ("A", "active"), ("B", "needs-review")])
def test_when_a_pack_drops_a_disputed_item_nothing_is_left_dangling(project, platform, disputed, keep, status):
    if keep:
        project.forge.resolve(disputed, "keep", "So", keep=keep)
    platform.forge.move("archive", ["D5"])
    take_update(project, platform)
    assert project.forge.show("D1")["status"] == status
    assert project.forge.conflicts()["items"] == []
    assert errors(project, "HEAD~1") == []
    assert project.recall("retry a failed webhook") == ["D1"]


def test_a_reworded_side_is_raised_afresh(project, platform, disputed):
    platform.add("D5", FIVE.replace("5", "9"), body(FIVE.replace("5", "9")), scope="pay")
    take_update(project, platform)
    assert [c["sides"]["B"]["claim"] for c in project.forge.conflicts()["items"]] == [FIVE.replace("5", "9")]


def test_a_clone_rules_only_once_it_has_the_pack_and_survives_a_rewritten_one(project, platform, disputed, tmp_path):
    project.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone", git_init=False)
    for attempt in (lambda f: f.resolve(disputed, "keep", "So", keep="A"), lambda f: f.show("platform:D5")):
        with pytest.raises(ForgeError, match="pack sync"):
            attempt(clone.forge)
    platform.pack.git("commit", "-q", "--amend", "-m", "rewritten")
    clone.forge.accept(clone.forge.update_packs()["ids"])
    assert clone.forge.show("platform:D5")["status"] == "active"


def test_a_branch_review_names_what_happens_to_a_packs_rule(project, platform):
    project.forge.add_pack(platform.publish())
    project.forge.confirm(["platform:C9"])

    def changes():
        return {entry["id"]: entry["changes"] for entry in project.forge.check("HEAD~1")["constraints"]}

    assert changes() == {"platform:C9": ["newly confirmed by human:Maintainer"]}
    project.commit()
    assert changes() == {}
    project.forge.move("archive", ["platform:C9"])
    assert changes() == {"platform:C9": ["retired: it is now archived"]}
    project.forge.remove_pack("platform")
    assert changes() == {"platform": ["removed"], "platform:C9": ["removed"]}
