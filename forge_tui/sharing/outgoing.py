"""What may leave the project in an export."""

from typing import NamedTuple

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.store.snapshot import Snapshot


class Outgoing(NamedTuple):
    items: list[Item]
    private: list[Item]
    warnings: list[Notice]


def outgoing(store: Snapshot) -> Outgoing:
    """The project's own items. A pack's are not ours to pass on."""
    found = Outgoing([], [], [])
    for path in sorted({*store.followed.files, *(path for path, _ in store.location.walk(KNOWLEDGE))}):
        try:
            item = store.load(Item, path)
            (found.private if item.meta.private else found.items).append(item)
        except ForgeError as error:
            found.warnings.append(unreadable(error))
    return found


def unreadable(error: ForgeError) -> Notice:
    return Notice(NoticeKind.UNREADABLE, mask_secrets(f"Left out, as it cannot be read: {error.message}"))
