"""The knowledge behind a file, a folder or one line of code, whatever its status."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import KNOWLEDGE, Location
from forge_tui.core.model.views.browse_views import WhyAnswer, WhyItem
from forge_tui.gates.recall.import_reach import import_signals, may_be_in
from forge_tui.gates.recall.query import Question, parse_query
from forge_tui.gates.recall.ranking import Staleness, successors
from forge_tui.gates.recall.signals import Signal, Signals, exact_signals
from forge_tui.index.catalog import Catalog, Row
from forge_tui.index.code_links.grounds import Link
from forge_tui.index.graph.graph import Graph
from forge_tui.index.graph.outline import Definition
from forge_tui.index.terms import symbol_key

_ENCLOSES, _DEFINES, _ELSEWHERE = 6.0, 4.0, 0.8
_LINKED, _LINKED_TO_FOLDER = 0.25, 0.1
"""Times a link's strength, which leaves it under an anchor on the file."""


def why(
    catalog: Catalog,
    location: Location,
    path: str,
    line: int | None,
    links: dict[str, list[Link]],
    staleness: Staleness,
) -> WhyAnswer:
    file = location.inside(path)
    if file is None:
        raise ForgeError("outside", f"{path} is outside the repository.", "Name one of its files or folders.")
    if file == location.root:
        raise ForgeError(
            "invalid", "That is the whole repository.", "Name a file or folder, or run `forge-memory map`."
        )
    if line is not None and file.exists():
        _require_line(location, path, line)
    with Graph(location) as graph:
        defined, imports = graph.definitions(path), graph.imports(path)
    around = [found for found in defined if line is not None and found.first_line <= line <= found.last_line]
    signals = _signals(catalog, path, line, defined, around)
    broad, exact = (import_signals(catalog, {path: imports}, folders) for folders in (True, False))
    for number, row in catalog.rows_numbered(broad).items():
        if not signals.get(number) and (row.role == "constraint" or number in exact):
            signals[number].append(broad[number])
    for number, signal in _linked(catalog, path, links):
        signals[number].append(signal)
    rows = {number: row for number, row in catalog.rows_numbered(signals).items() if row.status != "archived"}
    _follow_history(catalog, rows, signals)
    if not rows and not file.exists():
        raise ForgeError("not_found", f"{path} does not exist, and no item names it.", "Check the path.")
    order = sorted(rows.values(), key=lambda r: (bool(r.withheld), -max(s.score for s in signals[r.number]), r.id))
    return {
        "path": path,
        "line": line,
        "symbols": [found.name for found in around],
        "imports": sorted(imports),
        "items": [_entry(catalog, row, signals[row.number], staleness) for row in order],
    }


def _require_line(location: Location, path: str, line: int) -> None:
    file, lines = location.root / path, None
    if file.is_file():
        with suppress(OSError), file.open("rb") as stream:
            lines = sum(1 for _ in stream)
    if lines is None:
        raise ForgeError("invalid", f"{path} is no file that can be read, so it has no line {line}.", "Leave it out.")
    if not 0 < line <= lines:
        raise ForgeError("invalid", f"{path} has no line {line}.", f"Give one from 1 to {lines}, or leave it out.")


def _signals(
    catalog: Catalog, path: str, line: int | None, defined: Sequence[Definition], around: Sequence[Definition]
) -> Signals:
    exact = exact_signals(catalog, parse_query(Question(files=[path]), {}))
    signals: Signals = defaultdict(list)
    for number, found in exact.items():
        if direct := [signal for signal in found if signal.kind == "anchor" and signal.clears]:
            signals[number] = direct
    for _, number in catalog.keyed("source", [path]):
        signals[number].append(Signal("source", "imported from this document", _DEFINES))
    named: Signals = defaultdict(list)
    for number, symbol, definition in _symbols(catalog, path, defined):
        if definition in around:
            named[number].append(Signal("symbol", f"anchored to {symbol}, which holds line {line}", _ENCLOSES))
        else:
            place = f"anchored to {symbol}, at line {definition.first_line}"
            named[number].append(Signal("symbol", place, _ELSEWHERE if line else _DEFINES))
    for number, found in named.items():
        if line is None or any(signal.score == _ENCLOSES for signal in found):
            signals[number] += found
        elif number in signals:  # Its symbols narrow it to other lines of this file.
            signals[number] = [signal._replace(score=_ELSEWHERE) for signal in (*signals[number], *found)]
    return signals


def _linked(catalog: Catalog, path: str, links: dict[str, list[Link]]) -> Iterator[tuple[int, Signal]]:
    """Each item's strongest link to the path itself, to a file in it, or to the folder that it lies in."""
    for row in catalog.rows(KNOWLEDGE):
        found = []
        for link in links.get(row.path, ()):
            if link.path == path:
                found.append(Signal("linked", link.why, _LINKED * link.strength))
            elif link.path.startswith(f"{path}/"):
                found.append(Signal("linked", f"{link.path}: {link.why}", _LINKED * link.strength))
            elif link.path == path.rpartition("/")[0]:
                found.append(Signal("linked", f"{link.path}/: {link.why}", _LINKED_TO_FOLDER * link.strength))
        if found:
            yield row.number, max(found, key=lambda signal: signal.score)


def _symbols(catalog: Catalog, path: str, defined: Sequence[Definition]) -> Iterator[tuple[int, str, Definition]]:
    by_name = defaultdict(list)
    for definition in defined:
        by_name[definition.name.rpartition(".")[2]].append(definition)
    module = path.rpartition(".")[0].replace("/", ".")
    for symbol, number in catalog.keyed("symbol", by_name):
        key = symbol_key(symbol)
        for definition in by_name[key.rpartition(".")[2]]:
            spellings = (f".{module}.{definition.name}", f".{module.rpartition('.')[0]}.{definition.name}")
            if any(full.endswith(f".{key}") for full in spellings) and may_be_in(catalog, number, path):
                yield number, symbol, definition


def _follow_history(catalog: Catalog, rows: dict[int, Row], signals: Signals) -> None:
    """Add what replaced each older decision, and say what each item replaced."""
    told: set[tuple[int, int]] = set()
    for old in [row for row in rows.values() if row.status == "superseded"]:
        strongest = max(signals[old.number], key=lambda signal: signal.score)
        for new in successors(catalog, old, set()):
            rows[new.number] = new
            told.add((new.number, old.number))
            signals[new.number].append(Signal("successor", f"replaces {old.id} ({old.title})", strongest.score))
            signals[old.number].append(Signal("successor", f"replaced by {new.id} ({new.title})", 0))
    for new in rows.values():
        named = catalog.view(new.number)["supersedes"]
        for old in (row for name in named for row in catalog.rows_with_id(name, KNOWLEDGE)):
            if (new.number, old.number) not in told:
                signals[new.number].append(Signal("successor", f"replaces {old.id} ({old.title})", 0))


def _entry(catalog: Catalog, row: Row, signals: list[Signal], staleness: Staleness) -> WhyItem:
    view = catalog.view(row.number)
    reasons = [signal.detail for signal in sorted(signals, key=lambda signal: -signal.score)]
    due = [entry["detail"] for entry in staleness(view)] if not row.withheld else []
    return {**view, "why": list(dict.fromkeys(reasons)), "stale": bool(due), "stale_because": due}
