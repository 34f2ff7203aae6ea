"""Exact evidence that an item bears on a task: anchors, symbols, triggers, scope and mentions."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from forge_tui.core.model.views.recall_views import SignalKind
from forge_tui.gates.recall.query import Query, apart_from_cjk
from forge_tui.index.anchors import anchor_key, applies, covers, is_glob, keys_for, names_file, without_extension
from forge_tui.index.searchable import Searchable
from forge_tui.index.terms import symbol_key, terms, words

_OTHERS_CODE = {"site-packages", "dist-packages", "node_modules"}
_FEW_TOPICS = 3
"""Of a rule file with more topics than these, most have nothing to do with any one file that it covers."""


class Signal(NamedTuple):
    kind: SignalKind
    detail: str
    score: float
    clears: bool = False
    """Whether this alone lets the item through."""


Signals = dict[int, list[Signal]]


def exact_signals(catalog: Searchable, query: Query, imported: dict[int, Signal] | None = None) -> Signals:
    """The strongest signal of each kind, by item. An import counts only for an item that nothing names directly."""
    best: dict[tuple[int, SignalKind], Signal] = {}
    for finder in (_anchors, _symbols, _triggers, _scopes, _modules, _mentions):
        for number, signal in finder(catalog, query):
            if (number, signal.kind) not in best or signal.score > best[number, signal.kind].score:
                best[number, signal.kind] = signal
    by_item: Signals = defaultdict(list)
    for (number, _), signal in best.items():
        by_item[number].append(signal)
    for number, signal in (imported or {}).items():
        if not any(direct.clears for direct in by_item[number]):
            by_item[number].append(signal)
    return by_item


def anchored_to(catalog: Searchable, files: Sequence[str]) -> dict[int, float]:
    """The items whose anchors cover one of the files, each with its best score."""
    found = _on_paths(catalog, dict.fromkeys(files, True), files)
    return {number: score for score, number in sorted((s.score, number) for number, s in found if s.clears)}


def triggered_by(catalog: Searchable, text: str) -> list[int]:
    return [number for number, _ in _triggers_in(catalog, text)]


def shared(keyed: Iterable[tuple[str, int]]) -> Iterator[tuple[str, list[int], float]]:
    """Each written value, the items that have it, and its rarity: 1 if only one has."""
    items = defaultdict(list)
    for written, number in keyed:
        items[written].append(number)
    return ((written, numbers, 1 / (1 + math.log(len(numbers)) / 2)) for written, numbers in items.items())


def _tails(catalog: Searchable, paths: list[str]) -> Iterator[str]:
    """A trace has another machine's paths, so any tail of one may be ours, if it starts as some anchor does."""
    # What is left of a URL starts with two slashes.
    split = [path.strip("/").split("/") for path in paths if not path.startswith("//")]
    split = [parts for parts in split if _OTHERS_CODE.isdisjoint(parts)]
    names = {part for parts in split for part in parts}
    roots = catalog.keys_among("root", {"", *names, *map(without_extension, names)})
    for parts in split:
        for start in range(max(1, len(parts) - 1)):
            if parts[start] in roots or without_extension(parts[start]) in roots or ("" in roots and not start):
                yield "/".join(parts[start:])
    # A file at the root has no folder to know it by, so only an absolute path may end in one.
    absolute = (
        path.rpartition("/")[2]
        for path in paths
        if re.match("/[^/]", path) and _OTHERS_CODE.isdisjoint(path.split("/"))
    )
    yield from (name for name in absolute if name in roots and "." in name)


def _anchors(catalog: Searchable, query: Query) -> Iterator[tuple[int, Signal]]:
    paths = dict.fromkeys(_tails(catalog, query.paths_in_text), False) | dict.fromkeys(query.question.files, True)
    return _on_paths(catalog, paths, query.question.files)


def _on_paths(catalog: Searchable, paths: dict[str, bool], files: Sequence[str]) -> Iterator[tuple[int, Signal]]:
    """`paths` says of each whether it was given as a file, and not picked out of some text."""
    by_key = defaultdict(list)
    for path in paths:
        for key in keys_for(path):
            by_key[key].append(path)
    exceptions = defaultdict(list)
    for glob, number in catalog.keyed("except", by_key):
        exceptions[number].append(f"!{glob}")
    topics = {anchor: set(numbers) for anchor, numbers, _ in shared(catalog.keyed("topic", by_key))}
    for anchor, numbers, rarity in shared(catalog.keyed("anchor", by_key)):
        key = anchor_key(anchor)
        # `*.js` is not matched by a word such as "Node.js".
        covered = [path for path in by_key[key] if (paths[path] or key or "/" in path) and covers(anchor, path)]
        if covered:
            exact = not is_glob(anchor) and any(names_file(anchor, path) for path in covered)
            depth = key.count("/") + 1 if key else 0
            score = (5.0 if exact else min(1.8, 0.4 + 0.45 * depth)) * rarity
            detail = f"anchored to {anchor}" + ("" if exact else f", which covers {covered[0]}")
            for number in numbers:
                if number not in exceptions or any(applies([anchor, *exceptions[number]], path) for path in covered):
                    is_crowded = len(topics.get(anchor, ())) > _FEW_TOPICS and number in topics[anchor]
                    yield number, Signal("anchor", detail, 0 if is_crowded else score, not is_crowded)
    for folder in (path for path in files if "." not in path.rpartition("/")[2][1:]):
        for anchor, numbers, rarity in shared(catalog.keyed_under("anchor", folder)):
            signal = Signal("anchor", f"anchored to {anchor}, inside {folder}", 0.8 * rarity, True)
            yield from ((number, signal) for number in numbers)


def _symbols(catalog: Searchable, query: Query) -> Iterator[tuple[int, Signal]]:
    names = {symbol.rpartition(".")[2] for symbol in query.symbols}
    given = set(map(symbol_key, query.question.symbols))
    for symbol, numbers, rarity in shared(catalog.keyed("symbol", names)):
        key = symbol_key(symbol)
        named = {asked for asked in query.symbols if f".{asked}".endswith(f".{key}") or key.endswith(f".{asked}")}
        # A bare `send` that was picked out of some text could be anybody's.
        sure = bool(named & given) or any(
            not (min(asked, key, key=len).isalpha() and key.rpartition(".")[2].islower()) for asked in named
        )
        if named:
            signal = Signal("symbol", f"anchored to {symbol}", (4.0 if sure else 0.3) * rarity, sure)
            yield from ((number, signal) for number in numbers)


def _triggers(catalog: Searchable, query: Query) -> Iterator[tuple[int, Signal]]:
    return _triggers_in(catalog, query.question.text)


def _triggers_in(catalog: Searchable, text: str) -> Iterator[tuple[int, Signal]]:
    keyed = catalog.keyed("trigger", {"", *terms(text)}) if text else []
    said = _flat(text) if keyed else ""
    for trigger, numbers, rarity in shared(keyed):
        wanted = _flat(trigger) if trigger.isascii() else _flat(trigger).strip()  # Chinese has no word ends.
        if wanted.strip() and wanted in said:
            yield from (
                (number, Signal("trigger", f'triggered by "{trigger}"', 5 * rarity, True)) for number in numbers
            )


def _flat(text: str) -> str:
    return f" {' '.join(words(apart_from_cjk(text.casefold())))} "


def _scopes(catalog: Searchable, query: Query) -> Iterator[tuple[int, Signal]]:
    if query.question.scope:
        for scope, numbers, rarity in shared(catalog.keyed("scope", [query.question.scope.casefold().strip("/")])):
            yield from ((number, Signal("scope", f"in scope {scope}", 0.3 * rarity)) for number in numbers)


def _modules(catalog: Searchable, query: Query) -> Iterator[tuple[int, Signal]]:
    """A scope such as `payments/webhooks` that is spelled out in a file's path."""
    paths = [without_extension(path).casefold() for path in query.question.files]
    for scope, numbers, rarity in shared(catalog.keyed("module", {p for path in paths for p in path.split("/")})):
        if any(f"/{scope.casefold()}/" in f"/{path}/" for path in paths):
            signal = Signal("module", f"its scope {scope} is in the files' paths", 0.3 * rarity)
            yield from ((number, signal) for number in numbers)


def _mentions(catalog: Searchable, query: Query) -> Iterator[tuple[int, Signal]]:
    named = {*query.question.files, *query.paths_in_text, *query.symbols}
    for mention, numbers, rarity in shared(catalog.keyed("mention", named)):
        yield from ((number, Signal("mention", f"mentions {mention}", 0.1 * rarity)) for number in numbers)
