"""The Inbox: candidates, each beside what it would change."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from forge_tui.core.layout import INBOX
from forge_tui.core.roles import ROLES
from forge_tui.index.catalog import Row
from forge_tui.screens.pages import item_line, item_page, message_page
from forge_tui.screens.session import Session
from forge_tui.screens.tab import Detail, Entry, Tab
from forge_tui.widgets.diff import aligned, diff_rows
from forge_tui.widgets.look import Look, text_of

_KINDS = ("update", "create", "import")


class InboxTab(Tab):
    LABEL, AREA = "Inbox", INBOX

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.folds = True

    def compose(self) -> ComposeResult:
        with Vertical(classes="side"):
            yield self.list
            yield self.filter
        yield self.pager

    def entries(self, rows: list[Row]) -> list[Entry]:
        self.list.border_title = f"Candidates {len(rows)}"
        roles = list(ROLES)
        rows.sort(
            key=lambda row: (_KINDS.index(row.kind or "create"), roles.index(row.role), row.title.casefold(), row.id)
        )
        return [Entry(row.path, row) for row in rows]

    def draw(self, entry: Entry, look: Look, width: int) -> Text:
        assert entry.row
        row = entry.row
        kind = text_of((f"{row.kind or 'create':<7}", look.warning if row.kind == "update" else look.muted))
        role = text_of((f"{ROLES[row.role].short:<5}", look.accent))
        lead = kind + role if width >= 40 else kind if row.kind == "update" else role
        has_own_status = row.kind == "import" and row.status != "active"
        return lead + (item_line(row, look, width - lead.cell_len) if has_own_status else text_of(row.title))

    def detail(self, entry: Entry | None) -> Detail:
        if not entry or not entry.row:
            lines = (
                "Imported documents, and changes to them, wait here for a person.",
                "Press I to import, or 1 for the map.",
            )
            return Detail("", message_page("The inbox is empty.", *lines))
        item = self.session.forge.show(entry.row.path)
        texts = self.session.forge.editable(entry.row.path)
        if texts["compared"] is None:
            title = f"{item['id']} · new · {', '.join(item['scope'])}"
            return Detail(title, item_page(item, self.session.name_of), item["body"].count("\n"))
        pairs, target, folds = aligned(*texts["compared"]), item["candidate"]["target"], self.folds

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield text_of((item["title"], look.strong))
            yield Text()
            yield from diff_rows(pairs, (f"{target} now", "proposed"), look, width, folds)

        return Detail(f"{item['id']} · changes {target}", page, sum(not (folds and pair.is_same) for pair in pairs))
