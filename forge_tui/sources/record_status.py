"""The status that a record arrives with. Where that is a guess, a warning says so."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from forge_tui.core.errors import BadFile
from forge_tui.core.format.text import plural
from forge_tui.core.layout import Location
from forge_tui.core.model.document_kinds import reading_of
from forge_tui.core.model.lifecycle import Status
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.record_numbers import record_number
from forge_tui.sources.draft import RECORDS, Draft
from forge_tui.sources.page import DOCUMENT_SUFFIXES, Page, UnusableSource, read_page
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.status_hints import hint_of
from forge_tui.sources.status_words import RETIRED
from forge_tui.sources.statuses import doubt_about, status_of, unknown_status

_SAMPLE = 5


def give_status(draft: Draft, page: Page) -> None:
    stated, words = status_of(page)
    hint = hint_of(page)
    draft.states_status = bool(words or hint)
    if hint and (not words or _outweighs(hint.status, stated)):
        # Whoever retires a record by moving it or by a notice often leaves its status as it was.
        draft.status = hint.status
        if stated == "active":
            _warn(draft, f'{page.place}: its status is "{words}", but {hint.said_by} makes it {hint.status}.')
    elif stated:
        draft.status = stated
        if doubt := doubt_about(page, stated):
            _warn(draft, f"{page.place}: {doubt}, so it counts as {stated}. If it is not, correct its status.")
    elif words:
        draft.status = "proposed"
        draft.warnings.append(unknown_status(page, words))
    elif _is_proposal(draft) and _only_discusses(page):
        draft.status = "proposed"


def _outweighs(hinted: Status, stated: Status | None) -> bool:
    return (hinted in RETIRED and stated not in RETIRED) or (hinted, stated) == ("needs-review", "active")


def _only_discusses(page: Page) -> bool:
    """Some teams keep RFCs as the record of a discussion, and decide elsewhere."""
    titles = [section.title.lower() for section in page.sections if section.level <= 2]
    decides = any(section.name == "Decision" for section in page.sections if section.level <= 2)
    return "discussion" in titles and not decides and not any("design" in title for title in titles)


def warn_of_missing_statuses(location: Location, drafts: Sequence[Draft], tree: RepositoryTree) -> None:
    """A team that writes no statuses means its records to hold. One that does has left something unsaid."""
    siblings: dict[str, list[Draft]] = defaultdict(list)
    for draft in drafts:
        if draft.kind == RECORDS:
            siblings[draft.page.path if draft.part else _folder_of(draft.page)].append(draft)
    for folder, group in siblings.items():
        if talks := [draft for draft in group if not draft.states_status and draft.status == "proposed"]:
            why = (
                f"{folder or '.'}: {plural(len(talks), 'proposal')} with no status and no decision came in as proposed."
            )
            _warn(talks[0], f"{why} If they hold, use `--status active`.")
        silent = [draft for draft in group if not draft.states_status and draft.status != "proposed"]
        stating = [draft.states_status for draft in group]
        if silent and len(group) < _SAMPLE:
            stating += _sample(location, folder, tree, {draft.page.path for draft in group})
        if silent and sum(stating) * 2 >= len(stating):
            for draft in silent:
                why = f"{draft.own_page.place}: it states no status, though most records beside it do"
                _warn(draft, f"{why}, so it counts as active. If it is not, give it a status.")
        elif silent and _is_proposal(silent[0]):
            # Some teams merge a proposal when they accept it, and others to keep the discussion.
            why = (
                f"{folder or '.'}: no status is given for {plural(len(silent), 'proposal')}, so each counts as active."
            )
            _warn(silent[0], f"{why} If merging one does not mean accepting it, use `--status proposed`.")


def _warn(draft: Draft, why: str) -> None:
    draft.warnings.append(Notice(NoticeKind.UNCLEAR, why))


def _is_proposal(draft: Draft) -> bool:
    number = record_number(draft.page.path)
    return reading_of(draft.page.path) == "proposal" or bool(number and number.series == "RFC")


def _folder_of(page: Page) -> str:
    """A record that has a folder of its own lies beside the other such folders."""
    folder = posixpath.dirname(page.path)
    return folder if page.stem == page.file.stem else posixpath.dirname(folder)


def _sample(location: Location, folder: str, tree: RepositoryTree, read: set[str]) -> list[bool]:
    """For a record that was named by itself."""
    beside = (path for path in tree.files_in(folder) if path.endswith(DOCUMENT_SUFFIXES) and path not in read)
    stating = []
    for path in sorted(path for path in beside if any(map(str.isdigit, posixpath.basename(path))))[-_SAMPLE:]:
        with suppress(UnusableSource, BadFile):
            stating.append(bool(status_of(read_page(location, path))[1]))
    return stating
