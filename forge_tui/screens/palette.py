"""The command palette: every action and every item, by name."""

from collections.abc import Awaitable, Callable
from functools import partial

from rapidfuzz import fuzz, process
from rich.text import Text
from textual.command import DiscoveryHit, Hit, Hits, Provider

from forge_tui.screens.keys.table import ACTIONS, Action, obstacle_to, perform, works_here
from forge_tui.screens.tab_deck import TabDeck
from forge_tui.widgets.look import text_of


class Everything(Provider):
    @property
    def deck(self) -> TabDeck:
        assert isinstance(self.screen, TabDeck)
        return self.screen

    async def discover(self) -> Hits:
        for action in ACTIONS.values():
            if not obstacle_to(action.label, self.deck):
                yield DiscoveryHit(*self._offer(action))

    def _offer(self, action: Action) -> tuple[Text, Callable[[], Awaitable[None]]]:
        key = self.deck.session.keys[action.label]
        return text_of(f"{key:<6}{action.help}"), partial(perform, action.label, self.deck)

    async def search(self, query: str) -> Hits:
        words = query.casefold()
        for action in ACTIONS.values():
            if words in f"{action.label} {action.help}".casefold() and works_here(action, self.deck):
                yield Hit(1, *self._offer(action))
        names = {row.id: f"{row.id} {row.title}" for row in self.deck.session.by_id.values()}
        found = process.extract(
            words, names, scorer=fuzz.partial_ratio, processor=str.casefold, score_cutoff=75, limit=20
        )
        for name, score, item_id in found:
            yield Hit(score / 101, text_of(name), partial(self.deck.reveal, [item_id]))  # Under 1, so actions lead.
