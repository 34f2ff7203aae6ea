"""Reading coding agents' JSONL transcripts into turns, with no secret and no path of this machine."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import encodable, unix_lines
from forge_tui.sources.okf.vocabulary import listed
from forge_tui.sources.page import UnusableSource, as_typed

MAX_BYTES = 64 * 1024 * 1024
"""Tool output makes transcripts far larger than documents."""
USER, AGENT, OUTPUT, EDIT = "user", "assistant", "output", "edit"
_MAX_TEXT = 8_000
_INJECTED = re.compile(
    r"(?s)<((?:system|command|local|ide|bash|task|user|environment|permissions|turn|session|hook|state)"
    r"[-_ ][\w -]{1,30})(?: [^<>]{0,300})?>.*?(?:</\1>|\Z)"
)
_NOT_SAID = ("# AGENTS.md instructions", "[Request interrupted", "Caveat: The messages below", "API Error")
_PATCHED = re.compile(r"\*\*\* (?:Update|Add) File: ([^\n\"]{1,400}?)(?=\\n|\n|\Z)")
_PRIVATE_ROOTS = "home Users root tmp private var/folders mnt media Volumes workspace workspaces srv opt"


class Turn(NamedTuple):
    line: int
    speaker: str
    text: str
    date: str = ""


class Transcript(NamedTuple):
    turns: list[Turn]
    folders: list[str]
    """Where the agent worked."""
    broken: list[int]
    """The lines that are not JSON."""


def read_transcript(file: Path) -> Transcript:
    try:
        if not file.is_file():
            raise UnusableSource("it is not a regular file")
        if file.stat().st_size > MAX_BYTES:
            raise UnusableSource(f"it is larger than {MAX_BYTES >> 20} MiB: split it at a line")
        data = file.read_bytes()
    except OSError as error:
        raise UnusableSource(f"it cannot be read: {error.strerror}") from None
    return parse_transcript(data)


def parse_transcript(data: bytes) -> Transcript:
    found = Transcript([], [], [])
    text = data.decode(json.detect_encoding(data), "replace")
    for number, line in enumerate(unix_lines(text).split("\n"), 1):
        try:
            record = _object(json.loads(line)) if line.strip() else {}
        except (ValueError, RecursionError):
            found.broken.append(number)
            continue
        inner = _object(record.get("payload") or record.get("item"))
        folder = record.get("cwd") or inner.get("cwd") or _object(_object(record.get("data")).get("context")).get("cwd")
        if isinstance(folder, str) and folder not in found.folders[:20]:
            found.folders.append(folder)
        if not any(record.get(mark) is True for mark in ("isMeta", "isSidechain", "isCompactSummary")):
            date = str(record.get("timestamp"))[:10]
            for speaker, said in _said_in(record, inner):
                _add(found.turns, Turn(number, speaker, said, date if re.fullmatch(r"\d{4}-\d\d-\d\d", date) else ""))
    if not any(turn.speaker in (USER, AGENT) for turn in found.turns):
        cause = f"line {found.broken[0]} is not JSON" if found.broken else "it has no user or assistant message"
        raise UnusableSource(f"it is not a transcript of Claude Code, Codex, Gemini CLI or Copilot CLI: {cause}")
    return found


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _kind(record: Json, key: str = "type") -> str:
    return str(record.get(key) or "").lower()


def _said_in(record: Json, inner: Json) -> Iterator[tuple[str, str]]:
    if isinstance(record.get("data"), dict):
        return _said_to_copilot(record["data"], _kind(record)) if not record.get("agentId") else iter(())
    if _kind(record) == "gemini":
        return _said_by_gemini(record)
    return _said(inner or _object(record.get("message")) or record, _kind(record))


def _said_to_copilot(data: Json, kind: str) -> Iterator[tuple[str, str]]:
    if kind in ("user.message", "assistant.message") and not (kind == "user.message" and data.get("source")):
        yield kind.partition(".")[0], _text(data.get("content"))
    elif kind == "tool.execution_complete":
        yield OUTPUT, _text(_object(data.get("result")).get("content") or _object(data.get("error")).get("message"))
    elif kind == "tool.execution_start" and _kind(data, "toolName") in ("edit", "create"):
        yield EDIT, _text(_object(data.get("arguments")).get("path"))


def _said_by_gemini(message: Json) -> Iterator[tuple[str, str]]:
    """It writes a message again as each of its calls gets further."""
    yield AGENT, _text(message.get("content"))
    for call in map(_object, listed(message.get("toolCalls"))):
        if _kind(call, "status") == "success" and _kind(call, "name") in ("replace", "write_file"):
            yield EDIT, _text(_object(call.get("args")).get("file_path"))
        yield OUTPUT, _text(call.get("resultDisplay"))


def _said(message: Json, outer: str) -> Iterator[tuple[str, str]]:
    kind, speaker = _kind(message), _kind(message, "role") or outer
    if kind in ("user_message", "agent_message"):
        yield USER if kind == "user_message" else AGENT, _text(message.get("message") or message.get("text"))
    elif kind.endswith("call_output") or kind == "command_execution":
        yield OUTPUT, _text(message.get("output") or message.get("aggregated_output")).replace("\\n", "\n")
    elif kind.endswith("_call"):
        yield from ((EDIT, path) for path in _PATCHED.findall(_text(message.get("input") or message.get("arguments"))))
    elif speaker in (USER, AGENT):
        yield speaker, _text(message.get("content"))
        for block in map(_object, listed(message.get("content"))):
            if _kind(block) == "tool_result":
                yield OUTPUT, _text(block.get("content"))
            elif _kind(block) == "tool_use" and re.search("edit|write", _kind(block, "name")):
                yield EDIT, _text(_object(block.get("input")).get("file_path"))


def _text(content: Any) -> str:
    """Gemini's parts have no type."""
    blocks = (part if isinstance(part, dict) else {"text": part} for part in listed(content))
    parts = (block.get("text") for block in blocks if (_kind(block) or "text").endswith("text"))
    return "\n\n".join(part for part in parts if isinstance(part, str))


def _add(turns: list[Turn], turn: Turn) -> None:
    if turn.speaker == OUTPUT:  # An error is stated last.
        text = turn.text if len(turn.text) <= _MAX_TEXT else turn.text[-_MAX_TEXT:].partition("\n")[2]
    else:
        text = _INJECTED.sub("", turn.text).strip()[: _MAX_TEXT * 2]
    # Codex writes each message twice: as an event, and as an item.
    is_repeat = any(last.speaker == turn.speaker and last.text == text for last in turns[-2:])
    if text and not text.startswith(_NOT_SAID) and not is_repeat:
        turns.append(turn._replace(text=text))


class Scrubber:
    """Paths under the working folder become relative. Of any other private path, only a file's name is left."""

    def __init__(self, folders: Iterable[str], places: Iterable[str]) -> None:
        inside = sorted({f.replace("\\", "/").rstrip("/") for f in folders if 3 < len(f) < 500}, key=len)[:20]
        spelled = "|".join(r"[/\\]+".join(map(re.escape, folder.split("/"))) for folder in inside)
        self._inside = re.compile(rf"(?<![\w.])(?:file://)?(?:{spelled or '(?!)'})(?:[/\\]+([^\s`'\")]*)|(?![\w-]))")
        tops = {place.split("/")[1] for place in (*inside, *places) if re.match(r"/[^/]+/", place)}
        roots = "|".join(map(re.escape, sorted({*_PRIVATE_ROOTS.split(), *tops})))
        # A person's own folder may have a space in its name.
        self._outside = re.compile(
            rf"(?<![\w./-])(?:(?:file://)?/(?:{roots})/|(?:file:///)?[A-Za-z]:[/\\]|\\\\(?=\w))"
            r"(?:(?:Users[/\\]+)?\w+ \w+(?=[/\\]))?[^\s`'\")]*"
        )

    def __call__(self, text: str) -> str:
        text = mask_secrets(as_typed(unix_lines(encodable(text)).replace("\0", "")))[:_MAX_TEXT]
        text = self._inside.sub(lambda found: re.sub(r"\\+", "/", found[1] or "."), text)
        return self._outside.sub(_file_name, text)


def _file_name(path: re.Match[str]) -> str:
    bare = path[0].rstrip(".,;:")
    *folders, name = re.split(r"[/\\]+", bare)
    return ("…/" + name if "." in name and len(folders) > 2 else "…") + path[0][len(bare) :]
