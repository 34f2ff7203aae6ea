"""An item as a line of a list."""

from forge_tui.cli.terminal import Line
from forge_tui.core.model.chore_marks import CARD_OR_VERDICT
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION
from forge_tui.core.model.views.item_views import HubOrigin, ItemView
from forge_tui.core.model.views.recall_views import Lead


def item_line(item: ItemView, id_width: int = 7) -> Line:
    about = item["candidate"] if item["withheld"] == "inbox" else None
    kind = f"{about['relation'] if about['relation'] in CARD_OR_VERDICT else about['kind']} " if about else ""
    state = item["withheld"] if item["withheld"] in (*AWAITS_CONFIRMATION, "incomplete") else item["status"]
    scope = "" if item["scope"] == ["project"] else f"  {', '.join(item['scope'])}"
    columns = f"  {item['role']:<10}  {kind}{state:<12}  "
    origin = f"  ({provenance(item['hub'])})" if "hub" in item else ""
    return [(item["id"].ljust(id_width), "cyan"), (columns, "dim"), item["title"], (scope + origin, "dim")]


def lead_line(lead: Lead) -> Line:
    return [("maybe ", "dim"), (lead["id"], "cyan"), " ", lead["title"]]


def provenance(origin: HubOrigin) -> str:
    when = origin["published_at"].replace("T", " ")[:16]
    return f"{origin['project']} at {origin['commit'][:7]}, published {when} UTC by {origin['published_by']}"
