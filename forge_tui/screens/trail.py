"""Back and forward, as in a browser."""

from typing import NamedTuple

_KEPT = 100


class Place(NamedTuple):
    tab: str
    key: str
    filter: str


class Trail:
    def __init__(self) -> None:
        self._ways: dict[int, list[Place]] = {-1: [], 1: []}

    def leave(self, here: Place) -> None:
        self._ways = {-1: [*self._ways[-1][-_KEPT:], here], 1: []}

    def can_go(self, step: int) -> bool:
        return bool(self._ways[step])

    def go(self, step: int, here: Place) -> Place:
        self._ways[-step].append(here)
        return self._ways[step].pop()
