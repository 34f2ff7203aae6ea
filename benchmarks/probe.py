"""What is measured inside a process. Each probe gets a new one, so that its memory is its own."""

import json
import resource
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from forge_tui.core.actor import Actor
from forge_tui.core.errors import Json
from forge_tui.forge import Forge


def build(forge: Forge) -> Json:
    """The first read of a store that has no index."""
    unreadable = len(forge.problems())
    return {"parsed": forge._index.parsed, "unreadable": unreadable, "megabytes": _peak_bytes() / 1e6}


def watch(forge: Forge, questions_file: str) -> Json:
    questions = json.loads(Path(questions_file).read_text(encoding="utf-8"))
    forge.watch()
    time.sleep(1)  # Until the watcher listens, every read looks at the files.
    forge.recall("warm up")
    seconds, found = [], 0
    for wanted, text, files, symbols in questions:
        start = time.perf_counter()
        hits = forge.recall(text, files, symbols)["hits"]
        seconds.append(time.perf_counter() - start)
        found += any(hit["id"] == wanted for hit in hits)
    return {"median": median(seconds), "p95": quantiles(seconds, n=20)[-1], "found": found}


def change(forge: Forge, path: str) -> Json:
    with (forge.location.root / path).open("a", encoding="utf-8") as file:
        file.write("\nQuizzically amended.\n")
    seen = [item["path"] for item in forge.search("quizzically")["items"]] == [path]
    return {"parsed": forge._index.parsed, "seen": seen}


def _peak_bytes() -> int:
    """This process's peak and its largest child's together, since a large build has a helper."""
    helper = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    if sys.platform == "linux":  # Here getrusage counts in KiB, and starts from the peak of the parent process.
        return (int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) + helper) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + helper


if __name__ == "__main__":
    forge = Forge(".", Actor.agent("benchmark"))
    print(json.dumps(globals()[sys.argv[1]](forge, *sys.argv[2:])))
    forge.close()
