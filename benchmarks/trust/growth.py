"""Look for time that grows faster than the input: each parser gets its sample with one piece repeated in it.

Every piece is tried at a small size, in several places. The slowest few are then timed just under the limit.
"""

import argparse
import math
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


class _TooSlow(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _TooSlow


def _seconds(root: Path, parser: Parser, at: int, piece: str, size: int, patience: float) -> float:
    """Of processor time, so that a busy machine does not count."""
    times = (size - 1000) // len(piece.encode("utf-8", "surrogatepass"))
    text, start = parser.sample[:at] + piece * times + parser.sample[at:], time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, patience)
        with suppress(*REFUSALS):
            parser.read(root, text)
        signal.setitimer(signal.ITIMER_PROF, 0)
    except _TooSlow:
        return math.inf
    return time.process_time() - start


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("names", nargs="*", default=list(PARSERS))
    options.add_argument("--patience", type=float, default=10, help="seconds that count as a fault")
    args = options.parse_args()
    signal.signal(signal.SIGPROF, _give_up)
    counts, faults = Counter[str](), list[str]()
    with tempfile.TemporaryDirectory() as folder:
        prepare(root := Path(folder).resolve())
        for name in args.names:
            parser = PARSERS[name]
            parser.read(root, parser.sample)
            cases = [(len(parser.sample) * share // 3, piece) for share in (1, 2, 3) for piece in PIECES]
            cases.sort(key=lambda case: -_seconds(root, parser, case[0], case[1], _SMALL, 0.5))
            timed = [(_seconds(root, parser, *c, parser.limit, args.patience), c) for c in cases[:_FOLLOWED_UP]]
            print(f"{max(timed)[0]:6.2f} s  {name}, {parser.limit >> 10} KiB of {max(timed)[1][1]!a}", flush=True)
            counts["texts"] += len(cases)
            faults += [f"{name}: {piece!a} at {at}" for seconds, (at, piece) in timed if seconds == math.inf]
    return scene.report(counts, faults)


if __name__ == "__main__":
    sys.exit(main())
