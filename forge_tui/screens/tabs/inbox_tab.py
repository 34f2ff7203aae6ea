"""The Inbox: candidates, each beside what it would change."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.layout import INBOX
from forge_tui.core.model.roles import ROLES
from forge_tui.index.catalog import Row
from forge_tui.screens.gate_page import gate_page
from forge_tui.screens.item_pages import item_line, item_page, message_page
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.reader import Detail, Link, ListEntry, Seen
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.diff import HUNK_CURSOR, Choice, aligned, diff_rows
from forge_tui.widgets.look import Look, text_of

_KINDS = ("pack", "update", "create", "import")


class InboxTab(Tab):
    LABEL, AREAS, ASIDE, READS_AHEAD = "Inbox", (INBOX,), "Gate", 3

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.folds, self.choice = True, Choice()
        self._chosen_in: list[str] | None = None

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        self.list.border_title = f"Candidates {len(rows)}"
        roles = list(ROLES)
        rows.sort(key=lambda row: (_KINDS.index(row.kind or "create"), roles.index(row.role)))
        return [ListEntry(row.path, row) for row in rows]

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        assert entry.row
        row = entry.row
        kind = text_of((f"{row.kind or 'create':<7}", look.warning if row.kind == "update" else look.muted))
        role = text_of((f"{ROLES[row.role].short:<5}", look.accent))
        most_telling = role if row.kind == "import" else kind
        lead = kind + role if width >= 40 else most_telling
        has_own_status = row.kind == "import" and row.status != "active"
        return lead + (item_line(row, look, width - lead.cell_len) if has_own_status else text_of(row.title))

    def detail(self, entry: ListEntry | None) -> Detail:
        if not entry or not entry.row:
            lines = (
                "Agents' deposits and imported documents wait here for a person.",
                f"Press {self.session.keys['import']} to import, or 1 for the map.",
            )
            return Detail("", message_page("The inbox is empty.", *lines))
        forge, path = self.session.forge, entry.row.path
        item, compared, dossier = forge.show(path), forge.editable(path)["compared"], forge.dossier(path)
        aside, seen = gate_page(item, dossier), Seen(compared, nearest=[near["path"] for near in dossier["nearest"]])
        links = [Link(near["id"], "Near", near["title"]) for near in dossier["nearest"]]
        target = item["candidate"]["target"] if item["candidate"] else None
        if compared is None or target is None:
            title = f"{item['id']} · new · {', '.join(item['scope'])}"
            return Detail(title, item_page(item, self.session.name_of), item["body"].count("\n"), aside, seen, links)
        pairs = aligned(*compared)
        seen = seen._replace(hunks=len({pair.hunk for pair in pairs} - {None}))

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield text_of((item["title"], look.strong))
            yield from diff_rows(pairs, (f"{target} now", "proposed"), look, width, self.folds, self.choice)

        changed, links = sum(not pair.is_same for pair in pairs), [Link(target, "Changes", item["title"]), *links]
        return Detail(f"{item['id']} · changes {target}", page, changed, aside, seen, links)

    def present(self, detail: Detail, keep_place: bool) -> None:
        compared = detail.seen.compared
        if compared != self._chosen_in:
            self.choice, self._chosen_in = Choice(), compared
        super().present(detail, keep_place)

    def fold(self) -> None:
        self.folds = not self.folds
        self.pager.redraw()

    def step_hunk(self, step: int) -> None:
        current = self.choice.current
        self._choose(self.choice._replace(current=0 if current is None else (current + step) % self.seen.hunks))

    def drop_hunk(self) -> None:
        """The first press only shows which hunk is meant."""
        current, dropped = self.choice
        self._choose(Choice(0, dropped) if current is None else Choice(current, dropped ^ {current}))

    def _choose(self, choice: Choice) -> None:
        self.choice = choice
        self.pager.redraw()
        self.pager.scroll_to_line(f"{HUNK_CURSOR} hunk")
