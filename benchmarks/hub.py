"""Publish many projects to a throwaway PostgreSQL, and time recall and search over some of them."""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.__main__ import count
from benchmarks.postgres import OWNER, running_cluster
from benchmarks.processes import PROGRAM, Failed, Sandbox
from benchmarks.questions import Question, as_agents_ask
from benchmarks.store import generate, write_store
from forge_tui.core.actor import Actor
from forge_tui.core.model.views.recall_views import RecallAnswer
from forge_tui.core.user import User
from forge_tui.forge import Forge


def build(folder: Path, projects: int, size: int, rounds: int) -> Iterator[list[Question]]:
    """Commit each project, and give questions about it. They share one vocabulary, as one company's do."""
    everything = generate(projects * size, 1, superseded_share=0)
    for number in range(projects):
        items, box = everything[number * size : (number + 1) * size], Sandbox(folder / f"p{number}")
        write_store(box.work, items)
        box.run("git", "add", "--all")
        box.run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Add knowledge")
        yield as_agents_ask(items, rounds, number)


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def reads(box: Sandbox, forge: Forge, questions: list[list[Question]], rounds: int) -> str:
    """A row of the table. The questions take turns between the projects that are asked."""
    names = [f"p{number}" for number in range(len(questions))]
    cold, warm, searches, found = [], [], [], 0
    for turn in range(rounds):
        number = turn * 7 % len(names)
        item, text, files, symbols = questions[number][turn]
        options = [*(f"--file={file}" for file in files), *(f"--symbol={symbol}" for symbol in symbols)]
        start = time.perf_counter()
        answer: RecallAnswer = json.loads(
            box.run(PROGRAM, "recall", text, *options, "--json", "--hub", ",".join(names))
        )
        cold.append(time.perf_counter() - start)
        if failures := [warning for warning in answer["warnings"] if warning.startswith("Only local")]:
            raise Failed(failures[0])
        found += f"hub:p{number}/{item.id}" in [hit["id"] for hit in answer["hits"]]
        warm.append(timed(partial(forge.hub_recall, names, text, files, symbols)))
        searches.append(timed(partial(forge.hub_search, names, item.title)))
    cells = (
        f"{median(times) * 1000:.0f} / {quantiles(times, n=20, method='inclusive')[-1] * 1000:.0f} ms"
        for times in (cold, warm, searches)
    )
    return f"| {len(names)} | {' | '.join(cells)} | {found} of {rounds} |"


def measure(folder: Path, projects: int, size: int, rounds: int) -> Iterator[str]:
    questions = list(build(folder, projects, size, rounds))
    with running_cluster() as cluster:
        cluster.sql(f"CREATE DATABASE hub OWNER {OWNER}")
        cluster.add_role("member")  # Not the owner, so that row-level security is in force.
        owner, member = ({"FORGE_HUB_URL": cluster.url(role, "hub")} for role in (OWNER, "member"))
        box = Sandbox(folder / "asker", member)
        write_store(box.work, [])
        Sandbox(box.folder, owner).run(PROGRAM, "hub", "init")
        Sandbox(box.folder, owner).run(PROGRAM, "hub", "grant", "member", "*", "--publish")

        def publish(number: int) -> str:
            return Sandbox(folder / f"p{number}", member).run(PROGRAM, "hub", "publish", "--as", f"p{number}")

        seconds = [timed(partial(publish, number)) for number in range(projects)]
        again = timed(partial(publish, 0))
        cluster.sql("VACUUM ANALYZE", database="hub")  # As autovacuum would have by now.
        stored = "SELECT sum(items), pg_size_pretty(pg_database_size('hub')) FROM forge_hub.projects"
        items, on_disk = cluster.sql(stored, database="hub")[0]
        yield f"Published {items:,} items in {projects} projects in {sum(seconds):.0f} s; the database is {on_disk}."
        yield f"One project: {median(seconds):.1f} s (median), and {again:.1f} s when nothing changed.\n"
        yield "| projects | recall, cold | recall, warm | search, warm | found |\n|---|---|---|---|---|"
        with closing(Forge(box.work, Actor.agent(), user=User(None, member))) as forge:
            for asked in sorted({1, min(10, projects), projects}):
                yield reads(box, forge, questions[:asked], rounds)
        yield "\nMedian / 95th percentile. Cold is a new process, and warm a call in a running one."


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hub", description=__doc__)
    parser.add_argument("--projects", type=count, default=100, metavar="N", help="how many (100)")
    parser.add_argument("--items", type=count, default=1000, metavar="N", help="in each project (1000)")
    parser.add_argument("--rounds", type=count, default=21, metavar="N", help="questions for each row (21)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="forge-benchmark-") as folder:
        for line in measure(Path(folder).resolve(), args.projects, args.items, max(2, args.rounds)):
            print(line, flush=True)


if __name__ == "__main__":
    try:
        main()
    except Failed as error:
        sys.exit(str(error))
