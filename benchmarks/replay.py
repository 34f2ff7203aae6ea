"""Adopt a repository some commits back, merge its history in, and compare what reads say with a fresh import."""

import argparse
import shlex
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import Failed, Sandbox
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import STORE
from forge_tui.core.model.followed import is_followed
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.source_groups import RECORDS, RULES, source_group
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.forge import Forge

FAULTS = ("missed", "retired, served", "wrong status", "duplicate")
_COLUMNS = ("items", *FAULTS, "offered", "behind", "newly due")


class Finding(NamedTuple):
    kind: str
    text: str


class Step(NamedTuple):
    commit: str
    counts: Counter[str]
    findings: list[Finding]


def replay(repository: Path, folder: Path, back: int, steps: int) -> list[Step]:
    """The first step is the adoption. After it no command writes, so an item that stays due is counted once."""
    ours, fresh = (_clone(repository, folder / name) for name in ("adopted", "fresh"))
    commits = ours.run("git", "rev-list", "--first-parent", f"--max-count={back + 1}", "HEAD").split()[::-1]
    stops = [commits[round(number * (len(commits) - 1) / steps)] for number in range(steps + 1)]
    done, seen = list[Step](), set[Finding]()
    for commit in dict.fromkeys(stops):
        if done:
            _move_to(ours, commit, keeps_store=True)
        else:
            _adopt(ours, commit)
        _adopt(fresh, commit)
        with closing(Forge(ours.work, Actor.agent())) as forge, closing(Forge(fresh.work, Actor.agent())) as truth:
            items, expected = _followed_kinds(forge), _followed_kinds(truth)
            parts = [part for part in forge.status()["parts"] if part["name"] == "newcomers"]
            offered = [place for part in parts for place in shlex.split(part["next"] or "")[2:]]
            findings = [*_differences(items, expected, offered)]
            findings += [finding for finding in _due(forge) if finding not in seen]
            seen.update(findings)
            counts = Counter(finding.kind for finding in findings)
            counts.update(items=len(expected), behind=len(forge.behind()["items"]))
        done.append(Step(commit[:10], counts, findings))
    return done


def _clone(repository: Path, folder: Path) -> Sandbox:
    sandbox = Sandbox(folder)
    sandbox.run("git", "clone", "--quiet", "--shared", "--no-checkout", "--", str(repository), ".")
    sandbox.run("git", "remote", "remove", "origin")
    settings = {
        "user.name": "Replay",
        "user.email": "replay@example.com",
        "core.hooksPath": str(folder / "no-hooks"),
        "commit.gpgSign": "false",
        "gc.auto": "0",
    }
    for name, value in settings.items():
        sandbox.run("git", "config", name, value)
    return sandbox


def _move_to(sandbox: Sandbox, commit: str, keeps_store: bool) -> None:
    """A merge by hand, since Git's own fails on a file whose content the clone lacks. Such files are left out."""
    aside = sandbox._replace(settings={"GIT_INDEX_FILE": str(sandbox.folder / "index")})
    listed = sandbox.run("git", "rev-list", "--objects", "--no-walk", "--missing=print", commit).splitlines()
    absent = {line[1:] for line in listed if line.startswith("?")}
    entries = [entry for entry in sandbox.run("git", "ls-tree", "-rz", commit).split("\0") if entry]
    kept = [entry for entry in entries if entry.split()[2] not in absent and f"\t{STORE}/" not in entry]
    store = sandbox.run("git", "ls-tree", "-rz", "HEAD", STORE) if keeps_store else ""
    aside.run("git", "read-tree", "--empty")
    aside.run("git", "update-index", "-z", "--index-info", stdin="".join(f"{entry}\0" for entry in kept) + store)
    parents = ["-p", "HEAD", "-p", commit] if keeps_store else ["-p", commit]
    merged = sandbox.run("git", "commit-tree", *parents, "-m", "Merge", aside.run("git", "write-tree").strip())
    sandbox.run("git", "checkout", "--quiet", "--force", "-B", "main", merged.strip())


def _adopt(sandbox: Sandbox, commit: str) -> None:
    """As a maintainer would: import what is found, accept it, and confirm the rules."""
    _move_to(sandbox, commit, keeps_store=False)
    sandbox.run("git", "clean", "--quiet", "--force", "-dx")
    with closing(Forge(sandbox.work, Actor.human("Replay"))) as forge:
        forge.init()
        forge.import_documents(accept=True, use_model=False)
        if rules := [item["id"] for item in forge.items()["items"] if item["withheld"] == "unconfirmed"]:
            forge.confirm(rules)


def _followed_kinds(forge: Forge) -> list[ItemView]:
    return [item for item in forge.items()["items"] if source_group(item) in (RECORDS, RULES)]


def _key(item: ItemView) -> str:
    return f"{item['source']}#{item['source_part']}" if item["source_part"] else str(item["source"])


def _differences(items: list[ItemView], expected: list[ItemView], offered: list[str]) -> Iterator[Finding]:
    """`offered` has the new places that `status` asks to import. An item whose document is gone is marked stale."""
    present = [item for item in items if not item["source_gone"]]
    ours, theirs = {_key(item): item for item in present}, {_key(item): item for item in expected}
    yield from (Finding("duplicate", key) for key, count in Counter(map(_key, present)).items() if count > 1)
    for key in sorted(theirs.keys() - ours.keys()):
        yield Finding("offered" if is_followed(theirs[key]["source"] or "", offered) else "missed", key)
    for key, item in ours.items():
        status = theirs[key]["status"] if key in theirs else "absent"
        if item["status"] != status:
            kind = "retired, served" if item["status"] in IN_FORCE and status not in IN_FORCE else "wrong status"
            yield Finding(kind, f"{key} is {item['status']}, and {status} in a fresh import")


def _due(forge: Forge) -> Iterator[Finding]:
    for item in forge.due()["items"]:
        reason = item["reasons"][0]
        yield Finding("newly due", f"{item['id']} {item['title']}: {reason['kind']}: {reason['detail']}")


def table(steps: list[Step]) -> str:
    lines = [["commit", *_COLUMNS], ["---"] * (len(_COLUMNS) + 1)]
    lines += [[step.commit, *(str(step.counts[name]) for name in _COLUMNS)] for step in steps]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("repository", type=Path, metavar="CLONE", help="a local Git repository; it is only read")
    parser.add_argument("--back", type=int, default=300, metavar="N", help="first-parent commits to go back (300)")
    parser.add_argument("--steps", type=int, default=10, metavar="N", help="merges on the way forward (10)")
    parser.add_argument("--show", action="store_true", help="print each difference and each due item")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="forge-replay-") as folder:
        steps = replay(args.repository.resolve(), Path(folder).resolve(), max(0, args.back), max(1, args.steps))
    for step in steps if args.show else ():
        for finding in step.findings:
            print(step.commit, f"{finding.kind}:", finding.text)
    print(table(steps))
    return int(any(step.counts[fault] for step in steps for fault in FAULTS))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failed, ForgeError) as error:
        sys.exit(str(error))
