"""`check`: what is wrong with the store or a branch."""

import os
import re

from forge_tui.cli.call import Call, Reply, command, commit_line
from forge_tui.cli.options import one_of, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import Problem
from forge_tui.core.format.text import plural
from forge_tui.core.layout import HELD_BY_CALLER


@command(
    "check",
    "find what is wrong with the store; exit 1 on an error",
    value("--base", "REF", "also review what the branch has done since REF"),
    switch("--fix", "first re-anchor the items whose files have moved, and renew exported rules"),
    one_of("--format", "FORMAT", ("text", "github", "markdown"), "how to print the problems"),
)
def check(call: Call) -> Reply:
    fixed = call.forge.reanchor() if call.args.fix else None
    renewed = call.forge.export_rules()["changed"] if call.args.fix else []
    answer = call.forge.check(call.args.base)
    problems = [Problem(**problem) for problem in answer["problems"]]
    errors = sum(problem.severity == "error" for problem in problems)
    lines: list[Line] = [commit_line(fixed)] if fixed else []
    lines += [f"changed {path}" for path in renewed]
    for problem in problems:
        tone = "red" if problem.severity == "error" else "yellow"
        lines.append(
            _annotation(problem) if call.args.format == "github" else [(f"{problem.severity}: ", tone), str(problem)]
        )
    if call.args.format == "markdown":
        lines = [answer.get("markdown", "")]
        if problems:
            told = [f"{problem.severity}: {problem}" for problem in problems]
            fence = "`" + max(["``", *re.findall("`+", "\n".join(told))], key=len)  # No text may close it.
            lines += ["", fence, *told, fence]
    elif call.args.base:
        if lines:
            lines.append("")
        lines.append(answer["markdown"])
    total = f"{plural(errors, 'error')} and {plural(len(problems) - errors, 'warning')}."
    # As a hook of the store's own commit, it would let no fault be mended while there is another.
    fails = errors and os.environ.get(HELD_BY_CALLER) != str(call.forge.location.state_dir.resolve())
    return Reply({**answer, "fixed": fixed["ids"]} if fixed else answer, lines, [total], 1 if fails else 0)


def _annotation(problem: Problem) -> str:
    def escaped(text: str, characters: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in characters else c for c in text)

    text = f"{problem.why} {problem.fix}" + (f" (ask {problem.owner})" if problem.owner else "")
    file, message = escaped(problem.file, "%\r\n:,"), escaped(text, "%\r\n")
    return f"::{problem.severity} file={file},line={problem.line}::{message}"
