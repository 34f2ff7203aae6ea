"""Which kind of source an item came from, told from its view alone, and how much that kind is worth a look."""

import re
from typing import NamedTuple

from forge_tui.core.model.chore_marks import chore_in
from forge_tui.core.model.config import Config
from forge_tui.core.model.document_kinds import is_read_as
from forge_tui.core.model.exported_rules import is_exported_rule
from forge_tui.core.model.views.item_views import CandidacyView, ItemView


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
    return is_read_as("rules", path) and not is_exported_rule(path)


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
    if item["role"] == "rationale" and (not item["source_part"] or is_read_as("log", path)):
        return RECORDS
    if is_read_as("design", path):
        return DESIGN
    return HOW_TOS if item["role"] == "runbook" else OTHERS


def follows_its_source(item: ItemView, config: Config) -> bool:
    return config.import_follow is not None and source_group(item) in (RECORDS, RULES)


def _is_import(candidate: CandidacyView) -> bool:
    return "import" in (candidate["kind"], candidate["relation"]) or candidate["task"].startswith("import ")
