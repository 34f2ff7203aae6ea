"""Parse the arguments, run one command, and show its result or its refusal."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from forge_tui import __version__
from forge_tui.cli.call import Call, Reply
from forge_tui.cli.table import COMMANDS, GROUPS, WORKBENCH
from forge_tui.cli.table.options import Command
from forge_tui.cli.terminal import emit, emit_json, tell
from forge_tui.core.errors import ForgeError, did_you_mean

PROGRAM = "forge-memory"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ForgeError("usage", f"{self.prog}: {message}", f"See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    as_json = "--json" in (words[: words.index("--")] if "--" in words else words)
    at = _command_position(words)
    if words[at : at + 1] == ["hook"] and not {"-h", "--help"}.intersection(words):
        from forge_tui.cli.agents import hook

        return hook(words)
    try:
        return _show(_run(words), as_json)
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


def _command_position(words: list[str]) -> int:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] == "-C" else 1
    return at


def _run(words: list[str]) -> Reply:
    at = _command_position(words)
    for word in words[:at]:
        if word in ("-h", "--help"):
            return Reply({"commands": {name: command.help for name, command in COMMANDS.items()}}, [overview()])
        if word == "--version":
            return Reply({"version": __version__}, [f"{PROGRAM} {__version__}"])
    name = words[at] if at < len(words) else ""
    if name and name not in COMMANDS:
        raise ForgeError("usage", f'"{name}" is not a command.', did_you_mean(name, COMMANDS))
    command = COMMANDS.get(name, WORKBENCH)
    parser, rest = parser_for(command), words[:at] + words[at + 1 :]
    args = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    module, _, function = command.handler.partition(".")
    reply: Reply = getattr(import_module(f"forge_tui.cli.{module}"), function)(Call(name, args))
    return reply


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


def overview() -> str:
    lines = [
        f"usage: {PROGRAM} [-C PATH] [COMMAND] [--json]",
        "",
        "What code cannot say, kept in your Git repository. With no command, it opens the workbench.",
    ]
    for title, commands in GROUPS.items():
        lines += ["", title, *(f"  {command.name:<10} {command.help}" for command in commands)]
    return "\n".join([*lines, "", f"`{PROGRAM} COMMAND --help` has the options."])


def _show(reply: Reply, as_json: bool) -> int:
    if as_json:
        emit_json(reply.data)
    else:
        emit(reply.lines)
        for note in reply.notes:
            tell(note)
    return reply.exit_code
