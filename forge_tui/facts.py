"""An item's fields in words, as both the command line and the workbench show them."""

import re
from collections.abc import Callable

from forge_tui.core.errors import ForgeError, Json
from forge_tui.core.format.text import plural

_NOT_RECALLED = {
    "unconfirmed": "Recall withholds this rule until a person confirms it.",
    "voided": "Reworded since it was confirmed. Recall withholds it until a person confirms it again.",
    "unindexed": "Kept out of recall by `index: false`.",
}
_ID_LISTS = {"supersedes": "Replaces", "superseded_by": "Replaced by", "depends_on": "Depends on", "links": "Links"}
_MENTIONS_SHOWN = 6


def gist_of(item: Json) -> str:
    """What the summary adds to the title, for where both are shown."""
    summary, title = str(item["summary"]), item["title"]
    return "" if summary == title else summary.removeprefix(f"{title}: ").removeprefix(f"{title}. ")


def origin_of(item: Json) -> str:
    origin = item.get("from_pack")
    return f"{origin['name']} {origin['version']} ({origin['commit'][:7]})" if origin else ""


def facts_of(item: Json, name: Callable[[str], str] = str) -> list[tuple[str, str]]:
    """A label and a text for each field that has a value. `name` says how another item is shown."""
    confirmed = item.get("confirmed") if item.get("confirmation") == "confirmed" else None
    mentions, rejected = item.get("mentions") or [], item.get("rejected")
    more = f" and {len(mentions) - _MENTIONS_SHOWN} more" if len(mentions) > _MENTIONS_SHOWN else ""
    facts = [
        ("Note", _NOT_RECALLED.get(item.get("withheld") or "")),
        ("From pack", origin_of(item)),
        ("Lacks", ", ".join(item.get("missing") or [])),
        ("Rejected", rejected and f"{rejected['why']} ({rejected['by']})"),
        ("Confirmed", confirmed and f"{confirmed['at'][:10]} by {confirmed['by']}"),
        *((label, name(other)) for key, label in _ID_LISTS.items() for other in item.get(key) or []),
        ("Source", item["source"] and item["source"] + (f" · {item['date']}" if item.get("date") else "")),
        ("Code", "  ".join([*item["related_files"], *item.get("symbols", [])])),
        *(("Evidence", entry) for entry in item.get("evidence") or []),
        *(("Trigger", entry) for entry in item.get("triggers") or []),
        ("Applies when", ", ".join(f"{key} {value}" for key, value in (item.get("applies_when") or {}).items())),
        ("Invalid when", item.get("invalid_when")),
        ("Mentions", "  ".join(mentions[:_MENTIONS_SHOWN]) + more),
        *((f"Check {how}s", pattern) for how, pattern in (item.get("enforce") or {}).items()),
        ("Graduated to", item.get("graduated_to")),
        ("Owner", item.get("owner")),
        ("Review on", item.get("review_at")),
        ("Expires on", item.get("expires_at")),
    ]
    return [(label, text) for label, text in facts if text]


def rule_record(rule: Json) -> str:
    agrees, disagrees, settled = (len(rule[key]) for key in ("agrees", "disagrees", "settled"))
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
    return "▇" * -(-value * width // most) if most else ""


def sparkline(values: list[int]) -> str:
    return "".join(" ▁▂▃▄▅▆▇"[-(-value * 7 // max(*values, 1))] for value in values).replace(" ", "·")


DIGEST_PARTS = {"notes": "Notes", "deposits": "Deposits", "rulings": "Rulings", "tasks": "Tasks", "due": "Fell due"}
_NOUNS = ("note", "failure", "skip", "tombstone", "conflict")


def tally(entries: list[Json]) -> str:
    """One part of a digest in a line: "3 waiting, 1 rejected"."""
    kinds = [entry["what"] for entry in entries]
    counts = sorted((-kinds.count(kind), kind) for kind in set(kinds))
    return ", ".join(plural(-n, kind) if kind in _NOUNS else f"{-n} {kind}" for n, kind in counts)


def task_facts(task: Json, since: Json | None = None) -> list[tuple[str, str]]:
    labels = {"blockers": "Blocked by", "next": "Next", "done": "Done"}
    facts = [(label, text) for key, label in labels.items() for text in task[key]]
    place = f"{task['branch']} at {(task['commit'] or 'no commit')[:7]}"
    facts.append(("Checkpoint", f"{task['at'][:10]} by {task['by']}, on {place}"))
    if since:
        more = f" and {since['more_files']} more" * bool(since["more_files"])
        facts += [("Note", warning) for warning in since["warnings"]]
        facts += [("Since then", f"{c['commit']} {c['subject']} ({c['author']})") for c in since["commits"]]
        facts.append(("Changed", "  ".join(since["files"]) + more or "no file since then"))
    return facts


def advice_of(opinion: Json) -> str:
    words = {"A": "keep A", "B": "keep B", "merge": "merge them", "both": "keep both", "unsure": "it cannot tell"}
    return f"{opinion['model']} says: {words[opinion['advice']]}. {opinion['why']}"


def merge_side(file: Json, name: str) -> str:
    """Whose side it is. In a rebase, Git's "ours" is the other people's."""
    side = file["sides"][name]
    meaning = {"A": " (upstream)", "B": " (your commit)"}[name] * (file["during"] == "rebase")
    is_moved = len({each["path"] for each in file["sides"].values()}) > 1
    state = "removed" if not side["is_there"] else f"in {side['path'].split('/')[1]}" * is_moved
    return ", ".join(filter(None, [f"{name} {side['id']}{meaning}", state, side["by"]]))
