"""Resolving the imports of JavaScript and TypeScript: relative paths, `tsconfig.json` aliases and workspaces."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from forge_tui.core.errors import Json
from forge_tui.index.graph.folders import Folders, join
from forge_tui.index.graph.outline import Import

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json")
_MAX_EXTENDS = 5


def script_files(folders: Folders, path: str, entry: Import) -> Iterator[str]:
    module = entry.module.partition("?")[0]
    if module.startswith("."):
        yield script_at(folders, join(path, "..", module))
    elif not module.startswith(("node:", "/")):
        stems = (*_aliased(folders, path, module), *_in_workspace(folders, path, module))
        yield next(filter(None, (script_at(folders, stem) for stem in stems)), "")


def script_at(folders: Folders, stem: str) -> str:
    """The file that a path means, with or without its extension. TypeScript says `.js` for a `.ts` file."""
    bare = stem.rpartition(".")[0] if stem.endswith((".js", ".jsx", ".mjs", ".cjs")) else stem
    return folders.first([stem, *(base + suffix for base in (bare, join(stem, "index")) for suffix in _SUFFIXES)])


@lru_cache(maxsize=64)
def settings_in(text: str) -> Json:
    """A JSON object, which may have comments and trailing commas."""
    for noise in (r"//.*|/\*(?s:.*?)(?:\*/|\Z)", r",(?=\s*[}\]])"):
        text = re.sub(rf'("(?:[^"\\\n]|\\.)*+"?)|{noise}', lambda found: found[1] or "", text)
    try:
        return _table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def _table(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _texts(value: Any) -> list[str]:
    return [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, str)]


def _aliased(folders: Folders, path: str, module: str) -> Iterator[str]:
    file = folders.nearest(path, "tsconfig.json", "jsconfig.json")
    for _ in range(_MAX_EXTENDS):
        if not file:
            return
        settings = settings_in(folders.text(file))
        options = _table(settings.get("compilerOptions"))
        base = join(file, "..", *_texts(options.get("baseUrl")))
        for pattern, targets in sorted(_table(options.get("paths")).items(), key=lambda alias: -len(alias[0])):
            start, star, end = pattern.partition("*")
            if module == pattern or (star and module.startswith(start) and module.endswith(end)):
                middle = module[len(start) : len(module) - len(end)]
                yield from (join(base, target.replace("*", middle, 1)) for target in _texts(targets))
        if "baseUrl" in options:
            yield join(base, module)
        extended = (join(file, "..", name) for name in _texts(settings.get("extends")))
        file = folders.first(name + suffix for name in extended for suffix in ("", ".json"))


def _in_workspace(folders: Folders, path: str, module: str) -> Iterator[str]:
    parts = module.split("/")
    length = 2 if module.startswith("@") else 1
    name, inner = "/".join(parts[:length]), "/".join(parts[length:])
    for folder in folders.neighbours(path, name.rpartition("/")[2]):
        manifest = settings_in(folders.text(join(folder, "package.json")))
        if manifest.get("name") == name and "node_modules" not in folder.split("/"):
            yield from (join(folder, "src", inner), join(folder, inner))
            yield from (join(folder, main) for main in _texts(manifest.get("main")) if not inner)
