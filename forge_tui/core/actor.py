"""Who is acting: a person, or an agent."""

from typing import NamedTuple


class Actor(NamedTuple):
    is_human: bool
    name: str = ""
    """A person's name (empty: ask Git), or an agent's `<agent>/<version>`."""

    @classmethod
    def human(cls, name: str = "") -> "Actor":
        return cls(True, name)

    @classmethod
    def agent(cls, name: str = "agent", version: str = "unknown") -> "Actor":
        # The name comes from the caller, and ends up in commit trailers. It must not pass for a person's.
        parts = ("".join(c if c.isalnum() or c in "._-" else "-" for c in part[:60]) for part in (name, version))
        return cls(False, "/".join(parts))

    def __str__(self) -> str:
        return f"human:{self.name}" if self.is_human else self.name
