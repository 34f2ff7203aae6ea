"""Making a sentence fit a summary without losing its point."""

import re

from forge_tui.core.format.text import one_line
from forge_tui.sources.summaries import LIMIT, capitalised

_CONNECTIVE = re.compile(
    r"(?i)(?:and|therefore|thus|so|hence|as a result|as such|in short|in a nutshell|for (?:this|these) reasons?"
    r"|to this end|in light of this|with this (?:\w+ )?in mind"
    r"|(?:in order )?to (?:remedy|address|solve|fix) (?:this|these|the)"
    r"(?: \w+)??(?: issues?| problems?| \w+ above)?),? "
    r"(?=we\b|[\w ]{0,40}\b(?:will|is|must|should|decided)\b)"
)
_WE_WILL = re.compile(
    r"(?i)(?:we(?: will| shall|'ll| are going to|(?: have|'ve)? (?:decided?|agreed?|chosen?|propose) to)"
    r"|(?:the|our) (?:decision|proposal|idea|conclusion(?: after [^,.]{1,120}?)?) (?:is|was) to"
    r"|it (?:was|has been|is) decided to)"
    r":? (?!(?:\w+ly |also )?(?:be|have|need|not)\b)"
)
_ONLY_ANNOUNCES = re.compile(r"(?i)(?:we (?:have )?(?:decided|agreed)(?: that)?|this adr [^:]*\bfollowing\b[^:]*): ")
_ASIDE = re.compile(
    r" \([^()]*\)| [—–-] (?:that|which) [^—–]*? [—–-](?= )|, which [^,]*,(?= (?:will|shall|must|should|is|are) )"
)
_OPENING_CLAUSE = re.compile(
    r"(?:To|In order to|In addition to|Instead of|Rather than|As|Until|Since|Because|Given|After|Based on|For|While)\b"
    r".*?, (?=we |th)"
)
_CLAUSE = re.compile(
    r"; |(?<=[a-z]{3})[.:] |,? (?=because |so that |while |since |in order to )| [—–-] |, (?=and |but |with |so )"
    r"|(?<! with)(?<! in)(?<! by)(?<! of),? (?=which )"
)
_ANNOUNCES = re.compile(r"\b(?:following|is|are|be|to|by)\b(?: \w+){0,2}$")


def fitted(sentence: str) -> str:
    """A long sentence loses its asides, then the clause that leads up to it, then its last clauses."""
    sentence = unstopped(sentence)
    if len(sentence) > LIMIT:
        sentence = _ASIDE.sub("", sentence)
    if len(sentence) > LIMIT and (opening := _OPENING_CLAUSE.match(sentence)):
        sentence = capitalised(bare(sentence[opening.end() :]))
    if len(sentence) > LIMIT:
        ends = [found.start() for found in _CLAUSE.finditer(sentence) if LIMIT // 2 < found.start() <= LIMIT]
        ends = [end for end in ends if _ends_a_clause(sentence, end)]
        # Better no list than a part of its first entry.
        ends = [end for end in ends if sentence[end] == ":" and ";" not in sentence[end:LIMIT]] or ends
        sentence = unstopped(sentence[: ends[-1]]) if ends else sentence
    return one_line(sentence, LIMIT)


def _ends_a_clause(sentence: str, at: int) -> bool:
    """The ", and" of a list does not, nor a colon before which nothing has been said yet."""
    if sentence[at] == ":":
        return ": " not in sentence[:at] and not _ANNOUNCES.search(sentence[:at])
    return not (sentence.startswith(", and", at) and "," in sentence[at - 30 : at])


def bare(sentence: str) -> str:
    """Without the words that only lead up to it: "We will use X" is "Use X"."""
    rest = sentence
    for lead_in in (_CONNECTIVE, _ONLY_ANNOUNCES, _WE_WILL):
        if found := lead_in.match(rest):
            rest = rest[found.end() :]
    return capitalised(rest) if rest != sentence else sentence


def unstopped(sentence: str) -> str:
    return re.sub(r",? (?:and|with|like|such as|such that|because)$", "", sentence.strip().rstrip(" .,;:。："))
