"""The sample agent's answers to chores: a batch of cards, which waits for the maintainer."""

from forge_tui.core.errors import Json
from forge_tui.forge import Forge

_CARDS: dict[str, Json] = {
    "Search in Postgres": {
        "summary": "Search with Postgres full-text search, since nobody here has run a search cluster",
        "cues": ["add Elasticsearch", "a misspelt product name finds nothing"],
        "related_files": ["src/search/index.py"],
    },
    "Amounts are integer cents": {"cues": ["add a price field", "the total is off by a penny"]},
    "Keep carts in Postgres": {"cues": ["the basket is empty after a restart", "make checkout faster"]},
}


def make_cards(agent: Forge) -> None:
    chores = agent.chores("card", limit=20, lease=False)["items"]
    answers = [
        card | {"id": chore["id"]} for chore in chores for title, card in _CARDS.items() if title in chore["title"]
    ]
    outcomes = [answer["outcome"] for answer in agent.answer_chores(answers)["items"]]
    assert outcomes == ["waits"] * len(_CARDS)
