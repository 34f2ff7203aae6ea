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


def test_a_replay_finds_the_store_level_with_a_fresh_import_and_counts_what_falls_due_once(tmp_path):
    source = Sandbox(tmp_path / "source")
    source.run("git", "init")

    def commit(files):
        write_files(source.work, files)
        source.run("git", "add", "--all")
        source.run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Step")

    def record(title, status, text):
        return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nIt came up.\n\n## Decision\n\n{text}\n"

    ranking = record("1. Rank peers", "Accepted", "We call `score_peer` for each.")
    commit({"docs/adr/0001-rank.md": ranking, "src/a.py": "def score_peer():\n    return 1\n"})
    commit({"docs/adr/0002-utc.md": record("2. Use UTC", "Accepted", "Times are stored in UTC."), "src/a.py": ""})
    commit({"README": "Elsewhere"})
    steps = replay(source.work, tmp_path / "scratch", back=2, steps=2)
    assert [dict(+step.counts) for step in steps] == [
        {"items": 1},
        {"items": 2, "behind": 1, "newly due": 1},
        {"items": 2, "behind": 1},
    ]
