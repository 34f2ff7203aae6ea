"""What is wrong with a text that is still being typed."""

from collections.abc import Iterator

from forge_tui.core.errors import BadFile, Problem
from forge_tui.core.format.document import Document
from forge_tui.core.format.markdown import refuse_merge_markers
from forge_tui.core.format.secrets import find_secrets
from forge_tui.core.model.item import Item
from forge_tui.core.model.roles import ROLES
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.deposit.evidence import MISSING, check_citation
from forge_tui.index.anchors import covers, included

_NAME = "The text"


def faults(store: Snapshot, text: str, role: str, files: list[str]) -> Iterator[Problem]:
    """Errors would refuse it. Warnings would not."""
    for secret in find_secrets(text)[:1]:
        yield Problem(_NAME, secret.line, f"This looks like a secret ({secret.kind}).", "Remove it.")
    try:
        refuse_merge_markers(text, _NAME)
        if role not in ROLES:  # Some other record, as after a merge.
            return
        doc = Document.parse(text, _NAME)
        item = Item.of(
            doc.with_fields({k: v for k, v in (("id", "new"), ("knowledge_role", role)) if k not in doc.data})
        )
    except BadFile as error:
        yield error.problem
        return
    for anchor in included(item.meta.related_files):
        if not any(covers(anchor, path) for path in files):
            yield _warning("related_files", f"No file matches {anchor}.")
    for citation in (check_citation(store, cited) for cited in item.meta.evidence[:20]):
        if citation.state == MISSING:
            yield _warning("evidence", f"{citation.cited}: {citation.detail}.")
    if item.missing_sections:
        yield _warning(None, f"Still to write: {' and '.join(item.missing_sections)}.")
    if item.meta.confirmed is None and item.role == "constraint" and not item.missing_sections:
        yield _warning(None, "A new or reworded constraint binds only once it is confirmed.")


def _warning(field: str | None, why: str) -> Problem:
    return Problem(_NAME, 0, why, "", field, "warning")
