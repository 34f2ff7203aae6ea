"""Health: figures about the store, each of which opens its items."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from forge_tui.core.model.views.upkeep_views import HealthFigure, HealthReport
from forge_tui.facts import bar_of, sparkline
from forge_tui.index.catalog import Row
from forge_tui.screens.item_pages import facts_table, message_page, with_aside
from forge_tui.screens.tabs.fetching_tab import FetchingTab
from forge_tui.screens.tabs.reader import Detail, Link, ListEntry, Seen
from forge_tui.widgets.bar import ClickBar
from forge_tui.widgets.look import Look, text_of

_BARS = 50


class HealthTab(FetchingTab[HealthReport]):
    LABEL, AREAS = "Health", ()

    def fetch(self) -> HealthReport:
        return self.session.slow.health(list(self.session.due.values()))

    @property
    def _figures(self) -> dict[str, HealthFigure]:
        return {figure["name"]: figure for figure in self.fetched["figures"]}

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        self.list.border_title = "Enter opens the items"
        figures = (
            figure for figure in self._figures.values() if self.filter.value.casefold() in figure["title"].casefold()
        )
        return [ListEntry(figure["name"], label=figure["headline"]) for figure in figures]

    def width_of(self, entry: ListEntry) -> int:
        return super().width_of(entry) + len(self._figures[entry.key]["title"])

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        return with_aside(text_of(self._figures[entry.key]["title"]), entry.label, look, width, look.heading)

    def detail(self, entry: ListEntry | None) -> Detail:
        figure = self._figures.get(entry.key) if entry else None
        if not figure:
            return Detail("", message_page("There are no figures."))
        figures = list(self._figures.values())

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield from self._plot(figure, look, width)
            for later in figures[figures.index(figure) + 1 :]:  # Where there is room, they read as one report.
                yield text_of((f"\n{later['title']}", look.heading), (f"  {later['headline']}", look.muted))
                yield from self._plot(later, look, width)

        behind = {key: bar["label"][:24] for bar in figure["bars"] for key in bar["ids"]}
        rows = [(row, label) for key, label in behind.items() if (row := self.session.row_of(key))]
        seen = Seen(questions=[bar["label"] for bar in self._figures["unanswered"]["bars"]])
        return Detail(figure["title"], page, seen=seen, links=[Link(row.id, label, row.title) for row, label in rows])

    def _plot(self, figure: HealthFigure, look: Look, width: int) -> Iterator[RenderableType]:
        most, table = max((bar["value"] for bar in figure["bars"]), default=0), Table.grid(padding=(0, 1))
        table.add_column(no_wrap=True, max_width=max(12, width // 3))
        table.add_column(justify="right")
        for bar in figure["bars"][:_BARS]:
            plot = sparkline(bar["weeks"]) if "weeks" in bar else bar_of(bar["value"], most, width // 4)
            drawn = text_of((plot, look.accent), (f" {bar.get('note', '')}", look.muted))
            table.add_row(text_of(bar["label"]), str(bar["value"]), drawn)
        yield table if figure["bars"] else Text("None.", look.muted)
        if any("weeks" in bar for bar in figure["bars"]):
            yield Text("Each line is the last 12 weeks.", look.muted)
        if figure["name"] == "suggestions" and (advice := self.fetched["suggestions"][:_BARS]):
            yield facts_table([(s["advice"], f"{self.session.name_of(s['id'])}: {s['why']}") for s in advice], look)

    def choose(self) -> None:
        self.post_message(ClickBar.Clicked("do('links')"))
