"""Ask: what an agent would be given for a task and its files, live, with the reasons."""

import asyncio
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.model.views.recall_views import Scored
from forge_tui.facts import passage_beyond_summary
from forge_tui.screens.background import in_background
from forge_tui.screens.dialogs.dialog import Dialog
from forge_tui.screens.item_pages import facts_table, message_page
from forge_tui.screens.session import Session
from forge_tui.widgets.bar import key_bar
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Pager
from forge_tui.widgets.row_list import Chosen, Moved, RowList


class _Listed(NamedTuple):
    hit: Scored
    left_out: str = ""
    """Why, if it is a near miss."""
    passage: str = ""
    is_lead: bool = False


class AskDialog(Dialog[str]):
    """Dismissed with the id of an item to go to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)"),
        Binding("up", "step(-1)"),
        Binding("ctrl+g,ctrl+t,space", "expect"),
        Binding("ctrl+s", "save"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__("Ask: what would an agent be told?")
        self.session = session
        self.task_input = Input(placeholder="a task, a question or an error", compact=True)
        self.files_input = Input(placeholder="paths, with spaces or commas between", compact=True)
        self.list = RowList[_Listed](lambda listed: listed.hit["path"], _draw_hit)
        self.pager = Pager()
        self.pager.can_focus = False
        self.warnings: list[str] = []

    def compose(self) -> ComposeResult:
        with self.frame("large"):
            yield Horizontal(Label("Task"), self.task_input, classes="field")
            yield Horizontal(Label("Files"), self.files_input, classes="field")
            yield self.list
            yield self.pager
            yield key_bar(("enter", "open"), ("ctrl+g", "expected ✓"), ("ctrl+s", "save as golden"), ("esc", "close"))

    def on_mount(self) -> None:
        self._explain()

    @property
    def _question(self) -> tuple[str, list[str]]:
        typed = self.files_input.value
        return self.task_input.value, [
            path.strip() for path in typed.split("," if "," in typed else None) if path.strip()
        ]

    @on(Input.Changed)
    def _changed(self) -> None:
        in_background(self, self._ask, replacing="ask")

    async def _ask(self) -> None:
        try:
            answer = await asyncio.to_thread(self.session.forge.recall, *self._question, explain=True)
        except ForgeError as error:
            self.session.complain(error)
            return
        self.warnings = answer["warnings"]
        more = f", and {plural(len(answer['leads']), 'lead')}" if answer["leads"] else ""
        self.list.border_title = f"Given: {len(answer['hits']) or 'nothing'}{more}"
        leads = {lead["id"] for lead in answer["leads"]}
        misses = [_Listed(miss, miss["left_out"], is_lead=miss["id"] in leads) for miss in answer["near_misses"]]
        misses.sort(key=lambda listed: not listed.is_lead)
        hits = [_Listed(hit, passage=passage_beyond_summary(hit)) for hit in answer["hits"]]
        self.list.fill([*hits, *misses])
        self.list.marks = {hit["path"] for hit in answer["hits"]}
        self.list.move_to(0)

    @on(Moved)
    def _explain(self) -> None:
        listed, warnings = self.list.current, [("Caution", warning) for warning in self.warnings]
        if listed is None:
            asked = any(self._question)
            title = (
                "Nothing bears on this, so an agent is told nothing."
                if asked
                else "Type a task as an agent would get it."
            )
            self.pager.show(message_page(title, *self.warnings))
            return

        def page(look: Look, width: int) -> Iterator[RenderableType]:
            yield text_of(listed.hit["summary"])
            if listed.passage:
                yield text_of((f"“{listed.passage}”", look.muted + Style(italic=True)))
            facts = [("Left out", listed.left_out)] if listed.left_out else []
            if listed.is_lead:
                facts.append(("Lead", "An agent gets its id and title, and may open it."))
            facts += [(f"{signal['score']:+.2f}", signal["detail"]) for signal in listed.hit["signals"]]
            yield facts_table(facts + warnings, look)

        self.pager.show(page)

    def action_step(self, step: int) -> None:
        self.list.action_step(step)

    def action_expect(self) -> None:
        self.list.toggle_mark()

    @on(Input.Submitted)
    @on(Chosen)
    def _open(self) -> None:
        if self.list.current:
            self.dismiss(self.list.current.hit["id"])

    def action_save(self) -> None:
        text, files = self._question
        expected = [path for path in map(self.list.key, self.list.entries) if path in self.list.marks]
        saved = f"Saved as a golden question that expects {plural(len(expected), 'item') if expected else 'silence'}."
        self.session.write(
            lambda forge: forge.save_golden(text, files, expected), done=lambda _: self.session.tell(saved)
        )


def _draw_hit(listed: _Listed, look: Look, width: int) -> Text:
    hit = listed.hit
    score = f" {hit['score']:5.2f} "
    if listed.is_lead:
        return text_of((score, look.muted), ("lead      ", look.warning), hit["title"])
    if listed.left_out:
        return text_of((f"{score}left out  {hit['title']}", look.muted))
    return text_of((score, look.good), (f"{hit['id']:<9} ", look.accent), hit["title"])
