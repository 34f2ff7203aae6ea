"""Back and forward, as in a browser."""

from typing import Literal, NamedTuple

TabLabel = Literal["Map", "Inbox", "Conflicts", "Due", "Journal", "Health", "Timeline", "Files", "Tour"]
BACK, FORWARD = -1, 1
_KEPT = 100


class Place(NamedTuple):
    tab: TabLabel
    key: str
    filter: str


class Trail:
    def __init__(self) -> None:
        self._ways: dict[int, list[Place]] = {BACK: [], FORWARD: []}

    def leave(self, here: Place) -> None:
        self._ways = {BACK: [*self._ways[BACK][-_KEPT:], here], FORWARD: []}

    def can_go(self, step: int) -> bool:
        return bool(self._ways[step])

    def go(self, step: int, here: Place) -> Place:
        self._ways[-step].append(here)
        return self._ways[step].pop()
