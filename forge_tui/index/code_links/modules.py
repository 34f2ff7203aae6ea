"""The team's own names for the parts of its code, which serve as scopes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from forge_tui.index.anchors import without_extension

# Folders that hold packages, and say nothing themselves.
_CONTAINERS = "src source lib libs pkg packages services modules crates internal x main java kotlin scala python"
CONTAINERS = frozenset(_CONTAINERS.split())
_SCHEMAS = re.compile(r"protos?(?:/|$)")
_ANYBODYS = frozenset(
    ("", "type", "util", "common", "core", "base", "data", "model", "tool", "script", "version", "config")
)
"""Names of modules that all the others use, and that any record may touch on."""
_FRONT_FILES = ("__init__", "__main__", "index", "mod", "lib", "main", "setup")
_NEARLY_ALL, _LARGE = 0.7, 0.25
"""Shares of the code. A folder with nearly all of it names nothing, and a large one is told apart further."""
_FEW_FILES, _MANY_FILES = 20, 60
_DEEPEST = 2
_RUNNER_UP = 0.5
"""The share of the best module's weight at which another one is a scope too."""
_MOST_SCOPES = 3


class Modules:
    def __init__(self, code: Sequence[str]) -> None:
        self._sizes = Counter(folder for path in code for folder in _folders_above(path))
        self._total = len(code)
        top = [folder for folder, size in self._sizes.items() if size >= self._total * _NEARLY_ALL]
        # In a handful of files, the one folder that there is may well be a module.
        self._top = {folder for folder in top if self._total >= _FEW_FILES or self._has_modules(folder, code)}

    def _has_modules(self, folder: str, code: Sequence[str]) -> bool:
        return f"{folder}/__init__.py" in code or sum(other.rpartition("/")[0] == folder for other in self._sizes) > 1

    @cached_property
    def _folders_by_name(self) -> dict[str, str]:
        """Each module's folder, by the letters of its name. Of several, the outermost."""
        found: dict[str, str] = {}
        for folder in sorted(self._sizes, key=lambda folder: (folder.count("/"), -self._sizes[folder])):
            name = folder.rpartition("/")[2]
            if not _SCHEMAS.match(folder) and (self.of(folder, True) or "").rpartition("/")[2] == name:
                found.setdefault(_letters(name), folder)
        return found

    def named_in(self, title: str) -> list[str]:
        """The folders of the modules that a title spells out: "State sync" is `statesync`, and not `state`."""
        words, found = re.findall(r"[^\W_]+", title), []
        while words:
            names = (_letters("".join(words[:length])) for length in (3, 2, 1))
            length, name = next(((3 - at, n) for at, n in enumerate(names) if n in self._folders_by_name), (1, ""))
            if name and name not in _ANYBODYS:
                found.append(self._folders_by_name[name])
            del words[:length]
        return list(dict.fromkeys(found))

    def share_of(self, folder: str) -> float:
        return self._sizes[folder] / max(self._total, _FEW_FILES)

    def of(self, path: str, is_folder: bool = False) -> str | None:
        """None for a path that is in no module, such as a workflow or a file at the root."""
        names: list[str] = []
        folders = _folders_above(f"{path}/" if is_folder else path)
        if _SCHEMAS.match(path):  # Their folders mirror the modules that they belong to.
            mirrored = (self._folders_by_name.get(_letters(folder.rpartition("/")[2])) for folder in reversed(folders))
            return self.of(module, True) if (module := next(filter(None, mirrored), None)) else None
        for folder in folders:
            name = folder.rpartition("/")[2]
            if not self._sizes[folder]:
                return "/".join(names) or None
            if folder in self._top or name in CONTAINERS:
                continue
            names.append(name.replace(",", " "))
            if self._sizes[folder] < max(_MANY_FILES, self._total * _LARGE) or len(names) == _DEEPEST:
                break
        if names or is_folder or not folders:
            return "/".join(names) or None
        # In a flat package, each file is a module, and its tests belong to that.
        stem = re.sub(r"^test_|[._](?:tests?|spec|d)$", "", without_extension(path).rpartition("/")[2])
        return None if stem in _FRONT_FILES else stem.lstrip("_").replace(",", " ") or None

    def scopes(self, weights: Iterable[tuple[str | None, float]]) -> list[str]:
        """The modules that most of the weight is in. None, if it is spread over many."""
        totals: dict[str, float] = {}
        for module, weight in weights:
            if module:
                totals[module] = totals.get(module, 0) + weight * _weight_of(module)
        ranked = sorted(totals, key=lambda module: (-totals[module], module))
        best = [module for module in ranked if totals[module] >= totals[ranked[0]] * _RUNNER_UP]
        if len(best) > _MOST_SCOPES:
            best = list(dict.fromkeys(module.partition("/")[0] for module in best))
        best = [module for module in best if not any(other.startswith(f"{module}/") for other in best)]
        return best if len(best) <= _MOST_SCOPES else []


def _weight_of(module: str) -> float:
    return 0.5 if _letters(module.rpartition("/")[2]) in _ANYBODYS else 1


def _letters(name: str) -> str:
    """`27-interchain-accounts` and "Interchain account" come out the same."""
    return re.sub(r"^\d+|[\W_]", "", name.lower()).removesuffix("s")


def _folders_above(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]
