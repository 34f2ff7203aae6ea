"""Keys that decide on items."""

from collections.abc import Awaitable, Callable

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, KNOWLEDGE
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.views.write_views import Written
from forge_tui.forge import Forge
from forge_tui.index.catalog import Row
from forge_tui.screens.dialogs.dialog import Picker, Prompt
from forge_tui.screens.keys.obstacles import awaits_confirmation
from forge_tui.screens.keys.selection import named, preview_of
from forge_tui.screens.tab_deck import TabDeck

Decision = Callable[[Forge, list[str], dict[str, str]], Written]
_SETTABLE = {
    "scope": "such as payments/webhooks",
    "owner": "who to ask, such as @payments",
    "review_at": "a day to look again, as YYYY-MM-DD",
    "expires_at": "a day after which it no longer holds",
    "private": "true keeps it out of packs, the hub and exports",
}


def _decide(deck: TabDeck, rows: list[Row], decision: Decision) -> None:
    """Act on rows as they were seen. Candidates and due items leave the list at once, so the cursor is on the next."""
    versions = {row.path: row.version for row in rows}
    tab, marks = deck.tab, set(deck.tab.list.marks)
    tab.list.marks.clear()

    def complain(error: ForgeError) -> None:
        tab.list.marks |= marks
        tab.rebuild(rows[0].path)
        deck.session.complain(error)

    leaving = [row.path for row in rows if row.area == INBOX or tab.LABEL == "Due"]
    deck.session.write(lambda forge: decision(forge, list(versions), versions), leaving, refused=complain)


def accept(deck: TabDeck, confirm: bool = False) -> None:
    tab, rows = deck.inbox, deck.tab.selection
    if deck.tab is tab and (batch := tab.seen.batch) and not tab.list.marks:
        versions = {row["path"]: row["version"] for row in batch}  # As the table showed them.
        kept, left = [path for path in versions if path not in tab.dropped_rows], sorted(tab.dropped_rows & {*versions})
        shown = [row for row in rows if row.path in versions]
        _decide(deck, shown, lambda forge, *_: forge.accept_batch(kept, left, versions))
    elif deck.tab is tab and rows == [tab.current] and (compared := tab.seen.compared) and tab.choice.dropped:
        dropped = tab.choice.dropped
        _decide(deck, rows, lambda forge, refs, _: forge.accept_part(refs[0], dropped, compared, confirm))
    elif partly := [row for row in rows if tab.has_dropped_hunks(row)]:
        deck.session.tell(f"You dropped a part of {named(partly[:1])}. Accept that one by itself first.")
    elif tab.list.marks and (left := [row.path for row in rows if row.path in tab.dropped_rows]):
        kept = [row.path for row in rows if row.path not in left]
        _decide(deck, rows, lambda forge, _, versions: forge.accept_batch(kept, left, versions))
    else:
        _decide(deck, rows, lambda forge, refs, versions: forge.accept(refs, versions=versions, confirm=confirm))


def confirm(deck: TabDeck) -> None:
    selected = deck.tab.selection
    if deck.tab is deck.inbox:
        accept(deck, confirm=True)
        if (count := sum(row.role == "constraint" for row in selected)) < len(selected):
            deck.session.tell(f"Accepting {named(selected)}, and confirming {plural(count, 'constraint')} among them.")
        return
    rules = [row for row in selected if awaits_confirmation(row)]
    _decide(deck, rules, lambda forge, refs, versions: forge.confirm(refs, versions=versions))
    if others := len(selected) - len(rules):
        deck.session.tell(f"Confirming {named(rules)}. Left alone: {plural(others, 'item')} with nothing to confirm.")


def merge_into(deck: TabDeck) -> Awaitable[object]:
    row, nearest = deck.tab.selection[0], deck.tab.seen.nearest
    items = [item for item in deck.session.rows(KNOWLEDGE) if item.status in IN_FORCE]
    items.sort(
        key=lambda item: (nearest.index(item.path) if item.path in nearest else len(nearest), item.title.casefold())
    )

    def merge(target: str) -> None:
        deck.session.write(
            lambda forge: forge.merge_into(row.path, target, row.version), done=lambda done: deck.reveal(done["ids"])
        )

    return Picker(f"Merge {named([row])} into", [(item.path, item.id, item.title) for item in items]).open(deck, merge)


def review(deck: TabDeck) -> None:
    _decide(deck, deck.tab.selection, lambda forge, refs, versions: forge.review(refs, versions=versions))


def snooze(deck: TabDeck) -> None:
    _decide(deck, deck.tab.selection, lambda forge, refs, versions: forge.snooze(refs, versions=versions))


def anchor_mentions(deck: TabDeck) -> None:
    _decide(deck, deck.tab.selection, Forge.anchor_mentions)


def reanchor(deck: TabDeck) -> None:
    deck.session.write(Forge.reanchor)


def move(deck: TabDeck, name: str) -> None:
    _decide(deck, deck.tab.selection, lambda forge, refs, versions: forge.move(name, refs, versions=versions))


def flag(deck: TabDeck) -> Awaitable[object]:
    rows = deck.tab.selection

    def flagged(why: str) -> None:
        _decide(deck, rows, lambda forge, refs, versions: forge.move("flag", refs, why, versions))

    return Prompt(f"Flag {named(rows)}", "what is doubtful?", preview=preview_of(deck.tab, rows)).open(deck, flagged)


def reject(deck: TabDeck) -> Awaitable[object]:
    rows = deck.tab.selection

    def rejected(why: str) -> None:
        deck.session.reasons["reject"] = why  # Offered again, for the next one or for a retry.
        _decide(deck, rows, lambda forge, refs, versions: forge.reject(refs, why, versions))

    hint, last = "why? Whoever proposes it again is told", deck.session.reasons["reject"]
    prompt = Prompt(f"Reject {named(rows)}", hint, last, required=True, preview=preview_of(deck.tab, rows))
    return prompt.open(deck, rejected)


def supersede(deck: TabDeck) -> Awaitable[object]:
    old = deck.tab.selection[0]
    others = [row for row in deck.session.rows(KNOWLEDGE) if row.status in IN_FORCE and row.path != old.path]
    others.sort(key=lambda row: (row.role != old.role, row.scope != old.scope, row.title.casefold()))
    picker = Picker(f"What replaces {named([old])}?", [(row.path, row.id, row.title) for row in others])
    return picker.open(deck, lambda new: deck.session.write(lambda forge: forge.supersede(old.path, new)))


def undo(deck: TabDeck) -> None:
    deck.session.write(Forge.undo, done=lambda result: deck.reveal(result["ids"], stay=True))


def commit(deck: TabDeck) -> None:
    deck.session.write(Forge.commit)


def import_documents(deck: TabDeck) -> Awaitable[object]:
    from forge_tui.screens.dialogs.source_choice import SourceChoice

    def show(result: Written | None) -> None:
        deck.reveal(result["ids"] if result else [])

    def start(path: str) -> None:
        if path:
            deck.session.write(lambda forge: forge.import_documents([path]), done=show)
        else:
            deck.app.push_screen(SourceChoice(deck.session), show)

    hint = "a file or folder; leave it empty to choose among what is found"
    return Prompt("Import into the inbox", hint).open(deck, start)


def set_key(deck: TabDeck) -> Awaitable[object]:
    rows = deck.tab.selection

    def ask_value(key: str) -> None:
        def given(value: str) -> None:
            _decide(deck, rows, lambda forge, refs, versions: forge.set_keys(refs, {key: value}, versions))

        hint = f"{_SETTABLE[key]}; empty removes it"
        Prompt(f"Set {key} on {named(rows)}", hint, preview=preview_of(deck.tab, rows)).open(deck, given)

    return Picker(f"Set on {named(rows)}", [(key, key, hint) for key, hint in _SETTABLE.items()]).open(deck, ask_value)


def promote(deck: TabDeck) -> None:
    path = deck.tab.selection[0].path
    deck.session.write(lambda forge: forge.promote(path), done=lambda result: deck.reveal(result["ids"]))


def finish_task(deck: TabDeck) -> None:
    path = deck.tab.selection[0].path
    deck.session.write(lambda forge: forge.checkpoint_task(path, finish=True))
