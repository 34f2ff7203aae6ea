"""Commands on conflicts and their rules."""

from forge_tui.cli.call import Call, Reply, changed
from forge_tui.cli.terminal import Line
from forge_tui.core.errors import ForgeError, Json
from forge_tui.facts import merge_side, parse_conditions, rule_record


def conflicts(call: Call) -> Reply:
    args = call.args
    scanned = call.forge.scan_conflicts(args.dry_run) if args.scan else None
    if args.id:
        found = call.forge.conflict(args.id)
        if found["kind"] == "git":
            texts = [
                line for name, side in found["sides"].items() for line in ("", f"Side {name}", side["text"].strip())
            ]
            return Reply(found, [*_unmerged_lines(found), *texts])
        bodies = [line for name, side in found["sides"].items() for line in ("", f"Side {name}", side["body"].strip())]
        return Reply(found, [*_conflict_lines(found), *bodies])
    answer = call.forge.conflicts(args.all)
    if scanned and args.dry_run:
        answer["items"] += scanned["items"]
    lines = [line for conflict in answer["items"] for line in _conflict_lines(conflict)]
    lines += [line for file in answer["unmerged"] for line in _unmerged_lines(file)]
    if scanned:
        return changed(scanned | answer, *lines)
    return Reply(answer, lines, [] if lines else ["No conflict is open."])


def _unmerged_lines(file: Json) -> list[Line]:
    state = f"both sides changed {', '.join(file['clashes'])}" if file["clashes"] else "--both keeps all changes"
    return [
        [(file["path"], "cyan"), " ", (file["title"], "bold")],
        f"  A Git {file['during']} has stopped here: {state}.",
        *(f"  {merge_side(file, name)}" for name in file["sides"]),
    ]


def _conflict_lines(conflict: Json) -> list[Line]:
    about = f"  {conflict['kind']} · {conflict['risk']} risk · {conflict['status']}"
    lines: list[Line] = [[(conflict["id"], "cyan"), " ", (conflict["title"], "bold"), (about, "dim")]]
    lines += [
        [f"  {name} {side['claim']}", (f"  {side['id']}, {side['layer']}", "dim")]
        for name, side in conflict["sides"].items()
    ]
    lines += [f"  rule {hint['rule']} would keep {hint['keep']}" for hint in conflict.get("suggestions", ())]
    if ruling := conflict["ruling"]:
        lines.append(f"  {ruling['how']} {ruling['keep'] or ''}".rstrip() + f": {ruling['why']} ({ruling['by']})")
    return lines


def resolve(call: Call) -> Reply:
    args = call.args
    given = [how for how in ("keep", "merge", "both", "defer") if getattr(args, how)]
    if len(given) != 1 or (args.when and not args.both):
        fix = "Give one of --keep SIDE, --merge FILE, --both (with any --when) and --defer."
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


def rule(call: Call) -> Reply:
    args = call.args
    if args.step == "list":
        answer = call.forge.rules()
        lines: list[Line] = [
            [
                (found["id"], "cyan"),
                (f"  {found['stage']:<12}", "dim"),
                found["summary"],
                (f"  {rule_record(found)}", "dim"),
            ]
            for found in answer["items"]
        ]
        return Reply(answer, lines, [] if lines else ["There are no rules yet."])
    if args.step == "propose":
        return changed(call.forge.propose_rule(args.id, args.prefer, args.kind, args.role, args.scope, args.why))
    if not args.id:
        raise ForgeError("usage", f"rule {args.step} needs a rule's id.", "`forge-memory rule list` shows them.")
    result = call.forge.advance_rule(args.step, args.id, args.why, args.share)
    return changed(result, *result["effects"])


def merge_file(call: Call) -> Reply:
    result = call.forge.merge_files(call.args.base, call.args.ours, call.args.theirs)
    return Reply(result, exit_code=int(bool(result["clashes"])))
