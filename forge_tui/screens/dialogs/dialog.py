"""What every dialog has, and the plain ones: ask for a line, pick from a list, read a page."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from forge_tui.widgets.bar import ClickBar, key_bar
from forge_tui.widgets.look import Look, look_of, text_of
from forge_tui.widgets.pager import Page, Pager
from forge_tui.widgets.row_list import Chosen, RowList

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Escape always gets out."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", priority=True)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading, self.is_saving = title, False

    def open(self, over: Widget, then: Callable[[T], object] = lambda answer: None) -> Awaitable[object]:
        """Show the dialog, and unless it is cancelled, pass its answer on."""

        def closed(answer: T | None) -> None:
            if answer is not None:
                then(answer)

        return over.app.push_screen(self, closed)

    def frame(self, size: str) -> Vertical:
        box = Vertical(classes=f"dialog {size}")
        box.border_title = text_of(self.heading)
        return box

    def on_mount(self) -> None:
        # At once, so that keys typed ahead land here.
        self.set_focus(next((widget for widget in self.walk_children(Widget) if widget.can_focus), None))

    def on_click_bar_clicked(self, message: ClickBar.Clicked) -> None:
        # From the app: a key that this dialog sent would stop here, short of the bindings.
        self.app.call_later(self.app.run_action, message.action)

    def action_cancel(self) -> None:
        self.dismiss(None)


class Question(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "agree"), Binding("n", "cancel")]

    def __init__(self, title: str, preview: Text) -> None:
        super().__init__(title)
        self.preview = preview

    def compose(self) -> ComposeResult:
        with self.frame("small"):
            yield Static(self.preview)
            yield key_bar(("y", "yes"), ("esc", "no"))

    def action_agree(self) -> None:
        self.dismiss(True)


class Prompt(Dialog[str]):
    def __init__(
        self, title: str, hint: str, value: str = "", required: bool = False, preview: str | Text = ""
    ) -> None:
        super().__init__(title)
        self.preview = text_of(preview) if isinstance(preview, str) else preview
        self.input, self.required = Input(value, placeholder=hint, compact=True), required

    def compose(self) -> ComposeResult:
        with self.frame("small"):
            if self.preview:
                yield Static(self.preview, classes="preview")
            yield self.input
            yield key_bar(("enter", "done"), ("esc", "cancel"))

    @on(Input.Submitted)
    def _submit(self) -> None:
        if self.input.value.strip() or not self.required:
            self.dismiss(self.input.value.strip())
        else:
            self.input.placeholder = f"This is needed: {self.input.placeholder.removeprefix('This is needed: ')}"


class Picker(Dialog[str]):
    """Choices are (value, label, remark). Typing narrows them."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "step(1)"), Binding("up", "step(-1)")]

    def __init__(
        self, title: str, choices: Sequence[tuple[str, str, str]], first: str | None = None, spells_out: bool = False
    ) -> None:
        """With `spells_out`, the choice under the cursor also stands in full below the list."""
        super().__init__(title)
        self._in_full = Static(classes="spelled-out")
        self._in_full.display = spells_out
        self.choices, self.first = choices, first
        self.list = RowList[tuple[str, str, str]](lambda choice: choice[0], self._draw)
        self._label_width = min(40, max((len(choice[1]) for choice in choices), default=0))
        self.list.can_focus = False

    def compose(self) -> ComposeResult:
        with self.frame("small"):
            yield Input(placeholder="type to narrow", compact=True)
            yield self.list
            yield self._in_full
            yield key_bar(("↑ ↓", "move"), ("enter", "choose"), ("esc", "cancel"))

    def on_mount(self) -> None:
        self.list.styles.height = max(1, min(len(self.choices), 8 if self._in_full.display else 12))
        self.list.fill(self.choices, self.first)

    def action_step(self, step: int) -> None:
        self.list.action_step(step)

    def on_moved(self) -> None:
        _, label, remark = self.list.current or ("", "", "")
        self._in_full.update(text_of((label, look_of(self.app).accent), f"\n{remark}"))

    @on(Input.Changed)
    def _narrow(self, event: Input.Changed) -> None:
        words = event.value.casefold().split()
        self.list.fill([c for c in self.choices if all(word in f"{c[1]} {c[2]}".casefold() for word in words)])

    @on(Input.Submitted)
    @on(Chosen)
    def _choose(self) -> None:
        if self.list.current:
            self.dismiss(self.list.current[0])

    def _draw(self, choice: tuple[str, str, str], look: Look, width: int) -> Text:
        return text_of((choice[1].ljust(self._label_width), look.accent), f"  {choice[2]}")


class PageDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark", "cancel")]

    def __init__(self, title: str, page: Page) -> None:
        super().__init__(title)
        self.page, self.pager = page, Pager()

    def compose(self) -> ComposeResult:
        with self.frame("large"):
            yield self.pager
            yield key_bar(("↑ ↓", "scroll"), ("esc", "close"))

    def on_mount(self) -> None:
        self.pager.show(self.page)
