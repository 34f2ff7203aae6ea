"""Questions whose answers are known."""

from random import Random
from typing import NamedTuple

from forge_tui.core.model.item import Item


class Question(NamedTuple):
    item: Item
    text: str
    files: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()


def by_title(items: list[Item], count: int, seed: int) -> list[Question]:
    """What every tool can be asked, and can be expected to find."""
    active = [item for item in items if item.status == "active"]
    return [Question(item, item.title.lower()) for item in Random(seed).choices(active, k=count)]


def as_agents_ask(items: list[Item], count: int, seed: int) -> list[Question]:
    """In turn: a title alone, with a file and symbols, and within a longer prompt."""
    questions = by_title(items, count, seed)
    for number, (item, text, _, _) in enumerate(questions):
        if number % 3 == 1:
            questions[number] = Question(item, text, (item.meta.related_files[0],), tuple(item.meta.symbols))
        elif number % 3 == 2:
            questions[number] = Question(item, " ".join([text, *item.body.split("\n")[2].split()[:25]]))
    return questions
