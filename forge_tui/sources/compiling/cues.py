"""The wording by which a commit or a conversation gives a cause, a symptom or a choice away."""

import re
from collections.abc import Iterator

from forge_tui.core.format.markdown import paragraphs, plain
from forge_tui.sources.summaries import split_sentences

STATED_CAUSE = re.compile(
    r"(?i)\b(?:root cause|(?:the |real |actual |underlying )(?:cause|culprit|problem|issue|bug"
    r"|reason) (?:here )?(?:is|was)"
    r"|caused by|turn(?:s|ed) out|(?:fail|crash|hang|hung|break|broke|happen|occur|time[sd]? out|flak)\w*\b[^.]{0,80}"
    r"\b(?:because|due to))\b|根因|根本原因|原因是|是因为"
)
CAUSE = re.compile(
    rf"{STATED_CAUSE.pattern}|\b(?:because|due to|caus(?:es?|ed|ing)|result(?:s|ed|ing) in|l(?:ed|eads?|eading) to"
    r"|as a result|which (?:meant|means|made|broke|left)|so (?:that )?(?:the|a|an|it|we|any|every|each|no|two)"
    r"|since (?:the|it|we))\b"
    r"|因为|导致|由于"
)
TROUBLE = re.compile(
    r"(?i)\b(?:fail\w*|crash\w*|panic\w*|hang(?:s|ing)?|hung|deadlock\w*|leak\w*|race|flak\w+|broken?|breaks?"
    r"|\w*errors?"
    r"|\w*exception|time[sd]? ?out\w*|wrong\w*|incorrect\w*|regress\w+|corrupt\w*|los[te]s?|stuck|bug|twice"
    r"|duplicate[sd]?"
    r"|overflow\w*|silently|slow\w*|stale|never|(?:could|did|does|would|was|were)(?: not|n't)|cannot|can't)\b"
    r"|失败|报错|崩溃|错误|超时"
)
FIX = re.compile(r"(?i)\b(?:fix(?:es|ed)?|now|instead|solution|workaround|this (?:commit|change|patch|pr))\b|修复|改为")
REASON = re.compile(r"(?i)\b(?:because|since|so that|otherwise|the reason|to avoid|as it|due to)\b|因为|否则|以免")


def statements(text: str) -> Iterator[str]:
    """A text's sentences, without its code and its questions."""
    for paragraph in paragraphs(text[:20_000]):
        found = split_sentences(plain(paragraph[:2000]))
        yield from (sentence for sentence in found if len(sentence) > 11 and not sentence.endswith(("?", "？")))
