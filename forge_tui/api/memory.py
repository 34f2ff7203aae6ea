"""The daily log, tasks, and what is assembled for a conversation."""

from typing import TYPE_CHECKING

from forge_tui.api.base import Base
from forge_tui.core.errors import Json

if TYPE_CHECKING:
    pass


class Memory(Base):
    def note(self, text: str, task: str = "") -> Json:
        from forge_tui.core.notes import note

        return self._write("note", lambda store: note(store, text, task))
