"""Keys of the Health tab."""

from collections.abc import Awaitable

from forge_tui.core.layout import KNOWLEDGE, pack_of
from forge_tui.screens.dialogs.dialog import Picker
from forge_tui.screens.tab_deck import TabDeck


def tie(deck: TabDeck) -> Awaitable[object]:
    questions, session = deck.tab.seen.questions, deck.session
    items = [row for row in session.rows(KNOWLEDGE) if not row.withheld and not pack_of(row.path)]
    choices = [(row.path, row.id, row.title) for row in sorted(items, key=lambda row: row.title.casefold())]

    def ask_item(question: str) -> Awaitable[object]:
        picker = Picker(f"What answers: {question}", choices)
        return picker.open(deck, lambda path: session.write(lambda forge: forge.tie_question(question, path)))

    if len(questions) == 1:
        return ask_item(questions[0])
    return Picker("Tie which question?", [(text, "", text) for text in questions], spells_out=True).open(deck, ask_item)
