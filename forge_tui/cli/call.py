"""A command: what it is made of, what its handler is given, and what that gives back."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from forge_tui.cli.terminal import Line, agrees, is_interactive, progress_bar
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.layout import MAX_FILE_BYTES, read_limited, require_size
from forge_tui.core.user import User

if TYPE_CHECKING:
    from forge_tui.api.read_gate import ReadGate
    from forge_tui.cli.options import Option
    from forge_tui.core.model.views.write_views import Written
    from forge_tui.forge import Forge

_AGENT_MARKS = {
    "CLAUDE_CODE_CHILD_SESSION": "claude-code",
    "CODEX_THREAD_ID": "codex",
    "CODEX_SANDBOX": "codex",
    "CODEX_SANDBOX_NETWORK_DISABLED": "codex",
    "CURSOR_AGENT": "cursor",
    "COPILOT_AGENT": "copilot",
    "COPILOT_CLI": "copilot",
    "GEMINI_CLI": "gemini",
    "OPENCODE": "opencode",
}


class Reply(NamedTuple):
    data: Mapping[str, object]
    lines: Sequence[Line] = ()
    notes: Sequence[str] = ()
    """For stderr."""
    exit_code: int = 0


def detect_actor(env: Mapping[str, str], at_terminal: bool) -> Actor:
    stated = env.get("FORGE_ACTOR", "").strip().lower()
    if stated not in ("", "human", "agent"):
        raise ForgeError("usage", f'FORGE_ACTOR is "{stated}".', "Set it to human or agent, or unset it.")
    agent = next((name for mark, name in _AGENT_MARKS.items() if env.get(mark)), env.get("AI_AGENT"))
    # CLAUDECODE is also set in the terminal of a person's IDE.
    agent = agent or ("claude-code" if env.get("CLAUDECODE") and not at_terminal else None)
    if stated == "human" or not (agent or stated):
        return Actor.human()
    return Actor.agent(*(agent or "agent").split("/", 1))


class Call:
    def __init__(self, name: str, args: Namespace) -> None:
        self.name, self.args = name, args
        self.folder = Path(args.folder)
        self.actor = detect_actor(os.environ, is_interactive())

    @cached_property
    def read_gate(self) -> ReadGate:
        """As much of `forge` as a recall takes, which loads faster."""
        from forge_tui.api.read_gate import ReadGate

        return ReadGate(self.folder, self.actor, user=User.of(os.environ))

    @cached_property
    def forge(self) -> Forge:
        from forge_tui.forge import Forge

        return Forge(self.folder, self.actor, user=User.of(os.environ))

    def forge_offering_git(self, agreed: bool = False) -> Forge:
        """Outside a repository, offer to make one."""
        from forge_tui.forge import Forge

        try:
            return self.forge
        except ForgeError as error:
            if error.code != "no_repository" or not (agreed or agrees(f"{error.message} Run `git init` there?")):
                raise
        Forge.create_repository(self.folder)
        return self.forge

    def link_code(self) -> None:
        """The first look at a repository's code takes seconds, so a person is shown how far it has come."""
        if sys.stderr.isatty():
            with progress_bar("Linking knowledge to the code") as progress:
                self.forge.link_code(progress)

    @property
    def text(self) -> str:
        """The words that were given, or stdin for `-`."""
        return self.read("-") if self.args.text == ["-"] else " ".join(self.args.text)

    def read(self, name: str) -> str:
        """The text of a file that was named, or of stdin for `-`."""
        if name != "-":
            return plain_text(read_limited(self.folder / name, name), name)
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        require_size(data, "stdin")
        return plain_text(data, "stdin")


class Command(NamedTuple):
    name: str
    help: str
    options: tuple[Option, ...]
    run: Callable[[Call], Reply]


def command(name: str, help: str, *options: Option) -> Callable[[Callable[[Call], Reply]], Command]:
    """Make a command of a handler. This one declaration drives parsing, `--help`, completion and the docs."""
    return lambda run: Command(name, help, options, run)


def changed(result: Written, *lines: Line) -> Reply:
    """The reply to a write: what was done, and which commit holds it."""
    return Reply(result, [*lines, commit_line(result)], result["warnings"])


def commit_line(result: Written) -> Line:
    commit = (result["commit"][:7] + " ", "yellow") if result["commit"] else ""
    return [commit, result["subject"]]
