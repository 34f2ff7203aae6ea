"""Reading a deposit: Markdown with front matter, or JSON with `body`."""

import json
from typing import Annotated, Any, Literal, NamedTuple

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import refuse_secrets
from forge_tui.core.format.text import texts_in
from forge_tui.core.format.yaml_text import MAX_DEPTH, normal_key
from forge_tui.core.layout import require_size
from forge_tui.core.model.schema import Fields, Line, Texts, choice, validate
from forge_tui.operations.candidates import MANAGED

TargetRelation = Literal["supplements", "corrects", "contradicts", "unsure"]
# What only the core or a person decides. In a deposit these are dropped.
_NOT_THE_CALLERS = (*MANAGED, "status", "source", "superseded_by", "graduated_to", "snoozed_until", "enforce")


class Judgement(Fields):
    """The caller's own view of its deposit."""

    recurs: bool = False
    standalone: bool = False
    derivable: bool = False
    task: Line = ""
    why: Line = ""
    target: Line | None = None
    relation: Annotated[TargetRelation, choice("a relation", TargetRelation)] = "unsure"
    evidence: Texts


class Proposal(NamedTuple):
    judgement: Judgement
    fields: Json
    body: str
    doc: Document
    """As it was given, for the lines of its faults."""
    source: Json | None = None
    """For a passage that an import compiled: where it read it. No caller can claim this."""
    appendix: str = ""
    """Where that is, for the reader. It claims nothing, so the gate does not compare it."""


def read_proposal(deposit: str | Json, name: str) -> Proposal:
    if isinstance(deposit, str):
        require_size(deposit.encode("utf-8", "replace"), name)
        refuse_secrets(deposit, name)
        deposit = _unfenced(deposit)
    is_markdown = isinstance(deposit, str) and deposit.lstrip("\ufeff \t\r\n")[:1] not in ("{", "[")
    doc = Document.parse(deposit, name) if isinstance(deposit, str) and is_markdown else _from_json(deposit, name)
    if not doc.opening:
        raise BadFile(
            name, 1, "This is not a deposit.", "Give Markdown with front matter, or a JSON object with `body`."
        )
    for text in texts_in([doc.data, doc.body]):  # Escapes may have hidden one from the first look.
        refuse_secrets(text, name)
    if "role" in doc.data and "knowledge_role" not in doc.data:
        doc = doc.with_fields({"knowledge_role": doc.data["role"], "role": None})
    dropped = {*_NOT_THE_CALLERS, *Judgement.model_fields} - {"evidence"}
    fields = {key: value for key, value in doc.data.items() if key not in dropped and value not in (None, "", [], {})}
    return Proposal(validate(Judgement, doc), fields, doc.body.strip("\n") + "\n" if doc.body.strip() else "", doc)


def _unfenced(text: str) -> str:
    """Models like to wrap their answer in a code block. Its first line stays, blank, so that faults keep theirs."""
    opening, _, rest = text.strip("\ufeff \t\r\n").partition("\n")
    inner, _, closing = rest.rpartition("\n")
    return f"\n{inner}\n" if opening.startswith("```") and set(closing) == {"`"} else text


def _from_json(deposit: str | Json, name: str) -> Document:
    try:
        data = (
            json.loads(deposit.lstrip("\ufeff"), parse_float=str, parse_int=str)
            if isinstance(deposit, str)
            else deposit
        )
    except json.JSONDecodeError as error:
        raise BadFile(name, error.lineno, f"This is not valid JSON: {error.msg}.", "Correct that place.") from None
    except RecursionError:
        raise _too_deep(name) from None
    if not isinstance(data, dict):
        raise BadFile(name, 1, "A deposit is one JSON object.", "Send each deposit by itself.")
    if _nests_too_deep(data):
        raise _too_deep(name)
    if any("\0" in text or text != text.encode("utf-8", "replace").decode() for text in texts_in(data)):
        raise BadFile(name, 1, "It holds a NUL or half of a surrogate pair.", "Send plain Unicode text.")
    fields = {normal_key(str(key)): value for key, value in data.items()}
    body = fields.pop("body", None) or ""
    if not isinstance(body, str):
        raise BadFile(name, 1, "This must be text.", "Give the Markdown as one string.", "body")
    return Document.build(fields, body, name)


def _nests_too_deep(value: Any, depth: int = 0) -> bool:
    entries = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > MAX_DEPTH or any(_nests_too_deep(entry, depth + 1) for entry in entries)


def _too_deep(name: str) -> BadFile:
    return BadFile(name, 1, f"It nests more than {MAX_DEPTH} deep.", "Flatten it.")
