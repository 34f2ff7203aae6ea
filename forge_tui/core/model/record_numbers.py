"""The number that a team calls a record by, such as ADR-3."""

import re
from typing import NamedTuple

from forge_tui.core.model.source_groups import RECORDS, source_group
from forge_tui.core.model.views.item_views import ItemView

_NUMBER = re.compile(r"(?i)\W*((?:[a-z]{1,8}[ _-]){0,2}?[a-z]{1,8})?[ _#-]*(\d{1,5})(?!\d|[-./]\d\d?[-./]\d)")
_SERIES_FOLDER = re.compile(r"(?i)(?:^|[/_-])(rfc|rfd|[a-z]ep|[a-z]ip)s?/|(?:^|/)(text)/")
_DECISIONS = re.compile(r"(?i)adr|decis|architect")


class RecordNumber(NamedTuple):
    series: str
    """In capitals. It is empty where neither the name nor the folder gives one."""
    number: int

    def __str__(self) -> str:
        return f"{self.series}-{self.number}" if self.series else f"No. {self.number}"


def record_number(path: str, part: str | None = None) -> RecordNumber | None:
    """From the entry's heading, the file's name, or the folder that a README stands for."""
    *folders, name = path.split("/")
    stands_in = folders and name.lower().startswith(("readme.", "index.", "_index."))
    found = _NUMBER.match(part or (folders[-1] if stands_in else name))
    if not found:
        return None
    folder = _SERIES_FOLDER.search(path)
    usual = (folder[1] or "rfc") if folder else "adr" if _DECISIONS.search(path) else ""
    return RecordNumber((found[1] or usual).upper(), int(found[2]))


def number_of_item(item: ItemView) -> RecordNumber | None:
    return (
        record_number(item["source"], item["source_part"]) if item["source"] and source_group(item) == RECORDS else None
    )


def typed_number(text: str) -> RecordNumber | None:
    """Of a text that is nothing else, such as `adr 0003`."""
    found = _NUMBER.fullmatch(text.strip())
    return RecordNumber((found[1] or "").upper(), int(found[2])) if found else None
