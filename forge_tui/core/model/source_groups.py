"""Which kind of source an item came from, told from its view alone, and how much that kind is worth a look."""

import re
from typing import NamedTuple

from forge_tui.core.model.chore_marks import chore_in
from forge_tui.core.model.views.item_views import CandidacyView, ItemView

RULE_FILE = re.compile(
    r"(?:(?P<folder>.+?)/)??(?:(?:\.claude/|\.gemini/)?(?:AGENTS?(?:\.override)?|CLAUDE|GEMINI)\.md"
    r"|\.(?:cursor|windsurf|cline)rules|\.gemini/styleguide\.md"
    r"|\.github/(?:copilot-instructions|instructions/.+\.instructions)\.md"
    r"|(?:\.(?:cursor|claude|windsurf)/rules|\.clinerules|\.kiro/steering)/.+\.mdc?)"
)
_DESIGN_NAME = (
    r"why(?:[_-][\w-]+)?|design(?:[_-](?:opinions|principles|goals|notes|philosophy|rationale|decisions|overview))?"
    r"|architecture(?:[_-]overview)?|(?:(?:technical|guiding|core)[_-])?principles|philosophy|rationale|internals|faqs?"
)
# At the top, in a package, or near the top of the docs. Deeper down such a name is about something else.
DESIGN_FILE = re.compile(
    rf"(?i)(?:(?:docs?|documentation)/(?:[\w-]+/)?(?:{_DESIGN_NAME})|{_DESIGN_NAME}"
    r"|(?:[a-z][\w-]*/){1,3}(?-i:ARCHITECTURE|DESIGN)|(?:docs?/)?design(?:[_-]docs|s)?/[^/]+)\.(?:md|rst|adoc)"
)
GUIDE_FILE = re.compile(
    r"(?i)(?:\.github/|docs?/)?(?:contributing|develop(?:ment|ing)|hacking|building|testing"
    r"|releas(?:e|ing)(?:[_-](?:checklist|process))?)\.(?:md|rst|adoc)|readme\.(?:md|rst|adoc)"
)


class SourceGroup(NamedTuple):
    rank: int
    """The lower, the more valuable."""
    label: str


RECORDS = SourceGroup(0, "decision records")
DESIGN = SourceGroup(1, "design documents")
RULES = SourceGroup(2, "agent rules")
HOW_TOS = SourceGroup(3, "how-tos")
LESSONS = SourceGroup(4, "lessons from Git")
OTHERS = SourceGroup(5, "other documents")
CHORES = SourceGroup(-1, "answers to chores")


def is_rule_file(path: str) -> bool:
    return bool(RULE_FILE.fullmatch(path)) or path.endswith((".mdc", ".instructions.md"))


def source_group(item: ItemView) -> SourceGroup | None:
    """None for what is from no import or chore, such as an agent's deposit or its update of an imported item."""
    path, candidate = item["source"], item["candidate"]
    if candidate and chore_in(candidate["task"]):
        return CHORES
    if not path or (candidate and not _is_import(candidate)):
        return None
    if re.fullmatch(r"commit [0-9a-f]+", path):
        return LESSONS
    # A file that a rule file includes has that rule file among its sources.
    if any(map(is_rule_file, (path, *item["source_also"]))):
        return RULES
    if item["role"] == "rationale" and not item["source_part"]:
        return RECORDS
    if DESIGN_FILE.fullmatch(path):
        return DESIGN
    return HOW_TOS if item["role"] == "runbook" else OTHERS


def _is_import(candidate: CandidacyView) -> bool:
    return "import" in (candidate["kind"], candidate["relation"]) or candidate["task"].startswith("import ")
