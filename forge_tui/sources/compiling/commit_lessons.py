"""Diagnoses from Git's history: reverts, and fixes whose message explains what went wrong."""

import re
from collections.abc import Iterable, Sequence

from forge_tui.core.format.markdown import plain
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import one_line, unix_lines
from forge_tui.core.git.ancestry import is_shallow
from forge_tui.core.git.history import Commit, literal, log
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import STORE
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.sources.compiling.cues import CAUSE, FIX, STATED_CAUSE, TROUBLE, statements
from forge_tui.sources.compiling.entities import concepts_in, errors_in
from forge_tui.sources.compiling.passages import Passage
from forge_tui.sources.page import DOCUMENT_SUFFIXES
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.summaries import LIMIT

MAX_COMMITS = 2_000
_MAX_MESSAGE, _MAX_ANCHORS, _MAX_FILES, _FEWEST_CHARACTERS = 6_000, 3, 40, 70
_REVERTS = re.compile(r"(?i)This reverts commit ([0-9a-f]{7,64})(?:, reversing\s+changes made to \w+)?\.?")
_IS_REVERT = re.compile(r"(?i)(?:[\w/()-]{1,30}: )?(?:revert|back out|roll ?back)\b")
_REAPPLIES = re.compile('Reapply "|Revert "Revert')
_IS_FIX = re.compile(
    r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|bug|crash|regression|prevent|avoid|stop|correct|resolve|work ?around|race|leak"
    r"|deadlock|panic)\b|修复"
)
_CHORE = re.compile(
    r"(?i)^(?:docs?|style|feat|chore\(deps\S*|build\(deps\S*)[(:!]|^(?:fixup|squash)!|\b(?:typos?|spelling|lint\w*"
    r"|bump)\b"
)
_LABEL = re.compile(r"^(?:\[[^\]]{1,30}\] ?|(?i:fix|bugfix|hotfix|chore|revert)(?:\([^)]{0,40}\))?!?: )+| \(#\d+\)")
_NOISE = re.compile(
    r"(?im)^(?:[A-Z][a-z]+(?:-\w+)+: .*|(?:close|fixe|resolve|ref)[sd]?:? (?:#|https?://)\S+\.?|[-*] \[[ x]\] .*|-{3,}"
    r"|\(cherry picked from.*|#+ *(?:pr )?checklist.*|.{0,4}Generated with .*)[ \t]*$\n?"
)
_TEST = re.compile(r"(?i)(?:^|[/_.-])(?:tests?|specs?|testdata|changelog|\.changelog)(?:[/_.-]|$)|\.(?:lock|sum)$")
_NOT_CODE = re.compile(r"(?i)^\.|^docs?/|\.(?:mdx?|rst|adoc|txt)$|(?:^|/)(?:go\.mod|package-lock\.json|changes)$")
_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")


def history_passages(
    git: Git, tree: RepositoryTree, paths: Sequence[str], since: str | None, living: bool = False
) -> tuple[list[Passage], list[Notice]]:
    """The newest first, and reverts that give no reason last. Also gives warnings.

    With `living`, only those that explain something about code that still exists.
    """
    span, limit = (f"{git.require_commit(since)}..HEAD", None) if since else ("HEAD", MAX_COMMITS)
    commits = _log(git, span, limit, paths) if git.commit_of("HEAD") else []
    explained, bare, undone = list[Passage](), list[Passage](), set[str]()
    for commit in commits:
        # A squashed branch lists its steps, and a revert among those never reached this history.
        is_revert = bool(_IS_REVERT.match(commit.subject))
        reverted = _REVERTS.search(commit.body) if is_revert or '* Revert "' not in commit.body else None
        if commit.hash[:7] in undone:
            continue
        if reverted:
            undone.add(reverted[1][:7].lower())
        if all(path.startswith(f"{STORE}/") for path in commit.files) or _REAPPLIES.match(commit.subject):
            continue
        if living and not _is_alive(tree, commit):
            continue
        if reverted or is_revert:
            passage, has_reason = _revert(git, tree, commit, reverted[1] if reverted else "")
            if has_reason or (reverted and not living and not _CHORE.search(commit.subject.partition('"')[2])):
                (explained if has_reason else bare).append(passage)
        elif fix := _fix(tree, commit):
            explained.append(fix)
    unread = []
    if len(commits) == limit:
        unread.append(f"Read the last {MAX_COMMITS} commits. `--since REF` reads back to any other.")
    if is_shallow(git):
        unread.append("This clone is shallow, so older commits were not read. `git fetch --unshallow` gets them.")
    return explained + bare, [Notice(NoticeKind.CUT, why) for why in unread]


def uncited(passages: Iterable[Passage], items: Iterable[Item]) -> list[Passage]:
    """Without the commits that an item cites. An earlier lesson does not count: filing knows it, and the limit too."""
    others = (item for item in items if not (item.meta.source and item.meta.source.path.startswith("commit ")))
    cited = {found[:7] for item in others for found in _HASH.findall(" ".join([*item.meta.evidence, item.body]))}
    return [passage for passage in passages if passage.source.removeprefix("commit ")[:7] not in cited]


def _is_alive(tree: RepositoryTree, commit: Commit) -> bool:
    """Whether at least half of the code that a commit changed is still there. Tests and tooling are not the code."""
    code = [path for path in commit.files if not (_TEST.search(path) or _NOT_CODE.search(path))]
    return bool(code) and sum(path in tree.files for path in code) * 2 >= len(code)


def _log(git: Git, span: str, limit: int | None, paths: Sequence[str] = ()) -> list[Commit]:
    commits = log(git, span, paths=[*map(literal, paths)], limit=limit, changes="files", merges=False, strict=True)
    return [commit._replace(body=unix_lines(commit.body)) for commit in commits]


def _explanation(commit: Commit) -> str:
    """The message without trailers and a pull request's boilerplate. Its headings would upset the item's own."""
    text = mask_secrets(commit.body[: _MAX_MESSAGE * 2])[:_MAX_MESSAGE]
    text = _NOISE.sub("", _REVERTS.sub("", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^#+ (.+)", r"\n**\1**\n", text)).strip()


def _title(subject: str) -> str:
    title = one_line(_LABEL.sub("", mask_secrets(subject[:1000])), 120)
    return title[0].upper() + title[1:] if re.match("[a-z]+ ", title) else title or "A fix"


def _fix(tree: RepositoryTree, commit: Commit) -> Passage | None:
    if not _IS_FIX.search(commit.subject) or _CHORE.search(commit.subject) or len(commit.files) > _MAX_FILES:
        return None
    text, title = _explanation(commit), _title(commit.subject)
    said = list(statements(text))
    if len("".join(said).encode()) < _FEWEST_CHARACTERS or all(p.endswith(DOCUMENT_SUFFIXES) for p in commit.files):
        return None
    causes = [s for s in said if STATED_CAUSE.search(s)] or [s for s in said if CAUSE.search(s) and not FIX.search(s)]
    causes = causes or [s for s in said if CAUSE.search(s) and TROUBLE.search(s)]
    troubles = [s for s in said if TROUBLE.search(s) and not FIX.match(s)]
    symptom = next((s for s in troubles if s not in causes[:1]), next(iter(troubles), title))
    body = f"## Symptoms\n\n{one_line(symptom, 400)}\n\n## Root cause\n\n{text}"
    at = said.index((causes or said)[0])
    # In "This caused a crash", the cause is the sentence before.
    cause = (
        said[at - 1] if at and re.match(r"(?:This|That|As a result)\b(?! (?:is|was|happen))", said[at]) else said[at]
    )
    passage = _passage(tree, commit, title, f"{title}: {cause}" if _stands_alone(cause) else title, body, text)
    passage.is_hunch = not (causes and (troubles or TROUBLE.search(title)))
    passage.invalid_when = "The code that this commit changed is rewritten"
    return passage


def _stands_alone(sentence: str) -> bool:
    """The title alone is better than a sentence that leans on the one before it."""
    return bool(sentence) and not re.match(
        r"(?i)(?:but|however|so|and|also|it turns out|in particular|that)\b", sentence
    )


def _revert(git: Git, tree: RepositoryTree, commit: Commit, named: str) -> tuple[Passage, bool]:
    text = _explanation(commit)
    said = [sentence for sentence in statements(text) if not sentence.startswith('Revert "')]
    quoted = re.match(r'Revert "(.+)"', commit.subject)
    title = f"Reverted: {_title(quoted[1])}" if quoted else _title(commit.subject)
    reason = next((s for cue in (STATED_CAUSE, CAUSE, TROUBLE) for s in said if cue.search(s)), next(iter(said), ""))
    symptom = next((s for s in said if TROUBLE.search(s)), f"{title}.")
    body = f"## Symptoms\n\n{symptom}\n\n## Root cause\n\n{text if said else 'The revert does not say why.'}"
    found = git.commit_of(named) if named else None
    tried = [old for old in (_log(git, found, 1) if found else []) if old.hash == found]
    for old in tried:
        body += f"\n\n## What was tried\n\n{_title(old.subject)}\n\n{_explanation(old)}"
    passage = _passage(tree, commit, title, f"{title}. {reason}" if _stands_alone(reason) else title, body, text)
    passage.is_hunch = not (named or any(cue.search(text) for cue in (CAUSE, TROUBLE)))
    passage.evidence = [f"commit {found[:12]}"] if found else []
    passage.invalid_when = "The change is made again, and holds"
    return passage, bool(said)


def _passage(tree: RepositoryTree, commit: Commit, title: str, summary: str, body: str, text: str) -> Passage:
    cited, summary = f"commit {commit.hash[:12]}", one_line(plain(summary), LIMIT).rstrip(".:")
    lines = list(enumerate([title, *text.split("\n")], 1)) if text else []
    passage = Passage(
        cited, "message", "diagnosis", title, summary, body, cited, lines, date=commit.day, origin="commit"
    )
    present = [path for path in commit.files if path in tree.files and path.isprintable()]
    code = [path for path in present if not _TEST.search(path) and not path.endswith(DOCUMENT_SUFFIXES)] or present
    # An anchor always brings an item up, so only a narrow change earns them.
    passage.anchors, passage.mentions = (code, []) if len(code) <= _MAX_ANCHORS else ([], code[:15])
    passage.where = [f"Changed `{path}`" for path in present[:8]]
    passage.concepts, passage.triggers = concepts_in(text), errors_in(text)
    return passage
