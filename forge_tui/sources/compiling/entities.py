"""What a passage is about: the names that it dwells on, and the error texts that it quotes."""

import re
from collections import Counter

from forge_tui.core.format.markdown import paragraphs

MAX_CONCEPTS = 6
_STRESSED = re.compile(r"\*\*([A-Za-z][\w-]{1,20}(?: [\w-]{2,20}){1,2})\*\*(?!:)")
_NAME = re.compile(
    r"(?<=[a-z,][ \xa0])(?:[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){0,2}|[A-Z]{3,8}|\w{1,20}[a-z][A-Z]\w{1,20})\b(?!-\d"
    r"|-[A-Z])"
)
_SHOUTED = {"NOT", "MUST", "SHOULD", "SHALL", "MAY", "NEVER", "ALWAYS", "ALL", "ANY", "ONLY", "AND", "NOTE", "TODO"}
_ERROR = re.compile(
    r"\b(?:[A-Z]\w{0,40}(?:Error|Exception)|(?i:panic|fatal(?: error)?|error(?:\[\w+\]| TS\d+)?)): [^`\"\n]{8,200}"
)
_PARTICULAR = re.compile(r"\S*(?:/|…|\d{3}|0x|\[secret)")


def concepts_in(text: str) -> list[str]:
    prose = re.sub(r"`[^`\n]{0,200}`|\]\([^)\s]{0,500}\)", "`", "\n".join(paragraphs(text)))
    counts = Counter(_NAME.findall(prose))
    for name in _STRESSED.findall(prose):
        if prose.count(name) > 1:
            counts[name] += 2  # Bold type counts double.
    return [name for name, count in counts.most_common() if count > 1 and name.upper() not in _SHOUTED][:MAX_CONCEPTS]


def errors_in(text: str) -> list[str]:
    """Error texts, up to where they name a path or a number, which the next occurrence will not share."""
    general = (_PARTICULAR.split(found)[0].strip(" .,:;('") for found in _ERROR.findall(text))
    return list(dict.fromkeys(" ".join(error.split()[:12]) for error in general if len(error.split()) > 2))[:3]
