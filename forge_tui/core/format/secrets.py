"""Finding and masking secrets, with the rules of detect-secrets."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple, TypeVar, cast

from forge_tui.core.errors import ForgeError

T = TypeVar("T")
MASK = "[secret masked]"
ALLOW_MARKER = "pragma: allowlist secret"
_SHORTEST_SECRET = 9

# The detectors that know a credential by its shape. Those that guess from entropy would flag every commit hash.
_DETECTORS = (
    "artifactory aws azure_storage_key basic_auth cloudant discord github_token gitlab_token ibm_cloud_iam "
    "ibm_cos_hmac jwt mailchimp npm openai private_key pypi_token sendgrid slack softlayer square_oauth stripe "
    "telegram_token twilio"
)
# Shapes that are newer than that rule set.
_NEWER = {
    "GitHub Token": r"\bgithub_pat_\w{40,}",
    "Google API Key": r"\bAIza[\w-]{35}",
    "Anthropic or OpenAI Key": r"\bsk-(?:ant|proj|svcacct)-[\w-]{30,}",
    "JSON Web Token": r"\beyJ[\w=-]+\.eyJ[\w=-]+\.[\w=-]+",
    "npm Token": r"\bnpm_[A-Za-z0-9]{36}",
    "Hugging Face Token": r"\bhf_[A-Za-z0-9]{34}",
    "AWS Secret Key": r"(?i)\baws_?secret_?(?:access_?)?key\W{1,5}([A-Za-z0-9/+]{40})",
    "Basic Auth Credentials": r"://[^\s:/@]{0,100}:([^\s/@]{1,200})@",
}
# Loading the rules takes 0.1 s and running them is slow, so only lines that could hold a secret are tried.
_LONG_TOKEN = re.compile(r"(?=[\w+/-]{0,200}\d)|[\w-]{32}|A[KS]IA", re.ASCII)
_TOKEN_SHAPE = bytes(ord("a") if chr(code).isalnum() or chr(code) in "_+/-" else ord(" ") for code in range(256))
_TOKEN_RUN = re.compile(b"a" * 16 + b"a*")
_MARKS = tuple(map(re.compile, (r"://[^\s/@]{1,300}@", "PRIVATE KEY", "PuTTY")))
_PLACEHOLDER = re.compile(r"(?i)^(?:[$<{%\[].*|[*x.]+|(?:my|your)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token))$|EXAMPLE")
_KEY_BODY = re.compile(
    r"-*(?:\s*+(?:[A-Za-z0-9+/=]{16,}|[A-Z][\w-]++: .*|\\n))*(?:\s*+[A-Za-z0-9+/=]*+\s*+-++END[^-\n]*-+)?"
)
_TOKEN_REST = re.compile(r"[\w+/=-]*", re.ASCII)


class Secret(NamedTuple):
    kind: str
    line: int
    start: int
    end: int


@cache
def _rules() -> list[tuple[str, re.Pattern[str]]]:
    # As ASCII, since Chinese puts no space before a token, and \b would see no edge there.
    rules = [(kind, re.compile(pattern, re.ASCII)) for kind, pattern in _NEWER.items()]
    for name in _DETECTORS.split():
        module = import_module(f"detect_secrets.plugins.{name}")
        for detector in vars(module).values():
            if getattr(detector, "__module__", "") == module.__name__ and hasattr(detector, "denylist"):
                rules += [
                    (detector.secret_type, re.compile(rule.pattern, rule.flags & ~re.UNICODE | re.ASCII))
                    for rule in detector().denylist
                ]
    return rules


def _suspects(text: str) -> list[tuple[int, int]]:
    """Each search here starts with a literal, which is many times quicker than trying every position."""
    shape = text.encode("ascii", "replace").translate(_TOKEN_SHAPE)
    starts = [run.start() for run in _TOKEN_RUN.finditer(shape)] if b"a" * 16 in shape else []
    spans = [(start, start + 16) for start in starts if _LONG_TOKEN.match(text, start)]
    if "@" in text or "P" in text:
        spans += [found.span() for mark in _MARKS for found in mark.finditer(text)]
    return sorted(spans)


def find_secrets(text: str) -> list[Secret]:
    found: list[tuple[int, int, str]] = []
    reached, line_start, line_end, is_allowed = 0, 0, -1, False
    for suspect, suspect_end in _suspects(text):
        if suspect_end <= reached:
            continue
        if suspect > line_end:
            line_start, line_end = text.rfind("\n", 0, suspect) + 1, text.find("\n", suspect)
            if line_end < 0:
                line_end = len(text)
            is_allowed = text.find(ALLOW_MARKER, line_start, line_end) >= 0
        # A window, since some rules are slow on a very long line.
        start, end = max(line_start, suspect - 200), min(line_end, suspect + 2000)
        reached = end if end == line_end else end - 400
        if not is_allowed:
            found += _in_window(text, start, end)
    apart: list[Secret] = []
    line, counted = 1, 0
    for start, end, kind in sorted(found, key=lambda span: (span[0], -span[1])):
        if not apart or start >= apart[-1].end:
            line, counted = line + text.count("\n", counted, start), start
            # A rule may stop short of the secret's end.
            rest = _KEY_BODY.match(text, end) if kind == "Private Key" else _TOKEN_REST.match(text, end - 1)
            apart.append(Secret(kind, line, start, max(end, rest.end() if rest else 0)))
    return apart


def _in_window(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for kind, rule in _rules():
        for match in rule.finditer(text[start:end]):
            if match[0].startswith("gh") and "_" in match[0][4:]:  # A name such as "outweighs_a_…", and no token.
                continue
            only_group = match.lastindex == 1 and (kind.startswith("Basic") or len(match[1]) >= 16)
            first, last = match.span(1 if only_group else 0)
            if not only_group:
                first += len(match[0]) - len(match[0].lstrip(' =:"'))
            if not _PLACEHOLDER.search(text[start + first : start + last]):
                yield start + first, start + last, kind


def mask_secrets(text: str) -> str:
    edges = [0, *(edge for secret in find_secrets(text) for edge in (secret.start, secret.end)), len(text)]
    return MASK.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def mask_values(value: T) -> T:
    """Mask every text in JSON-like data."""
    if isinstance(value, dict):
        return cast(T, {key: mask_values(entry) for key, entry in value.items()})
    if isinstance(value, list):
        return cast(T, [mask_values(entry) for entry in value])
    if isinstance(value, str) and len(value) >= _SHORTEST_SECRET and (masked := mask_secrets(value)) != value:
        return cast(T, masked)
    return value


def refuse_secrets(text: str, where: str) -> None:
    if found := find_secrets(text):
        raise ForgeError(
            "secret",
            f"{where}, line {found[0].line}, holds what looks like a secret ({found[0].kind}). Nothing was stored.",
            f"Remove it, and say where it is kept instead. If it is no secret, add `{ALLOW_MARKER}` to that line.",
        )
