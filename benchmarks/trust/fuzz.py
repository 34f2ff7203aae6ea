"""Give each parser spoiled copies of its sample. Anything but a result or a refusal is a fault."""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from benchmarks.trust import scene
from benchmarks.trust.parsers import PARSERS, PIECES, REFUSALS, prepare

_NOISE = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=5).map("".join)


@st.composite
def _spoiled(draw: st.DrawFn, text: str) -> str:
    for _ in range(draw(st.integers(1, 4))):
        at, cut = draw(st.integers(0, len(text))), draw(st.sampled_from([0, 0, 1, 3, 10, 1000]))
        text = text[:at] + draw(_NOISE) + text[at + cut :]
    return text


def fuzz(root: Path, name: str, examples: int, start: int) -> int:
    """How many texts were tried. A fault is raised, with the smallest text that shows it."""
    parser, tried = PARSERS[name], list[str]()
    parser.read(root, parser.sample)

    @seed(start)
    @settings(max_examples=examples, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(_spoiled(parser.sample))
    def holds(text: str) -> None:
        tried.append(text)
        with suppress(*REFUSALS):
            parser.read(root, text)

    holds()
    return len(tried)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(PARSERS))
    parser.add_argument("--examples", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    counts, faults = Counter[str](), list[str]()
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder).resolve())
        for name in args.names:
            try:
                counts.update(parsers=1, texts=fuzz(Path(folder).resolve(), name, args.examples, args.seed))
            except Exception as failure:
                errors = failure.exceptions if isinstance(failure, ExceptionGroup) else [failure]
                faults += [f"{name}: {error!a} {getattr(error, '__notes__', '')!a}" for error in errors]
    return scene.report(counts, faults)


if __name__ == "__main__":
    sys.exit(main())
