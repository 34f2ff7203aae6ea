"""Editing an item, in a form or as text. It stays open until the core has taken the text, so an error loses nothing."""

import asyncio
import re
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static, TextArea

from forge_tui.core.errors import BadFile, ForgeError, Problem
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.layout import KNOWLEDGE
from forge_tui.core.model.views.write_views import Written
from forge_tui.editor import draft_file, run_editor
from forge_tui.forge import Forge
from forge_tui.screens.background import NoTerminal, in_background, outside
from forge_tui.screens.dialogs.dialog import Dialog
from forge_tui.screens.dialogs.form import Form
from forge_tui.screens.session import Session
from forge_tui.widgets.bar import key_bar
from forge_tui.widgets.look import look_of, text_of

_PAUSE_SECONDS = 0.15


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


class EditDialog(Dialog[Written]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", priority=True),
        Binding("ctrl+o", "outside", priority=True),
        Binding("ctrl+g,ctrl+t", "switch", priority=True),  # A browser keeps Ctrl+T for itself.
        Binding("tab", "complete", priority=True),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(
        self,
        session: Session,
        title: str,
        text: str,
        role: str,
        save: Callable[[Forge, str], Written],
        outside: bool = False,
    ) -> None:
        super().__init__(title)
        self.session, self.save, self.starts_outside = session, save, outside
        self.form, self.area = Form(role), _SafeTextArea(compact=True)
        self.complaint = Static(classes="complaint")
        self._doc: Document | None = None
        """What the form was filled from. None while the whole text is shown."""
        self._may_drop = text
        self._files: list[str] | None = None

    def compose(self) -> ComposeResult:
        with self.frame("large"):
            yield self.form
            yield self.area
            yield self.complaint
            keys = [("ctrl+s", "save"), ("tab", "complete, next"), ("ctrl+g", "as text")]
            if not self.app.is_web:
                keys.append(("ctrl+o", "$EDITOR"))
            yield key_bar(*keys, ("esc", "cancel"))

    def on_mount(self) -> None:
        self._show(self._may_drop, as_form=bool(self.form.role))
        if self.starts_outside:
            self.call_after_refresh(self.action_outside)

    @property
    def text(self) -> str:
        return self._doc.with_fields(self.form.changes).with_body(self.area.text).text if self._doc else self.area.text

    def _show(self, text: str, as_form: bool) -> None:
        try:
            self._doc = Document.parse(text, "The text") if as_form else None
            if self._doc:  # Some front matter cannot be rewritten key by key.
                self._doc.with_fields({"summary": "?"})
        except BadFile:
            self._doc = None
        self.form.display, self.area.show_line_numbers = bool(self._doc), not self._doc
        with self.area.prevent(TextArea.Changed):
            self.area.text = self._doc.body if self._doc else text
        if self._doc:
            self.form.fill(self._doc)
            first_line_of_text = 2 if self.area.text.startswith("## ") else 0
            self.area.move_cursor((first_line_of_text, 0))
            self.call_after_refresh(self.area.scroll_home, animate=False)
        self.set_focus(self.form.inputs["summary"] if self._doc else self.area)
        self._check_soon()

    def action_switch(self) -> None:
        self._show(self.text, as_form=not self._doc)

    def action_complete(self) -> None:
        if not (isinstance(self.focused, Input) and self.form.complete(self.focused)):
            self.focus_next()

    @on(Input.Submitted)
    def _to_next(self) -> None:
        self.focus_next()

    @on(Input.Changed)
    @on(TextArea.Changed)
    def _check_soon(self) -> None:
        in_background(self, self._check, replacing="check")

    async def _check(self) -> None:
        if self._files is None:
            self._files = await asyncio.to_thread(self.session.forge.files)
            scopes = {scope for row in self.session.rows(KNOWLEDGE) for scope in row.scope}
            self.form.known = {"paths": self._files, "scopes": sorted({"project", *scopes})}
        if isinstance(self.focused, Input) and (offered := self.form.offered(self.focused)):
            self._say(f"tab: {offered}", "accent")
            return
        await asyncio.sleep(_PAUSE_SECONDS)
        try:
            faults = await asyncio.to_thread(self.session.forge.faults, self.text, self.form.role, self._files)
        except ForgeError as error:
            self._say(str(error))
            return
        self.form.show_faults(faults)
        if not faults:
            self._say("✓ Nothing is missing.", "good")
        elif faults[0].field == "summary" and self._doc and not self.form.inputs["summary"].value.strip():
            self._say("Start with the summary: one line that says what holds.", "muted")
        else:
            self._say(self._worded(faults[0]), "bad" if faults[0].severity == "error" else "warning")

    def _worded(self, problem: Problem) -> str:
        place = f"Line {problem.line}" if problem.line and not self._doc else ""
        field = problem.field if problem.field and not (self._doc and problem.field in self.form.inputs) else ""
        where = ", ".join(filter(None, [place, field]))
        return f"{where}: {problem.why} {problem.fix}" if where else f"{problem.why} {problem.fix}"

    def action_save(self) -> None:
        text = self.text
        if not self.is_saving:
            self.is_saving = True
            self._say_at_once("Saving…", "muted")
            self.session.write(lambda forge: self.save(forge, text), done=self._saved, refused=self._refused)

    def _saved(self, result: Written) -> None:
        self.is_saving = False
        if self.is_current:
            self.dismiss(result)

    def action_outside(self) -> None:
        if self.app.is_web:  # Before a draft is written that nobody would remove.
            self._refused(NoTerminal())
            return
        file = draft_file(self.text)
        try:
            typed = outside(self.app, lambda: run_editor(file))
        except ForgeError as error:
            self._refused(error)
            return
        file.unlink()
        self._show(typed, as_form=False)
        self.action_save()

    def action_cancel(self) -> None:
        if not self.is_saving and self.may_close():
            self.dismiss(None)

    def may_close(self) -> bool:
        """With unsaved text, the first call only warns."""
        if self.is_saving or self.text == self._may_drop:
            return True
        self._may_drop = self.text
        self._say_at_once("Your changes are not saved. Press that key again to drop them, or ctrl+s to save.")
        return False

    def _refused(self, error: ForgeError) -> None:
        self.is_saving = False
        if isinstance(error, Overtaken):
            self._show(error.merged, as_form=bool(self._doc))
        if not isinstance(error, BadFile):
            self._say_at_once(str(error))
            return
        if self._doc and error.problem.field in self.form.inputs:
            self.form.show_faults([error.problem])
            self.set_focus(self.form.inputs[error.problem.field])
        else:
            self._show(self.text, as_form=False)
            self.area.move_cursor((error.problem.line - 1, 0))
        self._say_at_once(self._worded(error.problem))

    def _say_at_once(self, message: str, tone: str = "bad") -> None:
        """A check that is still under way must not talk over this."""
        self.workers.cancel_group(self, "check")
        self._say(message, tone)

    def _say(self, message: str, tone: str = "bad") -> None:
        self.complaint.update(text_of((mask_secrets(message), getattr(look_of(self.app), tone))))
