"""Editing an item's text. It stays open until the core has taken the text, so an error loses nothing."""

import re
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.widgets import Static, TextArea

from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.secrets import mask_secrets
from forge_tui.editor import draft_file, run_editor
from forge_tui.forge import Forge
from forge_tui.screens.dialogs import Dialog
from forge_tui.screens.session import Session
from forge_tui.widgets.bar import key_bar
from forge_tui.widgets.look import text_of


class Overtaken(ForgeError):
    """The item changed while it was being edited. `merged` has both changes."""

    def __init__(self, merged: str, clean: bool) -> None:
        fix = (
            "Both changes are merged here. Look, and save again." if clean else "Settle the lines between the markers."
        )
        super().__init__("changed", "Somebody changed this item meanwhile.", fix)
        self.merged = merged


class _SafeTextArea(TextArea):
    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        line.plain = re.sub("[\x00-\x08\x0a-\x1f\x7f-\x9f]", "�", line.plain)
        return line


class EditDialog(Dialog[Json]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", priority=True),
        Binding("ctrl+o", "outside", priority=True),
    ]

    def __init__(
        self, session: Session, title: str, text: str, save: Callable[[Forge, str], Json], outside: bool = False
    ) -> None:
        super().__init__(title)
        self.session, self.save, self.starts_outside = session, save, outside
        self.area = _SafeTextArea(text, show_line_numbers=True, compact=True)
        self.complaint = Static(classes="complaint")
        self.complaint.display = False
        self._may_drop, self._saving = text, False

    def compose(self) -> ComposeResult:
        with self.frame("large"):
            yield self.area
            yield self.complaint
            yield key_bar(("ctrl+s", "save"), ("ctrl+o", "open in $EDITOR"), ("esc", "cancel"))

    def on_mount(self) -> None:
        for number, line in enumerate(self.area.text.split("\n")[:40]):
            if line.startswith("summary:"):
                is_quoted = line.removeprefix("summary:").strip()[:1] in ("'", '"')
                self.area.move_cursor((number, len(line) - is_quoted))
        if self.starts_outside:
            self.call_after_refresh(self.action_outside)

    def action_save(self) -> None:
        text = self.area.text
        if not self._saving:
            self._saving = self.area.read_only = True
            self._say("Saving…")
            self.session.write(lambda forge: self.save(forge, text), done=self._saved, refused=self._refused)

    def _saved(self, result: Json) -> None:
        if self.is_current:
            self.dismiss(result)

    def action_outside(self) -> None:
        file = draft_file(self.area.text)
        outcome: str | ForgeError
        try:
            with self.app.suspend():
                try:
                    outcome = run_editor(file)
                except ForgeError as error:  # The terminal is only given back if nothing is raised in here.
                    outcome = error
        except SuspendNotSupported:
            outcome = ForgeError("editor", "An outside editor cannot be opened from here.")
        if isinstance(outcome, ForgeError):
            self._refused(outcome)
        else:
            file.unlink()
            self.area.text = outcome
            self.action_save()

    def action_cancel(self) -> None:
        if not self._saving and self.may_close():
            self.dismiss(None)

    def may_close(self) -> bool:
        """With unsaved text, the first call only warns."""
        if self._saving or self.area.text == self._may_drop:
            return True
        self._may_drop = self.area.text
        self._say("Your changes are not saved. Press that key again to drop them, or ctrl+s to save.")
        return False

    def _refused(self, error: ForgeError) -> None:
        self._saving = self.area.read_only = False
        if isinstance(error, Overtaken):
            self.area.text = error.merged
        if isinstance(error, BadFile):
            problem = error.problem
            self.area.move_cursor((problem.line - 1, 0))
            self._say(
                f"Line {problem.line}{f', {problem.field}' if problem.field else ''}: {problem.why} {problem.fix}"
            )
        else:
            self._say(str(error))

    def _say(self, message: str) -> None:
        self.complaint.update(text_of(mask_secrets(message)))
        self.complaint.display = True
