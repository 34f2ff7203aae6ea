"""How this clone's knowledge is used. The counts are private to the worktree, and never committed."""

import json
import os
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.layout import Location
from forge_tui.core.model.views.recall_views import Findings

_FILE = "usage.jsonl"
_MAX_BYTES = 2_000_000
_KEPT_OF_QUESTION, _SEARCHED_FOR_SECRETS = 160, 2000


class Usage(NamedTuple):
    """How often each happened, by id."""

    recalled: Counter[str]
    helped: Counter[str]
    irrelevant: Counter[str]
    unanswered: Counter[str]
    """By question."""


def _record(location: Location, event: dict[str, str | list[str]]) -> None:
    """Appending one short line needs no lock. If it fails, only a count is lost."""
    file = location.state_dir / _FILE
    with suppress(OSError):
        with open(file, "a", encoding="utf-8") as stream:
            stream.write(json.dumps(event) + "\n")
            is_full = stream.tell() > _MAX_BYTES
        if is_full:
            os.replace(file, file.with_suffix(".old"))


def record_recall(location: Location, text: str, answer: Findings) -> None:
    if answer["hits"]:
        _record(location, {"recalled": [hit["id"] for hit in answer["hits"]]})
    elif line := text.strip().partition("\n")[0]:
        from forge_tui.core.format.secrets import mask_secrets

        masked = mask_secrets(line[:_SEARCHED_FOR_SECRETS])  # Before it is cut, or half a secret would stay.
        _record(location, {"unanswered": masked[: min(len(line), _KEPT_OF_QUESTION)]})


def record_feedback(location: Location, verdict: str, ids: list[str]) -> None:
    if verdict != "refuted":  # That is a note in the store.
        _record(location, {verdict: ids})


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

    def counted(name: str) -> Counter[str]:
        return Counter(item_id for event in events for item_id in event.get(name, ()))

    unanswered = Counter(event["unanswered"] for event in events if "unanswered" in event)
    return Usage(counted("recalled"), counted("helped"), counted("irrelevant"), unanswered)


def drop_usage(location: Location, ids: set[str]) -> None:
    kept = [
        {k: [i for i in v if i not in ids] if isinstance(v, list) else v for k, v in e.items()}
        for e in _events(location)
    ]
    with suppress(OSError):
        (location.state_dir / _FILE).write_text("".join(json.dumps(event) + "\n" for event in kept), encoding="utf-8")
        (location.state_dir / _FILE).with_suffix(".old").unlink(missing_ok=True)
