"""`completion`. The shells' scripts only pass the words on, so they never fall behind the commands."""

from pathlib import Path

from forge_tui.cli.call import Call, Command, Reply, command
from forge_tui.cli.commands import COMMANDS, load_command
from forge_tui.cli.options import Option, one_of, value
from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFLICTS, INBOX, KNOWLEDGE, LOG, RULES, TASKS
from forge_tui.forge import Forge

_SCRIPTS = {
    "bash": """_forge_memory() {
    COMPREPLY=()
    local word typed=("${COMP_WORDS[@]:1:COMP_CWORD}")
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(
        forge-memory completion bash "${typed[@]/#/:}" 2>/dev/null)
}
complete -o default -F _forge_memory forge-memory forge-tui""",
    "zsh": """_forge_memory() {
    local -a found
    found=(${(f)"$(forge-memory completion zsh :"${(@)^words[2,CURRENT]}" 2>/dev/null)"})
    if (( $#found )); then compadd -U -- $found; else _files; fi
}
compdef _forge_memory forge-memory forge-tui""",
    "fish": """function __forge_memory
    set -l word (commandline -ct)
    forge-memory completion fish :(commandline -opc)[2..] ":$word" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$word"
end
complete -c forge-memory -f -a '(__forge_memory)'
complete -c forge-tui -w forge-memory""",
}


_AREAS = {
    **dict.fromkeys(("accept", "edit", "show"), (INBOX, KNOWLEDGE)),
    **dict.fromkeys(("conflicts", "resolve", "consult"), (CONFLICTS,)),
    **dict.fromkeys(("task", "context"), (TASKS,)),
    "reject": (INBOX,),
    "rule": (RULES, CONFLICTS),
    "promote": (LOG,),
}


@command(
    "completion",
    "print the script that completes commands, options and ids in a shell",
    one_of("shell", "SHELL", _SCRIPTS, "which"),
    value("words", "WORD", "for the script's own use", nargs="*"),
)
def completion(call: Call) -> Reply:
    if not call.args.words:
        return Reply({"script": _SCRIPTS[call.args.shell]}, [_SCRIPTS[call.args.shell]])
    # Each word comes behind a colon, so that none is taken for an option of this command.
    *before, typed = (word.removeprefix(":") for word in call.args.words)
    # Bash puts a word on the line as it is, so a stored name that the shell would read as code is not offered.
    safe = (word for word in _offers(call, before, typed) if all(c.isalnum() or c in "-_./:@" for c in word))
    words = sorted({word for word in safe if word.casefold().startswith(typed.casefold())})
    return Reply({"words": words}, words)


def _offers(call: Call, before: list[str], typed: str) -> list[str]:
    if before[-1:] == ["-C"]:
        return []
    folder = Path(".")
    while "-C" in before:
        at = before.index("-C")
        folder, before = Path(before[at + 1]), before[:at] + before[at + 2 :]
    before = [word for word in before if word != "--json"]
    if not before:
        return ["--help", "--version", "-C"] if typed.startswith("-") else list(COMMANDS)
    command = load_command(before[0]) if before[0] in COMMANDS else None
    if command and typed.startswith("-"):
        return [*(option.name for option in command.options), "--json", "--help", "-C"]
    option = _being_typed(command, before[1:]) if command else None
    if option is None:
        return []
    try:
        return list(
            option.settings.get("choices") or _stored(Forge(folder.expanduser(), call.actor), before[0], option)
        )
    except ForgeError:
        return []


def _being_typed(command: Command, words: list[str]) -> Option | None:
    valued = {o.name: o for o in command.options if o.name.startswith("-") and "metavar" in o.settings}
    if words and words[-1] in valued:
        return valued[words[-1]]
    given = sum(
        not word.startswith("-") and last not in valued for last, word in zip(["", *words], words, strict=False)
    )
    positional = [option for option in command.options if not option.name.startswith("-")]
    if given < len(positional):
        return positional[given]
    repeats = positional and positional[-1].settings.get("nargs") in ("+", "*")
    return positional[-1] if repeats else None


def _stored(forge: Forge, command: str, option: Option) -> list[str]:
    if option.settings["metavar"] == "SCOPE":
        return [scope for row in forge.listing([KNOWLEDGE]).rows for scope in row.scope]
    if option.settings["metavar"] in ("ID", "OLD", "NEW", "GOAL_OR_ID"):
        return [row.id for row in forge.listing(_AREAS.get(command, (KNOWLEDGE,))).rows]
    return []
