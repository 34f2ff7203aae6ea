"""Measure, and print the table. The exit code is 1 if a target is missed."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import measure
from benchmarks.peers import PEERS
from benchmarks.processes import Failed
from benchmarks.report import rows, table


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--sizes", type=count, nargs="+", default=[1_000, 10_000], metavar="N", help="items in each store")
    add("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="which to compare with; no name skips all")
    add("--peers-up-to", type=count, default=1_000, metavar="N", help="skip the peers on larger stores (1000)")
    add("--rounds", type=count, default=21, metavar="N", help="timed runs of each command (21)")
    add("--seed", type=int, default=1, help="for the store and the questions (1)")
    args = parser.parse_args()
    results = []
    for size in args.sizes:
        with tempfile.TemporaryDirectory(prefix="forge-benchmark-") as folder:
            peers = args.peers if size <= args.peers_up_to else []
            results.append(measure(Path(folder).resolve(), size, args.seed, args.rounds, peers))
    print(table(results))
    return 0 if all(cell.met for cells in rows(results).values() for cell in cells) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failed as error:
        sys.exit(str(error))
