"""Writing down what reads already say, and which folders are followed."""

from collections.abc import Collection, Sequence

from forge_tui.core.format.text import plural
from forge_tui.core.format.toml_text import with_setting
from forge_tui.core.layout import CONFIG
from forge_tui.core.model.followed import is_followed
from forge_tui.core.model.item import Item
from forge_tui.core.model.views.import_views import Behind
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.operations.candidates import unconfirmed_warning


def write_down(store: Snapshot, documents: Collection[str] | None = None) -> tuple[Change, list[Item]]:
    """The items of some documents, or of all. Also gives the items."""
    items = []
    for path in store.followed.files:
        item = store.load(Item, path)
        if item.meta.source and (documents is None or item.meta.source.path in documents):
            # Which branch has the document is no fact about the item.
            source = {key: value for key, value in item.doc.data["source"].items() if key != "unreviewed"}
            items.append(item.with_fields(source=source))
    items = [item for item in items if item.doc.to_bytes() != store.read_on_disk(item.path)]
    lines = [f"{item.id} {item.title}" for item in items]
    subject = f"catch up on {lines[0] if len(items) == 1 else plural(len(items), 'followed item')}" if items else ""
    change = Change("import", subject, [item.id for item in items], details=lines if len(items) > 1 else []).put(*items)
    change.imported = set(change.writes)
    change.warnings += unconfirmed_warning(items)
    return change, items


def behind(store: Snapshot) -> Behind:
    return {"items": [{"path": path, "why": why} for path, why in store.followed.behind], "fault": store.followed.fault}


def catch_up(store: Snapshot) -> Change:
    change = write_down(store)[0]
    change.subject = change.subject or "the store is level with its documents"
    return change


def start_following(store: Snapshot, change: Change, places: Sequence[str]) -> None:
    followed, config = store.config.import_follow, store.read(CONFIG)
    if followed is None or config is None:
        return
    if new := [place for place in places if place not in followed and not is_followed(place, set(followed) - {"."})]:
        change.writes[CONFIG] = with_setting(config, CONFIG, ["import", "follow"], sorted([*followed, *new]))
        change.subject = change.subject or f"follow {', '.join(new)}"
