"""The topics of a rule file that are not worth a maintainer's look, and why."""

import posixpath
import re
from collections.abc import Sequence
from itertools import takewhile

from forge_tui.core.format.markdown import has_text, paragraphs, plain
from forge_tui.sources.draft import Draft
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.rule_files import TOOL_LOG, is_about_everything
from forge_tui.sources.rule_includes import without_includes
from forge_tui.sources.shelves import is_among_templates
from forge_tui.sources.summaries import commands

TUTORIAL = "it is a general tutorial that names nothing in this repository"
TEMPLATE, LOG = "it is a template", "it is another tool's log"
SAMPLE, LINKS = "it is only a code sample", "it is only links"
_LONG_LINES, _MANY_TOPICS, _MANY_STEPS, _STOCK_WORDS = 120, 8, 5, 20
# Any project has these, so naming them says nothing about this one.
_COMMON_NAME = re.compile(
    r"(?i)src|lib|app|docs?|tests?|unit|integration|e2e|fixtures|utils?|scripts|examples?|components|api|\.github"
    r"|(?:conftest|__init__|setup|main|index|app|utils)\.\w+|readme.*|pyproject\.toml|(?:package|tsconfig)\.json"
)
_GENERATED = re.compile(r"(?im)^\W*auto-?generated from\b.*\blast updated")
_LOG_TITLE = re.compile(r"(?i)recent (?:activity|changes)|active technologies|(?:activity|session) log")
_SEE_ALSO = re.compile(r"(?i)see also|further (?:reading|references?)|(?:useful |external )links")
_BY_HAND = re.compile(r"(?s)MANUAL ADDITIONS START -->(.*)")
_PLACEHOLDER = re.compile(
    r"\[(?:[A-Z][A-Z _/-]{5,}|(?i:your|insert|describe|add|list) [^\]]+)\](?![(\[])|\{\{[^}]+\}\}"
)
_FENCE = re.compile(r"(?m)^\s*(?:```|~~~) ?(?!(?:ba|z)?sh|shell|console|te?xt|plain|tree|powershell|bat|cmd)\w")
_LINK = r"(?:\[[^\]]+\]\([^)]+\)|<?https?://\S+|`[^`\s]+\.md`)"
_POINTS_ELSEWHERE = re.compile(
    rf"(?i)\W{{0,4}}(?:(?:see|full|cross-references?)\b.{{0,160}}?|[^.:]{{1,40}}:\W*)?{_LINK}"
)
_STEP = re.compile(r"(?i)(?:^| / )(?:step )?\d+[.:)] [^/]*$")
_DEMAND = re.compile(r"(?i)\b(?:must|never|always|do not|don't|before)\b")


def mark_bulk(drafts: Sequence[Draft], tree: RepositoryTree) -> None:
    """Give `left_out` to those of one file's topics."""
    page = drafts[0].page
    if is_among_templates(page.path) and _PLACEHOLDER.search(page.body):
        for draft in drafts:
            draft.left_out = TEMPLATE
        return
    general = [draft for draft in drafts if not _is_particular(draft, tree)]
    is_generated = bool(_GENERATED.search(page.body[:1000]))
    for draft in drafts:
        draft.left_out = _why_bulk(draft, is_generated, is_general=draft in general)
    for draft in general if _is_tutorial(drafts, general) else _general_steps(drafts, general):
        draft.left_out = TUTORIAL


def _why_bulk(draft: Draft, is_generated: bool, is_general: bool) -> str:
    text, heading = draft.body, (draft.part or "").rpartition(" / ")[2]
    if (by_hand := _BY_HAND.search(text)) and has_text(by_hand[1]):
        return ""
    if TOOL_LOG.search(draft.page.body) or (is_generated and _LOG_TITLE.fullmatch(heading)):
        return LOG
    blocks = list(paragraphs(without_includes(text)))
    prose = " ".join(re.sub(r"`[^`]*`", "code", block) for block in blocks)
    is_stock = is_generated and is_general and len(prose.split()) < _STOCK_WORDS
    if (
        is_stock
        or (is_generated and _PLACEHOLDER.search(prose))
        or sum(map(len, _PLACEHOLDER.findall(prose))) * 2 > len(prose)
    ):
        return TEMPLATE
    if commands(text) or re.search(r"(?m)^\|", text):
        return ""
    if _FENCE.search(text):
        return SAMPLE if all(_is_caption(block) for block in blocks) else ""
    is_links = all(_POINTS_ELSEWHERE.match(block) or _is_caption(block) for block in blocks)
    if _SEE_ALSO.fullmatch(heading) and not _DEMAND.search(prose):
        return LINKS
    has_links = any(map(_POINTS_ELSEWHERE.match, blocks)) or not has_text(without_includes(text))
    return LINKS if is_links and has_links and "```" not in text and not _DEMAND.search(prose) else ""


def _is_caption(block: str) -> bool:
    words = plain(block)
    return bool(re.fullmatch(r"(?i)\W*(?:examples?|good|bad|usage|for example|output)\W*", words)) or (
        words.endswith(":") and len(words.split()) < 3
    )


def _is_particular(draft: Draft, tree: RepositoryTree) -> bool:
    """Whether it names a file or folder of this repository, or a class that has a file of its name."""
    paths = (name for name in draft.mentions if name in tree.files or name in tree.folders)
    if any(not _COMMON_NAME.fullmatch(posixpath.basename(path)) for path in paths):
        return True
    classes = {name.lower() for name in draft.mentions if re.fullmatch(r"(?:[A-Z][a-z\d]+){2,}", name)}
    stems = (posixpath.basename(path).partition(".")[0].replace("_", "").lower() for path in tree.files)
    return bool(classes) and not classes.isdisjoint(stems)


def _is_tutorial(drafts: Sequence[Draft], general: Sequence[Draft]) -> bool:
    page = drafts[0].page
    if len(page.lines) < _LONG_LINES or len(drafts) < _MANY_TOPICS or len(general) < 0.85 * len(drafts):
        return False
    # A project's main rule file holds its house rules, which need name nothing. Only a wealth of samples gives it away.
    return not is_about_everything(page) or sum(bool(_FENCE.search(draft.body)) for draft in drafts) * 2 > len(drafts)


def _general_steps(drafts: Sequence[Draft], general: Sequence[Draft]) -> list[Draft]:
    """A long numbered method that would fit any project, such as "1. Understand the problem"."""
    found: list[Draft] = []
    for at, opening in enumerate(drafts):
        if re.search(r"(?i)(?:workflow|process|approach|method)$", opening.part or ""):
            steps = [opening, *takewhile(lambda draft: _STEP.search(draft.part or ""), drafts[at + 1 :])]
            if len(steps) > _MANY_STEPS and all(step in general and not commands(step.body) for step in steps):
                found += steps
    return found
