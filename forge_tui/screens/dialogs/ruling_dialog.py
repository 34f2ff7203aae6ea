"""A ruling: what it will do, worked out by the core as you type, and its reason."""

import asyncio
from collections.abc import Callable

from textual import on
from textual.app import ComposeResult
from textual.widgets import Input, Static

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.model.views.conflict_views import Ruled
from forge_tui.forge import Forge
from forge_tui.screens.background import in_background
from forge_tui.screens.dialogs.dialog import Dialog
from forge_tui.screens.session import Session
from forge_tui.widgets.bar import key_bar
from forge_tui.widgets.look import look_of, text_of

Resolve = Callable[[Forge, dict[str, str], str, bool], Ruled]
"""Given the fields, the reason, and whether it is a dry run."""


class RulingDialog(Dialog[Ruled]):
    def __init__(
        self, session: Session, title: str, resolve: Resolve, hints: dict[str, str], needs_reason: bool
    ) -> None:
        super().__init__(title)
        self.session, self.resolve = session, resolve
        self.fields = {name: Input(placeholder=hint, compact=True, classes="condition") for name, hint in hints.items()}
        self.why = Input(placeholder="why?" if needs_reason else "press Enter", compact=True)
        self.needs_reason = needs_reason
        self.preview = Static("…", classes="preview")

    def compose(self) -> ComposeResult:
        with self.frame("small"):
            yield self.preview
            yield from self.fields.values()
            yield self.why
            yield key_bar(("enter", "next, then rule" if self.fields else "rule"), ("esc", "cancel"))

    @property
    def _typed(self) -> dict[str, str]:
        return {name: field.value for name, field in self.fields.items()}

    def on_mount(self) -> None:
        self._preview_again()

    @on(Input.Changed, ".condition")
    def _preview_again(self) -> None:
        in_background(self, self._foresee, replacing="preview")

    async def _foresee(self) -> None:
        try:
            result = await asyncio.to_thread(self.resolve, self.session.forge, self._typed, "preview", True)
            cautions = ((f"\n{warning}", look_of(self.app).warning) for warning in result["warnings"])
            self.preview.update(text_of("\n".join(result["effects"]), *cautions))
        except ForgeError as error:
            self._refused(error)

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        typed, why = self._typed, self.why.value
        if event.input is not self.why:
            inputs = [*self.fields.values(), self.why]
            self.set_focus(inputs[inputs.index(event.input) + 1])
        elif self.needs_reason and not why.strip():
            self.why.placeholder = "A reason is needed: why?"
        elif not self.is_saving:
            self.is_saving = True
            self.session.write(
                lambda forge: self.resolve(forge, typed, why, False), done=self._ruled, refused=self._not_ruled
            )

    def _ruled(self, result: Ruled) -> None:
        self.is_saving = False
        if self.is_current:
            self.dismiss(result)

    def _not_ruled(self, error: ForgeError) -> None:
        self.is_saving = False
        self._refused(error)

    def _refused(self, error: ForgeError) -> None:
        if self.is_current:
            self.preview.update(text_of((mask_secrets(str(error)), look_of(self.app).bad)))
        else:
            self.session.complain(error)
