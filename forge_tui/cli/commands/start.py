"""`init` and `import`: starting a store, and filling it."""

from functools import partial

from forge_tui.cli.call import Call, Reply, command, commit_line
from forge_tui.cli.item_lines import item_line
from forge_tui.cli.options import DRY_RUN, count, one_of, switch, value
from forge_tui.cli.terminal import Line, progress_bar
from forge_tui.core.format.text import plural
from forge_tui.core.model.chore_marks import START_CHORES
from forge_tui.core.model.lifecycle import STATUSES
from forge_tui.core.model.views.import_views import SkippedSource

_COMMITS = "Each change is a Git commit. To turn that off, set `commit = false` under [git] in .forge/config.toml."
_CHORES = f"chores make items easier to find, and draw new ones from Git's history: {START_CHORES}."


@command(
    "init",
    "create the store in .forge/",
    switch("--git-init", "run `git init` first if need be"),
    switch("--aside", "in an older store: keep agents' writes off your branches from now on"),
)
def init(call: Call) -> Reply:
    if call.args.aside and call.forge.location.has_store:
        switched = call.forge.keep_agents_aside()
        return Reply({**switched, "created": False}, [commit_line(switched)], switched["warnings"])
    result = call.forge_offering_git(call.args.git_init).init()
    lines = [commit_line(result)]
    if result["created"]:
        lines += [_COMMITS, "Next: `forge-memory import`, or `forge-memory` for the workbench."]
    return Reply(result, lines, result["warnings"])


@command(
    "import",
    "bring in documents, rule files, transcripts or lessons from Git",
    value("paths", "PATH", "files or folders; with none, what is found", nargs="*"),
    switch("--accept", "skip the inbox"),
    one_of("--status", "STATUS", STATUSES, "override the records' own status"),
    switch("--git", "mine reverts and explained fixes; a PATH narrows the history"),
    value("--since", "REF", "with --git: the commits after this one, not the last 2,000"),
    value("--limit", "N", "compile at most this many passages (20)", type=count),
    switch("--whole", "keep a long document as one item"),
    switch("--no-model", "use the sources' own words, even if a model is configured"),
    DRY_RUN,
)
def import_documents(call: Call) -> Reply:
    args, forge = call.args, call.forge_offering_git()
    lines: list[Line] = []
    options = {"git": args.git, "since": args.since, "limit": args.limit, "whole": args.whole}
    run = partial(forge.import_documents, args.paths, args.accept, args.status, **options)
    if not forge.location.has_store and not args.dry_run:
        run(dry_run=True, use_model=False)  # A refusal leaves no store behind.
        lines += [commit_line(forge.init()), _COMMITS]
    with progress_bar("Importing") as progress:
        result = run(dry_run=args.dry_run, progress=progress, use_model=not args.no_model)
    lines += [*map(item_line, result["imported"]), *_skipped_lines(result["skipped"])]
    if args.dry_run:
        return Reply(result, [*lines, f"dry run: {result['subject'] or 'nothing to import'}"], result["warnings"])
    waiting = sum(item["withheld"] == "inbox" for item in result["imported"])
    hint = [f"Run `forge-memory` to go through {plural(waiting, 'candidate')}."] if waiting else []
    chores = f"{'After that' if waiting else 'Next'}, {_CHORES}"
    return Reply(result, [*lines, commit_line(result)], [*result["warnings"], *hint, chores])


def _skipped_lines(skipped: list[SkippedSource]) -> list[Line]:
    by_reason: dict[str, list[str]] = {}
    for entry in skipped:
        by_reason.setdefault(entry["why"], []).append(entry["path"])
    return [
        [(f"skipped {', '.join(paths) if len(paths) <= 3 else plural(len(paths), 'source')}: {why}", "dim")]
        for why, paths in by_reason.items()
    ]
