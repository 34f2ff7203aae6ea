"""Finding what there is to import, and choosing the reader for each file."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.layout import STORE, Location
from forge_tui.core.model.document_kinds import Kind, kind_of, reading_of
from forge_tui.core.model.source_groups import is_rule_file
from forge_tui.index.graph.folders import above
from forge_tui.sources.decision_records import looks_like_proposal, read_record
from forge_tui.sources.documents import read_document
from forge_tui.sources.draft import DOCUMENTS, HOW_TOS, RECORDS, RULES, Draft, SourceFile
from forge_tui.sources.how_tos import RUNNERS, read_tasks
from forge_tui.sources.okf.bundles import bundle_outside, concept_entry, declares_bundle, reads_as_bundle
from forge_tui.sources.page import DOCUMENT_SUFFIXES, Page, UnusableSource, read_page
from forge_tui.sources.readers import READERS
from forge_tui.sources.rule_files import read_rules
from forge_tui.sources.series import Series, is_numbered
from forge_tui.sources.shelves import NUMBERED, Shelves, is_among_templates, is_index, is_template
from forge_tui.sources.statuses import status_of

_NOT_OURS = re.compile(
    r"(?i)(?:^|/)(?:\.forge|node_modules|vendor(?:ed)?|third[_-]?party|site-packages|\.?venv|_*fixtures?_*|test[_-]?data"
    r"|test[_-]fixtures|__snapshots__)/"
)
# A rule file under tests/ is about the tests. A decision record there is their input.
_TEST_INPUT = re.compile(r"(?i)(?:^|/)(?:(?:[\w]+[_-])?tests?|__tests__|e2e)/")


class Finder:
    def __init__(self, location: Location, files: Sequence[str]) -> None:
        self._location, self._files = location, files
        self._ours = [path for path in files if not _NOT_OURS.search(path)]
        self._shelves = Shelves(location, self._ours)
        self._declared: dict[str, bool] = {}
        self._series = Series(location, self._ours)

    def everything(self) -> list[SourceFile]:
        concepts = {path: bundle for path in self._ours if (bundle := self._bundle_of(path))}
        entries = [entry for entry in self._records() if entry.path not in concepts]
        entries += [rule_entry(path) for path in self._ours if is_rule_file(path)]
        entries += [concept_entry(path, bundle) for path, bundle in concepts.items() if not _TEST_INPUT.search(path)]
        taken = {entry.path for entry in entries}
        entries += filter(None, (self._offered(path) for path in self._ours if path not in taken))
        return [self._checked(entry) for entry in entries if os.path.lexists(self._location.root / entry.path)]

    def samples_for(self, paths: Iterable[str]) -> set[str]:
        """The other documents that are read to tell what these are."""
        return {other for path in paths for other in self._series.samples_for(path)}

    def named(self, paths: Sequence[str]) -> list[SourceFile]:
        entries: dict[str, SourceFile] = {}
        for given in paths:
            if outside := bundle_outside(self._location, given):
                entries |= {entry.path: entry for entry in outside}
                continue
            path = self._existing(given)
            if not (self._location.root / path).is_dir():
                entries[path] = self._entry(path, by_name=True)._replace(is_named=True)
                continue
            inside = self._documents_in(path)
            if not inside:
                raise ForgeError("no_documents", f"{given} holds no documents.", "Name a folder with Markdown files.")
            plain = [file for file in inside if not is_rule_file(file) and not self._shelves.folder_of(file)]
            typed = {*plain} if reads_as_bundle([self._location.inside(file) for file in plain]) else ()
            entries = {
                file: concept_entry(file, path) if file in typed else self._entry(file) for file in inside
            } | entries
        return [self._checked(entries[path]) for path in sorted(entries)]

    def _existing(self, given: str) -> str:
        path = self._location.relative(given, self._location.root) if os.path.isabs(given) else given
        path = posixpath.normpath(path.replace("\\", "/"))
        if os.path.isabs(path) or self._location.inside(posixpath.dirname(path)) is None or path in ("..", ".git"):
            raise ForgeError(
                "outside", f"{given} is outside the repository.", "Copy it in first, then import the copy."
            )
        if not os.path.lexists(self._location.root / path):
            raise ForgeError("not_found", f"{given} does not exist.", "Check the path, or name none to search.")
        if path.split("/")[0] == STORE:
            raise ForgeError("in_store", f"{given} is part of the store.", f"Name a document outside {STORE}/.")
        return path

    def _documents_in(self, folder: str) -> list[str]:
        real = self._location.inside(folder)
        if real is None:
            raise ForgeError("outside", f"{folder} leads out of the repository.", "Copy it in, then import the copy.")
        prefix = f"{real.relative_to(self._location.root).as_posix()}/".removeprefix("./")
        inside = [path for path in self._files if path.startswith(prefix)]
        # Git lists nothing in a submodule or an ignored folder, but whoever names one wants it read.
        inside = inside or [file.relative_to(self._location.root).as_posix() for file in real.rglob("*")]
        wanted = (path for path in inside if _is_document(path) or is_rule_file(path))
        return [path for path in wanted if not _NOT_OURS.search(path[len(prefix) :])]

    def _entry(self, path: str, by_name: bool = False) -> SourceFile:
        name = posixpath.basename(path).lower()
        if is_rule_file(path):
            return rule_entry(path)
        if bundle := self._bundle_of(path):
            return concept_entry(path, bundle)
        if name in RUNNERS:
            return SourceFile(path, HOW_TOS, path, read_tasks)
        if not _is_document(path) and not name.endswith(".txt"):
            return SourceFile(path, DOCUMENTS, path, read_document, "it is not Markdown, reStructuredText or AsciiDoc")
        kind = kind_of(path)
        if kind and kind.reading in ("log", "never") and not (by_name and kind.reading == "never"):
            return _of_kind(path, kind)
        if self._shelves.folder_of(path) or self._series_around(path) is not None:
            entry = self._record(path)
            return SourceFile(path, DOCUMENTS, path, read_document) if by_name and entry.skip else entry
        skip = "it is a template" if is_template(path) and not by_name else ""
        return SourceFile(path, DOCUMENTS, path, read_document, skip)

    def _bundle_of(self, path: str) -> str | None:
        """The folder above a page whose index says that it is in the Open Knowledge Format."""
        for folder in above(path) if path.lower().endswith(".md") and not is_rule_file(path) else ():
            if folder not in self._declared:
                self._declared[folder] = declares_bundle(self._location.inside(posixpath.join(folder, "index.md")))
            if self._declared[folder]:
                return folder or "."
        return None

    def _record(self, path: str) -> SourceFile:
        shelf = self._shelves.folder_of(path)
        label = shelf or self._series_around(path) or "."
        skip = self._shelves.why_no_record(path, label)
        is_filed = any(NUMBERED.match(part) for part in path.split("/")[-2:])
        kind = kind_of(path)
        if kind and kind.status:
            return SourceFile(path, RECORDS, label, read_record)
        is_among_proposals = kind is not None and kind.reading == "proposal"
        is_loose = posixpath.dirname(path) != label or (is_among_proposals and not skip)
        if not is_filed and is_loose and not is_among_templates(path) and not self._shelves.is_attachment(path, label):
            # Deeper down, a README may be a record in a folder of its own, and a page may be anything.
            skip = "" if self._reads_as_record(path) else skip or "it does not read as a decision record"
        return SourceFile(path, RECORDS, label, read_record, skip)

    def _records(self) -> Iterator[SourceFile]:
        for path in self._ours:
            if not _is_document(path) or _TEST_INPUT.search(path) or reading_of(path) in ("rules", "log", "never"):
                continue
            if self._shelves.folder_of(path) or self._series_around(path) is not None:
                yield self._record(path)

    def _series_around(self, path: str) -> str | None:
        """Deeper in a series lie only attachments, or what is none of its business."""
        folder = self._series.around(path)
        is_member = folder in (posixpath.dirname(path) or ".", None) or (is_index(path) and is_numbered(path))
        return folder if is_member or self._shelves.is_attachment(path, folder or ".") else None

    def _reads_as_record(self, path: str) -> bool:
        try:
            page = read_page(self._location, path)
        except (UnusableSource, BadFile):
            return False
        decides = any(section.name == "Decision" for section in page.sections)
        return decides or looks_like_proposal(page) or status_of(page)[0] is not None

    def _offered(self, path: str) -> SourceFile | None:
        """A document of a kind other than records and rules, if it has something to give."""
        kind = kind_of(path)
        if path.lower() in RUNNERS:
            entry = SourceFile(path, HOW_TOS, path, read_tasks)
        elif not kind or kind.reading == "never" or _TEST_INPUT.search(path) or is_among_templates(path):
            return None
        else:
            entry = _of_kind(path, kind)
        if (
            entry.kind == DOCUMENTS
            and is_index(path)
            and not NUMBERED.match(posixpath.basename(posixpath.dirname(path)))
        ):
            return None
        return entry if entry.kind == DOCUMENTS or self._gives_something(path, entry.read) else None

    def _gives_something(self, path: str, read: Callable[[Page], list[Draft]]) -> bool:
        try:
            return bool(read(read_page(self._location, path)))
        except (UnusableSource, BadFile):
            return False

    def _checked(self, entry: SourceFile) -> SourceFile:
        with suppress(OSError):
            if (file := self._location.inside(entry.path)) and file.is_file() and not file.stat().st_size:
                return entry._replace(skip="it is empty")
        return entry


def _of_kind(path: str, kind: Kind) -> SourceFile:
    source, read = READERS[kind.reading]
    return SourceFile(path, source, path, read, f"it is {kind.name}" if kind.reading == "never" else "")


def _is_document(path: str) -> bool:
    return path.lower().endswith(DOCUMENT_SUFFIXES)


def rule_entry(path: str) -> SourceFile:
    folder = re.match(r".*?(?:/rules|/instructions|\.clinerules|/steering|/memories|memory[_-]bank)(?=/)", path)
    return SourceFile(path, RULES, folder[0] if folder else path, read_rules)
