"""`gap`: deposits on a busy folder that has no knowledge."""

import re
from collections.abc import Iterator
from functools import partial
from math import ceil
from typing import Annotated

from pydantic import Field

from forge_tui.chores.cards import require_anchors
from forge_tui.chores.chore import Answer, Chore, Desk, Filed, Survey, chore_id, cut, refusal
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.text import one_line
from forge_tui.core.git.history import literal, log
from forge_tui.core.model.chore_marks import task_for
from forge_tui.core.model.roles import ROLES
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.browse.file_tree import project_files
from forge_tui.gates.deposit.gate import judge
from forge_tui.index.anchors import anchor_key, included
from forge_tui.index.code_links.file_kinds import is_product_code
from forge_tui.index.graph.folders import above
from forge_tui.sources.compiling.commit_lessons import history_passages
from forge_tui.sources.compiling.passages import Passage
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.upkeep.health import busy_folders

_FOLDERS, _FEWEST_COMMITS, _DEPOSITS = 10, 3, 10
_FEW_FOLDERS, _MOST_PAGES = 2, 4
_FIXES, _FIX, _FILES, _SUBJECTS = 14, 900, 30, 15
_NOT_THE_PRODUCT = re.compile(r"(?i)(?:^|/)(?:\.[^/]+|docs?|tests?|testdata|examples?|fixtures|vendor)(?:/|$)")
_SECTIONS = "; ".join(f"{role.name}: {', '.join(role.required)}" for role in ROLES.values())
ASK = (
    "This folder changes often, and the store knows nothing of it. From its fixes and reverts, and its code if you can "
    f"read it, answer with `deposits`: up to {_DEPOSITS} lessons that a later task will need and that the code "
    "does not say. Few or none is a good answer. Each has `knowledge_role`, `summary`, `scope`, `invalid_when`, "
    "`cues` (six phrases for tasks that it bears on), `related_files`, `evidence` (paths or 'commit SHA'), "
    "`recurs` and "
    f"`standalone` (true if they are), and a Markdown `body` with its role's ## sections ({_SECTIONS})."
)


class Lessons(Answer):
    deposits: Annotated[list[Json], Field(max_length=_DEPOSITS)]


def find(survey: Survey) -> Iterator[Chore]:
    anchors = [anchor_key(anchor) for item in survey.items for anchor in item.meta.related_files]
    busy = busy_folders(survey.store.location, anchors)
    tree = RepositoryTree(project_files(survey.store.location))
    with_code = {folder for path in tree.files if is_product_code(path) for folder in above(path)}
    folders = [name for name, count in busy.items() if count >= _FEWEST_COMMITS and not _NOT_THE_PRODUCT.search(name)]
    folders = [name for name in folders if name in with_code][:_FOLDERS]
    for folder in folders:
        # A project with all its code in one or two folders gets several chores on each.
        pages = 1
        if len(folders) <= _FEW_FOLDERS:
            pages = min(_MOST_PAGES, ceil(len(_lessons(survey.store, tree, folder)) / _FIXES) or 1)
        for page in range(pages):
            marks, title = ([folder, str(page)], f"{folder}, part {page + 1}") if page else ([folder], folder)
            yield Chore(
                chore_id("gap", *marks), "gap", title, [folder], partial(_material, survey.store, tree, folder, page)
            )


def _lessons(store: Snapshot, tree: RepositoryTree, folder: str) -> list[Passage]:
    return sorted(history_passages(store.git, tree, [folder], None, living=True)[0], key=lambda found: found.is_hunch)


def _material(store: Snapshot, tree: RepositoryTree, folder: str, page: int) -> Json:
    lessons = _lessons(store, tree, folder)[page * _FIXES :]
    latest = log(store.git, paths=[literal(folder)], limit=_SUBJECTS, merges=False)
    files = (path for path in tree.files if path.startswith(f"{folder}/"))
    return {
        "folder": folder,
        "files": sorted(files, key=lambda path: (path.count("/"), path))[:_FILES],
        "fixes": [
            {"evidence": lesson.source, "title": lesson.title, "files": lesson.anchors, "text": cut(lesson.text, _FIX)}
            for lesson in lessons[:_FIXES]
        ],
        "latest_commits": [f"{commit.short} {one_line(commit.subject, 100)}" for commit in latest],
    }


def file(desk: Desk, chore: Chore, answer: Lessons) -> Filed:
    """Each deposit passes the gate or fails it by itself."""
    whole, remarks, faults = Change("chore"), [], 0
    for number, given in enumerate(answer.deposits, 1):
        try:
            proposal = desk.read_deposit(given | {"task": task_for(chore.id)}, f"deposit {number}")
            step, report = judge(desk.store, proposal, desk.arrivals.shortlist, needs_a_person=True)
            for anchor in (anchor for item in step.items() for anchor in included(item.meta.related_files)):
                require_anchors(desk, [anchor], [])
        except ForgeError as error:
            remarks.append(f"Deposit {number}: {error.message} {error.fix}")
            faults += 1
            continue
        # The reason for one that is filed may ask for a judgement of its neighbours, which is left to the reviewer.
        told = report["reason"] if report["outcome"] == "skip" else f"It waits as {report['id']}."
        remarks.append(f"Deposit {number}: {report['outcome']}. {told}")
        faults += report["outcome"] == "skip" and not report["target"]
        desk.store.assume(step)
        whole.absorb(step)
        for item in step.items():
            desk.arrivals.add(item)
    if faults and not whole.writes:
        raise refusal(" ".join(remarks), "Correct that, or answer with no deposits.")
    if faults:
        remarks.append("This chore is closed now: send a corrected one with `deposit`.")
    return Filed(whole, " ".join(remarks))
