"""The first text of the navigation and model skeletons, from the code graph."""

from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import one_line, plural
from forge_tui.core.model.roles import ROLES
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.graph.graph import Graph
from forge_tui.index.graph.survey import Module, Survey, survey
from forge_tui.operations.housekeeping import init

_ENTRIES, _CENTRAL, _NAMES, _USES = 8, 6, 4, 6


def start_store(store: Snapshot) -> tuple[Change, bool]:
    """Also says whether there was no store yet."""
    change = init(store, _prefilled)
    return change, bool(change.writes)


def _prefilled(store: Snapshot) -> dict[str, str]:
    with Graph(store.location) as graph:
        found = survey(graph, store.git.files())
    if not found.read:
        return {}
    starts = [f"- `{path}`: {why}" for path, why in found.entries.items()][:_ENTRIES]
    central = [f"- `{path}`: imported by {count} files" for path, count in found.central[:_CENTRAL]]
    largest = [_described(module) for module in sorted(found.modules, key=lambda module: -module.files)[:3]]
    navigation = {"Start here": starts or central or largest, "Reading order": central if starts else []}
    model = {
        "Responsibilities": [_described(module) for module in found.modules],
        "Dependencies": [f"- `{m.path}` imports {_listed(m.uses[:_USES])}" for m in found.modules if m.uses],
    }
    return {"navigation": _body("navigation", navigation, found), "model": _body("model", model, found)}


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _described(module: Module) -> str:
    size = f" ({plural(module.files, 'file')})" if module.files > 1 else ""
    return f"- `{module.path}`{size}" + (f": {_listed(module.names[:_NAMES])}" if module.names else "")


def _body(role: str, filled: dict[str, list[str]], found: Survey) -> str:
    extent = "the code" if found.read == found.total else f"{found.read} of {found.total} code files"
    blocks = [f"<!-- Drafted from {extent}. Before you accept it, add what the code cannot say. -->"]
    for name in ROLES[role].sections:
        blocks += [f"## {name}", "\n".join(one_line(line, 400) for line in filled.get(name, []))]
    return mask_secrets("\n\n".join(filter(None, blocks))) + "\n"
