"""Evidence from meaning, for a question that shares no words with its answer. It is off until a person asks for it."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.notices import Notice, NoticeKind, sentences_of
from forge_tui.core.model.views.recall_views import SemanticStatus
from forge_tui.gates.recall.signals import Signal
from forge_tui.index.catalog import Catalog

if TYPE_CHECKING:
    from forge_tui.index.vectors import Vectors

_NEAREST = 10
"""All of a project's texts are somewhat alike, so an item counts by its lead over the last of this many."""
_UNRELATED = 0.1
"""The cosine of unrelated texts, for a store too small to tell."""
_LEAD = 0.25
"""The lead that clears the threshold with no other evidence."""
_INSTALL = "Install forge-memory with its `semantic` extra, as in `pip install '.[semantic]'` from a checkout."


class Meaning:
    """The switch is a file in the worktree's Git directory that names the model's folder: no clone inherits it."""

    def __init__(self, state_dir: Path) -> None:
        self._switch, self._cache = state_dir / "semantic-model", state_dir / "vectors-1.sqlite"
        self._loaded: tuple[Path, Vectors] | None = None

    @property
    def folder(self) -> Path | None:
        try:
            return Path(os.fsdecode(self._switch.read_bytes()))
        except OSError:
            return None

    def signals(self, catalog: Catalog, text: str, warnings: list[Notice]) -> dict[int, Signal]:
        if not text or not (folder := self.folder):
            return {}
        try:
            nearest = self.vectors(folder).nearest(catalog, text, _NEAREST)
        except ForgeError as error:
            warnings.append(Notice(NoticeKind.FALLBACK, f"Recall went by words alone. {error.message} {error.fix}"))
            return {}
        floor = max(_UNRELATED, min(nearest.values()) if len(nearest) == _NEAREST else 0)
        return {
            number: Signal("meaning", f"close in meaning ({cosine:.2f})", (cosine - floor) / _LEAD)
            for number, cosine in nearest.items()
            if cosine > floor
        }

    def vectors(self, folder: Path) -> "Vectors":
        if not self._loaded or self._loaded[0] != folder:
            try:
                from forge_tui.index.embedder import Embedder
                from forge_tui.index.vectors import Vectors

                model = Embedder(folder)
                model.embed("a trial")
            except ImportError as error:
                raise _no_extra(error) from None
            except Exception as error:  # Neither library has an error class of its own to catch.
                why = f"The model in {folder} cannot be loaded: {_brief(error)}."
                raise ForgeError("no_model", why, "Run `forge-memory semantic on` to fetch it, or `off`.") from None
            self._loaded = folder, Vectors(model, self._cache)
        return self._loaded[1]

    def switch(self, on: bool, folder: Path | None) -> None:
        """With no folder, turning on fetches the model."""
        self._loaded = None
        folder = (folder or _fetch()) if on else None
        if folder:
            self.vectors(folder)
        if folder != self.folder:
            self._set(folder)

    def status(self, catalog: Catalog, progress: Callable[[int, int], None] | None = None) -> SemanticStatus:
        """Whether it is on and works. This also brings the vectors up to date."""
        folder = self.folder
        items, warnings = 0, []
        try:
            items = self.vectors(folder).refresh(catalog, progress) if folder else 0
        except ForgeError as error:
            warnings.append(Notice(NoticeKind.FALLBACK, f"{error.message} {error.fix}"))
        return {
            "enabled": bool(folder),
            "model": str(folder) if folder else None,
            "items": items,
            "warnings": sentences_of(warnings),
        }

    def discard(self) -> None:
        """Delete the vectors. They are made again when they are next needed."""
        self._loaded = None
        with suppress(OSError):
            self._cache.unlink(missing_ok=True)

    def _set(self, folder: Path | None) -> None:
        from forge_tui.core.atomic_files import write_atomically

        try:
            self._cache.unlink(missing_ok=True)  # One model's vectors mean nothing to another.
            if folder:
                write_atomically(self._switch, os.fsencode(folder))
            else:
                self._switch.unlink(missing_ok=True)
        except OSError as error:
            why = f"Cannot write in {self._switch.parent}: {error.strerror}."
            raise ForgeError("cannot_write", why, "Check its permissions.") from None


def beyond_words(meaning: Signal, words: list[Signal]) -> Signal:
    """Texts that share words are close in meaning for that reason, so only the greater of the two counts."""
    return meaning._replace(score=max(0, meaning.score - sum(signal.score for signal in words)))


def _fetch() -> Path:
    try:
        from forge_tui.index.embedder import fetch

        return fetch()
    except ImportError as error:
        raise _no_extra(error) from None
    except Exception as error:  # The hub's client raises those of whichever HTTP library it has.
        fix = "Check the connection, or name a folder that has it with --model."
        raise ForgeError("no_model", f"The model cannot be fetched: {_brief(error)}.", fix) from None


def _no_extra(error: ImportError) -> ForgeError:
    return ForgeError("no_extra", f"Semantic recall needs {error.name or 'packages that are missing'}.", _INSTALL)


def _brief(error: Exception) -> str:
    return str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
