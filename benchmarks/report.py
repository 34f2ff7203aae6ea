"""The figures as a Markdown table, each beside its target."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from benchmarks.measure import BARE, HOOK, QUIET_HOOK, RECALL, WATCHED_QUESTIONS, Figures
from benchmarks.peers import PEERS
from benchmarks.upkeep import COMMANDS, FILES, TARGET_SECONDS

# Below this, a search was quick at something other than finding.
_FOUND_SHARE = 0.9
_STARTS = {RECALL: {1_000: 4, 10_000: 7}, QUIET_HOOK: {1_000: 3}}
"""The targets, in starts of a bare interpreter."""


class Cell(NamedTuple):
    figure: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        aside = f" ({'target' if self.met else '**missed**:'} {self.target})" if self.target else ""
        return self.figure + aside


def limited(value: float, shape: str, limit: float | None, unit: str) -> Cell:
    figure = f"{value:{shape}}{unit}"
    return Cell(figure, f"≤ {limit}{unit}", value <= limit) if limit else Cell(figure)


def _found(found: int, asked: int) -> Cell:
    enough = found >= asked * _FOUND_SHARE
    return Cell(f"{found} of {asked}", "" if enough else f"≥ {_FOUND_SHARE:.0%}", enough)


def _time(name: str, figures: Figures) -> Cell:
    timing = figures.timings.get(name)
    if not timing:
        return Cell(f"not run: {figures.peers[name]}" if name in figures.peers else "skipped")
    found = "" if name == BARE else f", found {timing.found} of {timing.asked}"
    cell = _found(timing.found, timing.asked) if name in (RECALL, HOOK) else Cell("")
    return cell._replace(figure=f"{timing.seconds * 1000:,.0f} ms{found}")


def _against_bare(name: str, figures: Figures) -> Cell:
    ratio = figures.timings[name].seconds / figures.timings[BARE].seconds
    return limited(ratio, ".1f", _STARTS.get(name, {}).get(figures.size), "x")


def _against_peer(name: str, figures: Figures) -> Cell:
    if name not in figures.timings:
        return Cell("-")
    ratio = figures.timings[name].seconds / figures.timings[RECALL].seconds
    return Cell(f"{ratio:.1f}x", "≥ 3x", ratio >= 3) if figures.size == 1_000 else Cell(f"{ratio:.1f}x")


def _when_large(figures: Figures, limit: int) -> int | None:
    return limit if figures.size == 10_000 else None


def _upkeep(command: str, figures: Figures) -> Cell:
    return limited(figures.upkeep.seconds[command], ".2f", TARGET_SECONDS, " s") if figures.upkeep else Cell("-")


def rows(results: Sequence[Figures]) -> dict[str, list[Cell]]:
    makers: dict[str, Callable[[Figures], Cell]] = {
        f"`{BARE}`": partial(_time, BARE),
        "`recall`, whole process": partial(_time, RECALL),
        "`recall` / bare interpreter": partial(_against_bare, RECALL),
        "`hook` on a prompt, whole process": partial(_time, HOOK),
        "`hook` / bare interpreter": partial(_against_bare, HOOK),
        "`hook` on a file that nothing governs / bare interpreter": partial(_against_bare, QUIET_HOOK),
    }
    for name in PEERS:
        version = next((f" {figures.peers[name]}" for figures in results if name in figures.timings), "")
        makers[f"{name}{version} search"] = partial(_time, name)
        makers[f"{name} / `recall`"] = partial(_against_peer, name)
    makers |= {
        "running process, median": lambda f: Cell(f"{f.watched['median'] * 1000:.1f} ms"),
        "running process, p95": lambda f: limited(f.watched["p95"] * 1000, ".1f", _when_large(f, 25), " ms"),
        "running process, found": lambda f: _found(f.watched["found"], WATCHED_QUESTIONS),
        "full index build": lambda f: limited(f.build_seconds, ".1f", _when_large(f, 10), " s"),
        "its peak memory": lambda f: limited(f.build_megabytes, ".0f", _when_large(f, 300), " MB"),
        "parses after one changed file": lambda f: Cell(str(f.parses), "1", f.parses == 1),
    }
    makers |= {f"`{name}`, whole process, {FILES:,} files": partial(_upkeep, name) for name in COMMANDS}
    return {label: [make(figures) for figures in results] for label, make in makers.items()}


def table(results: Sequence[Figures]) -> str:
    lines = [["measure", *(f"{figures.size:,} items" for figures in results)], ["---"] * (len(results) + 1)]
    lines += [[label, *map(str, cells)] for label, cells in rows(results).items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
