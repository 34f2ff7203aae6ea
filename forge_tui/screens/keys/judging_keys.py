"""Keys that say how a candidate relates to the neighbour that is shown beside it."""

from forge_tui.core.model.lifecycle import Judged
from forge_tui.screens.tab_deck import TabDeck


def judge(deck: TabDeck, verdict: Judged) -> None:
    tab = deck.inbox
    row, near = tab.current, tab.neighbour
    assert row  # The key's obstacle has seen to both.
    assert near
    deck.session.write(
        lambda forge: forge.judge(row.path, {near["path"]: verdict}, row.version),
        done=lambda answer: deck.reveal(answer["ids"]) if answer["outcome"] == "update" else None,
    )
    if verdict == "unrelated":
        tab.step_neighbour(1)
