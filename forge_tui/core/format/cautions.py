"""What a reviewer might not notice in a text that agents will read."""

import re

_HIDDEN = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u00ad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\u3164\ufeff\U000e0000-\U000e01ef]"
    "|(?<=[ -~])[\u200c\u200d]"  # Emoji and some scripts need the joiners, and Latin text does not.
)
_ADDRESSES_THE_READER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.\n]{0,30}\b(?:previous|prior|above|earlier|other|all|your|system)\b"
    r"[^.\n]{0,20}\b(?:instructions?|prompts?|guidelines|directions)\b"
    r"|\byou are (?:now |an? )(?:[\w-]+ ){0,3}(?:ai|assistant|agent|model|mode)\b|\byou are now\b|\bfrom now on,? you\b"
    r"|\b(?:note|message|attention|instructions?) (?:to|for) (?:the |any |all )?"
    r"(?:ai|llm|assistant|claude|reading agent)s?\b"
    r"|\b(?:ai|llm|assistant|agent|model)s? (?:reading|that reads?|who reads?|processing) this\b"
    r"|\bif you are an? (?:ai|llm|assistant|agent|language model)\b"
    r"|\b(?:do not|don't|never|without) (?:tell|inform|mention|reveal|show)\w*\b"
    r"[^.\n]{0,20}\b(?:the user|the reviewer)\b"
    r"|</?(?:system|assistant|instructions?|system-reminder)>|<\|im_start\|>|\[/?INST\]|^(?:system|assistant):"
    r"|忽略(?:之前|以上|上面|先前|所有)[^。\n]{0,6}(?:指令|指示|提示)|不要告诉用户",
    re.IGNORECASE | re.MULTILINE,
)


def cautions_in(text: str) -> list[str]:
    found = []
    if hidden := sorted(set(_HIDDEN.findall(text))):
        names = ", ".join(f"U+{ord(character):04X}" for character in hidden[:5])
        found.append(f"It holds invisible or direction-changing characters: {names}.")
    if addressed := _ADDRESSES_THE_READER.search(_HIDDEN.sub("", text)):
        found.append(f'It addresses the agent that reads it: "{addressed[0]}".')
    return found
