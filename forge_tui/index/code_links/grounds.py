"""The grounds for linking one item to a file, and what each is worth."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from forge_tui.core.format.text import plural
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.fates import Fates
from forge_tui.index.code_links.file_kinds import is_document, is_product_code, is_test
from forge_tui.index.code_links.names import Names, as_module_path

GroundKind = Literal["citation", "path", "symbol", "history"]

WORTH_SAYING = 0.5
_HINT = 0.25
"""What is too weak for a link may still tell the module."""
_CITED, _CITED_BY_TEST = 1.0, 0.4
_NAMED_FILE, _NAMED_FOLDER, _NAMED_AGAIN = 0.5, 0.3, 0.1
_IN_TITLE = 0.4
_TITLE_FOR_SCOPE = 1.5
_MENTIONS_COUNTED = 3
"""That many mentions of symbols make a link, and one path or symbol counts no more often."""
_CHANGED_TOGETHER = 1.5
_SWEEPING_CODE, _SWEEPING_DOCUMENTS = 25, 8
"""A commit that changes more files than these says nothing about any two of them."""
_BROAD_FOLDER = 0.15
"""The share of the code from which a folder is too much to be about."""
_COMMONPLACE = re.compile(r"(?:index|main|__init__|mod|lib|package|[\w-]+-lock)\.\w+|\w+\.lock")
"""Without its folder, such a name is an example, even where the repository has just one file of that name."""


class Subject(NamedTuple):
    """What is known of an item, or of a document that may become one."""

    id: str
    title: str
    source: str | None
    is_whole_source: bool
    """False for one topic of a file, of which the file's citations and history say nothing."""
    names: Names


class Ground(NamedTuple):
    path: str
    kind: GroundKind
    strength: float
    why: str


class Link(NamedTuple):
    path: str
    """A file, or a folder."""
    strength: float
    why: str


def links_of(code: CodeBase, subject: Subject) -> list[Link]:
    """The strongest first."""
    return [link for link in _weighed(code, subject) if link.strength >= WORTH_SAYING]


def _weighed(code: CodeBase, subject: Subject) -> list[Link]:
    by_path = defaultdict(list)
    for finder in (_citations, _named_paths, _named_in_title, _named_symbols, _changed_together):
        for ground in finder(code, subject):
            by_path[ground.path].append(ground)
    links = [
        Link(path, round(sum(ground.strength for ground in grounds), 2), "; ".join(ground.why for ground in grounds))
        for path, grounds in by_path.items()
    ]
    return sorted(links, key=lambda link: (-link.strength, link.path))


def scopes_of(code: CodeBase, subject: Subject) -> list[str]:
    modules, links = code.modules, [link for link in _weighed(code, subject) if link.strength >= _HINT]
    titled = [(modules.of(ground.path, True), _TITLE_FOR_SCOPE) for ground in _named_in_title(code, subject)]
    if not titled and sum(link.strength for link in links) < WORTH_SAYING:
        return []
    # Squared, so that one sure link outweighs a few hints.
    weights = [(modules.of(link.path, link.path in code.paths.folders), min(link.strength, 1) ** 2) for link in links]
    return modules.scopes([*weights, *titled])


def current_path(code: CodeBase, name: str, origin: str) -> str | None:
    """The file or folder that a text means by a name, wherever that is now."""
    for spelling in spellings(name):
        if path := code.paths.named(spelling, origin):
            return path
    if "/" in name and (former := code.former_paths.named(name, origin)):
        return moved if (moved := code.history.latest(former)) in code.blobs else None
    return None


def _renamed(code: CodeBase, name: str, origin: str) -> str | None:
    former = code.former_paths.named(name, origin) if "/" in name else None
    return Fates(code).renamed_to(former) if former and is_product_code(former) else None


def spellings(name: str) -> Iterator[str]:
    yield name
    if module := as_module_path(name):
        yield module
        if "/" in (outer := module.rpartition("/")[0]):  # The last part may be a name in the module.
            yield outer


def _citations(code: CodeBase, subject: Subject) -> Iterator[Ground]:
    cited_as = [subject.id, subject.source or ""] if subject.is_whole_source else [subject.id]
    for path in {path for key in cited_as if key for path in code.citers.get(key, ())}:
        yield Ground(path, "citation", _CITED_BY_TEST if is_test(path) else _CITED, "the file cites it")


def _named_paths(code: CodeBase, subject: Subject) -> Iterator[Ground]:
    origin, counts, written = subject.source or "", Counter[str](), dict[str, str]()
    for name, count in subject.names.paths.items():
        path = current_path(code, name, origin) or _renamed(code, name, origin)
        is_any_projects = path != name and _COMMONPLACE.fullmatch(name.lstrip("/"))
        if path and not is_any_projects and _is_telling(code, path, origin):
            counts[path] += count
            written.setdefault(path, name.strip("/"))
    for path, count in counts.items():
        is_folder = path in code.paths.folders
        why = f"it names the {'folder' if is_folder else 'file'}"
        if not path.endswith(written[path]):
            why += f" as {written[path]}"
        first = _NAMED_FOLDER if is_folder else _NAMED_FILE
        yield Ground(path, "path", first + _NAMED_AGAIN * (min(count, _MENTIONS_COUNTED) - 1), why)


def _named_in_title(code: CodeBase, subject: Subject) -> Iterator[Ground]:
    for folder in code.modules.named_in(subject.title):
        yield Ground(folder, "path", _IN_TITLE, "its title names the folder")


def _is_telling(code: CodeBase, path: str, origin: str) -> bool:
    if path in code.paths.files:
        return not is_document(path) and not path.lower().endswith((".png", ".svg", ".jpg", ".jpeg", ".gif", ".pdf"))
    holds_the_document = f"{origin}/".startswith(f"{path}/")
    return (
        not holds_the_document and bool(code.modules.of(path, True)) and 0 < code.modules.share_of(path) < _BROAD_FOLDER
    )


def _named_symbols(code: CodeBase, subject: Subject) -> Iterator[Ground]:
    named: dict[str, Counter[str]] = defaultdict(Counter)
    for name, count in subject.names.symbols.items():
        if len(files := code.definers.get(name, [])) == 1:
            named[files[0]][name] = min(count, _MENTIONS_COUNTED)
    for path, counts in named.items():
        names = ", ".join(name for name, _ in counts.most_common(3))
        yield Ground(
            path,
            "symbol",
            counts.total() / (counts.total() + _MENTIONS_COUNTED),
            f"it names {names}, which only this file defines",
        )


def _changed_together(code: CodeBase, subject: Subject) -> Iterator[Ground]:
    history, together = code.history, Counter[str]()
    for number in history.steps_of.get(subject.source or "", ()) if subject.is_whole_source else ():
        files = [path for path in history.changed[number] if is_product_code(path)]
        is_first_commit = number == len(history.steps) - 1
        documents = sum(map(is_document, history.changed[number]))
        if len(files) <= _SWEEPING_CODE and documents <= _SWEEPING_DOCUMENTS and not is_first_commit:
            together.update(path for path in files if path in code.blobs and not path.endswith("/__init__.py"))
    for path, count in together.items():
        commits = len(history.steps_of[path])
        why = f"they changed together in {count} of the file's {plural(commits, 'commit')}"
        # One commit never says more than naming the file does.
        yield Ground(path, "history", min(_CHANGED_TOGETHER * count / (commits + 1), _NAMED_FILE * count), why)
