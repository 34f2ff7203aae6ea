"""Conflicts that wait for a ruling, the rules, and the conflicts that are settled."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from forge_tui.core.layout import CONFLICTS, RULES
from forge_tui.index.catalog import Row
from forge_tui.screens.conflict_pages import conflict_page, rule_page
from forge_tui.screens.pages import message_page
from forge_tui.screens.tab import Detail, Entry, Tab
from forge_tui.widgets.look import Look, text_of

_GROUPS = {
    "Open": (
        "No conflict is open.",
        "A deposit that contradicts the store waits here. Press S to scan the store itself.",
    ),
    "Deferred": ("Deferred", "Recall still warns of these."),
    "Rules": ("Rules settle low-risk conflicts.", "Press L on a settled conflict to make its ruling a rule."),
    "Settled": ("Settled", "Each rule is tested against these rulings."),
}


def _group_of(row: Row) -> str:
    return "Rules" if row.area == RULES else {"open": "Open", "deferred": "Deferred"}.get(row.status, "Settled")


class ConflictsTab(Tab):
    LABEL, AREAS = "Conflicts", (CONFLICTS, RULES)

    @property
    def count(self) -> int:
        return sum(row.status == "open" for row in self.rows())

    def compose(self) -> ComposeResult:
        with Vertical(classes="side"):
            yield self.list
            yield self.filter
        yield self.pager

    def entries(self, rows: list[Row]) -> list[Entry]:
        entries = []
        for name in _GROUPS:
            members = sorted((row for row in rows if _group_of(row) == name), key=lambda row: (row.title, row.id))
            if members or name in ("Open", "Rules"):
                entries.append(Entry(f"#{name}", label=str(len(members))))
                # A ruling changes the key, so that the cursor goes on to the next open conflict.
                entries += [
                    Entry(row.path if name in ("Open", "Rules") else f"{name} {row.path}", row) for row in members
                ]
        return entries

    def reveal(self, row: Row) -> None:
        super().reveal(row)
        self.list.move_to(next((at for at, entry in enumerate(self.list.entries) if entry.row == row), 0))

    def draw(self, entry: Entry, look: Look, width: int) -> Text:
        if entry.row is None:
            return text_of((entry.key[1:], look.heading), (f" {entry.label}", look.muted))
        row = entry.row
        lead = row.status if row.area == RULES else row.kind
        tone = look.warning if row.status == "open" else look.muted
        return text_of((f" {lead:<11}" if width >= 40 else f" {lead} " * (row.area == RULES) or " ", tone), row.title)

    def detail(self, entry: Entry | None) -> Detail:
        if not entry or not entry.row:
            name = entry.key[1:] if entry else "Open"
            title, hint = _GROUPS[name]
            return Detail("", message_page("Open" if entry and name == "Open" and entry.label != "0" else title, hint))
        if entry.row.area == RULES:
            rule = next((rule for rule in self.session.forge.rules()["items"] if rule["path"] == entry.row.path), None)
            return Detail(f"{entry.row.id} · rule", rule_page(rule) if rule else message_page("It is gone."), seen=rule)
        conflict = self.session.forge.conflict(entry.row.path)
        return Detail(f"{conflict['id']} · {conflict['kind']}", conflict_page(conflict), seen=conflict)
