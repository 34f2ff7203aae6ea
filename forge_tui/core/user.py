"""What belongs to one person and to no repository: their config folder and their environment."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, get_args

from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.layout import read_limited
from forge_tui.core.model.config import DepositPlace

SETTINGS = "config.toml"


class User(NamedTuple):
    """Commands and addresses come from here alone, so that a cloned repository can make nothing run or connect."""

    folder: Path | None
    env: Mapping[str, str]

    @classmethod
    def of(cls, env: Mapping[str, str]) -> "User":
        home = env.get("HOME") or env.get("USERPROFILE")
        base = env.get("XDG_CONFIG_HOME") or env.get("APPDATA") or (home and os.path.join(home, ".config"))
        return cls(Path(base, "forge-memory") if base else None, env)

    @property
    def deposit_place(self) -> DepositPlace | None:
        """An agent whose only output is a pull request chooses the branch for itself."""
        typed = self.env.get("FORGE_DEPOSIT_PLACE", "").strip().lower()
        place: DepositPlace | None = next((place for place in get_args(DepositPlace) if place == typed), None)
        if typed and not place:
            raise ForgeError("usage", f'FORGE_DEPOSIT_PLACE is "{typed}".', "Set it to aside or branch, or unset it.")
        return place

    def path(self, name: str) -> str:
        return str(self.folder / name) if self.folder else name

    def text(self, name: str) -> str:
        if not self.folder or not (self.folder / name).exists():
            return ""
        return plain_text(read_limited(self.folder / name, self.path(name)), self.path(name))

    def settings(self, table: str) -> Json:
        """One table of the person's `config.toml`, with its keys in lower case."""
        from forge_tui.core.format.toml_text import parse_toml

        tables = parse_toml(self.text(SETTINGS), self.path(SETTINGS))
        found: object = next((value for name, value in tables.items() if name.lower() == table), {})
        if not isinstance(found, dict):
            raise self.bad_setting(table, "This is not a table.", f"Write [{table}], with its keys below.")
        return {key.lower(): value for key, value in found.items()}

    def bad_setting(self, key: str, why: str, fix: str) -> BadFile:
        name = key.rpartition(".")[2]
        lines = (line.lstrip(" \t[\"'") for line in self.text(SETTINGS).lower().split("\n"))
        line = next((number for number, text in enumerate(lines, 1) if text.startswith(name)), 1)
        return BadFile(self.path(SETTINGS), line, why, fix, key)
