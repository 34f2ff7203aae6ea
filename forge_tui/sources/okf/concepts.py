"""Reading one concept of a bundle."""

import re
from contextlib import suppress
from datetime import date

from forge_tui.core.errors import Json
from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.markdown import has_text
from forge_tui.core.format.text import split_commas
from forge_tui.core.model.lifecycle import STATUSES, Status
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.roles import ROLES, RoleName
from forge_tui.sources.documents import role_of_page, summary_of, title_of_page, triggers_of
from forge_tui.sources.draft import CONCEPTS, Draft
from forge_tui.sources.okf.vocabulary import LOCAL, OURS, STANDARD, STATUS_OF, listed, stale_after, table
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.status_words import status_named
from forge_tui.sources.statuses import unknown_status

# Types are free text. The first row that one matches gives its role.
_TYPES: dict[RoleName, str] = {
    "diagnosis": r"lesson|diagnos|incident|post-?mortem|troubleshoot|known issue",
    "rationale": r"decision|rationale|\badr\b",
    "constraint": r"\brule|constraint|polic(?:y|ies)|convention|invariant|guideline",
    "runbook": r"procedure|run-?book|playbook|how-?to",
    "navigation": r"guide|navigation|onboarding",
    "model": r"architecture|model|table|dataset|metric|endpoint|service|component|computation|reference",
}
_READ_APART = ("id", "knowledge_role", "status", "project", "unconfirmed")
_STATUSES: dict[str, Status] = {"": "active", "stable": "active", "draft": "draft", "deprecated": "expired"}


def read_concept(page: Page) -> list[Draft]:
    if not page.field("type"):
        raise UnusableSource("it has no `type` in its front matter, which the Open Knowledge Format requires")
    ours, title, role = table(page.front.get(OURS)), page.field("title") or title_of_page(page), _role(page)
    summary = page.field("description") or summary_of(page, role, title)
    body = page.body if has_text(page.body) else f"{page.body}\n{summary}\n".lstrip()
    draft = Draft(page, CONCEPTS, role, title, summary, body, fields=fields_of(page), id=str(ours.get("id") or ""))
    draft.triggers = triggers_of(page, title) if role in ("diagnosis", "runbook") and not ours else []
    draft.status = _status(page, ours, draft.warnings)
    made = _day(table(page.front.get("generated")).get("at") or page.field("timestamp"))
    draft.date = made.isoformat() if made and not ours else ""
    if "as_written" in page.front:
        why = f"{page.path}: its front matter is not valid YAML, so only its plain keys were read."
        draft.warnings.append(Notice(NoticeKind.UNREADABLE, why))
    if written := page.field("staleafter"):
        try:
            parse_date(written)
        except ValueError as error:
            why = f"{page.path}: `stale_after` was left out: {error} Write it as YYYY-MM-DD."
            draft.warnings.append(Notice(NoticeKind.UNCLEAR, why))
    return [draft]


def fields_of(page: Page) -> Json:
    """The item's keys that the front matter gives. Another tool may have edited the standard ones, so those win."""
    ours = table(page.front.get(OURS))
    fields = {key: value for key, value in ours.items() if key not in (*LOCAL, *STANDARD, *_READ_APART)}
    is_yaml = "as_written" not in page.front
    resources = [table(entry).get("resource") or entry for entry in listed(page.front.get("sources")) if is_yaml]
    cited = [entry for entry in (page.front.get("resource"), *resources) if isinstance(entry, str)]
    tags = page.front.get("tags")
    fields["type"], fields["evidence"] = page.field("type"), list(dict.fromkeys(cited))
    fields["concepts"] = (
        split_commas(tags.strip("[]")) if isinstance(tags, str) else [t for t in listed(tags) if isinstance(t, str)]
    )
    if page.field("private"):
        fields["private"] = page.field("private")
    due = _day(page.field("staleafter"))
    if due != stale_after(_day(ours.get("review_at")), _day(ours.get("expires_at"))):
        fields["review_at"] = due and due.isoformat()
    if ours and page.field("title") == page.field("description"):
        fields["title"] = None
    return {key: value or None for key, value in fields.items()}


def _day(value: object) -> date | None:
    with suppress(ValueError):
        return parse_date(str(value))
    return None


def _role(page: Page) -> RoleName:
    stated = str(table(page.front.get(OURS)).get("knowledge_role") or page.field("knowledgerole")).lower()
    if stated in ROLES:
        return ROLES[stated].name
    typed = [role for role, words in _TYPES.items() if re.search(words, page.field("type"), re.IGNORECASE)]
    return typed[0] if typed else role_of_page(page)


def _status(page: Page, ours: Json, warnings: list[Notice]) -> Status:
    written = page.field("status").lower()
    exact = next((status for status in STATUSES if status == str(ours.get("status")).lower()), None)
    # Our own status holds unless another tool has changed the standard one since the export.
    if exact and (written or "stable") == ("draft" if ours.get("unconfirmed") else STATUS_OF[exact]):
        return exact
    if status := _STATUSES.get(written) or status_named(written):
        return status
    warnings.append(unknown_status(page, written[:40]))
    return "proposed"
