"""The bearer token. It is never an argument, since any user of the machine can list those."""

import os
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import read_limited

VARIABLE = "FORGE_SERVE_TOKEN"


def bearer_token(named: Path | None, env: Mapping[str, str], state_dir: Path) -> tuple[str, Path | None]:
    """The token, and the file that holds it. One that is made here lasts, so that clients survive a restart."""
    if not named and env.get(VARIABLE):
        return _checked(env[VARIABLE], VARIABLE), None
    file = named or state_dir / "serve-token"
    with (
        suppress(FileExistsError),
        open(file, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream,
    ):
        stream.write(secrets.token_urlsafe(32) + "\n")
    return _checked(read_limited(file, str(file)).decode("utf-8-sig", "replace"), str(file)), file


def _checked(text: str, place: str) -> str:
    if not re.fullmatch(r"[!-~]{16,512}", text.strip()):
        fix = "Use 16 to 512 ASCII characters with no space, or remove it to have one made."
        raise ForgeError("bad_token", f"The token in {place} is too short, or cannot go in a header.", fix)
    return text.strip()


def matches(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode("utf-8", "replace"), token.encode())
