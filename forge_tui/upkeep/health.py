"""How the store is doing. Each figure has the ids behind it, and suggestions are never acted on."""

from collections import Counter, defaultdict
from datetime import date, timedelta

from forge_tui.core.errors import Json
from forge_tui.core.format.dates import parse_date
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import INBOX, KNOWLEDGE, STORE, Location
from forge_tui.core.model.lifecycle import IN_FORCE, STATUSES
from forge_tui.core.model.roles import ROLES
from forge_tui.index.anchors import anchor_key
from forge_tui.index.catalog import Catalog
from forge_tui.upkeep.usage import Usage, read_usage

_WEEKS = 12
_COMMITS = 500
_LISTED = 10
_AGES = {"today": 0, "this week": 7, "this month": 31, "older": 1 << 30}


def _bar(label: str, ids: list[str], value: int | None = None, **more: object) -> Json:
    return {"label": label, "value": len(ids) if value is None else value, "ids": ids, **more}


def _figure(name: str, title: str, headline: str, bars: list[Json]) -> Json:
    return {"name": name, "title": title, "headline": headline, "bars": bars}


def health(catalog: Catalog, location: Location, due: list[Json], today: date) -> Json:
    views, inbox = catalog.views(catalog.rows(KNOWLEDGE)), catalog.views(catalog.rows(INBOX))
    live, usage = [view for view in views if view["status"] in IN_FORCE], read_usage(location)
    cited = [view["id"] for view in live if view["evidence"]]
    rules = [view for view in live if view["role"] == "constraint"]
    unchecked = [view["id"] for view in rules if not (view["enforce"] or view["graduated_to"])]
    by_reason = defaultdict(list)
    for item in due:
        by_reason[item["reasons"][0]["kind"]].append(item["id"])
    suggestions, gaps = _suggestions(live, due, usage), _gaps(location, live)
    advised = {
        advice: [s["id"] for s in suggestions if s["advice"] == advice] for advice in ("keep", "demote", "retire")
    }
    figures = [
        _figure(
            "roles", "In force, by role", str(len(live)), [_over_time(views, "role", role, today) for role in ROLES]
        ),
        _figure("statuses", "By status", str(len(views)), [_over_time(views, "status", s, today) for s in STATUSES]),
        _figure(
            "evidence",
            "With evidence",
            f"{len(cited) / len(live):.0%}" if live else "–",
            [_bar("with", cited), _bar("without", [view["id"] for view in live if not view["evidence"]])],
        ),
        _figure("overdue", "Due", str(len(due)), [_bar(kind, ids) for kind, ids in by_reason.items()]),
        _figure("inbox", "Waiting in the inbox", str(len(inbox)), _inbox_ages(inbox, today)),
        _figure(
            "unanswered",
            "Questions that found nothing",
            str(usage.unanswered.total()),
            [_bar(question, [], count) for question, count in usage.unanswered.most_common(_LISTED)],
        ),
        _figure("use", "Use against usefulness", str(usage.counts["recalled"].total()), _use(live, usage)),
        _figure(
            "unchecked", "Constraints with no check", f"{len(unchecked)} of {len(rules)}", [_bar("no check", unchecked)]
        ),
        _figure("gaps", "Busy folders with no knowledge", str(len(gaps)), gaps),
        _figure(
            "suggestions", "Suggestions", str(len(suggestions)), [_bar(name, ids) for name, ids in advised.items()]
        ),
    ]
    return {"figures": figures, "suggestions": suggestions}


def _over_time(views: list[Json], key: str, value: str, today: date) -> Json:
    """A count now, and at the end of each of the last weeks, from the items' own revisions."""

    def counts(view: Json, day: str | None) -> bool:
        steps = [status for at, status in view["statuses"] if day and at <= day]
        status = steps[-1] if steps else view["status"] if not day or not view["statuses"] else None
        return bool(status == value if key == "status" else view["role"] == value and status in IN_FORCE)

    days = [(today - timedelta(weeks=back)).isoformat() for back in range(_WEEKS - 1, 0, -1)]
    ids = [view["id"] for view in views if counts(view, None)]
    return _bar(value, ids, weeks=[*(sum(counts(view, day) for view in views) for day in days), len(ids)])


def _inbox_ages(inbox: list[Json], today: date) -> list[Json]:
    groups: dict[str, list[str]] = {name: [] for name in _AGES}
    for view in inbox:
        try:
            age = (today - parse_date((view["candidate"] or {}).get("at", ""))).days
        except ValueError:
            age = _AGES["older"]
        groups[next(name for name, most in _AGES.items() if age <= most)].append(view["id"])
    return [_bar(name, ids) for name, ids in groups.items()]


def _use(live: list[Json], usage: Usage) -> list[Json]:
    recalled, helped, irrelevant = usage.counts.values()
    used = sorted((view for view in live if recalled[view["id"]]), key=lambda view: -recalled[view["id"]])
    bars = [
        _bar(view["title"], [key], recalled[key], note=f"helped {helped[key]}, irrelevant {irrelevant[key]}")
        for view in used[:_LISTED]
        for key in [view["id"]]
    ]
    return [*bars, _bar("never recalled here", [view["id"] for view in live if not recalled[view["id"]]])]


def _suggestions(live: list[Json], due: list[Json], usage: Usage) -> list[Json]:
    _, helped, irrelevant = usage.counts.values()
    doubts = {
        item["id"]: r["detail"]
        for item in due
        for r in item["reasons"]
        if r["kind"] in ("refuted", "missing", "expired") and "field" not in r
    }
    found = []
    for view in live:
        key = view["id"]
        if key in doubts and not helped[key]:
            found.append({"id": key, "advice": "retire", "why": doubts[key]})
        elif irrelevant[key] >= max(3, 2 * helped[key]):
            found.append(
                {
                    "id": key,
                    "advice": "demote",
                    "why": f"irrelevant {irrelevant[key]} times: narrow its anchors or scope",
                }
            )
        elif helped[key] >= 3:
            found.append({"id": key, "advice": "keep", "why": f"it helped {helped[key]} times"})
    return found


def _gaps(location: Location, live: list[Json]) -> list[Json]:
    log = Git(location).attempt("log", f"-{_COMMITS}", "--format=%x01", "--name-only", "--no-renames", "-z").text
    commits = Counter(
        folder
        for commit in log.split("\x01")
        for folder in {"/".join(name.strip("\n").split("/")[:-1][:3]) for name in commit.split("\0")}
    )
    known = {anchor_key(a).strip("/") for view in live for a in (*view["related_files"], view["source"] or "")} - {""}
    busy = [
        _bar(folder, [], count, note="commits")
        for folder, count in commits.most_common()
        if folder and folder.partition("/")[0] != STORE and (location.root / folder).is_dir()
        if not any(f"{anchor}/".startswith(f"{folder}/") or folder.startswith(f"{anchor}/") for anchor in known)
    ]
    return busy[:_LISTED]
