"""Parse the arguments, run one command, and show its result or its refusal."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from forge_tui import __version__
from forge_tui.cli.call import Call, Command, Reply
from forge_tui.cli.commands import COMMANDS, EVERYDAY, GROUPS, load_command
from forge_tui.cli.terminal import emit, emit_json, tell
from forge_tui.core.errors import ForgeError, did_you_mean

PROGRAM = "forge-memory"
_OTHER_NAMES = {
    "--task-id": ("--task",),
    "--task": ("text",),
    "--reason": ("--why",),
    "--files": ("--file",),
    "--from": ("file",),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ForgeError("usage", f"{self.prog}: {message}", f"See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    as_json = "--json" in (words[: words.index("--")] if "--" in words else words)
    before, name, after = _around_command(words)
    if name == "hook" and not {"-h", "--help"}.intersection(words):
        from forge_tui.cli.hook_process import answer_hook

        return answer_hook(words)
    try:
        return _show(_run(before, name, after), as_json)
    except ForgeError as error:
        return _refuse(error, as_json)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # Such as `| head`. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        why = f"{error.filename or 'A file'} cannot be used: {error.strerror or error}."
        return _refuse(ForgeError("system", why, "Check the path, its permissions and the free space."), as_json)


def _refuse(error: ForgeError, as_json: bool) -> int:
    from forge_tui.core.format.secrets import mask_secrets

    # A message may quote an argument, or what a hook said.
    masked = ForgeError(error.code, mask_secrets(error.message), mask_secrets(error.fix))
    if as_json:
        emit_json({"error": masked.as_json()})
    else:
        tell(str(masked))
    return 2 if error.code == "usage" else 1


def _around_command(words: list[str]) -> tuple[list[str], str, list[str]]:
    """The words before the command, its name ("" for none), and the words after it."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] == "-C" else 1
    return words[:at], words[at] if at < len(words) else "", words[at + 1 :]


def _run(before: list[str], name: str, after: list[str]) -> Reply:
    for word in before:
        if word in ("-h", "--help"):
            return _help(everything="--all" in before)
        if word == "--version":
            return Reply({"version": __version__}, [f"{PROGRAM} {__version__}"])
    if name == "help":
        topic = next((word for word in after if not word.startswith("-")), "")
        return _run([], topic, ["--help"]) if topic not in ("", "help") else _help(everything=True)
    if name and name not in COMMANDS:
        raise ForgeError("usage", f'"{name}" is not a command.', did_you_mean(name, COMMANDS))
    command = load_command(name)
    parser, rest = parser_for(command), _as_documented(command, before + after)
    args, left_over = parser.parse_known_args(rest)
    if left_over:  # Words may stand between the options. That way of parsing is slow to start.
        args = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    return command.run(Call(name, args))


def _as_documented(command: Command, words: list[str]) -> list[str]:
    """An option that the command lacks is taken for the one that it has under another name."""
    own, end = {option.name for option in command.options}, words.index("--") if "--" in words else len(words)
    known = []
    for word in words[:end]:
        typed, sign, value = word.partition("=")
        meant = next((name for name in _OTHER_NAMES.get(typed, ()) if name in own and typed not in own), "")
        if meant.startswith("-"):
            known.append(meant + sign + value)
        elif not meant or sign:  # Before an argument that needs no name, the name is dropped.
            known.append(value if meant else word)
    return known + words[end:]


def parser_for(command: Command) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"{PROGRAM} {command.name}".strip(),
        description=command.help[0].upper() + command.help[1:] + ".",
        allow_abbrev=False,
        # With a width given, argparse does not import shutil, which is slow.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=80),
    )
    for option in command.options:
        parser.add_argument(option.name, help=option.help, **option.settings)
    parser.add_argument("--json", action="store_true", help="answer in JSON")
    parser.add_argument("-C", dest="folder", metavar="PATH", default=".", help="run as if started in PATH")
    return parser


def _help(everything: bool) -> Reply:
    purposes = {name: load_command(name).help for name in COMMANDS}
    lines = [
        f"usage: {PROGRAM} [-C PATH] [COMMAND] [--json]",
        "",
        "What code cannot say, kept in your Git repository.",
        "With no command, it opens the workbench, where you browse and decide.",
    ]
    for title, names in (GROUPS if everything else EVERYDAY).items():
        lines += ["", title, *(f"  {name:<10} {purposes[name]}" for name in names)]
    lines += ["", f"`{PROGRAM} COMMAND --help` has a command's options."]
    if not everything:
        lines.append(f"`{PROGRAM} help` lists all {len(COMMANDS)} commands, by job.")
    return Reply({"commands": purposes}, lines)


def _show(reply: Reply, as_json: bool) -> int:
    if as_json:
        emit_json(reply.data)
    else:
        emit(reply.lines)
        for note in reply.notes:
            tell(note)
    return reply.exit_code
