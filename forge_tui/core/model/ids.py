"""Making ids, and finding the one that a person meant."""

import os
from collections.abc import Collection, Mapping

from forge_tui.core.errors import ForgeError

# No i, l, o or u, which are misread or spell words.
ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_LISTED_BY = {
    "knowledge": "list",
    "inbox": "inbox",
    "conflicts": "conflicts",
    "rules": "rule list",
    "tasks": "task list",
}


def random_id() -> str:
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in os.urandom(5))


def resolve_id(ref: str, paths: Mapping[str, list[str]], areas: Collection[str]) -> str:
    """The path of the one record that `ref` names. `paths` has the files of each id."""
    wanted = ref.strip().casefold()
    matches = [known for known in paths if known.casefold() == wanted]
    matches = matches or [known for known in paths if wanted and known.casefold().startswith(wanted)]
    files = sorted(path for known in matches for path in paths[known])
    if len(files) == 1:
        return files[0]
    if not files:
        command = next((_LISTED_BY[area] for area in areas if area in _LISTED_BY), "digest")
        raise ForgeError("not_found", f'Nothing here has the id "{ref}".', f"`forge-memory {command}` shows the ids.")
    if len({known.casefold() for known in matches}) == 1:
        raise ForgeError(
            "duplicate_id", f"{' and '.join(files)} have the same id.", "Name the one you mean by its path."
        )
    raise ForgeError("ambiguous", f'"{ref}" could be {", ".join(sorted(matches)[:6])}.', "Type more of the id.")
