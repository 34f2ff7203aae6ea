"""Whether a recall needs the graph at all."""

from forge_tui.index.catalog import Catalog


def has_anchored_constraint(catalog: Catalog) -> bool:
    query = """SELECT 1 FROM keys CROSS JOIN files USING (number)
        WHERE keys.kind IN ('anchor', 'symbol') AND role = 'constraint' LIMIT 1"""
    return bool(catalog.db.execute(query).fetchone())
