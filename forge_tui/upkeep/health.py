"""How the store is doing. Each figure has the ids behind it, and suggestions are never acted on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date, timedelta
from posixpath import dirname
from typing import get_args

from forge_tui.core.format.dates import parse_date
from forge_tui.core.format.text import encodable, one_line
from forge_tui.core.git.history import log
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import GOLDEN, INBOX, KNOWLEDGE, STORE, Location
from forge_tui.core.model.lifecycle import IN_FORCE, STATUSES, Status
from forge_tui.core.model.roles import ROLES
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.record_views import GoldenView
from forge_tui.core.model.views.upkeep_views import Advice, DueItem, HealthBar, HealthFigure, HealthReport, Suggestion
from forge_tui.index.anchors import anchor_key
from forge_tui.index.catalog import Catalog
from forge_tui.upkeep.conversations import Outcome, outcomes
from forge_tui.upkeep.usage import Usage, read_usage

_WEEKS = 12
_COMMITS = 500
_LISTED = 10
_FOLDER_DEPTH = 3
_ENOUGH_REPORTS = 3
_DAYS_AT_MOST = {"today": 0, "this week": 7, "this month": 31}


def _bar(label: str, ids: list[str]) -> HealthBar:
    return {"label": label, "value": len(ids), "ids": ids}


def _figure(name: str, title: str, headline: str, bars: list[HealthBar]) -> HealthFigure:
    return {"name": name, "title": title, "headline": headline, "bars": bars}


def health(catalog: Catalog, location: Location, due: list[DueItem], today: date) -> HealthReport:
    views, inbox = catalog.views(catalog.rows(KNOWLEDGE)), catalog.views(catalog.rows(INBOX))
    live, usage = [view for view in views if view["status"] in IN_FORCE], read_usage(location)
    tied = {one_line(catalog.record(row.number, GoldenView)["body"]) for row in catalog.rows(GOLDEN)}
    unanswered = Counter({text: count for text, count in usage.unanswered.items() if one_line(text) not in tied})
    cited = [view["id"] for view in live if view["evidence"]]
    rules = [view for view in live if view["role"] == "constraint"]
    unchecked = [view["id"] for view in rules if not (view["enforce"] or view["graduated_to"])]
    by_reason = defaultdict(list)
    for item in due:
        by_reason[item["reasons"][0]["kind"]].append(item["id"])
    suggestions, gaps = list(_suggestions(live, due, usage)), _gaps(location, live)
    advised = [_bar(advice, [s["id"] for s in suggestions if s["advice"] == advice]) for advice in get_args(Advice)]
    by_role = [_over_time(role, [view for view in views if view["role"] == role], IN_FORCE, today) for role in ROLES]
    by_status = [_over_time(status, views, [status], today) for status in STATUSES]
    figures = [
        _figure("roles", "In force, by role", str(len(live)), by_role),
        _figure("statuses", "By status", str(len(views)), by_status),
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
            str(unanswered.total()),
            [HealthBar(label=text, value=count, ids=[]) for text, count in unanswered.most_common(_LISTED)],
        ),
        _conversations(outcomes(location)),
        _figure("use", "Use against usefulness", str(usage.recalled.total()), _use(live, usage)),
        _figure(
            "unchecked", "Constraints with no check", f"{len(unchecked)} of {len(rules)}", [_bar("no check", unchecked)]
        ),
        _figure("gaps", "Busy folders with no knowledge", str(len(gaps)), gaps),
        _figure("suggestions", "Suggestions", str(len(suggestions)), advised),
    ]
    return {"figures": figures, "suggestions": suggestions}


def _conversations(all_of_them: list[Outcome]) -> HealthFigure:
    """Of the last 30 days in this clone, as the hook saw them."""
    total, tokens = len(all_of_them), sorted(outcome.tokens for outcome in all_of_them)
    counts = {
        "knowledge was given": sum(outcome.was_given for outcome in all_of_them),
        "an edit was held back": sum(outcome.was_held for outcome in all_of_them),
        "an item was opened": sum(outcome.opened for outcome in all_of_them),
        "an item was said to help": sum(outcome.helped for outcome in all_of_them),
    }
    bars = [HealthBar(label=label, value=n, ids=[], note=f"{n / total:.0%}") for label, n in counts.items() if total]
    if bars:
        bars[0]["note"] += f", for {sum(tokens):,} tokens; median {tokens[total // 2]:,}"
    return _figure("conversations", "Agents' conversations", str(total), bars)


def _over_time(label: str, views: list[ItemView], statuses: Collection[Status], today: date) -> HealthBar:
    """The items that have one of some statuses, and how many had at the end of each of the last weeks."""
    days = [(today - timedelta(weeks=back)).isoformat() for back in range(_WEEKS - 1, 0, -1)]
    earlier = [sum(_status_on(view, day) in statuses for view in views) for day in days]
    ids = [view["id"] for view in views if view["status"] in statuses]
    return {**_bar(label, ids), "weeks": [*earlier, len(ids)]}


def _status_on(view: ItemView, day: str) -> str | None:
    """From the item's own revisions. With none, it has always been as it is."""
    if not view["statuses"]:
        return view["status"]
    return next((status for at, status in reversed(view["statuses"]) if at <= day), None)


def _inbox_ages(inbox: list[ItemView], today: date) -> list[HealthBar]:
    ages = {view["path"]: _age(view, today) for view in inbox}
    return [_bar(age, [view["id"] for view in inbox if ages[view["path"]] == age]) for age in (*_DAYS_AT_MOST, "older")]


def _age(view: ItemView, today: date) -> str:
    try:
        days = (today - parse_date(view["candidate"]["at"] if view["candidate"] else "")).days
    except ValueError:
        return "older"
    return next((name for name, most in _DAYS_AT_MOST.items() if days <= most), "older")


def _use(live: list[ItemView], usage: Usage) -> list[HealthBar]:
    def bar(view: ItemView) -> HealthBar:
        key = view["id"]
        note = f"helped {usage.helped[key]}, irrelevant {usage.irrelevant[key]}"
        return {"label": view["title"], "value": usage.recalled[key], "ids": [key], "note": note}

    used = sorted((bar(view) for view in live if usage.recalled[view["id"]]), key=lambda bar: -bar["value"])
    unused = [view["id"] for view in live if not usage.recalled[view["id"]]]
    return [*used[:_LISTED], _bar("never recalled here", unused)]


def _suggestions(live: list[ItemView], due: list[DueItem], usage: Usage) -> Iterator[Suggestion]:
    doubts = {
        item["id"]: reason["detail"]
        for item in due
        for reason in item["reasons"]
        if reason["kind"] in ("refuted", "missing", "expired") and reason.get("field") != "graduated_to"
    }
    for key in (view["id"] for view in live):
        helped, irrelevant = usage.helped[key], usage.irrelevant[key]
        if key in doubts and not helped:
            yield {"id": key, "advice": "retire", "why": doubts[key]}
        elif irrelevant >= max(_ENOUGH_REPORTS, 2 * helped):
            yield {"id": key, "advice": "demote", "why": f"irrelevant {irrelevant} times: narrow its anchors or scope"}
        elif helped >= _ENOUGH_REPORTS:
            yield {"id": key, "advice": "keep", "why": f"it helped {helped} times"}


def _gaps(location: Location, live: list[ItemView]) -> list[HealthBar]:
    anchors = (anchor_key(a) for view in live for a in (*view["related_files"], view["source"] or ""))
    busy = list(busy_folders(location, anchors).items())[:_LISTED]
    return [HealthBar(label=folder, value=count, ids=[], note="commits") for folder, count in busy]


def busy_folders(location: Location, anchors: Iterable[str]) -> dict[str, int]:
    """The folders that no anchor reaches, with how many recent commits changed each, the busiest first."""
    commits = Counter(
        folder
        for commit in log(Git(location), limit=_COMMITS, changes="files")
        for folder in {"/".join(dirname(encodable(path)).split("/")[:_FOLDER_DEPTH]) for path in commit.files}
    )
    known = {anchor.strip("/") for anchor in anchors} - {""}
    return {
        folder: count
        for folder, count in commits.most_common()
        if folder and folder.partition("/")[0] != STORE and (location.root / folder).is_dir()
        if not any(f"{anchor}/".startswith(f"{folder}/") or folder.startswith(f"{anchor}/") for anchor in known)
    }
