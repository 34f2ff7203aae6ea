"""The commands by which a person takes items through their lifecycle."""

from forge_tui.cli.call import Call, Command, Reply, changed, command
from forge_tui.cli.options import IDS, REASON, RECORD, WHY, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.model.lifecycle import MOVES
from forge_tui.core.model.views.write_views import Confirmed


@command(
    "accept",
    "take in candidates, drafts or proposals",
    IDS,
    WHY,
    switch("--confirm", "also confirm the constraints among them"),
    RECORD,
)
def accept(call: Call) -> Reply:
    args = call.args
    return _with_rules(call.forge.accept(args.ids, args.why, confirm=args.confirm, record=args.record))


def _with_rules(result: Confirmed) -> Reply:
    """A person is always shown what they now stand behind."""
    lines: list[Line] = []
    for rule in result["confirmed"]:
        lines += [["Confirmed ", (rule["id"], "cyan"), " ", (rule["summary"], "bold")], rule["body"].strip("\n"), ""]
    return changed(result, *lines)


@command("reject", "turn candidates down", IDS, REASON)
def reject(call: Call) -> Reply:
    return changed(call.forge.reject(call.args.ids, call.args.why))


@command("confirm", "stand behind constraints as they read now", IDS, WHY)
def confirm(call: Call) -> Reply:
    return _with_rules(call.forge.confirm(call.args.ids, call.args.why))


@command("review", "record that items are still true (to active)", IDS, WHY)
def review(call: Call) -> Reply:
    return changed(call.forge.review(call.args.ids, call.args.why))


@command(
    "supersede",
    "replace one item with another",
    value("old", "OLD", "the item that no longer holds"),
    value("new", "NEW", "its successor"),
    WHY,
)
def supersede(call: Call) -> Reply:
    return changed(call.forge.supersede(call.args.old, call.args.new, call.args.why))


def _move(name: str, help: str) -> Command:
    def move(call: Call) -> Reply:
        return changed(call.forge.move(name, call.args.ids, call.args.why))

    return Command(name, f"{help} (to {MOVES[name].target})", (IDS, WHY), move)


propose = _move("propose", "put drafts up for discussion")
flag = _move("flag", "mark items as doubtful")
expire = _move("expire", "retire items whose time has passed")
archive = _move("archive", "put items away")
restore = _move("restore", "bring archived items back")
