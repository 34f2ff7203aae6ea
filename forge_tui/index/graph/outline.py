"""What one file says of itself. Nothing here depends on another file, so it is cached by the file's own stamp."""

from collections.abc import Sequence
from typing import NamedTuple

LANGUAGES = {
    **dict.fromkeys(("py", "pyi"), "python"),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "mts", "cts", "tsx"), "script"),
    "go": "go",
    "rs": "rust",
    "java": "java",
}
EVERYTHING = "*"


class Import(NamedTuple):
    module: str
    """As the language spells it."""
    names: Sequence[str] = ()


class Definition(NamedTuple):
    name: str
    first_line: int
    last_line: int


class Outline(NamedTuple):
    imports: Sequence[Import] = ()
    definitions: Sequence[Definition] = ()
    runs: bool = False
    """Whether a program starts here."""


def language_of(path: str) -> str:
    return LANGUAGES.get(path.rpartition(".")[2].lower(), "")
