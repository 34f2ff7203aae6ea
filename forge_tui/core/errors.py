"""Refusals and findings. Each names the place, the cause and the way out."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypedDict

Json = dict[str, Any]
"""Data whose keys are not ours to know: front matter, TOML, another program's JSON."""
Severity = Literal["error", "warning"]


class ErrorView(TypedDict):
    code: str
    message: str
    fix: str


class ProblemView(TypedDict):
    file: str
    line: int
    why: str
    fix: str
    field: str | None
    severity: Severity
    owner: str | None


class ForgeError(Exception):
    """An operation was refused, and nothing was changed."""

    def __init__(self, code: str, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.code, self.message, self.fix = code, message, fix

    def __str__(self) -> str:
        return f"{self.message}\n{self.fix}".strip()

    def as_json(self) -> ErrorView:
        return {"code": self.code, "message": self.message, "fix": self.fix}


class Problem(NamedTuple):
    file: str
    line: int
    why: str
    fix: str
    field: str | None = None
    severity: Severity = "error"
    owner: str | None = None

    @property
    def message(self) -> str:
        return f"{self.file}:{self.line}  {f'{self.field}: ' if self.field else ''}{self.why}"

    def view(self) -> ProblemView:
        return {
            "file": self.file,
            "line": self.line,
            "why": self.why,
            "fix": self.fix,
            "field": self.field,
            "severity": self.severity,
            "owner": self.owner,
        }

    def __str__(self) -> str:
        return f"{self.message} {self.fix}" + (f"  (ask {self.owner})" if self.owner else "")


class BadFile(ForgeError):
    """A file cannot be read as what it should be."""

    def __init__(self, file: str, line: int, why: str, fix: str, field: str | None = None) -> None:
        self.problem = Problem(file, line, why, fix, field)
        super().__init__("invalid", self.problem.message, fix)


class TooLarge(BadFile):
    """It is past a stated limit."""


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    known = list(choices)
    close = get_close_matches(typed.lower(), known, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(known)}."
