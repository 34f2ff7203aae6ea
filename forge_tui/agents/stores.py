"""Running agents' tool calls, for every server that takes them."""

import asyncio
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from forge_tui.agents.tools import TOOLS, ToolAnswer, can_go_together, checked_arguments, deposit_together
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import encodable
from forge_tui.core.layout import Location
from forge_tui.core.user import User
from forge_tui.forge import Forge
from forge_tui.upkeep.conversations import record_contact

_READERS = 4
_TOGETHER = 32


class _SharedForge(Forge):
    """One index and one watcher for all callers. Each thread acts as the caller that it is serving."""

    _serving = threading.local()

    @property
    def actor(self) -> Actor:
        actor: Actor = self._serving.actor
        return actor

    @actor.setter
    def actor(self, actor: Actor) -> None:
        self._serving.actor = actor


class _Offer(NamedTuple):
    actor: Actor
    root: str
    given: Json
    answer: Future[ToolAnswer]


class Stores:
    """An open store for each worktree that is asked about. They must all be of one repository."""

    def __init__(self, home: Path, user: User) -> None:
        self.home, self.user = home, user
        self._open: dict[Path, Forge] = {}
        self._lock = threading.Lock()
        self._offers: deque[_Offer] = deque()
        # Writes queue in order on a thread of their own, so that none starves and no read waits for a commit.
        self._readers, self._writer = ThreadPoolExecutor(_READERS), ThreadPoolExecutor(1)

    async def call(self, actor: Actor, name: str, arguments: Json) -> ToolAnswer:
        """Any failure is a `ForgeError` with no secret in it."""
        try:
            given = checked_arguments(name, arguments)
            if can_go_together(name, given):
                offer = _Offer(actor, given.pop("root", ""), given, Future())
                self._offers.append(offer)
                self._writer.submit(self._take_offers)
                return await asyncio.wrap_future(offer.answer)
            threads = self._readers if TOOLS[name].read_only else self._writer
            return await asyncio.get_running_loop().run_in_executor(threads, self._run, actor, name, given)
        except ForgeError as error:
            raise ForgeError(error.code, mask_secrets(error.message), mask_secrets(error.fix)) from None
        except OSError as error:
            raise ForgeError("system", f"{error.strerror}.", "Check the paths that you gave.") from None

    def _run(self, actor: Actor, name: str, given: Json) -> ToolAnswer:
        return TOOLS[name].run(self._forge(actor, given.pop("root", "")), given)

    def _take_offers(self) -> None:
        """All the deposits that have queued up behind the last write go in one."""
        batch: list[_Offer] = []
        while self._offers and len(batch) < _TOGETHER and (not batch or self._offers[0].root == batch[0].root):
            if (offer := self._offers.popleft()).answer.set_running_or_notify_cancel():
                batch.append(offer)
        try:
            answers = self._together(batch) if len(batch) > 1 else None
            for at, offer in enumerate(batch):
                answer = answers[at] if answers else self._alone(offer)
                offer.answer.set_exception(answer) if isinstance(answer, Exception) else offer.answer.set_result(answer)
        except Exception as error:  # No caller may be left waiting.
            for offer in (offer for offer in batch if not offer.answer.done()):
                offer.answer.set_exception(error)

    def _together(self, batch: list[_Offer]) -> list[ToolAnswer | ForgeError] | None:
        forge = self._forge(batch[0].actor, batch[0].root)
        return deposit_together(forge, [(offer.actor, offer.given) for offer in batch])

    def _alone(self, offer: _Offer) -> ToolAnswer | ForgeError:
        try:
            return TOOLS["deposit"].run(self._forge(offer.actor, offer.root), offer.given)
        except ForgeError as error:
            return error

    def _forge(self, actor: Actor, root: str) -> Forge:
        home = Forge(self.home, actor).location
        asked = Forge(home.root / encodable(root).replace("\0", ""), actor).location
        if asked.common_dir != home.common_dir:
            raise ForgeError("other_project", f"{root} is not a worktree of this project.", "Leave `root` out.")
        with self._lock:
            if asked.root not in self._open:
                self._open[asked.root] = _SharedForge(asked.root, actor, user=self.user)
                self._open[asked.root].watch()
            forge = self._open[asked.root]
        forge.actor = actor
        return forge

    def record_contact(self, agent: str) -> None:
        with suppress(ForgeError):
            if (location := Location.find(self.home.resolve())).has_store:
                record_contact(location, agent, "server")

    def close(self) -> None:
        for threads in (self._readers, self._writer):
            threads.shutdown(cancel_futures=True)
        for forge in self._open.values():
            forge.close()
