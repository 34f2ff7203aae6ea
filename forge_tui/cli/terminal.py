"""Writing to the terminal. Users' text is made printable here, so that none of it can steer the terminal."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from forge_tui.core.format.text import printable

Piece = str | tuple[str, str]
Line = str | list[Piece]
"""Text, or pieces of text that may each have a style."""

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def emit(lines: Sequence[Line]) -> None:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for line in lines:
        pieces = [line] if isinstance(line, str) else line
        sys.stdout.write("".join(_drawn(piece, coloured) for piece in pieces).rstrip(" ") + "\n")
    sys.stdout.flush()


def _drawn(piece: Piece, coloured: bool) -> str:
    if isinstance(piece, str):
        return printable(piece)
    text = printable(piece[0])
    return f"\x1b[{_STYLES[piece[1]]}m{text}\x1b[0m" if coloured else text


def emit_json(data: object) -> None:
    text = json.dumps(data, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
    if not text.replace("\n", "").isprintable():
        text = "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def tell(message: str) -> None:
    sys.stderr.write(printable(message) + "\n")


def agrees(question: str) -> bool:
    """Ask a person. With no terminal nothing prompts, and the answer is no."""
    if not is_interactive():
        return False
    sys.stderr.write(f"{printable(question)} [Y/n] ")
    sys.stderr.flush()
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
