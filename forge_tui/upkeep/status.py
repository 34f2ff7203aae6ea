"""`status`: all that waits for a person. Each part is a row of one table."""

import posixpath
import shlex
from collections import Counter
from collections.abc import Callable
from glob import glob
from typing import NamedTuple

from forge_tui.core.errors import Problem
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import plural
from forge_tui.core.git.code_files import edited_among
from forge_tui.core.layout import INBOX, KNOWLEDGE, REJECTED, STORE
from forge_tui.core.model.config import is_set
from forge_tui.core.model.document_kinds import is_read_as
from forge_tui.core.model.followed import is_followed
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.source_groups import RECORDS, follows_its_source, source_group
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.upkeep_views import AgentState, DueItem, StatusEntry, StatusPart, StatusReport
from forge_tui.core.model.waiting import ASIDE
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.presenting import conflicts
from forge_tui.gates.conflicts.unmerged import unmerged
from forge_tui.index.catalog import Catalog
from forge_tui.index.code_links.file_kinds import is_document
from forge_tui.operations.housekeeping import uncommitted
from forge_tui.operations.sharing_candidates import not_yet_shared

_ENTRIES_SHOWN = 5


class Unimported(NamedTuple):
    """What only an import would bring."""

    newcomers: dict[str, int]
    """How many items each new folder of records, or of rules, would give."""
    retired: dict[str, str]
    """The status of each document that reads as retired, while its item is in force."""


class Scene(NamedTuple):
    """What the parts look at."""

    store: Snapshot
    items: list[ItemView]
    inbox: list[ItemView]
    rejected: list[ItemView]
    problems: list[Problem]
    due: list[DueItem]
    unimported: Unimported
    agents: list[AgentState]


class Part(NamedTuple):
    name: str
    title: str
    entries: Callable[[Scene], list[StatusEntry]]
    step: str
    """What follows `forge-memory`, or after a `!` the whole command. `{first}` and `{all}` are the entries' refs."""
    purpose: str
    unchecked: Callable[[Scene], str] = lambda _: ""
    """Why the entries may not be all, if so."""


def _entry(ref: str, why: str, title: str = "") -> StatusEntry:
    return {"ref": ref, "why": why, "title": title}


def _stopped_merges(scene: Scene) -> list[StatusEntry]:
    return [_entry(file["path"], file["during"]) for file in (found.view() for found in unmerged(scene.store))]


def _unreadable(scene: Scene) -> list[StatusEntry]:
    stopped = scene.store.git.unmerged(STORE) if scene.problems else {}
    whys = {problem.file: problem.why for problem in scene.problems if problem.file not in stopped}
    return [_entry(path, "", why) for path, why in whys.items()]


def _behind(scene: Scene) -> list[StatusEntry]:
    return [_entry(path, why) for path, why in scene.store.followed.behind]


def _edited_documents(scene: Scene) -> list[StatusEntry]:
    sources = {item["source"] for item in scene.items if follows_its_source(item, scene.store.config)}
    return [_entry(path, "") for path in edited_among(scene.store.git, scene.store.head, sources)]


def _not_followed(scene: Scene) -> str:
    if scene.store.config.import_follow is None and any(item["source"] for item in scene.items):
        return "Imported documents were not looked at, since `follow` is false under [import]."
    return scene.store.followed.fault


def _unfollowed(scene: Scene) -> list[StatusEntry]:
    followed, root = scene.store.config.import_follow, scene.store.location.root
    records = {item["source"] or "" for item in scene.items if source_group(item) == RECORDS}
    loose = [path for path in records if followed is not None and not is_followed(path, followed)]
    folders = Counter(posixpath.dirname(path) for path in loose if (root / path).is_file())
    # A record that was picked from among other documents does not make theirs a folder of records.
    return [
        _entry(folder, "", f"{count} imported")
        for folder, count in sorted(folders.items())
        if folder and count * 2 >= sum(map(is_document, glob("*", root_dir=root / folder)))
    ]


def _newcomers(scene: Scene) -> list[StatusEntry]:
    return [_entry(place, "", plural(count, "item")) for place, count in sorted(scene.unimported.newcomers.items())]


def _retired(scene: Scene) -> list[StatusEntry]:
    return [_entry(path, status) for path, status in sorted(scene.unimported.retired.items())]


def _inbox(scene: Scene) -> list[StatusEntry]:
    return [_entry(v["id"], v["candidate"]["kind"] if v["candidate"] else "", v["title"]) for v in scene.inbox]


def _not_everywhere(scene: Scene) -> str:
    return scene.store.waiting.fault


def _unshared(scene: Scene) -> list[StatusEntry]:
    aside = [
        view for view in scene.inbox if scene.store.waiting.places.get(view["path"]) == ASIDE and not view["private"]
    ]
    unshared = not_yet_shared(scene.store, [view["path"] for view in aside]) if aside else []
    return [_entry(view["id"], "", view["title"]) for view in aside if view["path"] in unshared]


def _stuck(scene: Scene) -> list[StatusEntry]:
    return [_entry(path, "both changed") for path in scene.store.waiting.stuck]


def _settings(scene: Scene) -> list[StatusEntry]:
    if scene.store.config.git_commit is False or is_set(scene.store.location, "deposit.place"):
        return []
    return [_entry("deposit.place", "not chosen", "Agents commit on whichever branch you have checked out")]


def _outdated_agents(scene: Scene) -> list[StatusEntry]:
    return [_entry(state["agent"], "", ", ".join(state["outdated"])) for state in scene.agents if state["outdated"]]


def _conflicts(scene: Scene) -> list[StatusEntry]:
    return [_entry(found["id"], found["status"], found["title"]) for found in conflicts(scene.store, False)["items"]]


def _disputed(scene: Scene) -> list[StatusEntry]:
    """Two people decided one shared candidate in opposite ways, and Git merged that without a word."""
    whys = {view["id"]: view["rejected"]["why"] for view in scene.rejected if view["rejected"]}
    in_force = (view for view in scene.items if view["status"] in IN_FORCE and view["id"] in whys)
    return [_entry(view["id"], "", f"{view['title']} (rejected: {whys[view['id']]})") for view in in_force]


def _due(scene: Scene) -> list[StatusEntry]:
    return [_entry(item["id"], item["reasons"][0]["kind"], item["title"]) for item in scene.due]


def _uncommitted(scene: Scene) -> list[StatusEntry]:
    """In the middle of a merge they are the merge's, and Git commits them."""
    changed = {} if scene.store.location.under_way else uncommitted(scene.store)
    words = {"?": "new", "A": "new", "D": "deleted"}
    return [_entry(path, words.get(state.strip()[-1], "changed")) for path, state in changed.items()]


PARTS = (
    Part("merges", "Stopped merges", _stopped_merges, "conflicts {first}", "see both sides and how to settle it"),
    Part("unreadable", "Files that cannot be read", _unreadable, "check", "see each fault and its fix"),
    Part(
        "behind", "Documents ahead of the store", _behind, "import", "write down what reads already say", _not_followed
    ),
    Part("retired", "Records in force whose documents read as retired", _retired, "import {all}", "offer the updates"),
    Part("edited", "Documents with uncommitted edits", _edited_documents, "!git commit -- {all}", "let reads follow"),
    Part("unfollowed", "Folders whose new records are not followed", _unfollowed, "import {all}", "start following"),
    Part("newcomers", "New records and rules that are not imported", _newcomers, "import {all}", "bring them in"),
    Part("inbox", "Inbox", _inbox, "inbox", "list them, then accept or reject each", _not_everywhere),
    Part("unshared", "Candidates that only this clone has", _unshared, "share", "let colleagues see them"),
    Part("stuck", "Agents' edits that clash with this branch", _stuck, "commit", "move them to the inbox"),
    Part("conflicts", "Conflicts", _conflicts, "conflicts {first}", "see both sides and how to settle it"),
    Part("disputed", "Items in force that somebody else rejected", _disputed, "check", "see how to settle each"),
    Part("due", "Due", _due, "due", "see why, then confirm, review or archive each"),
    Part("uncommitted", "Files that wait to be committed", _uncommitted, "commit", "check and commit them"),
    Part(
        "agents",
        "Agents whose set-up is out of date",
        _outdated_agents,
        "setup {first}",
        "upgrade it, since an old one can stop colleagues who lack the program",
    ),
    Part("settings", "Settings to choose", _settings, "init --aside", "keep agents' writes off your branches"),
)


def scene_of(
    store: Snapshot,
    catalog: Catalog,
    due: list[DueItem],
    unimported: Callable[[Snapshot, set[str], list[ItemView]], Unimported],
    agents: list[AgentState],
) -> Scene:
    items, inbox, rejected = (catalog.views(catalog.rows(area)) for area in (KNOWLEDGE, INBOX, REJECTED))
    imported = {path for view in (*items, *inbox, *rejected) for path in (view["source"], *view["source_also"]) if path}
    offered = {view["source"] for view in (*inbox, *rejected) if source_group(view)}
    in_force = [
        view
        for view in items
        if view["status"] in IN_FORCE and source_group(view) == RECORDS
        if not view["source_part"] and view["source"] not in offered and not is_read_as("log", view["source"] or "")
    ]
    return Scene(store, items, inbox, rejected, catalog.problems(), due, unimported(store, imported, in_force), agents)


def status(scene: Scene) -> StatusReport:
    parts = [_looked_at(part, scene) for part in PARTS]
    return {
        "behind": [{"path": path, "why": why} for path, why in scene.store.followed.behind],
        "fault": scene.store.followed.fault,
        "parts": parts,
        "agents": scene.agents,
    }


def _looked_at(part: Part, scene: Scene) -> StatusPart:
    entries = part.entries(scene)
    refs = [shlex.quote(f"./{entry['ref']}" if entry["ref"].startswith("-") else entry["ref"]) for entry in entries]
    command = part.step[1:] if part.step.startswith("!") else f"forge-memory {part.step}"
    return {
        "name": part.name,
        "title": part.title,
        "count": len(entries),
        "entries": mask_values(entries[:_ENTRIES_SHOWN]),
        "next": command.format(first=refs[0], all=" ".join(refs)) if entries else None,
        "purpose": part.purpose,
        "unchecked": part.unchecked(scene),
    }
