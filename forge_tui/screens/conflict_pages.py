"""How a conflict and a rule are drawn."""

from collections.abc import Callable, Iterator, Mapping

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from forge_tui.core.model.lifecycle import RULE_STAGES
from forge_tui.core.model.views.conflict_views import CurrentSide, ListedRule, ShownConflict, UnmergedFile
from forge_tui.facts import conditions_of, merge_side, rule_record
from forge_tui.screens.item_pages import facts_table
from forge_tui.widgets.diff import aligned, diff_rows, marked
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page

_FACTS: dict[str, Callable[[CurrentSide], str]] = {
    "Layer": lambda side: f"{side['layer']}, {side['status']}",
    "Source": lambda side: side["source"],
    "Date": lambda side: side["date"][:10],
    "Scope": lambda side: ", ".join(side["scope"]),
    "When": lambda side: conditions_of(side["applies_when"]),
    "Evidence": lambda side: "\n".join(side["evidence"]),
    "Task": lambda side: side["task"],
}


def conflict_page(conflict: ShownConflict) -> Page:
    (first_name, first), (second_name, second), *_ = conflict["sides"].items()
    titles = f"{first_name} {first['id']}", f"{second_name} {second['id']}"

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        risk = (f"{conflict['risk']} risk", look.bad if conflict["risk"] == "high" else look.muted)
        yield text_of((f"{conflict['because'].capitalize()}. ", look.strong), risk)
        notes = [("Caution", caution) for side in (first, second) for caution in side["cautions"]]
        notes += [("Suggested", f"keep {hint['keep']}, by rule {hint['rule']}") for hint in conflict["suggestions"]]
        if ruling := conflict["ruling"]:
            by = f"rule {ruling['rule']}" if ruling["rule"] else ruling["by"]
            notes.append(("Ruling", f"{ruling['how']} {ruling['keep'] or ''}".rstrip() + f": {ruling['why']} ({by})"))
        if notes:
            yield facts_table(notes, look)
        table = Table.grid(padding=(0, 1), expand=True)
        table.add_column(style=look.muted, no_wrap=True)
        table.add_column(ratio=1, overflow="fold")
        table.add_column(ratio=1, overflow="fold")
        table.add_row("", *(text_of((title, look.heading)) for title in titles))
        table.add_row("Says", *marked(first["claim"], second["claim"], look))
        for label, read in _FACTS.items():
            if read(first) or read(second):
                table.add_row(label, text_of(read(first) or "–"), text_of(read(second) or "–"))
        yield from (Text(), table, Text())
        yield from diff_rows(aligned(first["body"], second["body"]), titles, look, width)

    return page


def unmerged_page(file: UnmergedFile, keys: Mapping[str, str]) -> Page:
    ours, theirs = file["sides"].values()

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        yield Text(f"A Git {file['during']} has stopped at this file.", look.strong)
        if file["clashes"]:
            yield text_of((f"Both sides changed {', '.join(file['clashes'])}.", look.warning))
        else:
            yield text_of((f"The changes fit together: press {keys['both']} to keep both.", look.good))
            if file["path"].endswith(".md"):
                yield Text("After `forge-memory setup git`, Git does that by itself.", look.muted)
        yield from (text_of(merge_side(file, name)) for name in file["sides"])
        yield Text()
        yield from diff_rows(aligned(ours["text"], theirs["text"]), ("A ours", "B theirs"), look, width)

    return page


def rule_page(rule: ListedRule, advance_key: str) -> Page:
    def page(look: Look, width: int) -> Iterator[RenderableType]:
        yield text_of((rule["summary"], look.strong))
        stages = [stage for stage in RULE_STAGES if stage != "rolled-back" or stage == rule["stage"]]
        yield Text(" → ").join(
            Text(f"[{s}]", look.heading) if s == rule["stage"] else Text(s, look.muted) for s in stages
        )
        share = f"{rule['share']}% of its cases; the rest show its suggestion"
        facts = [
            ("Record", rule_record(rule)),
            ("Against", ", ".join(rule["disagrees"])),
            ("Settled", ", ".join(rule["settled"])),
            ("Share", share if rule["stage"] == "canary" else ""),
            ("From", rule["origin"]),
            ("Why", rule["body"].strip()),
            ("Next", rule["next"] and f"press {advance_key} to {rule['next']} it"),
            *((step["at"][:10], f"{step['op']} by {step['by']}") for step in rule["steps"]),
        ]
        yield from (Text(), facts_table([(label, text) for label, text in facts if text], look))

    return page
