"""The Journal: digests, tasks, and the notes day by day."""

from collections.abc import Iterator
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.layout import LOG, TASKS
from forge_tui.facts import digest_parts, tally, task_facts
from forge_tui.index.catalog import Row
from forge_tui.screens.item_pages import facts_table, markdown, message_page
from forge_tui.screens.tabs.reader import Detail, Link, ListEntry, Seen
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.look import Look, text_of

_DIGESTS = {"1": "Today", "7": "The last 7 days", "30": "The last 30 days"}
_HEADINGS = {
    "Digests": "Notes, deposits, rulings and tasks, and what fell due.",
    "Tasks": "An agent keeps its progress here, so that a new conversation can carry on.",
    "Notes": "What is unproven or short-lived. It is never recalled. Press {note} to write one.",
}
_SIGNS = {"failure": ("✗", "bad"), "refuted": ("!", "warning"), "open": ("◐", "accent"), "done": ("✓", "good")}


class JournalTab(Tab):
    LABEL, AREAS = "Journal", (TASKS, LOG)
    LEAST_SIDE = 32

    def words_of(self, row: Row) -> str:
        return f"{row.id} {row.title} {row.summary} {row.kind} {row.status} {row.date[:10]}"

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        rows.sort(key=lambda row: row.date, reverse=True)
        tasks, logged = ([row for row in rows if (row.status == "open") == wanted] for wanted in (True, False))
        entries = []
        if not self.filter.value.strip():
            entries += [ListEntry("#Digests"), *(ListEntry(days, label=title) for days, title in _DIGESTS.items())]
        if tasks:
            entries += [ListEntry("#Tasks"), *(ListEntry(row.path, row) for row in tasks)]
        for day, group in groupby(logged, key=lambda row: row.date[:10] or "No date"):
            entries += [ListEntry(f"#{day}"), *(ListEntry(row.path, row) for row in group)]
        if not logged and not self.filter.value.strip():
            entries.append(ListEntry("#Notes"))
        return entries

    def to_first_row(self) -> None:
        super().to_first_row()
        if not self.filter.value.strip():
            self.list.move_to(next((at for at, entry in enumerate(self.list.entries) if entry.key == "7"), 0))

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        if entry.row is None:
            return text_of(f" ≡ {entry.label}") if entry.label else text_of((entry.heading, look.heading))
        sign, tone = _SIGNS.get(entry.row.status or entry.row.kind, ("·", "muted"))
        return text_of((f" {sign} ", getattr(look, tone)), entry.row.title)

    def detail(self, entry: ListEntry | None) -> Detail:
        if entry and entry.row:
            return (self._task_detail if entry.row.area == TASKS else self._note_detail)(entry.row)
        if entry and entry.key in _DIGESTS:
            return self._digest_detail(entry)
        name = entry.heading if entry else "Notes"
        return Detail("", message_page(name, _HEADINGS.get(name, _HEADINGS["Notes"]).format_map(self.session.keys)))

    def _note_detail(self, row: Row) -> Detail:
        note = self.session.forge.log_entry(row.path)
        related = [("Became", key) for key in note["became"]]
        if note["item"]:
            related.append(("About", note["item"]))
        facts = [
            ("By", f"{note['by']}, {note['at'][:16].replace('T', ' ')}"),
            ("Task", note["task"]),
            ("Why", note["why"]),
        ]
        facts += [(label, self.session.name_of(key)) for label, key in related]

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield facts_table([(label, text) for label, text in facts if text], look)
            yield from markdown(note["body"], look)

        links = [Link(key, label, other.title) for label, key in related if (other := self.session.row_of(key))]
        return Detail(f"{note['id']} · {note['kind']}", page, seen=Seen(became=note["became"]), links=links)

    def _task_detail(self, row: Row) -> Detail:
        found = self.session.forge.resume_task(row.path)
        task = found["task"]

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield from (text_of((task["goal"], look.strong)), Text())
            yield facts_table(task_facts(task, found["since"] if task["status"] == "open" else None), look)
            yield from markdown(task["body"], look)

        return Detail(f"{task['id']} · {task['status']}", page)

    def _digest_detail(self, entry: ListEntry) -> Detail:
        digest = self.session.slow.digest(int(entry.key), list(self.session.due.values()))
        parts = digest_parts(digest)

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            for title, entries in parts.items():
                yield text_of((title, look.heading), (f"  {tally(entries)}", look.muted))
                for found in entries:
                    line = text_of(
                        (f"{found['what']:<9} ", look.muted), found["title"], (f"  {found['detail']}", look.faint)
                    )
                    line.truncate(width, overflow="ellipsis")
                    yield line
                yield Text()

        links = [
            Link(e["id"], e["what"], e["title"])
            for part in parts.values()
            for e in part
            if self.session.row_of(e["id"])
        ]
        empty = message_page("Nothing has happened.", _HEADINGS["Digests"])
        return Detail(f"{entry.label} · since {digest['since']}", page if parts else empty, links=links)
