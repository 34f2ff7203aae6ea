"""`conflicts`, `resolve` and `merge-file`: seeing contradictions and settling them."""

from collections.abc import Sequence

from forge_tui.cli.call import Call, Reply, changed, command
from forge_tui.cli.options import DRY_RUN, ID, many, switch, value
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError
from forge_tui.core.model.rulings import verdict_of
from forge_tui.core.model.views.conflict_views import RuleSuggestion, ShownConflict, Suspect, UnmergedFile
from forge_tui.core.model.views.record_views import ConflictView
from forge_tui.facts import merge_side, parse_conditions

_RULINGS = "one of --keep SIDE, --merge FILE, --both (with any --when), --defer and --dismiss"


@command(
    "conflicts",
    "the contradictions that wait for a ruling",
    value("id", "ID", "show one in full", nargs="?"),
    switch("--scan", "first look through the whole store for new ones, and list the suspects"),
    switch("--all", "also those that are resolved"),
    value("--raise", "ID", "open a conflict between two items or candidates", nargs=2, dest="raised"),
    value("--dismiss", "ID", "record that two items are no conflict", nargs=2),
    value("--why", "TEXT", "the reason; required with --raise and --dismiss", default=""),
    DRY_RUN,
)
def conflicts(call: Call) -> Reply:
    args = call.args
    if args.raised or args.dismiss or args.why:
        return _judge_pair(call)
    scanned = call.forge.scan_conflicts(args.dry_run) if args.scan else None
    if args.id:
        found = call.forge.conflict(args.id)
        if found["kind"] == "git":
            texts = [
                line for name, side in found["sides"].items() for line in ("", f"Side {name}", side["text"].strip())
            ]
            how = f"Settle it with `forge-memory resolve {args.id}` and --keep ours, --keep theirs, --both or --merge."
            return Reply(found, [*_unmerged_lines(found), *texts], [how])
        bodies = [line for name, side in found["sides"].items() for line in ("", f"Side {name}", side["body"].strip())]
        how = f"Rule on it with `forge-memory resolve {found['id']} --why TEXT` and {_RULINGS}."
        notes = [] if found["status"] == "resolved" else [how]
        return Reply(found, [*_conflict_lines(found, found["suggestions"]), *bodies], notes)
    answer = call.forge.conflicts(args.all)
    lines = []
    for listed in answer["items"]:
        lines += _conflict_lines(listed, listed["suggestions"])
    unrecorded = scanned["items"] if scanned and args.dry_run else []
    lines += [line for conflict in unrecorded for line in _conflict_lines(conflict)]
    lines += [line for file in answer["unmerged"] for line in _unmerged_lines(file)]
    if scanned:
        lines += _suspect_lines(scanned["suspects"])
        return changed(scanned, *lines)._replace(data={**scanned, **answer, "items": [*answer["items"], *unrecorded]})
    return Reply(answer, lines, [] if lines else ["No conflict is open."])


def _judge_pair(call: Call) -> Reply:
    args = call.args
    if bool(args.raised) == bool(args.dismiss) or args.id or args.scan or args.all:
        fix = "Write `conflicts --raise ID ID --why TEXT`, or the same with --dismiss."
        raise ForgeError("usage", "One pair is raised or dismissed at a time, with no other option.", fix)
    first, second = args.raised or args.dismiss
    judge = call.forge.raise_conflict if args.raised else call.forge.dismiss_pair
    result = judge(first, second, args.why, args.dry_run)
    shown = call.forge.conflict(result["ids"][0]) if args.raised and not args.dry_run else None
    return changed(result, *(_conflict_lines(shown) if shown and shown["kind"] != "git" else ()))


def _suspect_lines(suspects: Sequence[Suspect]) -> list[Line]:
    if not suspects:
        return []
    lines: list[Line] = [[("Suspects", "bold"), ": pairs on one subject, which may or may not disagree"]]
    for rank, suspect in enumerate(suspects, 1):
        lines.append([f"{rank:>2} ", (", ".join(suspect["shared"]), "dim")])
        for side in suspect["sides"].values():
            lines.append(["   ", (side["id"], "cyan"), " ", (side["title"], "bold")])
            lines += [f"     {side['claim']}"] if side["claim"] != side["title"] else []
    return [*lines, "Judge one with `forge-memory conflicts --raise ID ID --why TEXT`, or --dismiss."]


def _unmerged_lines(file: UnmergedFile) -> list[Line]:
    state = f"both sides changed {', '.join(file['clashes'])}" if file["clashes"] else "--both keeps all changes"
    return [
        [(file["path"], "cyan"), " ", (file["title"], "bold")],
        f"  A Git {file['during']} has stopped here: {state}.",
        *(f"  {merge_side(file, name)}" for name in file["sides"]),
    ]


def _conflict_lines(conflict: ConflictView | ShownConflict, suggestions: Sequence[RuleSuggestion] = ()) -> list[Line]:
    about = f"  {conflict['kind']} · {conflict['risk']} risk · {conflict['status']}"
    lines: list[Line] = [[(conflict["id"], "cyan"), " ", (conflict["title"], "bold"), (about, "dim")]]
    lines += [
        [f"  {name} {side['claim']}", (f"  {side['id']}, {side['layer']}", "dim")]
        for name, side in conflict["sides"].items()
    ]
    if conflict["raised"]:
        lines.append(f"  raised: {conflict['raised']} ({conflict['by']})")
    lines += [f"  rule {hint['rule']} would keep {hint['keep']}" for hint in suggestions]
    if ruling := conflict["ruling"]:
        lines.append(f"  {verdict_of(ruling)}: {ruling['why']} ({ruling['by']})")
    return lines


@command(
    "resolve",
    "rule on a conflict",
    ID,
    value("--keep", "SIDE", "keep A, B, or the side with this id"),
    value("--merge", "FILE", "replace both with this text (- for stdin)"),
    switch("--both", "keep both, under conditions"),
    many("--when", "SIDE:CONDITION", "with --both, such as A:version<2"),
    switch("--defer", "leave it open for now"),
    switch("--dismiss", "it is a false alarm: change no item, and never raise the pair again"),
    value("--why", "TEXT", "the reason; required, except to settle a Git merge", default=""),
    switch("--confirm", "also confirm a constraint that results"),
    DRY_RUN,
)
def resolve(call: Call) -> Reply:
    args = call.args
    given = [how for how in ("keep", "merge", "both", "defer", "dismiss") if getattr(args, how)]
    if len(given) != 1 or (args.when and not args.both):
        fix = f"Give {_RULINGS}. `forge-memory conflicts {args.id}` shows the sides."
        raise ForgeError("usage", "resolve takes exactly one ruling.", fix)
    result = call.forge.resolve(
        args.id, given[0], args.why, keep=args.keep or "", text=call.read(args.merge) if args.merge else "",
        when=_conditions(args.when), confirm=args.confirm, dry_run=args.dry_run,
    )  # fmt: skip
    return changed(result, *result["effects"])


def _conditions(typed: list[str]) -> dict[str, dict[str, str]]:
    by_side: dict[str, dict[str, str]] = {}
    for entry in typed:
        side, _, condition = entry.partition(":")
        by_side.setdefault(side, {}).update(parse_conditions(condition))
    return by_side


@command(
    "merge-file",
    "the merge driver that `setup git` registers; exit 1 on a clash",
    value("base", "BASE", "the common version"),
    value("ours", "OURS", "it takes the result"),
    value("theirs", "THEIRS", "the other version"),
)
def merge_file(call: Call) -> Reply:
    result = call.forge.merge_files(call.args.base, call.args.ours, call.args.theirs)
    return Reply(result, exit_code=1 if result["clashes"] else 0)
