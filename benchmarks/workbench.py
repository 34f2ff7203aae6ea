"""The workbench at 10,000 items, timed from outside through a real terminal. It needs Linux.

python -m benchmarks.workbench
"""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from benchmarks.processes import PROGRAM, Failed, Sandbox
from benchmarks.report import Cell, limited
from benchmarks.store import generate, write_files, write_store
from forge_tui.core.layout import INBOX, STORE
from forge_tui.core.model.item import Item

ITEMS, CANDIDATES, DIFF_LINES, STARTS, MOVES = 10_000, 10, 5_000, 9, 100
_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("ready")

Empty().run()
"""
_QUIET_SECONDS = 0.25
_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>$]*[A-Za-z]")


class Terminal:
    def __init__(self, sandbox: Sandbox, *command: str) -> None:
        self.screen, side = pty.openpty()
        fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
        env = sandbox.environment | {"TERM": "xterm-256color", "LANG": "C.UTF-8", "FORGE_ACTOR": "human"}
        self.since = time.perf_counter()
        self.process = subprocess.Popen(command, cwd=sandbox.work, env=env, stdin=side, stdout=side, stderr=side)
        os.close(side)

    def press(self, keys: str) -> "Terminal":
        self.since = time.perf_counter()
        os.write(self.screen, keys.encode())
        return self

    def until(self, text: str) -> float:
        """Seconds from the last key until the text is drawn."""
        drawn = b""
        while text.encode() not in _ESCAPES.sub(b"", drawn):
            if not select.select([self.screen], [], [], 60)[0]:
                raise Failed(f"{text!r} was never drawn.")
            drawn = drawn[-2000:] + os.read(self.screen, 1 << 16)
        return time.perf_counter() - self.since

    def until_still(self, quiet: float = _QUIET_SECONDS) -> float:
        """Seconds from the last key until the last thing that is drawn."""
        last = self.since
        while select.select([self.screen], [], [], quiet)[0]:
            os.read(self.screen, 1 << 16)
            last = time.perf_counter()
        return last - self.since

    def close(self) -> float:
        """Its peak memory, in megabytes."""
        # Not getrusage, whose figure starts from the size of the process that forked it.
        peak = Path(f"/proc/{self.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        self.process.kill()
        self.process.wait()
        os.close(self.screen)
        return int(peak) / 1000


def _build(sandbox: Sandbox) -> tuple[list[Item], list[Item]]:
    """The candidates are updates. The last rewrites every line of a long item."""
    items = generate(ITEMS, seed=1)
    guides = sorted(
        (i for i in items if (i.role, i.status) == ("navigation", "active")), key=lambda i: i.title.casefold()
    )
    long = next(item for item in items if (item.role, item.status) == ("rationale", "active"))
    lines = "".join(f"- Line {number} retries 3 times\n" for number in range(DIFF_LINES))
    items[items.index(long)] = long = long.with_body(long.body + lines)
    changed = [(item, item.body + "\nOne more thing.\n") for item in guides[:CANDIDATES]]
    candidates = [
        old.with_fields(id=f"U-{old.id}", candidate={"kind": "update", "target": old.id}).with_body(body)
        for old, body in [*changed, (long, long.body.replace("3 times", "5 times"))]
    ]
    write_store(sandbox.work, items)
    write_files(sandbox.work, {f"{STORE}/{INBOX}/{item.id}.md": item.doc.text for item in candidates})
    write_files(
        sandbox.work,
        {path: "" for item in items for path in item.meta.related_files if "*" not in path and path.endswith(".py")},
    )
    for command in (
        ["config", "user.name", "Benchmark"],
        ["config", "user.email", "benchmark@example.com"],
        ["add", "."],
        ["commit", "-qm", "Start"],
    ):
        sandbox.run("git", "-c", "gc.auto=0", *command)
    sandbox.run("git", "config", "gc.auto", "0")
    sandbox.run(PROGRAM, "inbox")
    return guides, candidates


@contextmanager
def _workbench(sandbox: Sandbox, memory: list[float]) -> Iterator[Terminal]:
    terminal = Terminal(sandbox, PROGRAM)
    try:
        yield terminal
    finally:
        memory.append(terminal.close())


def measure(sandbox: Sandbox) -> dict[str, Cell]:
    guides, candidates = _build(sandbox)
    memory, empty, read = list[float](), list[float](), list[float]()
    for _ in range(STARTS + 1):  # The first compiles the modules.
        bare = Terminal(sandbox, sys.executable, "-c", _EMPTY_APP)
        empty.append(bare.until("ready"))
        bare.close()
        with _workbench(sandbox, memory) as bench:
            read.append(bench.until("Start here"))
    diffs = []
    for _ in range(3):  # From the far end of the inbox, so that it has not been read ahead.
        with _workbench(sandbox, memory) as bench:
            bench.until("Start here")
            bench.press("2").until_still(2)
            diffs.append(bench.press("G").until("Line 0 retries"))
    with _workbench(sandbox, memory) as bench:
        bench.until("Start here")
        moves = []
        for guide in guides[1 : MOVES + 1]:
            moves.append(bench.press("j").until(guide.id))
            bench.until_still(0.05)
        keys = []
        for guide in guides[:5]:
            bench.press("/").until_still()
            keys += [(bench.press(key).until(" found"), bench.until_still()) for key in guide.title[:12].lower()]
            bench.press("\x1b").until_still()
        bench.press("2").until_still(1)
        accepts = []
        for following in candidates[1:CANDIDATES]:
            accepts.append(bench.press("a").until(following.id))
            bench.until_still(1)
    return {
        "an empty Textual app": limited(median(empty[1:]) * 1000, ".0f", None, " ms"),
        "the list, with the first item's text": limited(median(read[1:]) * 1000, ".0f", None, " ms"),
        "the first item's text / empty app": limited(median(read[1:]) / median(empty[1:]), ".2f", 1.8, "x"),
        "a cursor move, until the item is drawn, p95": limited(_p95(moves), ".0f", 25, " ms"),
        "a filter key, until the list is drawn, p95": limited(_p95([key[0] for key in keys]), ".0f", 25, " ms"),
        "the same, with the first match's text": limited(_p95([max(key) for key in keys]), ".0f", None, " ms"),
        "accept, until the next candidate, slowest": limited(max(accepts) * 1000, ".0f", 100, " ms"),
        f"a diff of {DIFF_LINES:,} changed lines": limited(median(diffs) * 1000, ".0f", 300, " ms"),
        "peak memory": limited(max(memory), ".0f", 250, " MB"),
    }


def _p95(seconds: list[float]) -> float:
    return quantiles(seconds, n=20)[-1] * 1000


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="forge-benchmark-") as folder:
        cells = measure(Sandbox(Path(folder).resolve()))
    print("| measure | figure |\n|---|---|", *(f"| {name} | {cell} |" for name, cell in cells.items()), sep="\n")
    return 0 if all(cell.met for cell in cells.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
