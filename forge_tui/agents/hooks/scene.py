"""What the answer to one event is worked out from."""

import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from forge_tui.agents.hooks.events import Event
from forge_tui.agents.hooks.own_rules import OwnRules
from forge_tui.agents.hooks.places import stores_over
from forge_tui.agents.hooks.wording import Telling
from forge_tui.api.listening import Listening
from forge_tui.core.actor import Actor
from forge_tui.core.layout import Location
from forge_tui.core.model.views.hook_views import Told
from forge_tui.upkeep.conversations import Conversation


class Scene:
    """`stores` are those over the agent's folder, the innermost first. The outermost keeps the conversation."""

    def __init__(self, event: Event, stores: list[Location]) -> None:
        self.event, self.home = event, stores[-1]
        self.talk = Conversation(self.home, event.session, event.listener)
        self.telling = Telling(self.talk)
        self._open: dict[Path, Listening] = {}
        if not self.talk.latest("began", 1):
            self.talk.remember("began", time.time())
        self._began = float(self.talk.latest("began", 1)[0])
        self._own = OwnRules(event, self.home, self._began)
        self.forge = self._forge_at(stores[0])

    def _forge_at(self, location: Location) -> Listening:
        if location.root not in self._open:
            self._open[location.root] = Listening(location.root, Actor.agent())
        return self._open[location.root]

    def by_store(self, files: Iterable[Path]) -> dict[Listening, dict[Path, str]]:
        """Each store that governs some of the files, and how it spells them."""
        found: dict[Listening, dict[Path, str]] = defaultdict(dict)
        for file in files:
            for location, name in stores_over(file):
                found[self._forge_at(location)][file] = name
        return found

    def not_loaded(self, forge: Listening, rules: Iterable[Told], is_reading: bool = False) -> list[Told]:
        """Without those that the agent has from its own rule files."""
        own = self._own if forge.location.root == self.home.root else None
        if own is None and forge.location.common_dir == self.home.common_dir:
            own = OwnRules(self.event, forge.location, self._began)
        for rule in (rules := list(rules)):
            if own and own.has_loaded(rule, is_reading):
                self.talk.is_news(f"loaded {rule['id']}")
        return [rule for rule in rules if rule["stale_because"] or rule["conflicts"] or not self.has_loaded(rule)]

    def has_loaded(self, rule: Told) -> bool:
        return self.talk.knows(f"loaded {rule['id']}")
