"""How a conflict and a rule are drawn."""

from collections.abc import Callable, Iterator, Mapping

from rich.console import RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from forge_tui.core.model.lifecycle import RULE_STAGES
from forge_tui.core.model.rulings import verdict_of
from forge_tui.core.model.views.conflict_views import (
    CurrentSide,
    ListedRule,
    ShownConflict,
    Suspect,
    SuspectSide,
    UnmergedFile,
)
from forge_tui.facts import conditions_of, merge_side, rule_record
from forge_tui.screens.item_pages import facts_table, markdown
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
        yield from _passages(conflict["sides"], look)
        risk = (f"{conflict['risk']} risk", look.bad if conflict["risk"] == "high" else look.muted)
        yield text_of((f"{conflict['because'].capitalize()}. ", look.strong), risk)
        notes = [("Caution", caution) for side in (first, second) for caution in side["cautions"]]
        notes += [("Raised", f"{conflict['raised']} ({conflict['by']})")] if conflict["raised"] else []
        notes += [("Suggested", f"keep {hint['keep']}, by rule {hint['rule']}") for hint in conflict["suggestions"]]
        if ruling := conflict["ruling"]:
            by = f"rule {ruling['rule']}" if ruling["rule"] else ruling["by"]
            notes.append(("Ruling", f"{verdict_of(ruling)}: {ruling['why']} ({by})"))
        if notes:
            yield facts_table(notes, look)
        table = Table.grid(padding=(0, 1), expand=True)
        table.add_column(style=look.muted, no_wrap=True)
        table.add_column(ratio=1, overflow="fold")
        table.add_column(ratio=1, overflow="fold")
        table.add_row("", *(text_of((title, look.heading)) for title in titles))
        for label, read in _FACTS.items():
            if read(first) or read(second):
                table.add_row(label, text_of(read(first) or "–"), text_of(read(second) or "–"))
        yield from (Text(), table)
        if conflict["is_one_text"]:
            yield Text()
            yield from diff_rows(aligned(first["body"], second["body"]), titles, look, width)
        else:
            yield from _in_full(dict(zip(titles, (first["body"], second["body"]), strict=True)), look)

    return page


def suspect_page(suspect: Suspect, bodies: Mapping[str, str], keys: Mapping[str, str]) -> Page:
    """`bodies` are by side."""
    sides = suspect["sides"]

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        yield from _passages(sides, look)
        yield Text("They are on one subject, and nobody has judged them.", look.strong)
        yield text_of((f"Press {keys['raise']} if they contradict, or {keys['dismiss']} if they do not.", look.muted))
        sources = [(f"Source {name}", side["source"]) for name, side in sides.items() if side["source"]]
        yield from (Text(), facts_table([("Shared", ", ".join(suspect["shared"])), *sources], look))
        yield from _in_full({f"{name} {side['id']}": bodies[name] for name, side in sides.items()}, look)

    return page


def _passages(sides: Mapping[str, CurrentSide | SuspectSide], look: Look) -> Iterator[RenderableType]:
    """One above the other, where the eye finds a difference most easily."""
    first, second, *_ = sides.values()
    for (name, side), claim in zip(sides.items(), marked(first["claim"], second["claim"], look), strict=False):
        title = "" if side["title"].rstrip(".") == side["claim"].rstrip(".") else side["title"]
        yield text_of((f"{name} {side['id']} ", look.heading), (title, look.muted))
        yield Padding(claim, (0, 0, 0, 2))
    yield Text()


def _in_full(bodies: Mapping[str, str], look: Look) -> Iterator[RenderableType]:
    for title, body in bodies.items():
        yield from (Text(), Rule(text_of((title, look.heading)), style=look.faint, align="left"))
        yield from markdown(body, look)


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
