"""Making ids, and finding the one that a person meant."""

import os
from collections.abc import Collection, Iterator, Mapping
from itertools import count

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import digest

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


def source_key(path: str, part: str | None) -> str:
    return digest(f"{path}\0{part or ''}")


def ids_from_source(letter: str, path: str, part: str | None) -> Iterator[str]:
    """The id that an import gets in every clone, and then others, should that be taken."""
    for attempt in count():
        number = bytes.fromhex(digest(f"{source_key(path, part)} {attempt}"))
        yield f"{letter}-{''.join(ALPHABET[byte % len(ALPHABET)] for byte in number[:5])}"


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
