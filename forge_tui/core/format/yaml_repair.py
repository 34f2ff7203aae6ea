"""Quoting the values that people type and YAML would forbid or cut short. No line is added or removed."""

import re

import yaml

from forge_tui.core.format.text import split_commas

_PROSE_KEYS = ("summary", "title", "description", "invalid_when", "task", "why", "evidence", "triggers")
_LIST_KEYS = ("evidence", "triggers")
_KEY = re.compile(r"(\w[\w -]*):(?:[ \t]+|$)")
_DASH = re.compile(r"[ \t]*-[ \t]+")
_NOT_PLAIN = re.compile(r"^[*@`%!,]|^[-?] |:\s|:$")
# Valid YAML that loses words. In prose "see #12" is text, and only "# " starts a comment.
_CUT_SHORT = re.compile(r"(?:^|[ \t])#[^\s#]|^!")
_MAY_BE_CUT_SHORT = re.compile(r"(?m)^[^#\n]*?[:-](?:[ \t]+!|(?:[ \t][^#\n]*)?[ \t]#[^\s#])")
_CLOSERS = {"[": "]", "{": "}", '"': '"', "'": "'", ">": ">", "|": "|"}
_LONGEST = 4096
# YAML counts these as line breaks, and no editor does.
_ODD_BREAKS = re.compile("[\x85\u2028\u2029]")
_LEAD = re.compile(r"(?m)^[ \xa0\u3000]*(?:-[ \xa0\u3000]+)?(?:[A-Za-z_-]+:[ \xa0\u3000]+)?")
_WIDE_COLON = re.compile(r"(?m)^([A-Za-z_-]+)：")


def with_plain_marks(text: str) -> str:
    """Plain spaces and colons for those that a paste or a Chinese keyboard leaves where YAML needs its own."""
    if text.isascii():
        return text
    text = _WIDE_COLON.sub(r"\1: ", _ODD_BREAKS.sub(" ", text))
    return _LEAD.sub(lambda lead: re.sub(r"\s", " ", lead[0]), text)


def may_be_cut_short(text: str) -> bool:
    """A quick look, so that most files are parsed as they stand."""
    return any(
        len(line) < _LONGEST and ("#" in line or "!" in line) and _MAY_BE_CUT_SHORT.match(line)
        for line in text.split("\n")
    )


def as_meant(text: str) -> str:
    anchors = set(re.findall(r"&([\w-]+)", text))
    lines = text.split("\n")
    key, in_list, dash = "", False, ""
    for number, line in enumerate(lines):
        if lead := _KEY.match(line):
            key, dash = re.sub("[ -]", "_", lead[1].strip().lower()), ""
            in_list = line[lead.end() :].strip()[:2] in ("", "# ")
        elif in_list and (lead := _DASH.match(line)) and dash in ("", lead[0]):
            dash = lead[0]
        else:
            in_list = in_list and (bool(dash) or line.strip()[:1] in ("", "#"))  # Else it is a mapping.
            continue
        value, mark, comment = line[lead.end() - 1 :].partition(" # ")
        value = value[1:].strip()
        following = lines[number + 1] if number + 1 < len(lines) else ""
        goes_on = following.strip()[:1] not in ("", "#") and _indent(following) > _indent(line)
        is_alias = value[:1] == "*" and value[1:] in anchors
        if value and len(line) < _LONGEST and not goes_on and not is_alias:
            meant = _meant(value, key, is_entry=bool(dash))
            lines[number] = line if meant == value else f"{lead[0]}{meant}{mark}{comment}"
    return "\n".join(lines)


def _meant(value: str, key: str, is_entry: bool) -> str:
    is_prose = key in _PROSE_KEYS
    if value[0] in _CLOSERS:
        closer = _CLOSERS[value[0]]
        if _is_valid(value) or closer not in (value[1:] if closer in "\"'" else value):
            return value
        if value[0] + value[-1] == "[]" and (key in _LIST_KEYS or not is_prose):
            entries = split_commas(value[1:-1])
            return value if re.search("[\"']", value) else f"[{', '.join(map(_quoted, entries))}]"
        return _quoted(value) if is_prose and not value[0] == value[-1] == closer else value
    if value[0] == "&" or (value[0] == "#" and not is_prose):
        return value
    if is_entry and not is_prose:  # `- key: value` is a mapping.
        return _quoted(value) if value[0] in "*@`%" else value
    return _quoted(value) if _NOT_PLAIN.search(value) or (is_prose and _CUT_SHORT.search(value)) else value


def _is_valid(value: str) -> bool:
    try:
        return any(list(yaml.parse(f"key: {value}", Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))))
    except yaml.YAMLError:
        return False


def _quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
