"""An item's fields in words, as both the command line and the workbench show them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from math import ceil
from typing import TYPE_CHECKING

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.text import plural
from forge_tui.core.layout import area_of
from forge_tui.core.model.waiting import ASIDE

if TYPE_CHECKING:
    from forge_tui.core.model.views.conflict_views import RuleRecord, UnmergedFile
    from forge_tui.core.model.views.item_views import CutItem, ItemHead, ItemView, PackOriginView, ShownItem
    from forge_tui.core.model.views.memory_views import Digest, DigestEntry, SecondOpinion, SinceCheckpoint
    from forge_tui.core.model.views.recall_views import Hit
    from forge_tui.core.model.views.record_views import TaskView
    from forge_tui.core.model.views.upkeep_views import AgentState

_NOT_RECALLED = {
    "unconfirmed": "Recall withholds this rule until a person confirms it.",
    "voided": "Reworded since it was confirmed. Recall withholds it until a person confirms it again.",
    "unindexed": "Kept out of recall by `index: false`.",
}
LINKED = "Linked"
MENTIONS = "Mentions"
_MENTIONS_SHOWN = 6
_SPARKS = "·▁▂▃▄▅▆▇"
_NOUNS = ("note", "failure", "skip", "tombstone", "conflict")


def gist_of(item: ItemHead) -> str:
    """What the summary adds to the title, for where both are shown."""
    summary, title = item["summary"], item["title"]
    return "" if summary == title else summary.removeprefix(f"{title}: ").removeprefix(f"{title}. ")


def passage_beyond_summary(hit: Hit) -> str:
    """A hit's passage, unless its summary has said it all."""
    return "" if hit["passage"].rstrip(".…") in hit["summary"] else hit["passage"]


def place_of(waits_in: str) -> str:
    return "aside in this clone" if waits_in == ASIDE else f"on {waits_in}"


def origin_of(pack: PackOriginView) -> str:
    return f"{pack['name']} {pack['version']} ({pack['commit'][:7]})"


def contact_of(state: AgentState) -> str:
    def heard(at: str | None) -> str:
        return f"heard {datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}" if at else "never heard"

    return f"hooks {heard(state['hooks_heard'])}, server {heard(state['server_heard'])}"


def conditions_of(applies_when: Mapping[str, str]) -> str:
    return ", ".join(f"{key} {value}" for key, value in applies_when.items())


def facts_of(item: ShownItem | CutItem, name: Callable[[str], str] = str) -> list[tuple[str, str]]:
    """A label and a text for each field that has a value. `name` says how another item is shown."""
    successions = [("Replaces", name(other)) for other in item["supersedes"]]
    successions += [("Replaced by", name(other)) for other in item["superseded_by"]]
    facts = [("Note", _NOT_RECALLED.get(item["withheld"] or ""))]
    if "truncated" in item:
        facts += [*successions, ("Source", item["source"]), ("Code", "  ".join(item["related_files"]))]
    else:
        facts += [*_standing(item), *successions, *_particulars(item, name)]
    return [(label, text) for label, text in facts if text]


def _standing(item: ItemView) -> Iterator[tuple[str, str]]:
    if pack := item["from_pack"]:
        yield "From pack", origin_of(pack)
    if item["unreviewed"]:
        yield "Note", "Unreviewed: the default branch does not have this text yet."
    if item["source_gone"]:
        yield "Note", "Its source is gone, so it may no longer hold."
    yield "Lacks", ", ".join(item["missing"])
    if rejected := item["rejected"]:
        yield "Rejected", f"{rejected['why']} ({rejected['by']})"
    if (confirmed := item["confirmed"]) and item["confirmation"] == "confirmed":
        yield "Confirmed", f"{confirmed['at'][:10]} by {confirmed['by']}"


def _particulars(item: ShownItem, name: Callable[[str], str]) -> list[tuple[str, str | None]]:
    mentions, enforce = item["mentions"], item["enforce"]
    more = f" and {len(mentions) - _MENTIONS_SHOWN} more" if len(mentions) > _MENTIONS_SHOWN else ""
    return [
        *(("Depends on", name(other)) for other in item["depends_on"]),
        *(("Links", name(other)) for other in item["links"]),
        ("Source", f"{item['source']} · {item['date']}" if item["source"] and item["date"] else item["source"]),
        *(("Also in", path) for path in item["source_also"]),
        ("Code", "  ".join([*item["related_files"], *item["symbols"]])),
        *((LINKED, f"{link['path']}  ({link['why']})") for link in item["linked"]),
        *(("Evidence", entry) for entry in item["evidence"]),
        *(("Trigger", entry) for entry in item["triggers"]),
        *(("Cue", cue) for cue in item["cues"]),
        ("Concepts", ", ".join(item["concepts"])),
        ("Applies when", conditions_of(item["applies_when"])),
        ("Invalid when", item["invalid_when"]),
        (MENTIONS, "  ".join(mentions[:_MENTIONS_SHOWN]) + more),
        ("Check forbids", enforce["forbid"] if enforce else None),
        ("Check requires", enforce["require"] if enforce else None),
        ("Graduated to", item["graduated_to"]),
        ("Support", f"{plural(item['support'], 'later deposit')} said the same" if item["support"] else None),
        ("Owner", item["owner"]),
        ("Review on", item["review_at"]),
        ("Expires on", item["expires_at"]),
    ]


def rule_record(rule: RuleRecord) -> str:
    agrees, disagrees, settled = len(rule["agrees"]), len(rule["disagrees"]), len(rule["settled"])
    return f"agrees with {plural(agrees, 'ruling')}, disagrees with {disagrees}, has settled {settled}"


def parse_conditions(text: str) -> dict[str, str]:
    """Conditions as they are typed: `version>=2; env=prod`."""
    conditions = {}
    for part in filter(str.strip, text.split(";")) if text.strip() else [text]:
        found = re.fullmatch(r"\s*([\w.-]+)\s*(?:[=:]\s*|(?=[<>!^~]))(\S.*)", part)
        if not found:
            raise ForgeError("usage", f'"{part}" is not a condition.', "Write it as env=prod or version>=2.")
        conditions[found[1]] = found[2].strip().removeprefix("=")
    return conditions


def bar_of(value: int, most: int, width: int) -> str:
    return "▇" * ceil(value * width / most) if most else ""


def sparkline(values: list[int]) -> str:
    most, tallest = max([*values, 1]), len(_SPARKS) - 1
    return "".join(_SPARKS[ceil(value * tallest / most)] for value in values)


def digest_parts(digest: Digest) -> dict[str, list[DigestEntry]]:
    """The parts that have entries, by their titles."""
    parts = {
        "Notes": digest["notes"],
        "Deposits": digest["deposits"],
        "Rulings": digest["rulings"],
        "Tasks": digest["tasks"],
        "Fell due": digest["due"],
    }
    return {title: entries for title, entries in parts.items() if entries}


def tally(entries: list[DigestEntry]) -> str:
    """One part of a digest in a line: "3 waiting, 1 rejected"."""
    counts = Counter(sorted(entry["what"] for entry in entries)).most_common()
    return ", ".join(plural(count, kind) if kind in _NOUNS else f"{count} {kind}" for kind, count in counts)


def task_facts(task: TaskView, since: SinceCheckpoint | None = None) -> list[tuple[str, str]]:
    steps = {"Blocked by": task["blockers"], "Next": task["next"], "Done": task["done"]}
    facts = [(label, text) for label, texts in steps.items() for text in texts]
    place = f"{task['branch']} at {(task['commit'] or 'no commit')[:7]}"
    facts.append(("Checkpoint", f"{task['at'][:10]} by {task['by']}, on {place}"))
    if since:
        more = f" and {since['more_files']} more" if since["more_files"] else ""
        facts += [("Note", warning) for warning in since["warnings"]]
        facts += [("Since then", f"{c['commit']} {c['subject']} ({c['author']})") for c in since["commits"]]
        facts.append(("Changed", "  ".join(since["files"]) + more or "no file since then"))
    return facts


def advice_of(opinion: SecondOpinion) -> str:
    words = {"A": "keep A", "B": "keep B", "merge": "merge them", "both": "keep both", "unsure": "it cannot tell"}
    return f"{opinion['model']} says: {words[opinion['advice']]}. {opinion['why']}"


def merge_side(file: UnmergedFile, name: str) -> str:
    """Whose side it is. In a rebase, Git's "ours" is the other people's."""
    side = file["sides"][name]
    meaning = {"A": " (upstream)", "B": " (your commit)"}[name] if file["during"] == "rebase" else ""
    is_moved = len({each["path"] for each in file["sides"].values()}) > 1
    state = ""
    if not side["is_there"]:
        state = "removed"
    elif is_moved:
        state = f"in {area_of(side['path'])}"
    return ", ".join(filter(None, [f"{name} {side['id']}{meaning}", state, side["by"]]))
