"""The role of one part of a long document, the sentence that stands for it, and how much it is worth keeping."""

import re

from forge_tui.core.format.markdown import paragraphs
from forge_tui.core.format.text import CJK
from forge_tui.core.model.roles import RoleName
from forge_tui.index.terms import terms
from forge_tui.sources.classify import role_of, topic_summary
from forge_tui.sources.summaries import LIMIT, commands, enough, joined, sentences, titled

_FEWEST_WORDS, _OPENING = 15, 30
_REASONING = re.compile(
    r"(?i)\b(?:because|so that|otherwise|instead of|rather than|must|never|always|do not|don't|cannot|trade-?offs?"
    r"|caused?|decided|chose|warning|caution|beware|important|the reason|avoid|only if)\b|因为|必须|不要|否则|原因|注意"
)
_CUES = {
    "rationale": re.compile(
        r"(?i)\bwe (?:have )?(?:decided|chose|opted|settled on|went with|rejected)\b|我们(?:决定|选择)"
    ),
    "constraint": re.compile(
        r"(?i:\b(?:must|shall|forbidden|not allowed)\b)|^(?:Never|Always|Do (?i:not)|Don't|Avoid)\b|必须|禁止|不要|不得"
    ),
    "diagnosis": re.compile(r"(?i)\b(?:cause[sd]?|because|due to)\b|原因|导致"),
}
_LEANS_ON_ANOTHER = re.compile(r"(?i)(?:it|its|this|that|these|those|they|for this|only then|also|however|skip)\b")


def role_and_summary(heading: str, text: str) -> tuple[RoleName, str]:
    said = list(sentences(text))[:_OPENING]
    role = role_of(heading, text, default="model")
    # A constraint asks a person to confirm it, and a passing "should" in an explanation does not earn that.
    if role == "constraint" and not any(map(_CUES[role].search, said)):
        role = "model"
    if role == "model" and any(map(_CUES["rationale"].search, said[:3])):
        role = "rationale"
    if role == "runbook" or not said:
        return role, topic_summary(role, heading, text)
    subject, cue = set(terms(heading)), _CUES.get(role)

    def merit(at: int) -> float:
        sentence = said[at]
        score = 2 / (1 + at)  # The earlier, the better.
        if cue and cue.search(sentence):
            score += 4
        if subject.intersection(terms(sentence)):
            score += 1
        if 40 < len(sentence.encode()) < LIMIT:
            score += 1
        if _LEANS_ON_ANOTHER.match(sentence):
            score -= 2
        return score

    best = max(range(len(said)), key=merit)
    return role, titled(heading, joined(enough(said[best:]), LIMIT - len(heading) - 2), lead=True)


def worth(text: str) -> float:
    """Reasons, demands and steps count, and bulk does not. 0 for what has too little prose to stand alone."""
    prose = " ".join(paragraphs(text))
    words = len(prose.split()) + len(re.findall(f"[{CJK}]", prose)) // 2
    steps, reasons = len(commands(text)), len(_REASONING.findall(prose))
    if words < _FEWEST_WORDS and not steps and not reasons:
        return 0
    return float((reasons + min(steps, 3) + 0.5) / (words + 50) ** 0.5)
