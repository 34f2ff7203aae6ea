"""What Git still holds of records that are forgotten, and how to remove that too."""

import shlex
from collections.abc import Collection, Iterator

from forge_tui.core.errors import BadFile
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import encodable, plural
from forge_tui.core.git.ancestry import is_shallow
from forge_tui.core.git.history import Commit, log
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import CONFLICTS, HISTORY, INBOX, REJECTED, STORE, area_of, is_record
from forge_tui.core.model.views.upkeep_views import ForgetReport
from forge_tui.core.model.waiting import ASIDE_REF, SHARED_BRANCHES
from forge_tui.core.store.steps_beside import possible_ids
from forge_tui.operations.sharing_candidates import SHARED_REFS


def left_in_git(git: Git, ids: Collection[str], removed: list[str]) -> ForgetReport:
    everywhere = log(git, paths=[STORE], changes="files", all_refs=True, strict=True)
    names = _names_ever(git, everywhere, set(ids), set(removed))
    holding = [commit for commit in everywhere if not names.isdisjoint(commit.files)]
    # Forgetting drops the history of that ref.
    aside = {commit.hash for commit in log(git, ASIDE_REF, strict=True)} if git.commit_of(ASIDE_REF) else set()
    commits = [commit for commit in holding if commit.hash not in aside]
    if not commits:
        history = "It was never committed, so Git's history has no copy of its files."
        if holding:
            history = "It only waited aside, so no branch has it. Git drops the loose copy with `git gc --prune=now`."
        elif is_shallow(git):
            history = "This clone is shallow. The history that it has holds no copy, but the rest was not looked at."
        return {"removed": removed, "history": history, "purge": None}
    history = (
        f"Git's history still holds the text, in {plural(len(commits), 'commit')} whose messages may name its "
        "title, and so does every clone. Purging rewrites history: everyone must then clone again."
    )
    if steps := list(_unsharing(git, {commit.hash for commit in commits})):
        history += f" It was also shared as a candidate. To take that back, run: {'; '.join(steps)}"
    paths = sorted({encodable(path) for commit in commits for path in commit.files if path in names})
    purge = shlex.join(["git", "filter-repo", "--invert-paths", *(f"--path={path}" for path in paths)])
    return {"removed": removed, "history": history, "purge": purge}


def _names_ever(git: Git, commits: list[Commit], ids: set[str], removed: set[str]) -> set[str]:
    """Also in the inbox, in the folder of another role, and as the base of an update or a side of a conflict."""
    written = [(commit.hash, c.path) for commit in commits for c in commit.changes if c.status != "D"]
    names = removed | {path for _, path in written if area_of(path) == HISTORY and path.split("/")[2] in ids}
    # A name only says whose file it may be: `auth-tokens.md` could be that of `auth`.
    suspects = [
        (commit, path)
        for commit, path in written
        if path not in names and path.isprintable() and is_record(path.rpartition("/")[2])
        if area_of(path) in (INBOX, REJECTED, CONFLICTS) or not ids.isdisjoint(possible_ids(path))
    ]
    texts = git.blobs(f"{commit}:{path}" for commit, path in suspects)
    return names | {path for (_, path), data in zip(suspects, texts, strict=True) if _is_about(path, data, ids)}


def _is_about(path: str, data: bytes, ids: set[str]) -> bool:
    if not any(record_id.encode() in data for record_id in ids):
        return False
    try:
        fields = Document.from_bytes(data, path).data
    except BadFile:
        return path.rpartition("/")[2].removesuffix(".md") in ids
    about, sides = fields.get("candidate"), fields.get("sides")
    named = [fields.get("id"), about.get("target") if isinstance(about, dict) else None]
    if area_of(path) == CONFLICTS and isinstance(sides, dict):
        named += [side.get("id") for side in sides.values() if isinstance(side, dict)]
    return any(isinstance(name, str) and name in ids for name in named)


def _unsharing(git: Git, holding: set[str]) -> Iterator[str]:
    """A shared branch holds only candidates, so it can go whole. The next `share` starts a new one."""
    for ref in git.run("for-each-ref", "--format=%(refname)", SHARED_REFS, "refs/remotes").text.split():
        remote, is_shared, name = ref.removeprefix("refs/remotes/").partition(f"/{SHARED_BRANCHES}")
        is_own = ref.startswith(SHARED_REFS)
        if (is_own or is_shared) and not holding.isdisjoint(commit.hash for commit in log(git, ref, strict=True)):
            words = ["update-ref", "-d", ref] if is_own else ["push", remote, "--delete", SHARED_BRANCHES + name]
            yield shlex.join(["git", *words])
