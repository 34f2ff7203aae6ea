"""Letting colleagues see what waits aside in this clone, on a branch of the remote that holds nothing else."""

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.format.text import plural, slug
from forge_tui.core.git.side_refs import commit_on, push, remote_for_sharing
from forge_tui.core.layout import CONFLICTS, INBOX, area_of
from forge_tui.core.model.ids import random_id
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.write_views import Shared
from forge_tui.core.model.waiting import SHARED_BRANCHES
from forge_tui.core.store.aside import refs_lock
from forge_tui.core.store.guard import check_file
from forge_tui.core.store.snapshot import Snapshot

SHARED_REFS = "refs/forge/shared/"


def share(store: Snapshot, remote: str | None, dry_run: bool) -> Shared:
    """Notes, tasks and private candidates stay here. What has been decided since the last time is taken off."""
    git, files, ids = store.git, dict[str, bytes](), list[str]()
    remote = remote_for_sharing(git, remote)
    for path in store.waiting.aside:
        if area_of(path) in (INBOX, CONFLICTS) and (data := store.waiting.files[path]):
            record = check_file(path, data)
            if record and not (isinstance(record, Item) and record.meta.private):
                files[path] = data
                ids.append(record.meta.id)
    ref, branch = SHARED_REFS + remote, _own_branch(store)
    with refs_lock(store.location):
        tip = git.commit_of(ref)
        before = git.files_at(tip) if tip else {}
        if before != files and not dry_run:
            message = f"{store.config.git_prefix.rstrip(': ')}: share {plural(len(files), 'candidate')}\n"
            commit_on(git, ref, tip, {**dict.fromkeys(before), **files}, message)
    is_pushed = bool(files or tip) and not dry_run
    if is_pushed:
        push(git, remote, ref, branch)
    return {"ids": ids, "remote": remote, "branch": branch, "pushed": is_pushed}


def not_yet_shared(store: Snapshot, paths: list[str]) -> list[str]:
    """With no remote there is nobody to share with."""
    git = store.git
    if not git.run("remote").text:
        return []
    tips = git.run("for-each-ref", "--format=%(objectname)", SHARED_REFS).text.split()
    shared = {path for tip in tips for path in git.blobs_at(tip)}
    return [path for path in paths if path not in shared]


def _own_branch(store: Snapshot) -> str:
    """One for each clone, so that nobody's push can be in the way of another's."""
    file = store.location.common_dir / "forge" / "shared-branch"
    if not file.exists():
        name = slug(store.git.user_name(), 30) or "someone"
        write_atomically(file, f"{SHARED_BRANCHES}{name}-{random_id()}".encode())
    return file.read_text(encoding="utf-8").strip()
