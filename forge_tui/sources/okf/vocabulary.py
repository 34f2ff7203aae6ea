"""What the format's keys mean here. Whatever it has no key for travels under `forge`."""

from datetime import date, timedelta
from typing import Any

from forge_tui.core.errors import Json

VERSION = "0.2"
RESERVED = ("index.md", "log.md")
OURS = "forge"
STANDARD = ("type", "title", "summary", "concepts", "evidence")
"""An item's keys that the format has its own for."""
LOCAL = ("confirmed", "verified", "revisions", "candidate", "rejected", "source", "imported", "snoozed_until")
"""An item's keys that mean something only in the store that wrote them."""
STATUS_OF = {
    **dict.fromkeys(("draft", "proposed"), "draft"),
    **dict.fromkeys(("active", "needs-review"), "stable"),
    **dict.fromkeys(("expired", "superseded", "graduated", "archived"), "deprecated"),
}


def stale_after(review_at: date | None, expires_at: date | None) -> date | None:
    """The first day on which an item is due. It still holds on the day that it expires."""
    expired = expires_at + timedelta(days=1) if expires_at and expires_at < date.max else expires_at
    return min(filter(None, [review_at, expired]), default=None)


def listed(value: Any) -> list[Any]:
    """One value stands for a list of one."""
    return [entry for entry in (value if isinstance(value, list) else [value]) if entry]


def table(value: Any) -> Json:
    return {str(key).lower(): entry for key, entry in value.items()} if isinstance(value, dict) else {}
