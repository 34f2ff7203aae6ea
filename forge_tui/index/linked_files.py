"""The links to code, turned round and kept by file, so that a hook can look one file up without linking anything."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from forge_tui.core.layout import Location
from forge_tui.index.memo import Memo

if TYPE_CHECKING:
    from forge_tui.index.code_links.grounds import Link

FILE_NAME = "linked-files-1.sqlite"


def linked_to(
    location: Location, revision: int, files: Sequence[str], all_links: "Callable[[], Mapping[str, list[Link]]]"
) -> dict[str, float]:
    """By each item's path, its strongest link to one of the files."""
    memo, mark = Memo(location.state_dir / FILE_NAME), f"\0{revision} {location.refs_mark()}"
    by_file = memo.many("items", [mark, *files])
    if mark not in by_file:
        by_file = defaultdict(list, {mark: []})
        for item, links in all_links().items():
            for link in links:
                by_file[link.path].append((link.strength, item))
        memo.put("items", by_file, alone=True)
    return {item: strength for strength, item in sorted(pair for file in files for pair in by_file.get(file, ()))}
