"""The repository's files, and what a text says about them: its mentions and its scope."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from urllib.parse import unquote

from forge_tui.core.format.markdown import mark_code
from forge_tui.core.layout import STORE
from forge_tui.sources.page import DOCUMENT_SUFFIXES

MAX_PATHS, MAX_SYMBOLS = 15, 20
_WORD = re.compile(r"[\w@.%/-]{3,200}", re.ASCII)
_URL = re.compile(r"https?://[^\s)>\]]*")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*)*", re.ASCII)
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]")
_DEFINITION = re.compile(r"\b(?:class|interface|struct|enum|trait|type|def|func|fn|function)\s+(\w{4,80})")
# Folders that hold packages, and say nothing themselves.
_CONTAINERS = {
    "src", "lib", "libs", "pkg", "packages", "apps", "services", "modules", "crates", "internal", "x", "main",
}  # fmt: skip
_NOT_A_PACKAGE = re.compile(
    r"(?i)\..*|docs?|documentation|adrs?|architecture|decisions?.*|content|run-?books?|post-?mortems?|incidents|notes"
)
_NOT_AN_AREA = re.compile(r"(?i)tests?|specs?|java|kotlin|resources|examples?|plans?")


class RepositoryTree:
    def __init__(self, files: Iterable[str]) -> None:
        self.files = {path for path in files if not path.startswith(f"{STORE}/")}
        self.folders: set[str] = set()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            folder, _, name = path.rpartition("/")
            self._by_name[name].append(path)
            while folder and folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for name, paths in self._by_name.items():
            if not name.endswith(DOCUMENT_SUFFIXES):
                self._by_stem[name.partition(".")[0]] += paths

    def files_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            found[posixpath.dirname(path)].append(path)
        return found

    def mentions(self, text: str, origin: str) -> list[str]:
        """The existing paths that a text names, then its identifiers, the most often named first."""
        paths = Counter(self._paths_in(text, origin))
        symbols = Counter(symbol for symbol in self._symbols_in(text) if symbol not in self._by_name)
        return [name for name, _ in (*paths.most_common(MAX_PATHS), *symbols.most_common(MAX_SYMBOLS))]

    def scope(self, mentions: Sequence[str]) -> str:
        """For a passage: the area that most of its mentions are in. A whole document's comes from its links."""
        paths = [name for name in mentions if name in self.files or name in self.folders]
        paths += [found[0] for name in mentions if len(found := self._by_stem.get(name, [])) == 1]
        folders = (path if path in self.folders else posixpath.dirname(path) for path in paths)
        areas = Counter(area for folder in folders if (area := area_name(folder, self._main_package)))
        if not areas:
            return "project"
        area, count = areas.most_common(1)[0]
        return area if count * 2 > areas.total() and (count > 1 or len(mentions) < 8) else "project"

    @cached_property
    def _main_package(self) -> str:
        """The package that holds nearly all the code, if one does. As a scope it would say nothing."""
        code = (path for path in self.files if not path.endswith(DOCUMENT_SUFFIXES))
        areas = Counter(area for path in code if (area := area_name(posixpath.dirname(path))))
        return next(
            (
                area
                for area, count in areas.items()
                if count > max(10, areas.total() * 0.7) or count == areas.total() > 3
            ),
            "",
        )

    def _paths_in(self, text: str, origin: str) -> Iterable[str]:
        # Of a web address, only a link to a file of some repository can name one of ours.
        text = _URL.sub(lambda url: "".join(re.findall(r"/(?:blob|tree)/[^/]+/([^#?]*/[^#?]*)", url[0])), text)
        quoted = set(re.findall(r"`([^`\s]+)`", text))
        for word in _WORD.findall(text):
            name = unquote(word).rstrip(".")
            if ("/" in name or "." in name or name in quoted) and (path := self._resolve(name, origin)):
                is_neighbour = path.endswith(DOCUMENT_SUFFIXES) and path.split("/")[:2] == origin.split("/")[:2]
                if not is_neighbour and not f"{origin}/".startswith(f"{path}/"):
                    yield path

    def _resolve(self, name: str, origin: str) -> str | None:
        for base in ("", posixpath.dirname(origin)):
            path = posixpath.normpath(posixpath.join(base, name.lstrip("/")))
            if path in self.files or path in self.folders:
                return path
        return self.ending_in(name)

    def ending_in(self, name: str) -> str | None:
        """The one file whose path ends so."""
        last = name.rpartition("/")[2]
        endings = [path for path in self._by_name.get(last, []) if "." in last and path.endswith(f"/{name}")]
        return endings[0] if len(endings) == 1 else None

    def _symbols_in(self, text: str) -> Iterable[str]:
        for line, is_code in mark_code(_URL.sub("", text).split("\n")):
            if is_code:
                yield from filter(_COMPOUND.search, _DEFINITION.findall(line))
                continue
            for span in re.findall(r"`([^`]{3,120})`", line):
                name = re.sub(r"\(.*\)$|<.*>$|^[@*&]", "", span)
                is_symbol = _COMPOUND.search(name) or span.endswith(")") or re.match(r"[A-Z][a-z]{2}|\w+\.[A-Z]", name)
                if is_symbol and _IDENTIFIER.fullmatch(name) and name not in ("True", "False", "None"):
                    yield name.replace("#", ".").replace("::", ".")
            # Outside backticks, "GitHub" looks like a class. A file of that name tells them apart.
            words = re.findall(r"\b[A-Z][a-z]+[A-Z]\w+", re.sub(r"`[^`]*`", "", line))
            yield from (word for word in words if word in self._by_stem)


def folder_scope(folder: str) -> str:
    parts = folder.replace(",", " ").split("/")
    return "/".join(part for part in parts if part not in _CONTAINERS) or folder or "project"


def area_name(folder: str, main_package: str = "") -> str:
    """The first telling name in a folder's path. Documents and tests are no area."""
    name = next((part for part in folder.split("/") if part not in _CONTAINERS and part != main_package), "")
    return "" if _NOT_A_PACKAGE.fullmatch(name) or _NOT_AN_AREA.fullmatch(name) else name.replace(",", " ")
