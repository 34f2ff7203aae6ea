"""Conflicts that wait for a ruling, a scan's suspects, the rules, and the conflicts that are settled."""

from rich.text import Text

from forge_tui.core.layout import CONFLICTS, RULES
from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.views.conflict_views import Suspect
from forge_tui.index.catalog import Row
from forge_tui.screens.conflict_pages import conflict_page, rule_page, suspect_page, unmerged_page
from forge_tui.screens.item_pages import message_page
from forge_tui.screens.session import Session
from forge_tui.screens.tabs.reader import Detail, Link, ListEntry, Seen
from forge_tui.screens.tabs.tab import Tab
from forge_tui.widgets.look import Look, text_of

_GROUPS = {
    "Open": (
        "No conflict is open.",
        "A deposit that contradicts the store waits here. Press {scan} to scan the store itself.",
    ),
    "Deferred": ("Deferred", "Recall still warns of these."),
    "Suspects": (
        "Suspects are pairs of items on one subject.",
        "Words cannot tell whether they disagree. Press {raise} on one that does, and {dismiss} on one that does not.",
    ),
    "Rules": (
        "Rules settle low-risk conflicts.",
        "Press {make a rule} on a settled conflict to make its ruling a rule.",
    ),
    "Settled": ("Settled", "Each rule is tested against these rulings."),
}


def _group_of(row: Row) -> str:
    return "Rules" if row.area == RULES else {"open": "Open", "deferred": "Deferred"}.get(row.status, "Settled")


def _key_of(suspect: Suspect) -> str:
    return " ".join(side["path"] for side in suspect["sides"].values())


class ConflictsTab(Tab):
    LABEL, AREAS = "Conflicts", (CONFLICTS, RULES)
    LEAST_SIDE, READER_NEEDS, BESIDE_TITLE = 28, 88, 12

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._suspects: dict[str, Suspect] = {}
        self._judged: dict[str, str] = {}
        """By a suspect's key, the conflict that was made of it. If that is undone, the suspect is back."""

    def take_suspects(self, suspects: list[Suspect]) -> None:
        self._suspects = {_key_of(suspect): suspect for suspect in suspects}
        self._judged = {}

    def judged(self, suspect: Suspect, conflict_id: str) -> None:
        self._judged[_key_of(suspect)] = conflict_id
        self.rebuild()

    @property
    def suspect(self) -> Suspect | None:
        return self._suspects.get(self.list.current.key) if self.list.current else None

    def to_first_suspect(self) -> None:
        self.rebuild(next(iter(self._suspects), None))

    def _suspect_entries(self) -> list[ListEntry]:
        entries, words = [], self.filter.value.casefold().split()
        for key, suspect in self._suspects.items():
            rows = [self.session.row_of(side["id"]) for side in suspect["sides"].values()]
            label = " / ".join(dict.fromkeys(side["title"] for side in suspect["sides"].values()))
            stands = all(row and row.status in IN_FORCE for row in rows)
            is_judged = key in self._judged and self.session.row_of(self._judged[key])
            if stands and not is_judged and all(word in f"{label} {key}".casefold() for word in words):
                entries.append(ListEntry(key, label=label))
        return [ListEntry("#Suspects", label=str(len(entries))), *entries] if entries else []

    def entries(self, rows: list[Row]) -> list[ListEntry]:
        entries = []
        for name in _GROUPS:
            members = [row for row in rows if _group_of(row) == name]
            if name == "Suspects":
                entries += self._suspect_entries()
            elif members or name in ("Open", "Rules"):
                entries.append(ListEntry(f"#{name}", label=str(len(members))))
                # A ruling changes the key, so that the cursor goes on to the next open conflict.
                entries += [
                    ListEntry(row.path if name in ("Open", "Rules") else f"{name} {row.path}", row) for row in members
                ]
        return entries

    def rebuild(self, go_to: str | None = None) -> None:
        """After a ruling on the last in the list, the cursor stays among the open ones."""
        was_open = self.current and self.current.status == "open"
        super().rebuild(go_to)
        if was_open and not go_to and not (self.current and self.current.status == "open"):
            self.list.move_to(self.list.position - 1)

    def draw(self, entry: ListEntry, look: Look, width: int) -> Text:
        if entry.key in self._suspects:
            return text_of((" ? ", look.muted), entry.label)
        if entry.row is None:
            return text_of((entry.heading, look.heading), (f" {entry.label}", look.muted))
        row = entry.row
        lead = row.status if row.area == RULES else row.kind
        tone = look.warning if row.status == "open" else look.muted
        if width >= 40:
            return text_of((f" {lead:<11}", tone), row.title)
        return text_of((f" {lead} " if row.area == RULES else " ", tone), row.title)

    def _suspect_detail(self, suspect: Suspect) -> Detail:
        sides, forge = suspect["sides"], self.session.forge
        bodies = {name: forge.show(side["path"], with_links=False)["body"] for name, side in sides.items()}
        links = [Link(side["id"], f"Side {name}", side["title"]) for name, side in sides.items()]
        return Detail("suspect", suspect_page(suspect, bodies, self.session.keys), links=links)

    def detail(self, entry: ListEntry | None) -> Detail:
        if entry and (suspect := self._suspects.get(entry.key)):
            return self._suspect_detail(suspect)
        if not entry or not entry.row:
            name = entry.heading if entry else "Open"
            title, hint = (text.format_map(self.session.keys) for text in _GROUPS.get(name, _GROUPS["Suspects"]))
            return Detail("", message_page("Open" if entry and name == "Open" and entry.label != "0" else title, hint))
        if file := self.session.unmerged.get(entry.row.path):
            return Detail(file["path"], unmerged_page(file, self.session.keys))
        if entry.row.area == RULES:
            rule = next((rule for rule in self.session.forge.rules()["items"] if rule["path"] == entry.row.path), None)
            return Detail(
                f"{entry.row.id} · rule",
                rule_page(rule, self.session.keys["advance"]) if rule else message_page("It is gone."),
            )
        conflict = self.session.forge.conflict(entry.row.path)
        if conflict["kind"] == "git":  # A merge has stopped here since the last poll.
            return Detail(conflict["path"], unmerged_page(conflict, self.session.keys))
        sides = [Link(s["id"], f"Side {name}", s["title"]) for name, s in conflict["sides"].items()]
        links = [side for side in sides if self.session.row_of(side.id)]
        return Detail(
            f"{conflict['id']} · {conflict['kind']}", conflict_page(conflict), seen=Seen(conflict=conflict), links=links
        )
