"""Evidence from the code graph: an item on a module bears, less strongly, on a file that imports it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from forge_tui.core.layout import Location
from forge_tui.gates.recall.signals import Signal, shared
from forge_tui.index.anchors import anchor_key, applies, covers, keys_for, names_file
from forge_tui.index.catalog import Catalog
from forge_tui.index.graph.outline import language_of
from forge_tui.index.terms import symbol_key

Imported = dict[str, set[str]]
"""Files, and the names taken from each."""
_EXACT, _BROAD = 0.7, 0.35
"""For an anchor on the imported file or name, and for a folder or glob around it."""
_MAX_FILES = 50


def reached_constraints(catalog: Catalog, location: Location, files: Sequence[str]) -> dict[int, Signal]:
    code = [path for path in files if language_of(path)][:_MAX_FILES]
    if not code or not catalog.has_anchored_constraint():
        return {}
    from forge_tui.index.graph.graph import Graph

    with Graph(location) as graph:
        found = import_signals(catalog, {path: graph.imports(path) for path in code})
    return {number: found[number] for number, row in catalog.rows_numbered(found).items() if row.role == "constraint"}


def import_signals(catalog: Catalog, imports: dict[str, Imported], broad: bool = True) -> dict[int, Signal]:
    """The strongest signal for each item, given what some files import. `broad` lets folders and globs count."""
    best: dict[int, Signal] = {}
    for path, imported in imports.items():
        for number, signal in (*_by_name(catalog, path, imported), *_by_file(catalog, path, imported, broad)):
            if number not in best or signal.score > best[number].score:
                best[number] = signal
    return best


def _by_file(catalog: Catalog, path: str, imported: Imported, broad: bool) -> Iterator[tuple[int, Signal]]:
    by_key = defaultdict(list)
    for file in imported:
        for key in keys_for(file)[1:]:  # A glob such as `*.py` is about no one module.
            by_key[key].append(file)
    for anchor, numbers, rarity in shared(catalog.keyed("anchor", by_key)):
        if file := next((file for file in by_key[anchor_key(anchor)] if covers(anchor, file)), ""):
            exact = names_file(anchor, file)
            detail = f"{path} imports {file}, " + ("to which it is anchored" if exact else f"which {anchor} covers")
            signal = Signal("import", detail, (_EXACT if exact else _BROAD) * rarity, True)
            yield from ((number, signal) for number in numbers if (exact or broad) and may_be_in(catalog, number, file))


def _by_name(catalog: Catalog, path: str, imported: Imported) -> Iterator[tuple[int, Signal]]:
    origins = {name: file for file, names in imported.items() for name in names}
    for symbol, numbers, rarity in shared(catalog.keyed("symbol", origins)):
        *outer, name = symbol_key(symbol).split(".")
        file = origins[name]
        # `Mailer.send` is not the `send` that a module offers, unless that module is `Mailer`.
        if outer and outer[-1] not in file.rpartition(".")[0].split("/"):
            continue
        signal = Signal(
            "import", f"{path} imports {name} from {file}, and it is anchored to that", _EXACT * rarity, True
        )
        yield from ((number, signal) for number in numbers if may_be_in(catalog, number, file))


def may_be_in(catalog: Catalog, number: int, path: str) -> bool:
    """An item that names files means the symbols in those, and no namesake elsewhere."""
    anchors = catalog.view(number)["related_files"]
    return not anchors or applies(anchors, path)
