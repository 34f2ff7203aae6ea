"""The front matter of an item. Values arrive as typed text, and are read leniently where that is safe."""

import datetime as dt
import re
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from forge_tui.core.errors import BadFile, Json, did_you_mean
from forge_tui.core.format.dates import as_timestamp, parse_date
from forge_tui.core.format.document import Document
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import one_line, split_commas
from forge_tui.core.model.lifecycle import CandidateKind, Status
from forge_tui.core.model.roles import RoleName


class Invalid(ValueError):
    def __init__(self, why: str, fix: str) -> None:
        super().__init__(why)
        self.why, self.fix = why, fix


def _shown(text: str) -> str:
    """A wrong value, for a message. It is masked before it is cut, since half a secret is not recognised."""
    return f'"{mask_secrets(text)[:40]}"'


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise Invalid("This must be text.", "Put it in quotes.")
    return value


def _line(value: Any) -> str:
    return one_line(_text(value))


def _texts(value: Any) -> list[str]:
    entries = value if isinstance(value, list) else [value]
    # `- error: disk full` is a mapping to YAML, and a sentence to its author.
    entries = [
        ": ".join(*entry.items())
        if isinstance(entry, dict) and [type(part) for part in entry.values()] == [str]
        else entry
        for entry in entries
    ]
    return [line for entry in entries if entry is not None and (line := _line(entry))]


def _names(value: Any) -> list[str]:
    return _texts(split_commas(value) if isinstance(value, str) else value)


def _scopes(value: Any) -> list[str]:
    return [scope.strip("/") or "project" for scope in _names(value)]


def _paths(value: Any) -> list[str]:
    paths = [path.replace("\\", "/").removeprefix("./").strip("/") for path in _names(value)]
    if outside := next((path for path in paths if ".." in path.split("/")), None):
        raise Invalid(f"{_shown(outside)} leads out of the repository.", "Write the path from the repository's root.")
    return [path if path not in ("", ".") else "**" for path in paths]


def _identifier(value: Any) -> str:
    text = _line(value)
    if not text or len(text) > 100 or not text.isprintable() or re.search(r"[/\\,]|^\.", text):
        raise Invalid(f"{_shown(text)} cannot be an id.", "Use letters, digits and dashes, such as D001.")
    return text


def _day(value: Any) -> dt.date:
    try:
        return parse_date(mask_secrets(_text(value)))
    except ValueError as error:
        raise Invalid(str(error), "Write it as YYYY-MM-DD.") from None


def choice(noun: str, literal: Any) -> BeforeValidator:
    """Reads one of a `Literal`'s words, however it is spelled."""
    choices = get_args(literal)

    def read(value: Any) -> str:
        word = re.sub(r"[ _]", "-", _line(value).lower())
        if word not in choices:
            raise Invalid(f"{_shown(_line(value))} is not {noun}.", did_you_mean(word, choices))
        return word

    return BeforeValidator(read)


Line = Annotated[str, BeforeValidator(_line)]
Id = Annotated[str, BeforeValidator(_identifier)]
Day = Annotated[dt.date, BeforeValidator(_day)]
TypedStatus = Annotated[Status, choice("a status", Status)]
TypedRole = Annotated[RoleName, choice("a role", RoleName)]
Texts = Annotated[list[str], BeforeValidator(_texts), Field(default_factory=list)]
Names = Annotated[list[str], BeforeValidator(_names), Field(default_factory=list)]
Paths = Annotated[list[str], BeforeValidator(_paths), Field(default_factory=list)]
Scopes = Annotated[list[str], BeforeValidator(_scopes), Field(default_factory=list)]


class Fields(BaseModel):
    """Unknown keys are allowed, and a key with no value counts as absent."""

    model_config = ConfigDict(extra="ignore", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None and v != ""} if isinstance(data, dict) else data

    @field_validator("at", check_fields=False)
    @classmethod
    def _sortable(cls, text: str) -> str:
        """Every `at` is a moment, and moments are compared as text."""
        try:
            return as_timestamp(text)
        except ValueError as error:
            raise Invalid(mask_secrets(str(error)), "Write it as YYYY-MM-DD.") from None


class Source(Fields):
    path: Line
    part: Line | None = None
    """The topic, when one file became several items."""
    also: Texts
    """Other files that have the same topic."""
    hash: Line | None = None
    side_file: Line | None = None
    """A file beside the document that holds its status, such as `kep.yaml`."""
    side_hash: Line | None = None
    status: Line | None = None
    """The status that the document itself gave."""
    imported: Line | None = None
    """A hash of the summary and body as imported, which tells whether a person has edited them since."""
    meaning: Line | None = None
    """A hash of the body as imported that ignores its markup and wrapping."""
    gone: bool = False
    unreviewed: bool = False
    """The default branch does not have the document so yet."""


class ConfirmedStamp(Fields):
    by: Line
    at: Line
    hash: Line
    rendered: Line | None = None
    """The same of the body as it is rendered, which a formatter does not change."""


class Verification(Fields):
    by: Line = ""
    at: Line = ""
    commit: Line | None = None
    algorithm: int = 0
    anchors: dict[str, str] = Field(default_factory=dict)


class Enforcement(Fields):
    """Regular expressions that `check` holds a constraint's files to."""

    forbid: str | None = None
    require: str | None = None


class Revision(Fields):
    at: Line = ""
    by: Line = ""
    op: Line = ""
    why: Line = ""
    status: TypedStatus | None = None


class PackOrigin(Fields):
    name: Line = ""
    version: Line = ""
    commit: Line = ""


class PackUpdate(Fields):
    name: Line
    was: Line
    commit: Annotated[str, Field(pattern="^[0-9a-f]{40,64}$")]
    ref: Line = ""


class Candidacy(Fields):
    kind: Annotated[CandidateKind, choice("a kind of candidate", CandidateKind)] = "create"
    pack: PackUpdate | None = None
    target: Id | None = None
    base: str | None = None
    by: Line = ""
    at: Line = ""
    branch: Line = ""
    """The one that its evidence was checked on."""
    task: Line = ""
    why: Line = ""
    relation: Line = ""
    verdicts: dict[str, str] = Field(default_factory=dict)
    flags: Texts
    judged: dict[str, str] = Field(default_factory=dict)
    """How it relates to each neighbour, by id."""
    compared_by: Line = ""
    edited_by: Line = ""

    @property
    def is_import(self) -> bool:
        return "import" in (self.kind, self.relation)


class Rejection(Fields):
    by: Line = ""
    at: Line = ""
    why: Line = ""


class ItemFields(Fields):
    id: Id
    knowledge_role: TypedRole
    summary: Annotated[Line, Field(min_length=1)]
    status: TypedStatus = "draft"
    type: Line | None = None
    title: Line | None = None
    scope: Scopes
    owner: Annotated[str, BeforeValidator(lambda value: " ".join(_texts(value)))] | None = None
    date: Line | None = None
    related_files: Paths
    symbols: Names
    concepts: Names
    cues: Texts
    evidence: Texts
    mentions: Texts
    triggers: Texts
    links: Names
    depends_on: Names
    supersedes: Names
    superseded_by: Names
    enforce: Enforcement | None = None
    graduated_to: Line | None = None
    invalid_when: Annotated[str, BeforeValidator(lambda value: "; ".join(_texts(value)))] | None = None
    applies_when: dict[str, Annotated[str, BeforeValidator(lambda value: " | ".join(_texts(value)))]] = Field(
        default_factory=dict
    )
    review_at: Day | None = None
    expires_at: Day | None = None
    snoozed_until: Day | None = None
    index: bool = True
    private: bool = False
    """Kept out of packs, the hub and exports."""
    from_note: Id | None = None
    source: Annotated[Source, BeforeValidator(lambda v: {"path": v} if isinstance(v, str) else v)] | None = None
    from_pack: PackOrigin | None = None
    confirmed: ConfirmedStamp | None = None
    verified: Verification | None = None
    revisions: list[Revision] = Field(default_factory=list)
    candidate: Candidacy | None = None
    rejected: Rejection | None = None


Model = TypeVar("Model", bound=BaseModel)

_KEYED = ("This must be `key: value` pairs.", "Write it as {key: value}.")
_EXPLANATIONS = {
    "missing": ("This key is missing or empty.", "Add it to the front matter."),
    "too_short": ("This key is empty.", "Fill it in."),
    "bool_parsing": ("This must be true or false.", "Write one of the two."),
    "extra_forbidden": ("This key is not known here.", "Correct its spelling, or remove it."),
    "dict_type": _KEYED,
    "model_type": _KEYED,
}


def validate(model: type[Model], document: Document, data: Json | None = None) -> Model:
    """A document's front matter as `model`, or a BadFile for its first fault."""
    if not document.opening:
        raise BadFile(document.name, 1, "There is no front matter.", "Start the file with `---`, its keys, and `---`.")
    try:
        return model.model_validate(document.data if data is None else data)
    except ValidationError as failure:
        error = failure.errors()[0]
        cause = error.get("ctx", {}).get("error")
        why, fix = _EXPLANATIONS.get(error["type"], (f"{error['msg']}.", "Correct the value."))
        if isinstance(cause, Invalid):
            why, fix = cause.why, cause.fix
        field = ".".join(str(part) for part in error["loc"])
        raise BadFile(document.name, document.line_of(field.partition(".")[0]), why, fix, field) from None
