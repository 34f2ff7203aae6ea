"""Editing text in the user's own editor."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.text import split_command
from forge_tui.core.layout import read_limited

_AT_LINE = {
    **dict.fromkeys(("vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak"), ("+{line}", "{file}")),
    **dict.fromkeys(("code", "codium", "cursor"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("hx", "subl", "zed"), ("{file}:{line}",)),
}


def draft_file(text: str) -> Path:
    descriptor, name = tempfile.mkstemp(prefix="forge-", suffix=".md")
    with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as stream:
        stream.write(text)
    return Path(name)


def run_editor(file: Path) -> str:
    """Let a person edit a file, and return its text."""
    if code := open_in_editor(file):
        why = f"The editor ended with status {code}, so nothing was changed."
        raise ForgeError("editor", why, f"The text is in {file}.")
    return foreign_text(read_limited(file, str(file)), str(file))


def open_in_editor(file: Path, line: int = 0) -> int:
    """Open a file in $VISUAL or $EDITOR, wait, and return the exit status."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    try:
        words = split_command(command)
        form = _AT_LINE.get(Path(words[0]).stem.lower()) if line else None
        place = [part.format(file=file, line=line) for part in form or ["{file}"]]
        # On Windows, `code` is a script that only the search of PATH finds.
        return subprocess.run([shutil.which(words[0]) or words[0], *words[1:], *place], check=False).returncode
    except (OSError, ValueError, IndexError) as error:
        raise ForgeError("editor", f'Cannot run the editor "{command}": {error}', "Set $EDITOR.") from None
