from contextlib import closing

from benchmarks.store import generate, write_store
from forge_tui.core.actor import Actor
from forge_tui.core.roles import ROLES
from forge_tui.forge import Forge


def test_the_generated_store_is_seeded_varied_and_readable(tmp_path):
    items, again, other = (generate(120, seed) for seed in (1, 1, 2))
    assert [item.doc.text for item in items] == [item.doc.text for item in again] != [item.doc.text for item in other]
    assert {item.role for item in items} == set(ROLES)
    write_store(tmp_path / "store", items)
    with closing(Forge(tmp_path / "store", Actor.agent())) as forge:
        assert forge.problems() == []
        rows = forge.rows("knowledge")
    assert len(rows) == 120 and {row.withheld for row in rows} == {"", "superseded"}
