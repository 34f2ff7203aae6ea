"""Reading a deposit: Markdown with front matter, or JSON with `body`."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import refuse_secrets
from forge_tui.core.format.text import one_line, split_commas, texts_in
from forge_tui.core.format.yaml_text import MAX_DEPTH, normal_key
from forge_tui.core.layout import require_size
from forge_tui.core.model.lifecycle import Judged
from forge_tui.core.model.schema import Fields, Line, Texts, choice, validate
from forge_tui.operations.candidates import MANAGED

TargetRelation = Literal["supplements", "corrects", "contradicts", "unsure"]
# What only the core or a person decides. In a deposit these are dropped.
_NOT_THE_CALLERS = (*MANAGED, "status", "source", "superseded_by", "graduated_to", "snoozed_until", "enforce")
MAX_SUMMARY = 500
MAX_REMARK = 300
Remark = Annotated[Line, AfterValidator(lambda text: one_line(text, MAX_REMARK))]
TypedJudged = Annotated[Judged, choice("a judgement", Judged)]


def _pairs(given: Any) -> Any:
    """A tool whose arguments must be flat gives a list of `ID: verdict`."""
    if not isinstance(given, str | list):
        return given
    entries = split_commas(given) if isinstance(given, str) else map(str, given)
    pairs = (re.fullmatch(r"(.*?)[\s:=]*(\w*)", entry.strip()[:200], re.DOTALL) for entry in entries)
    return {pair[1]: pair[2] for pair in pairs if pair}


class Judgement(Fields):
    """The caller's own view of its deposit."""

    recurs: bool = False
    standalone: bool = False
    derivable: bool = False
    task: Remark = ""
    why: Remark = ""
    judged: Annotated[dict[Line, TypedJudged], BeforeValidator(_pairs), Field(default_factory=dict)]
    candidate: Any = None
    """With `judged` and no text: the id of the candidate that is judged."""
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
    judge: str = ""
    """Who gave `judged`, if the caller did not."""

    @property
    def judged_candidate(self) -> str | None:
        """The candidate that it is about, when it is only a judgement."""
        ref = self.judgement.candidate
        return ref if isinstance(ref, str) and (self.judgement.judged or not self.body) else None


def read_proposal(deposit: str | Json, name: str, without_local_paths: Callable[[str], str] = str) -> Proposal:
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
    doc = _rewritten(doc, without_local_paths)
    for key in (key for key in ("title", "summary") if len(str(doc.data.get(key, ""))) > MAX_SUMMARY):
        fix = "Say the claim in one line, and put the rest in the body."
        raise BadFile(name, 1, f"This is longer than {MAX_SUMMARY} characters.", fix, key)
    if "role" in doc.data and "knowledge_role" not in doc.data:
        doc = doc.with_fields({"knowledge_role": doc.data["role"], "role": None})
    dropped = {*_NOT_THE_CALLERS, *Judgement.model_fields} - {"evidence"}
    fields = {key: value for key, value in doc.data.items() if key not in dropped and value not in (None, "", [], {})}
    return Proposal(validate(Judgement, doc), fields, doc.body.strip("\n") + "\n" if doc.body.strip() else "", doc)


def _rewritten(doc: Document, rewrite: Callable[[str], str]) -> Document:
    def each(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: each(entry) for key, entry in value.items()}
        return (
            [each(entry) for entry in value]
            if isinstance(value, list)
            else rewrite(value)
            if isinstance(value, str)
            else value
        )

    changed = {key: new for key, value in doc.data.items() if (new := each(value)) != value}
    doc = doc.with_fields(changed) if changed else doc
    return doc if (body := rewrite(doc.body)) == doc.body else doc.with_body(body)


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
