"""Which of the repository's files an import means. This is worked out at each read, so a new file counts at once."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from forge_tui.core.errors import BadFile
from forge_tui.index.graph.folders import Folders, above, join
from forge_tui.index.graph.outline import EVERYTHING, Import, language_of
from forge_tui.index.graph.scripts import script_files

_JAVA_ROOT = "src/main/java"


def resolve(folders: Folders, path: str, entry: Import) -> list[str]:
    """Nothing, for another project's code."""
    return [found for found in dict.fromkeys(_RESOLVERS[language_of(path)](folders, path, entry)) if found]


def _python(folders: Folders, path: str, entry: Import) -> Iterator[str]:
    def module(stem: str) -> str:
        return folders.first([join(stem, "__init__.py"), f"{stem}.py", f"{stem}.pyi", join(stem, "__init__.pyi")])

    for root in _python_roots(folders, path, entry.module):
        stem = join(root, *entry.module.split("."))
        # In `from a import b`, b is a module or else a name in a.
        if any(found := [module(join(stem, name)) or module(stem) for name in entry.names] or [module(stem)]):
            yield from found
            return


def _python_roots(folders: Folders, path: str, module: str) -> Iterator[str]:
    dots, top = len(module) - len(module.lstrip(".")), module.partition(".")[0]
    if dots:
        yield from [*above(path)][dots - 1 : dots]
    elif top not in sys.stdlib_module_names:
        outside = [folder for folder in above(path) if not folder or "__init__.py" not in folders.listing(folder)]
        yield from (join(folder, inner) for folder in outside for inner in ("", "src", "lib"))
        projects = (f for f in folders.neighbours(path, top) if {"pyproject.toml", "setup.py"} & {*folders.listing(f)})
        yield from (join(project, inner) for project in projects for inner in ("", "src"))


def _go(folders: Folders, path: str, entry: Import) -> Iterator[str]:
    for name, folder in sorted(_go_modules(folders, path), key=lambda module: -len(module[0])):
        if f"{entry.module}/".startswith(f"{name}/"):
            files = folders.files_in(join(folder, entry.module[len(name) + 1 :]), ".go")
            yield from (file for file in files if not file.endswith("_test.go"))
            return


def _go_modules(folders: Folders, path: str) -> Iterator[tuple[str, str]]:
    """The import paths that lead into the repository, and their folders."""
    for folder in above(path):
        text = folders.text(join(folder, "go.mod"))
        for name in re.findall(r'(?m)^module[ \t]+"?([^\s"]+)', text)[:1]:
            yield name, folder
            # A module in a subfolder is named after it, which gives its siblings' names away.
            if folder and name.endswith(f"/{folder}"):
                yield name.removesuffix(f"/{folder}"), ""
        for name, target in re.findall(r"(?m)^(?:replace)?[ \t]*([^\s=]+)(?: v\S+)? => (\.\S*)", text):
            yield name, join(folder, target)


def _java(folders: Folders, path: str, entry: Import) -> Iterator[str]:
    parts = entry.module.split(".")
    for root in _java_roots(folders, path) if parts[0] not in ("java", "javax") else ():
        if parts[0] not in folders.listing(root):
            continue
        # A static member or an inner class lies in its outer class's file.
        found = folders.first(join(root, *parts[:end]) + ".java" for end in range(len(parts), 1, -1))
        package = folders.files_in(join(root, *parts), ".java") if EVERYTHING in entry.names else []
        if found or package:
            yield from [found] if found else package
            return


def _java_roots(folders: Folders, path: str) -> Iterator[str]:
    yield from above(path)
    for folder in above(path):
        yield join(folder, _JAVA_ROOT)
        if {"pom.xml", "settings.gradle", "settings.gradle.kts"} & folders.listing(folder).keys():
            yield from (join(folder, name, _JAVA_ROOT) for name in sorted(folders.listing(folder)))


def _rust(folders: Folders, path: str, entry: Import) -> Iterator[str]:
    first, *rest = entry.module.split("::")
    stem, _, name = path.removesuffix(".rs").rpartition("/")
    is_root = name in ("mod", "lib", "main") or stem.rpartition("/")[2] in ("bin", "tests", "examples", "benches")
    here = stem if is_root else join(stem, name)
    if first == "crate":
        roots = (f for f in above(path) if {"lib.rs", "main.rs"} & folders.listing(f).keys())
        base = next(roots, stem)
    elif first in ("self", "super") or _rust_file(folders, join(here, first)):
        base, rest = here, [{"self": ".", "super": ".."}.get(part, part) for part in (first, *rest)]
    elif first in ("std", "core", "alloc") or not (base := _rust_crate(folders, path, first)):
        return
    for last in entry.names or [""]:
        parts = [*rest, last]
        shortest = sum(part in (".", "..") for part in parts)
        stems = (join(base, *parts[:end]) for end in range(len(parts), shortest - 1, -1))
        yield next(filter(None, (_rust_file(folders, stem) for stem in stems)), "")


def _rust_file(folders: Folders, stem: str) -> str:
    return folders.first([f"{stem}.rs", *(join(stem, name) for name in ("mod.rs", "lib.rs", "main.rs"))])


def _rust_crate(folders: Folders, path: str, name: str) -> str:
    """The source folder of the file's own crate, of a dependency with a path, or of a member of the workspace."""
    for folder in above(path):
        if (crate := _crates_in(folders.text(join(folder, "Cargo.toml"))).get(name)) is not None:
            return join(folder, crate, "src")
    return next((join(f, "src") for f in folders.neighbours(path, name) if "Cargo.toml" in folders.listing(f)), "")


@lru_cache(maxsize=64)
def _crates_in(manifest: str) -> dict[str, str]:
    """The folder of each crate that a manifest defines or has a path to, by the name that code uses for it."""
    from forge_tui.core.format.toml_text import parse_toml  # Slow to load, and every hook on a file passes here.

    crates = dict[str, object]()
    with suppress(BadFile, AttributeError):  # One that is broken names none.
        settings = parse_toml(manifest, "Cargo.toml")
        for holder in (settings, settings.get("workspace", {}), *settings.get("target", {}).values()):
            for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
                listed = holder.get(kind, {}).items()
                crates |= {name: entry.get("path") for name, entry in listed if isinstance(entry, dict)}
        crates |= {str(settings.get(table, {}).get("name")): "" for table in ("package", "lib")}
    return {name.replace("-", "_"): folder for name, folder in crates.items() if isinstance(folder, str)}


_RESOLVERS: dict[str, Callable[[Folders, str, Import], Iterator[str]]] = {
    "python": _python,
    "script": script_files,
    "go": _go,
    "java": _java,
    "rust": _rust,
}
