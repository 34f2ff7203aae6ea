"""The passage of an item that decides: what was chosen, what must hold, what the cause is, or what to do first."""

import re

from forge_tui.core.format.markdown import paragraphs, plain, section_text, sections
from forge_tui.core.format.text import one_line

_DECIDING = {
    "rationale": "Decision",
    "constraint": "Rule",
    "diagnosis": "Root cause",
    "runbook": "Steps",
    "navigation": "Start here",
    "model": "Responsibilities",
}
_DECIDING_HEADING = re.compile(
    r"(?i)\b(?:decisions?|propos\w+|solution|recommendations?|summary|abstract)\b(?! driver)"
)
_DECIDES = re.compile(r"(?i)\b(?:we (?:will|shall|should|decided?|chose|propose)|must|never|always)\b")
_LENGTH, _ENOUGH = 320, 140
_LOOKED_AT = 20_000


def passage_of(role: str, body: str) -> str:
    text = section_text(body, _DECIDING[role]) or _under_a_deciding_heading(body)
    blocks = list(paragraphs((text or body)[:_LOOKED_AT]))
    if not text:
        del blocks[: next((at for at, block in enumerate(blocks) if _DECIDES.search(block)), 0)]
    passage = ""
    for block in blocks:
        joiner = " " if passage.endswith((".", ":", "!", "?", "。", ";", ",")) else "; "
        passage = f"{passage}{joiner}{plain(block)}" if passage else plain(block)
        if len(passage) >= _ENOUGH and not passage.endswith(":"):
            break
    whole_sentences = passage[: _LENGTH + 1].rpartition(". ")[0]
    if len(passage) > _LENGTH and len(whole_sentences) >= _ENOUGH:
        return f"{whole_sentences}."
    return one_line(passage or re.sub(r"(?m)^\s*(?:```|~~~).*", "", (text or "")[:_LOOKED_AT]), _LENGTH)


def _under_a_deciding_heading(body: str) -> str:
    found = next((s for s in sections(body) if s.level > 1 and _DECIDING_HEADING.search(s.title)), None)
    return "\n".join(body.split("\n")[found.content : found.end]).strip() if found else ""
