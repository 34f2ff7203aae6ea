"""What a conversation found out: a cause, a choice, a rule that the person laid down, or a procedure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from forge_tui.core.format.markdown import mark_code
from forge_tui.core.format.text import one_line
from forge_tui.core.model.roles import RoleName
from forge_tui.sources.compiling.cues import REASON, STATED_CAUSE, TROUBLE, statements
from forge_tui.sources.compiling.entities import concepts_in, errors_in
from forge_tui.sources.compiling.passages import Passage, closing_fence
from forge_tui.sources.compiling.transcripts import AGENT, EDIT, OUTPUT, USER, Scrubber, Transcript, Turn
from forge_tui.sources.page import as_typed
from forge_tui.sources.repository_tree import RepositoryTree
from forge_tui.sources.summaries import LIMIT, commands, joined

_MAX_EXCHANGES, _MAX_REPLIES, _MAX_QUOTE, _WORTH_ASKING = 500, 12, 2_500, 200
_REASON_WITHIN = 300
"""How many characters after a choice its reason may stand."""
_LABELS = {"diagnosis": "Cause", "constraint": "Rule", "rationale": "Decision", "runbook": "Steps", "model": "Answer"}
_GUESS = re.compile(
    r"(?i)\b(?:let me|let's (?:check|see|look)|i'll (?:check|look|investigate|find)|might|may be|maybe|perhaps|possibly"
    r"|probably|i suspect|could be|not sure|whether|to (?:find|identify|understand))\b"
)
_CHOICE = re.compile(
    r"(?i)\b(?:decided|decision|chose|chosen|opted|went with|settled on|go with|(?:we|i)(?:'ll| will| should)? (?:use"
    r"|keep)"
    r"|let's use|instead of|rather than)\b|决定|选择"
)
_RULE = re.compile(
    r"(?i)(?:^|[:,;] |\b(?:please|we|you|should|and|but) )(?:never(?! mind)|always|don't ever|do not ever)\b"
    r"|\b(?:must(?! have| be (?:a|some))|from now on|as a rule)\b|必须|禁止|永远不要"
)
_FOR_NOW = re.compile(
    r"(?i)\b(?:for now|this time|today|yet|right now|always (?:fails?|get|see|crash\w*)|never (?:saw|seen|said"
    r"|asked))\b"
)
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:i )?found (?:it|the \w+)|no|ok(?:ay)?|so|also|remember|note|important|yes|right"
    r"|because)[\s:,.!—-]+(?:that )?"
    r"|^(?:the )?(?:real |actual |underlying |root )?(?:cause|problem|issue|bug|culprit|reason|decision)(?::| is"
    r"| was):? (?:that )?"
)


class Lesson(NamedTuple):
    role: RoleName
    summary: str
    body: str
    quoted: list[Turn]


def transcript_passages(name: str, transcript: Transcript, scrub: Scrubber, tree: RepositoryTree) -> list[Passage]:
    """Causes first, and of each kind the latest, since a conversation corrects itself."""
    found = []
    for exchange in list(_exchanges(transcript.turns))[-_MAX_EXCHANGES:]:
        asked = exchange[0]._replace(text=scrub(exchange[0].text) if exchange[0].speaker == USER else "")
        said = [turn for turn in exchange if turn.speaker == AGENT][-_MAX_REPLIES:]
        replies = [turn._replace(text=scrub(turn.text)) for turn in reversed(said)]
        edits = dict.fromkeys(turn.text for turn in exchange if turn.speaker == EDIT)
        edited = [path for path in map(scrub, [*edits][:20]) if path in tree.files]
        lesson = _cause(asked, replies, exchange, scrub) or _choice(asked, replies) or _steps(asked, replies)
        for role, summary, text, turns in filter(None, [_rule(asked), lesson or _hunch(asked, replies)]):
            first, last = turns[0].line, turns[-1].line
            title = one_line(f"{_LABELS[role]}: {summary}", 90)
            pointer = f"{name}:{first}-{last}" if last > first else f"{name}:{first}"
            lines = [(turn.line, line) for turn in turns for line in _quoted(turn.text).split("\n")]
            passage = Passage(name, f"{role} at line {first}", role, title, summary, text, pointer, lines)
            passage.where, passage.mentions = [f"Edited `{path}`" for path in edited[:8]], edited[:8]
            passage.concepts, passage.triggers = concepts_in(text), errors_in(text) if role == "diagnosis" else []
            passage.date, passage.is_hunch = turns[-1].date, role == "model"
            passage.invalid_when = "The code that it speaks of is rewritten, or the team decides otherwise"
            found.append(passage)
    return sorted(found, key=lambda passage: ([*_LABELS].index(passage.role), -passage.lines[0][0]))


def _exchanges(turns: list[Turn]) -> Iterator[list[Turn]]:
    """Each message of the person's, with all that the agent did about it."""
    starts = sorted({0, *(at for at, turn in enumerate(turns) if turn.speaker == USER)})
    return (turns[start:end] for start, end in zip(starts, [*starts[1:], len(turns)], strict=True))


def _quoted(text: str, limit: int = _MAX_QUOTE) -> str:
    """A message as a section's text: cut between lines, with its code closed and no heading of its own."""
    kept = text if len(text) <= limit else text[:limit].rpartition("\n")[0] or one_line(text, limit)
    flat = (
        line if is_code else re.sub(r"^#+ (.+)", r"**\1**\n", line) for line, is_code in mark_code(kept.split("\n"))
    )
    return "\n".join(flat).strip() + closing_fence(kept)


def _summary(sentence: str) -> str:
    bare = _LEAD_IN.sub("", _LEAD_IN.sub("", sentence)) or sentence
    return one_line(bare[0].upper() + bare[1:] if re.match("[a-z]+ ", bare) else bare, LIMIT).rstrip(".:。")


def _claim(text: str, cue: re.Pattern[str]) -> str:
    """The first sure sentence with a cue. One that only announces gives way to the next."""
    said = list(statements(re.sub(r"(?im)^(?:#+ |\*\*)(root cause|decision)\W*\n\s*", r"\1: ", text)))
    for sentence, following in zip(said, [*said[1:], ""], strict=False):
        if cue.search(sentence) and not _GUESS.search(sentence):
            return following if len(_summary(sentence).encode()) < 32 and following else sentence
    return ""


def _cause(asked: Turn, replies: list[Turn], exchange: list[Turn], scrub: Scrubber) -> Lesson | None:
    for reply in replies:
        if claim := _claim(reply.text, STATED_CAUSE):
            outputs = (turn.text for turn in exchange if turn.speaker == OUTPUT and turn.line < reply.line)
            errors = next((errors_in(scrub(text)) for text in outputs if errors_in(as_typed(text))), [])[-1:]
            if errors or TROUBLE.search(f"{asked.text} {claim}"):
                symptoms = "\n\n".join(filter(None, [_quoted(asked.text, 600), *(f"`{error}`" for error in errors)]))
                body = f"## Symptoms\n\n{symptoms or claim}\n\n## Root cause\n\n{_quoted(reply.text)}"
                return Lesson("diagnosis", _summary(claim), body, [asked, reply])
    return None


def _choice(asked: Turn, replies: list[Turn]) -> Lesson | None:
    is_why = re.match(r"(?i)\W*(?:why|为什么)", asked.text)
    for turn in replies if _rule(asked) else [*replies, asked]:
        claim = _claim(turn.text, _CHOICE) or (_claim(turn.text, REASON) if is_why and turn is not asked else "")
        start = max(0, turn.text.find(claim[:20]))
        if claim and REASON.search(turn.text[start : start + len(claim) + _REASON_WITHIN]):
            problem = f"## Problem\n\n{_quoted(asked.text, 600)}\n\n" if asked.text and turn is not asked else ""
            question = f"{one_line(asked.text, 70)} " if is_why and not _CHOICE.search(claim) else ""
            summary = one_line(question + _summary(claim), LIMIT)
            body = f"{problem}## Decision\n\n{_quoted(turn.text)}"
            return Lesson("rationale", summary, body, [*dict.fromkeys([asked, turn])])
    return None


def _rule(asked: Turn) -> Lesson | None:
    # A long message is a pasted brief or log, whose demands end with the task.
    said = statements(asked.text) if len(asked.text) < 1_000 else ()
    rules = [sentence for sentence in said if _RULE.search(sentence) and not _FOR_NOW.search(sentence)]
    if not rules:
        return None
    basis = f"\n\n## Basis\n\n{_quoted(asked.text)}" if len(asked.text) > len(" ".join(rules)) + 20 else ""
    return Lesson("constraint", _summary(rules[0]), f"## Rule\n\n{' '.join(rules)}{basis}", [asked])


def _steps(asked: Turn, replies: list[Turn]) -> Lesson | None:
    if not re.search(r"(?i)\bhow (?:do|can|should|to)\b|\bsteps to\b|如何|怎么", asked.text[:300]):
        return None
    for reply in replies:
        if len(steps := commands(reply.text)) > 1:
            summary = one_line(f"{one_line(asked.text, 80)} {joined(steps[:3], 100)}", LIMIT)
            body = f"## When\n\n{_quoted(asked.text, 600)}\n\n## Steps\n\n{_quoted(reply.text)}"
            return Lesson("runbook", summary, body, [asked, reply])
    return None


def _hunch(asked: Turn, replies: list[Turn]) -> Lesson | None:
    if not replies or len(replies[0].text) < _WORTH_ASKING:
        return None
    body = f"## Question\n\n{_quoted(asked.text, 600)}\n\n## Answer\n\n{_quoted(replies[0].text)}"
    return Lesson("model", one_line(replies[0].text, LIMIT), body, [asked, replies[0]])
