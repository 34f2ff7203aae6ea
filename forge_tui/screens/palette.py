"""The command palette: every action and every item, by name."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from rapidfuzz import fuzz, process
from rich.text import Text
from textual.command import DiscoveryHit, Hit, Hits, Provider

from forge_tui.screens.keys.table import ACTIONS, Action
from forge_tui.widgets.look import text_of

if TYPE_CHECKING:
    from forge_tui.screens.workbench import Workbench


class Everything(Provider):
    @property
    def bench(self) -> "Workbench":
        return cast("Workbench", self.screen)

    async def discover(self) -> Hits:
        for action in ACTIONS.values():
            if not self.bench.obstacle(action.label):
                yield DiscoveryHit(*self._offer(action))

    def _offer(self, action: Action) -> tuple[Text, Callable[[], Awaitable[None]]]:
        key = self.bench.session.keys[action.label]
        return text_of(f"{key:<6}{action.help}"), partial(self.bench.action_do, action.label)

    async def search(self, query: str) -> Hits:
        words = query.casefold()
        for action in ACTIONS.values():
            if words in f"{action.label} {action.help}".casefold():
                yield Hit(1, *self._offer(action))
        names = {row.id: f"{row.id} {row.title}" for row in self.bench.session.by_id.values()}
        found = process.extract(
            words, names, scorer=fuzz.partial_ratio, processor=str.casefold, score_cutoff=75, limit=20
        )
        for name, score, item_id in found:
            yield Hit(score / 101, text_of(name), partial(self.bench.reveal, [item_id]))
