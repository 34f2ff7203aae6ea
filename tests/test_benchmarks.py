from contextlib import closing

from benchmarks.processes import Sandbox
from benchmarks.replay import replay
from benchmarks.store import generate, write_files, write_store
from benchmarks.upkeep import prepare
from forge_tui.core.actor import Actor
from forge_tui.core.model.roles import ROLES
from forge_tui.forge import Forge


def test_the_generated_store_is_seeded_varied_and_readable(tmp_path):
    items, again, other = (generate(120, seed) for seed in (1, 1, 2))
    assert [item.doc.text for item in items] == [item.doc.text for item in again] != [item.doc.text for item in other]
    assert {item.role for item in items} == set(ROLES)
    write_store(tmp_path / "store", items)
    with closing(Forge(tmp_path / "store", Actor.agent())) as forge:
        assert forge.problems() == []
        rows = forge.listing(["knowledge"]).rows
    assert len(rows) == 120
    assert {row.withheld for row in rows} == {"", "superseded"}


def test_recall_finds_generated_items_although_their_code_is_absent(tmp_path):
    items = generate(60, 1)
    write_store(tmp_path, items)
    with closing(Forge(tmp_path, Actor.agent())) as forge:
        for item in [item for item in items if item.status == "active"][:10]:
            assert item.id in [hit["id"] for hit in forge.recall(item.title.lower())["hits"]]


def test_in_the_upkeep_store_only_items_with_edited_code_are_due(tmp_path):
    verified, expected = prepare(Sandbox(tmp_path), 1, 30, 100)
    with closing(Forge(tmp_path / "work", Actor.agent())) as forge:
        assert verified == 30
        assert expected
        assert {item["id"] for item in forge.due()["items"]} == expected
        assert {problem["severity"] for problem in forge.check()["problems"]} == {"warning"}


def test_a_replay_counts_each_change_once(tmp_path):
    source = Sandbox(tmp_path / "source")
    source.run("git", "init")

    def commit(files):
        write_files(source.work, files)
        source.run("git", "add", "--all")
        source.run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Step")

    code = "def one():\n    return 1\n\ndef two():\n    return 2\n"
    commit({"src/a.py": code, ".forge/config.toml": "format = 999\n"})
    commit({"src/a.py": f"# A comment\n{code}"})
    commit({"src/a.py": code.replace("2", "3")})
    commit({"README": "Elsewhere"})
    result = replay(source.work, tmp_path / "scratch", 1, dict.fromkeys(("symbol", "file", "folder"), 1.0))
    counted = {kind: (counts["items"], counts["naive"], counts["due"]) for kind, counts in result.counts.items()}
    assert counted == {"symbol": (2, 4, 1), "file": (1, 2, 1), "folder": (1, 2, 0)}
    assert all("+    return 3" in case.diff for case in result.cases)
