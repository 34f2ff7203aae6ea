"""Editing text in the user's own editor."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from forge_tui.core.encoding import foreign_text
from forge_tui.core.errors import ForgeError


def draft_file(text: str) -> Path:
    descriptor, name = tempfile.mkstemp(prefix="forge-", suffix=".md")
    with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as stream:
        stream.write(text)
    return Path(name)


def run_editor(file: Path) -> str:
    """Open a file in $VISUAL or $EDITOR, wait, and return its text."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    try:
        words = [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
        code = subprocess.run([*words, str(file)], check=False).returncode
        data = file.read_bytes()
    except (OSError, ValueError) as error:
        raise ForgeError("editor", f'Cannot run the editor "{command}": {error}', "Set $EDITOR.") from None
    if code:
        raise ForgeError(
            "editor", f"The editor ended with status {code}, so nothing was changed.", f"The text is in {file}."
        )
    return foreign_text(data, str(file))
