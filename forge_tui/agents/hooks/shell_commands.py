"""The files that a plain shell command reads and writes. Nothing is run, so what a program does by itself is unseen."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from glob import iglob
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from typing import NamedTuple

from forge_tui.agents.hooks.edits import Edit, Replacement, Touches, edits_in_patch
from forge_tui.core.errors import BadFile
from forge_tui.core.layout import read_limited
from forge_tui.index.anchors import alternatives

_HERE_DOCUMENT = re.compile(r"(?ms)(?<!<)<<-?[ \t]*\\?(['\"]?)([\w.-]+)\1([^\n]*)\n(.*?)^[ \t]*\2[ \t]*$")
_WORD_OR_OPERATOR = re.compile(
    r"""(?x) \#[^\n]* | (?P<operator> \d?>&[\d-] | &?\d?>[>|]? | <<<? | < | \|\|? | &&? | [;()\n] )
    | (?P<word> (?: '[^']*' | "(?:[^"\\]|\\.)*+" | \\. | [^\s;&|()<>'"\\] )++ )""",
    re.DOTALL,
)
_BEFORE_A_PROGRAM = re.compile(
    r"\w+=.*|sudo|env|time|command|exec|nohup|nice|timeout|\d+[smh]?|then|else|do|if|[{!]", re.DOTALL
)
_IN_QUOTES = re.compile(r"""'[^']*'|"[^"]*\"""")
_PRINTING_OPTION = re.compile(r"-[neE]+|--")
_IN_PLACE = re.compile(r"-[nplaErsuzw0-9]*i|--in-place")
_WRITING_SCRIPT = re.compile(r"write_text|write_bytes|writeFile|open\([^)]*['\"][wa]b?['\"]")
_QUOTED = re.compile(r"""['"]([\w./-]{1,300})['"]""")
_SUBSTITUTION = re.compile(r"s([/|#])([\w ,:=-]+)\1([^/|#\\&]*)\1(g?)")
_LONGEST, _MOST_COMMANDS, _MOST_FILES, _DEEPEST = 200_000, 1000, 200, 3


class _Simple(NamedTuple):
    """One program with its arguments."""

    words: list[str]
    redirections: list[tuple[str, str]]
    given: str | None
    """Its input, if the command spells that out."""
    ending: str
    """The operator that follows it."""

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if word and not word.startswith("-")]

    @property
    def printed(self) -> str | None:
        if self.words[:1] in (["echo"], ["printf"]):
            return " ".join(dropwhile(_PRINTING_OPTION.fullmatch, self.words[1:])).replace("\\n", "\n")
        return self.given if self.words[:1] == ["tee"] or self.words == ["cat"] else None


def touches_of_command(line: str, folder: Path, depth: int = 0) -> Touches:
    """A folder that is named by a variable is taken for the first one, since it is nearly always the root."""
    found, outer, start, last = Touches([], []), list[Path](), folder, folder
    for command in islice(_simple_commands(line[:_LONGEST]), _MOST_COMMANDS):
        program = os.path.basename(command.words[0]) if command.words else ""
        if program in ("cd", "pushd", "popd"):
            is_back = program == "popd" or "-" in command.words
            folder, last = last if is_back else next(iter(_files(folder, *command.operands)), start), folder
        elif program in ("sh", "bash", "zsh") and depth < _DEEPEST and (script := _inline_script(command)):
            inner = touches_of_command(script, folder, depth + 1)
            found.reads.extend(inner.reads)
            found.edits.extend(inner.edits)
        elif writer := _WRITERS.get(program.rstrip("0123456789.")):
            found.edits.extend(writer(command, folder))
        for operator, target in command.redirections:
            if ">" in operator:
                found.edits.extend(_written(folder, target, command.printed, appends=operator.endswith(">>")))
        named = [*command.operands, *(target for operator, target in command.redirections if operator == "<")]
        found.reads.extend(folder / word for word in named[:_MOST_FILES] if os.path.isfile(folder / word))
        if command.ending == "(":
            outer.append(folder)
        elif command.ending == ")" and outer:
            folder = outer.pop()
    return found


def _simple_commands(line: str) -> Iterator[_Simple]:
    def as_one_word(found: re.Match[str]) -> str:
        mark = f"\0{len(documents)}"
        documents[mark] = found[4]
        return f"<<< {mark} {found[3]}"

    documents: dict[str, str] = {}
    words, redirections, pending, piped = list[str](), list[tuple[str, str]](), "", None
    if line.count("<<") <= _MOST_FILES:  # Each one that is never closed is searched to the end.
        line = _HERE_DOCUMENT.sub(as_one_word, line)
    for token in _WORD_OR_OPERATOR.finditer(line.replace("\\\n", "") + "\n"):
        operator = token["operator"] or ""
        if token["word"]:
            word = documents.get(token["word"], "".join(shlex.split(token["word"])))
            if pending:
                redirections.append((pending, word))
            else:
                words += _expanded(token["word"], word)
            pending = ""
        elif "<" in operator or ">" in operator:
            pending = "" if ">&" in operator else operator
        elif operator:
            given = next((text for kind, text in redirections if kind == "<<<"), piped)
            start = len([*takewhile(_BEFORE_A_PROGRAM.fullmatch, words)])
            command = _Simple(words[start:], redirections, given, operator)
            yield command
            words, redirections, piped = [], [], command.printed if operator == "|" else None


def _expanded(typed: str, word: str) -> list[str]:
    """Braces with a comma in them give several words, unless they are quoted."""
    bare = _IN_QUOTES.sub("", typed)
    is_list = "," in bare and "$" not in bare and 0 < bare.count("{") == word.count("{")
    return (alternatives(word) if is_list else None) or [word]


def _inline_script(command: _Simple) -> str | None:
    is_inline = any(re.fullmatch(r"-[a-z]*c", word) for word in command.words)
    return command.operands[0] if is_inline and command.operands else command.given


def _files(folder: Path, *words: str) -> list[Path]:
    """A word with a variable in it could be any file, so it stands for none."""
    files = []
    for word in (os.path.expanduser(word) for word in words if not re.search("[$`\0]", word)):
        matches = list(islice(iglob(word, root_dir=folder), _MOST_FILES)) if "*" in word or "?" in word else [word]
        files += [folder / name for name in matches]
    return files


def _written(folder: Path, word: str, text: str | None, appends: bool) -> list[Edit]:
    is_sketch = bool(text and re.search("[$`%]", text))
    if text is not None and appends:
        return [Edit(file, None, (Replacement("", text),), is_sketch) for file in _files(folder, word)]
    return [Edit(file, text, (), is_sketch) for file in _files(folder, word)]


def _each_operand(command: _Simple, folder: Path) -> list[Edit]:
    return [Edit(file) for file in _files(folder, *command.operands)]


def _existing_operands(command: _Simple, folder: Path) -> list[Edit]:
    return [edit for edit in _each_operand(command, folder) if os.path.isfile(edit.file)]


def _tee(command: _Simple, folder: Path) -> list[Edit]:
    appends = "-a" in command.words or "--append" in command.words
    return [edit for word in command.operands for edit in _written(folder, word, command.given, appends)]


def _copy(command: _Simple, folder: Path) -> list[Edit]:
    files = _files(folder, *command.operands) or [folder]
    sources, target = (files[1:], files[0]) if "-t" in command.words else (files[:-1], files[-1])
    return [Edit(target / source.name if os.path.isdir(target) else target) for source in sources]


def _move(command: _Simple, folder: Path) -> list[Edit]:
    return [*_each_operand(command, folder)[:-1], *_copy(command, folder)]


def _in_place(command: _Simple, folder: Path) -> list[Edit]:
    """Of a substitution, only one of plain words is followed."""
    if not any(_IN_PLACE.match(word) for word in command.words):
        return []
    plain = (found for word in command.operands if (found := _SUBSTITUTION.fullmatch(word)))
    replacements = tuple(Replacement(found[2], found[3], True) for found in plain)
    return [
        edit._replace(replacements=tuple(one for one in replacements if one.old in _text_of(edit.file)))
        for edit in _existing_operands(command, folder)
    ]


def _patch(command: _Simple, folder: Path) -> list[Edit]:
    named = [*command.operands, *(target for operator, target in command.redirections if operator == "<")]
    patches = [command.given or "", *named, *(_text_of(folder / name) for name in named)]
    return [edit for patch in patches for edit in edits_in_patch(patch, folder)]


def _text_of(file: Path) -> str:
    with suppress(BadFile, ValueError):
        return read_limited(file, file.name).decode("utf-8", "replace")
    return ""


def _script(command: _Simple, folder: Path) -> list[Edit]:
    """A script in the command itself that writes: the files that it names in quotes."""
    script = "\n".join([*command.operands, command.given or ""])
    names = _QUOTED.findall(script)[:_MOST_FILES] if _WRITING_SCRIPT.search(script) else []
    return [Edit(folder / name) for name in names if "/" in name.strip("/") or os.path.isfile(folder / name)]


def _git(command: _Simple, folder: Path) -> list[Edit]:
    words = command.words[1:]
    if words[:1] == ["-C"] and words[1:]:
        folder, words = folder / words[1], words[2:]
    writer = _GIT_WRITERS.get(words[0]) if words and not {"--staged", "--cached", "--check"} & {*words} else None
    return writer(command._replace(words=words), folder) if writer else []


_Writer = Callable[[_Simple, Path], list[Edit]]
_GIT_WRITERS: dict[str, _Writer] = {
    "rm": _each_operand, "mv": _move, "apply": _patch, "restore": _existing_operands, "checkout": _existing_operands,
}  # fmt: skip
_WRITERS: dict[str, _Writer] = {
    **dict.fromkeys(("rm", "touch", "unlink"), _each_operand),
    **dict.fromkeys(("cp", "install", "ln"), _copy),
    **dict.fromkeys(("sed", "perl"), _in_place),
    **dict.fromkeys(("patch", "apply_patch"), _patch),
    **dict.fromkeys(("python", "node"), _script),
    "truncate": _existing_operands,
    "tee": _tee,
    "mv": _move,
    "git": _git,
}
