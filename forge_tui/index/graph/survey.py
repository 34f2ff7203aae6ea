"""A first look at a repository: where its programs start, and its modules. The work is bounded, whatever its size."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from forge_tui.index.graph.folders import Folders, join
from forge_tui.index.graph.graph import Graph
from forge_tui.index.graph.outline import Import, language_of
from forge_tui.index.graph.resolving import resolve
from forge_tui.index.graph.scripts import script_at, settings_in

MAX_FILES, MAX_BYTES = 300, 2_000_000
_MAX_MODULES, _MAX_MANIFESTS = 15, 20
_ASIDE = re.compile(
    r"(?i)(?:^|/)(?:\.[^/]+|node_modules|_?vendor(?:ed)?|third[_-]?party|site-packages|venv|dist|build|target"
    r"|_*tests?_*|testdata|_*fixtures?_*|_*mocks?_*|e2e|spec|(?<!com/)(?<!org/)_?(?:examples?|samples?)|docs?"
    r"|bench(?:es|marks?)?|migrations)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|setup\.py|build\.rs)$|[._](?:tests?|spec|min|config|pb2?|d)\.\w+$"
)
_STARTS = ("__main__", "main", "cli", "app", "server", "manage", "lib", "index")


class Module(NamedTuple):
    path: str
    files: int
    names: list[str]
    """Its definitions, those that others import most first."""
    uses: list[str]


class Survey(NamedTuple):
    entries: dict[str, str]
    """Why a program or a library starts at each file."""
    central: list[tuple[str, int]]
    """The files that most others import, and how many."""
    modules: list[Module]
    read: int
    total: int


def survey(graph: Graph, files: Sequence[str]) -> Survey:
    ours = [path for path in files if not _ASIDE.search(path) and path.isprintable()]
    code = [path for path in ours if language_of(path)]
    groups = _modules(code)
    owner = {path: module for module, paths in groups.items() for path in paths}
    entries: dict[str, str] = {}
    for path, why in _declared(graph.folders, ours):
        entries.setdefault(path, why)
    sample = list(_sample(graph, [*entries, *_in_turns(groups)]))
    imported = Counter[str]()
    uses, wanted = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for path in sample:
        reached = {file for file, _ in graph.direct_imports(path) if file in owner}
        imported.update(sorted(reached))
        uses[owner.get(path, "")].update(sorted({owner[file] for file in reached} - {owner.get(path)}))
        for file, names in graph.direct_imports(path):
            wanted[owner.get(file, "")].update(name for name in names if file in owner and _is_telling(name))
    # A module that others import runs only to try itself out.
    programs = (p for p in sample if p.endswith("__main__.py") or (graph.outlines.of(p).runs and not imported[p]))
    for path in sorted(programs, key=_likeliest):
        entries.setdefault(path, "runs as a program")
    modules = [
        Module(name, len(paths), _names(graph, wanted[name], sorted({*paths} & {*sample})), [*_ranked(uses[name])])
        for name, paths in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))[:_MAX_MODULES]
    ]
    central = [(file, count) for file, count in imported.most_common() if count > 1 and not file.endswith(".go")]
    return Survey(entries, central, sorted(modules), len(owner.keys() & sample), len(code))


def _ranked(counts: Counter[str]) -> Iterator[str]:
    return (name for name, _ in counts.most_common())


def _is_telling(name: str) -> bool:
    return name.isidentifier() and not name.startswith("_") and len(name) > 2 and name not in ("main", "default")


def _names(graph: Graph, wanted: Counter[str], paths: list[str]) -> list[str]:
    sizes = Counter[str]()
    for definition in (found for path in paths for found in graph.definitions(path) if _is_telling(found.name)):
        sizes[definition.name] += definition.last_line - definition.first_line
    return sorted(sizes, key=lambda name: (-wanted[name], name[0].islower(), -sizes[name], name))


def _modules(code: list[str]) -> dict[str, list[str]]:
    """Top-level folders, but one that holds most of the code gives way to what is in it."""
    groups, pending = dict[str, list[str]](), [("", code)]
    while pending:
        folder, paths = pending.pop()
        inner = defaultdict(list)
        for path in paths:
            name, slash, _ = path.removeprefix(f"{folder}/").partition("/")
            inner[f"{folder}/{name}".lstrip("/") if slash else folder].append(path)
        for name, held in inner.items():
            if name != folder and len(held) * 2 > len(code):
                pending.append((name, held))
            elif name == folder and len(held) * 2 > len(code) and _are_modules(held, code):
                groups |= {path: [path] for path in held if not path.endswith("__init__.py")}
            elif len(held) > 1 or not held[0].endswith("__init__.py"):
                groups[(name or ".") if len(held) > 1 or held[0].endswith(".go") else held[0]] = held
    return groups


def _are_modules(held: list[str], code: list[str]) -> bool:
    """Whether each file of a flat folder is listed by itself. In Go and Java the folder is the unit."""
    return language_of(held[0]) not in ("go", "java") and (len(held) < _MAX_MODULES or len(held) > len(code) * 0.9)


def _likeliest(path: str) -> tuple[bool, int, str]:
    stem = path.rpartition("/")[2].partition(".")[0].lower()
    return stem not in _STARTS and not stem.endswith("application"), path.count("/"), path


def _in_turns(groups: dict[str, list[str]]) -> Iterator[str]:
    """A file of each module in turn, so that a sample covers them all. Likely starts come first."""
    queues = (sorted(paths, key=_likeliest)[:MAX_FILES] for paths in sorted(groups.values(), key=len, reverse=True))
    return (path for turn in zip_longest(*queues) for path in turn if path)


def _sample(graph: Graph, paths: list[str]) -> Iterator[str]:
    room = MAX_BYTES
    for path in [*dict.fromkeys(paths)][:MAX_FILES]:
        with suppress(OSError):
            if (size := (graph.folders.location.root / path).stat().st_size) <= room // 4:
                room -= size
                yield path


def _declared(folders: Folders, files: list[str]) -> Iterator[tuple[str, str]]:
    """The starts that the projects' own manifests name."""
    manifests = [path for path in files if path.rpartition("/")[2] in _MANIFESTS]
    for path in sorted(manifests, key=lambda path: path.count("/"))[:_MAX_MANIFESTS]:
        with suppress(ValueError, TypeError, AttributeError, RecursionError):  # One that is broken names none.
            found = _MANIFESTS[path.rpartition("/")[2]](folders, path)
            yield from ((file, why) for file, why in found if language_of(file))


def _python_starts(folders: Folders, path: str) -> Iterator[tuple[str, str]]:
    settings = tomllib.loads(folders.text(path))
    for table in (settings.get("project", {}), settings.get("tool", {}).get("poetry", {})):
        for name, target in table.get("scripts", {}).items():
            files = resolve(folders, join(path, "..", "setup.py"), Import(target.partition(":")[0].strip()))
            yield from ((file, f"the `{name}` command") for file in files)


def _script_starts(folders: Folders, path: str) -> Iterator[tuple[str, str]]:
    settings = settings_in(folders.text(path))
    name, commands = settings.get("name", "package"), settings.get("bin", {})
    for command, target in ({name: commands} if isinstance(commands, str) else commands).items():
        yield script_at(folders, join(path, "..", target)), f"the `{command}` command"
    stems = (join(path, "..", stem) for stem in ("src/index", settings.get("main", "index")))
    yield next(filter(None, (script_at(folders, stem) for stem in stems)), ""), f"the root of `{name}`"


def _rust_starts(folders: Folders, path: str) -> Iterator[tuple[str, str]]:
    name = tomllib.loads(folders.text(path)).get("package", {}).get("name", "crate")
    yield folders.first([join(path, "../src/main.rs")]), f"the `{name}` command"
    yield folders.first([join(path, "../src/lib.rs")]), f"the root of `{name}`"


_MANIFESTS = {"pyproject.toml": _python_starts, "package.json": _script_starts, "Cargo.toml": _rust_starts}
