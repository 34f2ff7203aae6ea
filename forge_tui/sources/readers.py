"""The reader for each way of reading a kind of document, and the source that its items count towards."""

from collections.abc import Callable

from forge_tui.core.model.document_kinds import Reading
from forge_tui.core.model.views.import_views import SourceKind
from forge_tui.sources.decision_logs import read_log
from forge_tui.sources.decision_records import read_record
from forge_tui.sources.design_documents import read_design
from forge_tui.sources.documents import read_document
from forge_tui.sources.draft import DESIGN, DOCUMENTS, HOW_TOS, RECORDS, RULES, Draft
from forge_tui.sources.how_tos import read_guide
from forge_tui.sources.page import Page
from forge_tui.sources.rule_files import read_rules

READERS: dict[Reading, tuple[SourceKind, Callable[[Page], list[Draft]]]] = {
    "rules": (RULES, read_rules),
    "record": (RECORDS, read_record),
    "proposal": (RECORDS, read_record),
    "log": (RECORDS, read_log),
    "design": (DESIGN, read_design),
    "whole": (DOCUMENTS, read_document),
    "guide": (HOW_TOS, read_guide),
    "never": (DOCUMENTS, read_document),
}
