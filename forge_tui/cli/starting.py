"""Commands that get a project started."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from forge_tui.cli.asking import item_line
from forge_tui.cli.call import Call, Reply, changed
from forge_tui.cli.terminal import Line, agrees
from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.forge import Forge

_COMMITS = "Each change is a Git commit. To turn that off, set `commit = false` under [git] in .forge/config.toml."


def forge_offering_git(call: Call, agreed: bool = False) -> Forge:
    try:
        return call.forge
    except ForgeError as error:
        if error.code != "no_repository" or not (agreed or agrees(f"{error.message} Run `git init` there?")):
            raise
    Forge.create_repository(call.folder)
    return call.forge


def init(call: Call) -> Reply:
    result = forge_offering_git(call, call.args.git_init).init()
    reply = changed(result)
    following = [_COMMITS, "Next: `forge-memory import`, or `forge-memory` for the workbench."]
    return reply._replace(lines=[*reply.lines, *following * result["created"]])


def import_documents(call: Call) -> Reply:
    args, forge = call.args, forge_offering_git(call)
    started: list[Line] = []
    options = {"git": args.git, "since": args.since, "limit": args.limit, "whole": args.whole}
    run = partial(forge.import_documents, args.paths, args.accept, args.status, **options)
    if not forge.location.has_store and not args.dry_run:
        run(dry_run=True, use_model=False)  # A refusal leaves no store behind.
        started = [*changed(forge.init()).lines, _COMMITS]
    with progress_bar("Importing") as progress:
        result = run(dry_run=args.dry_run, progress=progress, use_model=not args.no_model)
    lines = [*started, *(item_line(item) for item in result["imported"])]
    lines += _skipped_lines(result["skipped"])
    reply = changed(
        result | ({"subject": f"dry run: {result['subject'] or 'nothing to import'}"} if args.dry_run else {}), *lines
    )
    waiting = sum(item["withheld"] == "inbox" for item in result["imported"])
    hint = [f"Run `forge-memory` to go through {plural(waiting, 'candidate')}."] if waiting and not args.dry_run else []
    return reply._replace(data=result, notes=[*reply.notes, *hint])


def _skipped_lines(skipped: list[dict[str, str]]) -> list[Line]:
    by_reason: dict[str, list[str]] = {}
    for entry in skipped:
        by_reason.setdefault(entry["why"], []).append(entry["path"])
    return [
        [(f"skipped {', '.join(paths) if len(paths) <= 3 else plural(len(paths), 'source')}: {why}", "dim")]
        for why, paths in by_reason.items()
    ]


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
