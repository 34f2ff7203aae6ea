"""How this clone's knowledge is used. The counts are private to the worktree, and never committed."""

import json
import os
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.layout import Location

_FILE = "usage.jsonl"
_MAX_BYTES = 2_000_000


class Usage(NamedTuple):
    counts: dict[str, Counter[str]]
    """By event (recalled, helped, irrelevant), then by id."""
    unanswered: Counter[str]


def record(location: Location, event: Json) -> None:
    """Appending one short line needs no lock. If it fails, only a count is lost."""
    file = location.state_dir / _FILE
    with suppress(OSError):
        with open(file, "a", encoding="utf-8") as stream:
            stream.write(json.dumps(event) + "\n")
            is_full = stream.tell() > _MAX_BYTES
        if is_full:
            os.replace(file, file.with_suffix(".old"))


def record_recall(location: Location, text: str, answer: Json) -> None:
    if answer["hits"]:
        record(location, {"recalled": [hit["id"] for hit in answer["hits"]]})
    elif line := text.strip().partition("\n")[0][:160]:
        from forge_tui.core.format.secrets import mask_secrets

        record(location, {"unanswered": mask_secrets(text.strip().partition("\n")[0][:2000])[: len(line)]})


def _events(location: Location) -> list[Json]:
    events = []
    for file in ((location.state_dir / _FILE).with_suffix(".old"), location.state_dir / _FILE):
        with suppress(OSError):
            for line in file.read_bytes().splitlines():
                with suppress(ValueError):
                    events.append(json.loads(line))
    return [event for event in events if isinstance(event, dict)]


def read_usage(location: Location) -> Usage:
    events = _events(location)
    counts = {
        name: Counter(key for e in events for key in e.get(name, ())) for name in ("recalled", "helped", "irrelevant")
    }
    return Usage(counts, Counter(event["unanswered"] for event in events if "unanswered" in event))


def drop_usage(location: Location, ids: set[str]) -> None:
    kept = [
        {k: [i for i in v if i not in ids] if isinstance(v, list) else v for k, v in e.items()}
        for e in _events(location)
    ]
    with suppress(OSError):
        (location.state_dir / _FILE).write_text("".join(json.dumps(event) + "\n" for event in kept), encoding="utf-8")
        (location.state_dir / _FILE).with_suffix(".old").unlink(missing_ok=True)
