"""Which files an anchor covers. It is a file, a folder, a glob, or a file without its extension.

Among an item's anchors, one that starts with `!` takes files out again.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from forge_tui.core.format.text import composed
from forge_tui.core.model.source_groups import is_rule_file
from forge_tui.core.model.views.item_views import ItemView

_MAX_ALTERNATIVES = 64
_LONGEST_GLOB = 1000


# Folders that hold all of a kind of file, so that `src/**/*.py` says no more than `**/*.py`.
_EVERYWHERE = frozenset(("", "src", "lib", "source", "app", "test", "tests", "docs"))


def included(anchors: Iterable[str]) -> list[str]:
    return [anchor for anchor in anchors if not anchor.startswith("!")]


def excluded(anchors: Iterable[str]) -> list[str]:
    return [anchor[1:] for anchor in anchors if anchor.startswith("!")]


def applies(anchors: Sequence[str], path: str) -> bool:
    """Whether an item's anchors, taken together, cover a path."""
    return any(covers(a, path) for a in included(anchors)) and not any(covers(a, path) for a in excluded(anchors))


def is_from_rule_file(item: ItemView) -> bool:
    """Its anchors then say where it may apply, until a person confirms it as a constraint."""
    return not item["confirmed"] and any(is_rule_file(path) for path in (item["source"] or "", *item["source_also"]))


def evident_anchors(item: ItemView) -> list[str]:
    """Those that can show the item to bear on a file. A rule file's glob over a whole language cannot."""
    return [anchor for anchor in included(item["related_files"]) if not (is_from_rule_file(item) and _is_wide(anchor))]


def _is_wide(anchor: str) -> bool:
    is_any_name = anchor.rpartition("/")[2].startswith(("*.", "test_*.", "*_test.")) or anchor.rpartition("/")[2] in (
        "*",
        "**",
    )
    return (is_any_name or not is_glob(anchor)) and anchor_key(anchor) in _EVERYWHERE


def is_glob(anchor: str) -> bool:
    # Square brackets alone make no glob: web frameworks name real folders `[id]`.
    return "*" in anchor or "?" in anchor or ("{" in anchor and "," in anchor)


def anchor_key(anchor: str) -> str:
    """The part of an anchor before any wildcard, by which it is looked up."""
    if not is_glob(anchor):
        return anchor
    return re.split(r"[*?{]", anchor)[0].rpartition("/")[0]


def keys_for(path: str) -> list[str]:
    """The key of every anchor that could cover a path."""
    path = composed(path)
    parts = path.split("/")
    return list(dict.fromkeys(["/".join(parts[:end]) for end in range(len(parts) + 1)] + [without_extension(path)]))


def without_extension(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return folder + slash + (name.rpartition(".")[0] or name)


def names_file(anchor: str, path: str) -> bool:
    return composed(anchor) in (composed(path), without_extension(composed(path)))


def covers(anchor: str, path: str) -> bool:
    anchor, path = composed(anchor), composed(path)
    if not is_glob(anchor):
        return names_file(anchor, path) or path.startswith(anchor + "/")
    return any(_matches(pattern, path.split("/")) for pattern in _patterns(anchor))


@lru_cache(maxsize=4096)
def _patterns(glob: str) -> list[list[re.Pattern[str] | None]]:
    """A pattern per alternative in braces: an expression for each folder, and None for `**`."""
    # As in .gitignore, `*.go` is at any depth.
    plain = (text if "/" in text else f"**/{text}" for text in alternatives(glob))
    return [[None if part == "**" else _name_pattern(part) for part in text.split("/")] for text in plain]


def alternatives(glob: str) -> list[str]:
    """`a.{js,ts}` is `a.js` and `a.ts`, in that order."""
    pending, plain = [glob] if len(glob) <= _LONGEST_GLOB else [], list[str]()
    while pending and len(plain) < _MAX_ALTERNATIVES:
        text = pending.pop()  # The innermost braces go first, so nested ones work.
        if braces := re.search(r"\{([^{}]*)\}", text):
            parts = reversed(braces[1].split(","))
            pending += [text[: braces.start()] + part.strip() + text[braces.end() :] for part in parts]
        else:
            plain.append(text)
    return plain


def _name_pattern(name: str) -> re.Pattern[str]:
    """`[ab]` is a choice of characters, or else part of a name."""
    from fnmatch import translate

    return re.compile("|".join(map(translate, {name, name.replace("[", "[[]")})))


def _matches(pattern: list[re.Pattern[str] | None], parts: list[str]) -> bool:
    reached = {0}
    for step in pattern:
        if step is None:
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and step.match(parts[at])}
        if not reached:
            return False
    # `proto/*/v1` names folders, and a folder covers what is in it. `src/*` stays at one level.
    names_folder = pattern[-1] is not None and not pattern[-1].match(parts[max(reached) - 1] + "\0")
    return len(parts) in reached or (names_folder and "." not in parts[max(reached) - 1])


def grounds_of(files: Iterable[str], symbols: Iterable[str], evidence: Iterable[str]) -> list[str]:
    """What an item rests on, spelled so that two items on one file, definition or commit have the same."""
    found = [*(path.strip("/") for path in files if not path.startswith("!")), *symbols]
    for cited in evidence:
        first, _, rest = cited.replace("`", "").partition(" ")
        if first.lower().rstrip(":") == "commit":
            found.append(f"commit {rest.strip()[:7]}")
        elif "." in first or "/" in first:
            found += [first] if "://" in first else [first, first.partition(":")[0].partition("#")[0]]
    return list(dict.fromkeys(filter(None, found)))
