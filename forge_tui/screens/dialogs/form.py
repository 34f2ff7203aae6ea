"""The usual keys of an item as one-line fields, with completion. Only a field that is changed is rewritten."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Label

from forge_tui.core.errors import Json, Problem
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import one_line, printable, split_commas, texts_in
from forge_tui.widgets.look import look_of, text_of


class Field(NamedTuple):
    label: str
    hint: str
    is_list: bool = False
    completes: str = ""
    role: str = ""
    """The only role that is offered it while it is empty; "-" for none."""


FIELDS = {
    "summary": Field("Summary", "the claim, in one line"),
    "title": Field("Title", "", role="-"),
    "scope": Field("Scope", "such as payments/webhooks, or project", True, "scopes"),
    "related_files": Field("Files", "files, folders or globs, with commas between", True, "paths"),
    "symbols": Field("Symbols", "functions or classes", True),
    "triggers": Field("Triggers", "error texts that should bring it up", True, role="diagnosis"),
    "evidence": Field("Evidence", "path, path:line, path::name or commit SHA", True, "paths"),
    "invalid_when": Field("Invalid when", "what would make it untrue"),
    "review_at": Field("Review on", "YYYY-MM-DD"),
}
_OFFERED = 6


class Form(Vertical):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.role = role
        self.known: dict[str, Sequence[str]] = {}
        """What fields complete to: `scopes` and `paths`."""
        self.inputs = {
            key: Input(placeholder=field.hint, compact=True, select_on_focus=False, name=key)
            for key, field in FIELDS.items()
        }
        self._labels = {key: Label(field.label) for key, field in FIELDS.items()}
        self._lines = {key: Horizontal(self._labels[key], self.inputs[key], classes="field") for key in FIELDS}
        self._entries: dict[str, list[str]] = {}

    def compose(self) -> ComposeResult:
        yield from self._lines.values()

    def fill(self, doc: Document) -> None:
        for key, field in FIELDS.items():
            self._entries[key] = [one_line(text) for text in texts_in(doc.data.get(key))]
            with self.prevent(Input.Changed):
                self.inputs[key].value = self._as_filled(key)
                self.inputs[key].cursor_position = len(self.inputs[key].value)
            self._lines[key].display = field.role in ("", self.role) or bool(self.inputs[key].value)

    def _as_filled(self, key: str) -> str:
        return printable(", ".join(self._entries[key]))

    @property
    def changes(self) -> Json:
        changed = {key: box.value.strip() for key, box in self.inputs.items() if box.value != self._as_filled(key)}
        return {
            key: (self._split(key, typed) if FIELDS[key].is_list else typed) or None for key, typed in changed.items()
        }

    def _split(self, key: str, typed: str) -> list[str]:
        """An entry that came with a comma in it stays one."""
        if key in ("evidence", "triggers"):
            for entry in self._entries[key]:
                typed = typed.replace(entry, entry.replace(",", "\0"))
        return [entry.replace("\0", ",") for entry in split_commas(typed)]

    def show_faults(self, faults: Sequence[Problem]) -> None:
        look = look_of(self.app)
        for key, label in self._labels.items():
            fault = next((fault for fault in faults if fault.field == key), None)
            mark = (" ✗", look.bad) if fault and fault.severity == "error" else (" !", look.warning)
            label.update(text_of(FIELDS[key].label, mark if fault else ""))

    def offers(self, box: Input) -> list[str]:
        """What the entry being typed could become: the next part of a path, or else paths that have it."""
        known = self.known.get(FIELDS[box.name or "summary"].completes, ())
        typed = box.value.rpartition(",")[2].lstrip()
        if not typed or box.value == self._as_filled(box.name or "summary"):
            return []
        starting = {typed + "".join(name[len(typed) :].partition("/")[:2]) for name in known if name.startswith(typed)}
        found = sorted(starting) or sorted((name for name in known if typed.casefold() in name.casefold()), key=len)
        return [] if typed in found else found

    def complete(self, box: Input) -> bool:
        """As a shell does: as far as the offers agree, and failing that, the first."""
        offers = self.offers(box)
        if offers:
            typed, common = box.value.rpartition(",")[2].lstrip(), os.path.commonprefix(offers)  # noqa: RUF071
            box.value = box.value.removesuffix(typed) + (
                common if common.startswith(typed) and common != typed else offers[0]
            )
            box.cursor_position = len(box.value)
        return bool(offers)

    def offered(self, box: Input) -> str:
        offers = self.offers(box)
        more = f"  and {len(offers) - _OFFERED} more" if len(offers) > _OFFERED else ""
        return "  ".join(offers[:_OFFERED]) + more
