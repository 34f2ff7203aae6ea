"""The guided tour: a reading order made from the store, which remembers what has been read."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from forge_tui.core.format.text import plural
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.views.memory_views import TourStop, TourView
from forge_tui.index.catalog import Row
from forge_tui.screens.item_pages import message_page, with_aside
from forge_tui.screens.tabs.fetching_tab import FetchingTab
from forge_tui.screens.tabs.reader import Detail, ListEntry
from forge_tui.widgets.look import Look, text_of

_START = "#start"


class TourTab(FetchingTab[TourView]):
    LABEL, AREAS = "Tour", (KNOWLEDGE,)

    def fetch(self) -> TourView:
        return self.session.slow.tour()

    @property
    def _stops(self) -> dict[str, TourStop]:
        chapters = self._fetched["chapters"] if self._fetched else []
        return {stop["path"]: stop for chapter in chapters for stop in chapter["stops"]}

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        stops = self._stops
        by_path = {row.path: row for row in rows if row.path in stops}
        self.list.border_title = f"{sum(stop['read'] for stop in stops.values())} of {len(stops)} read"
        entries = [] if self.filter.value else [ListEntry(_START, label="Welcome")]
        for number, chapter in enumerate(self.fetched["chapters"]):
            if found := [by_path[stop["path"]] for stop in chapter["stops"] if stop["path"] in by_path]:
                scope = "" if chapter["scope"] == "project" else f"{chapter['scope']}: "
                entries.append(ListEntry(f"#{number}", label=scope + chapter["title"], more=chapter["more"]))
                entries += [ListEntry(row.path, row) for row in found]
        return entries

    def to_first_row(self) -> None:
        """A first visit starts at the welcome, and a later one where the last stopped."""
        if self.filter.value:
            super().to_first_row()
        elif any(stop["read"] for stop in self._stops.values()):
            self._go_on()

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        if entry.row is None:
            more = f"+{entry.more}" if entry.more else ""
            return with_aside(text_of((entry.label, look.heading)), more, look, width)
        is_read = entry.key in self._stops and self._stops[entry.key]["read"]
        return (
            text_of((" ✓ ", look.good), (entry.row.title, look.muted)) if is_read else text_of(" · ", entry.row.title)
        )

    def detail(self, entry: ListEntry | None) -> Detail:
        stops = list(self._stops)
        if not stops:
            hint = "It is made of the guides, models, constraints and decisions that are in force."
            return Detail("", message_page("There is nothing to tour yet.", hint, "Press 1 for the map."))
        if entry and entry.row and entry.key in stops:
            detail = self.item_detail(entry.row)
            return detail._replace(title=f"{stops.index(entry.key) + 1} of {len(stops)} · {detail.title}")
        if entry and entry.key != _START:
            more = f"{plural(entry.more, 'more item')} of this kind can be found on the map." if entry.more else ""
            return Detail("", message_page(entry.label, "Press Enter to read on.", more))
        return Detail("Welcome", self._welcome)

    def _welcome(self, look: Look, width: int) -> Iterator[RenderableType]:
        keys, stops = self.session.keys, self._stops.values()
        left = sum(not stop["read"] for stop in stops)
        if left:
            yield text_of((f"A tour of {self.session.heading.partition(' · ')[0]}", look.strong))
            yield Text(f"\n{plural(len(stops), 'stop')}, from the whole to its parts. What you read is remembered.\n")
        else:
            yield from (Text("You have read it all.", look.strong), Text())
        hints = [
            ("enter", "read on") if left else (keys["unread"], "start again"),
            (keys["files"], "why is a file as it is?"),
            (keys["timeline"], "what replaced a decision?"),
            (keys["links"], "follow a link"),
            (keys["back"], "go back"),
            ("1", "everything, by scope and role"),
        ]
        yield from (text_of((f"{key:<6}", look.heading), words) for key, words in hints)
        if others := self.fetched["more_scopes"]:
            yield Text(f"\n{plural(len(others), 'smaller scope')} can be found on the map.", look.muted)

    def choose(self) -> None:
        """As in a pager: through the text, and then on to the next."""
        if self.current and not self.pager.is_at_end:
            self.pager.turn(0.9)
            return
        if self.current:
            self._mark([self._stops[self.current.path]], True)
        if self.filter.value:
            self.close_filter()
            self.rebuild()
        self._go_on()

    def _go_on(self) -> None:
        unread = [at for at, e in enumerate(self.list.entries) if e.row and not self._stops[e.key]["read"]]
        self.list.move_to(next((at for at in unread if at > self.list.position), unread[0] if unread else 0))

    def mark_unread(self) -> None:
        """One stop, or from a heading, all."""
        self._mark([self._stops[self.current.path]] if self.current else list(self._stops.values()), False)

    def _mark(self, stops: list[TourStop], read: bool) -> None:
        for stop in stops:
            stop["read"] = read
        self.session.forge.mark_read([stop["id"] for stop in stops], read)
        self.reader.forget()
        self.rebuild()
