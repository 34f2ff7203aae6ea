"""Look for time that grows faster than the input: each parser gets its sample with one piece repeated in it.

Every piece is tried at a small size, in several places. The slowest few are then timed just under the limit.
"""

import argparse
import math
import os
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.trust import scene
from benchmarks.trust.parsers import PARSERS, PIECES, REFUSALS, Parser, prepare

_SMALL = 6000
_FOLLOWED_UP = 3


def _seconds(root: Path, parser: Parser, case: tuple[int, str], size: int) -> float:
    """Of processor time, so that a busy machine does not count."""
    at, piece = case
    times = (size - 1000) // len(piece.encode("utf-8", "surrogatepass"))
    text, start = parser.sample[:at] + piece * times + parser.sample[at:], time.process_time()
    with suppress(*REFUSALS):
        parser.read(root, text)
    return time.process_time() - start


def _at_the_limit(root: Path, parser: Parser, case: tuple[int, str], patience: float) -> float:
    """In a child, which the timer's signal ends even inside a C library."""
    if not (child := os.fork()):
        signal.setitimer(signal.ITIMER_PROF, patience)
        try:
            _seconds(root, parser, case, parser.limit)
        finally:
            os._exit(sys.exception() is not None)
    _, status, usage = os.wait4(child, 0)
    return math.inf if status else usage.ru_utime + usage.ru_stime


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("names", nargs="*", default=list(PARSERS))
    options.add_argument("--patience", type=float, default=20, help="seconds that count as a fault")
    args = options.parse_args()
    counts, faults = Counter[str](), list[str]()
    with tempfile.TemporaryDirectory() as folder:
        prepare(root := Path(folder).resolve())
        for name in args.names:
            parser = PARSERS[name]
            parser.read(root, parser.sample)
            cases = [(len(parser.sample) * share // 3, piece) for share in (1, 2, 3) for piece in PIECES]
            cases.sort(key=lambda case: -_seconds(root, parser, case, _SMALL))
            timed = [(_at_the_limit(root, parser, c, args.patience), c) for c in cases[:_FOLLOWED_UP]]
            print(f"{max(timed)[0]:6.2f} s  {name}, {parser.limit >> 10} KiB of {max(timed)[1][1]!a}", flush=True)
            counts["texts"] += len(cases)
            faults += [f"{name}: {piece!a} at {at}" for seconds, (at, piece) in timed if seconds == math.inf]
    return scene.report(counts, faults)


if __name__ == "__main__":
    sys.exit(main())
