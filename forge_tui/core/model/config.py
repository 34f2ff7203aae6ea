"""`.forge/config.toml`. It is read on every recall, so it is checked by a table and not by pydantic."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from forge_tui.core.errors import BadFile, ForgeError, Json
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.headings import SECTION_NAMES
from forge_tui.core.layout import CONFIG, Location
from forge_tui.core.model.roles import ROLES

FORMAT = 1
_ODD_SPACE = "[\u00a0\u2000-\u200a\u202f\u3000]"
PACK_NAME = "[a-z0-9][a-z0-9_-]{0,39}"


DepositPlace = Literal["aside", "branch"]


class Pin(NamedTuple):
    url: str
    commit: str
    ref: str = ""


class Config(NamedTuple):
    project: str
    git_commit: bool | str
    git_hooks: bool
    git_prefix: str
    recall_limit: int
    deposit_auto_accept: list[str]
    deposit_place: DepositPlace
    import_follow: list[str] | None
    """None if no document is followed, not even an imported one."""
    import_write_to: str
    import_statuses: dict[str, list[str]]
    import_headings: dict[str, list[str]]
    agents_guard: bool
    aliases: dict[str, list[str]]
    owners: dict[str, str]
    retention: dict[str, int]
    packs: dict[str, Pin]


def _words(value: Any) -> list[str]:
    words = [value] if isinstance(value, str) else value
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise ValueError
    return words


def _line(value: Any) -> str:
    if not isinstance(value, str) or not re.sub(_ODD_SPACE, " ", value).isprintable():
        raise ValueError
    return value


def _count(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, int | str) or int(value) < 1:
        raise ValueError
    return int(value)


def _one_of(*choices: object) -> Callable[[Any], object]:
    return lambda value: {str(choice).lower(): choice for choice in choices}[str(value).lower()]


def _table(read: Callable[[Any], object]) -> Callable[[Any], Json]:
    return lambda table: {key: read(value) for key, value in table.items()}


def _words_for(*names: str) -> Callable[[Any], Json]:
    return lambda table: {str(_one_of(*names)(name)): _words(words) for name, words in table.items()}


_STATED = ("active", "proposed", "needs-review", "superseded", "expired", "archived")
_RETAINED = ("notes", "tasks", "rejected", "conflicts", "archived", "expired", "superseded")


def _retention(table: Any) -> Json:
    return {str(_one_of(*_RETAINED)(kind)): _count(days) for kind, days in table.items()}


def _pins(table: Any) -> dict[str, Pin]:
    pins = {name: Pin(*(_line(pin.get(key, "")) for key in Pin._fields)) for name, pin in table.items()}
    for name, pin in pins.items():  # The name and the commit become a folder's name.
        if not (pin.url and re.fullmatch(PACK_NAME, name) and re.fullmatch("[0-9a-f]{40,64}", pin.commit)):
            raise ValueError
    return pins


def _followed(value: Any) -> list[str] | None:
    if str(value).lower() == "false":
        return None
    return [path.replace("\\", "/").removeprefix("./").strip("/") or "." for path in _words(value)]


def _unguarded_roles(value: Any) -> list[object]:
    return [_one_of(*(role for role in ROLES if role != "constraint"))(word) for word in _words(value)]


# key: (default, reader, what it must be)
_SETTINGS: dict[str, tuple[object, Callable[[Any], object], str]] = {
    "project": ("", _line, "a name in quotes"),
    "git.commit": (True, _one_of(True, False, "curated"), 'true, false or "curated"'),
    "git.hooks": (True, _one_of(True, False), "true or false"),
    "git.prefix": ("docs(knowledge)", _line, "one line in quotes"),
    "recall.limit": (5, _count, "a whole number above 0"),
    "deposit.auto_accept": ([], _unguarded_roles, "a list of roles, without constraint"),
    "deposit.place": ("branch", _one_of("aside", "branch"), '"aside" or "branch"'),
    "import.follow": ([], _followed, "a list of folders and rule files, or false"),
    "import.write_to": ("", _line, "a folder in quotes"),
    "import.statuses": ({}, _words_for(*_STATED), f"a table of lists of words, for: {', '.join(_STATED)}"),
    "import.headings": ({}, _words_for(*SECTION_NAMES), f"a table of lists of words, for: {', '.join(SECTION_NAMES)}"),
    "agents.guard": (True, _one_of(True, False), "true or false"),
    "aliases": ({}, _table(_words), 'a table such as k8s = ["kubernetes"]'),
    "retention": ({}, _retention, f"a table of days, from 1 up, for: {', '.join(_RETAINED)}"),
    "owners": ({}, _table(_line), 'a table such as payments = "@payments-team"'),
    "packs": ({}, _pins, "a table for each pack, with a lower-case name, its `url` and its whole `commit`"),
}


def _read(location: Location) -> tuple[str, Json]:
    text = plain_text(location.read_stored(CONFIG) or b"", CONFIG)
    if "<<<<<<< " in text and location.under_way:  # Our side holds, so that the merge can be settled with this tool.
        text = re.sub(r"(?ms)^<{7} [^\n]*\n|^(?:\|{7}|={7}$).*?^>{7} [^\n]*", "", text)
    return text, _parsed(location, text) if text else {}


def _parsed(location: Location, text: str) -> Json:
    """Loading the TOML reader is a twentieth of a recall, so what it last read is kept."""
    kept = location.state_dir / "config.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        return dict(json.loads(kept.read_bytes())[text])
    from forge_tui.core.format.toml_text import parse_toml

    data = parse_toml(text, CONFIG)
    with suppress(OSError, TypeError):
        kept.write_text(json.dumps({text: data}), encoding="utf-8")
    return data


def load_config(location: Location) -> Config:
    text, data = _read(location)
    if _setting(data, text, "format", FORMAT, _count, "a whole number") > FORMAT:
        raise ForgeError(
            "newer_format",
            f"{CONFIG} has format {_lookup(data, 'format')}, and this version reads format {FORMAT}.",
            "Upgrade Forge Memory. Nothing was changed.",
        )
    _refuse_slips(data, text)
    values: Json = {key.replace(".", "_"): _setting(data, text, key, *rule) for key, rule in _SETTINGS.items()}
    values["project"] = values["project"] or location.root.name
    return Config(**values)


def is_set(location: Location, key: str) -> bool:
    """Whether the team has chosen, and the default does not merely stand."""
    return _lookup(_read(location)[1], key) is not None


def _lookup(data: Any, key: str) -> Any:
    for part in key.split("."):
        data = next((value for name, value in data.items() if name.lower() == part), None)
        if data is None:
            break
    return data


def _setting(data: Json, text: str, key: str, default: object, read: Callable[[Any], object], wanted: str) -> Any:
    try:
        value = _lookup(data, key)
        return default if value is None else read(value)
    except (ValueError, KeyError, AttributeError):
        raise BadFile(CONFIG, _line_of(key, text), "This value is not valid.", f"It must be {wanted}.", key) from None


def _line_of(key: str, text: str) -> int:
    found = re.search(rf"(?im)^[ \t\[]*(\w+\.)?{re.escape(key.rpartition('.')[2])}\b", text)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def _refuse_slips(data: Json, text: str) -> None:
    """An unknown key may be a later version's. One that is nearly a known key is a slip that would do nothing."""
    known = ["format", *_SETTINGS]
    for name, value in data.items():
        is_table = isinstance(value, dict) and name.lower() not in known
        for key in [f"{name}.{inner}" for inner in value] if is_table else [name]:
            if key.lower() in known:
                continue
            from difflib import get_close_matches

            misplaced = [setting for setting in known if not is_table and setting.endswith(f".{key.lower()}")]
            if meant := misplaced or get_close_matches(key.lower(), known, n=1, cutoff=0.85):
                table, _, setting = meant[0].rpartition(".")
                fix = f"Did you mean `{setting}`{f' under [{table}]' if table else ''}?"
                raise BadFile(CONFIG, _line_of(key, text), "There is no such setting.", fix, key)


def default_config(project: str) -> str:
    name = "".join(c if c.isalnum() or c in "._-" else "-" for c in project)
    return f"""format = {FORMAT}
project = "{name}"

[git]
# true: each change is a commit. "curated": agents' deposits wait as files. false: write files only.
commit = true
# false skips your Git hooks for these commits.
hooks = true
prefix = "docs(knowledge)"

[deposit]
# "aside": what agents write stays off your branch until a person acts on it. "branch": they commit there.
place = "aside"
# Roles whose clean deposits skip the inbox. Never constraints.
auto_accept = []

[import]
# New records in these folders are recalled as soon as they are committed. `import` adds to it. false follows nothing.
follow = []

[agents]
# false: an agent's edit is never held back or refused.
guard = true

[aliases]
# Your own words for one thing, for recall: k8s = ["kubernetes"]

[owners]
# Who to ask about a scope: payments = "@payments-team"

[retention]
# Days after which `forge-memory forget --expired` removes a kind of record: notes = 90
"""
