"""What stands under a candidate: the gate's verdicts, who proposed it, the cited code, and the nearest items."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.syntax import Syntax
from rich.text import Text

from forge_tui.core.format.text import printable
from forge_tui.core.model.views.deposit_views import CitationView, Dossier, NearItem
from forge_tui.core.model.views.item_views import CandidacyView, ShownItem
from forge_tui.facts import place_of
from forge_tui.screens.item_pages import facts_table
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page

WAITS_ELSEWHERE = "◇"
_PASSED = {"recurs": "recurs", "evidence": "evidence", "standalone": "stands alone", "complete": "complete"}
_STATES = {"found": ("✓", "good"), "missing": ("✗", "bad"), "unverified": ("?", "warning")}
_NEARNESS = {"repeat": "Near", "unrelated": "Near"}
"""Words alone cannot tell a repeat from a contradiction, so none is called one."""


def worth_comparing(item: ShownItem, dossier: Dossier) -> list[NearItem]:
    """A team's own records are near each other as a rule, so an import is compared only where it repeats or clashes."""
    is_deposit = bool(item["candidate"] and item["candidate"]["verdicts"])
    return [near for near in dossier["nearest"] if is_deposit or near["kind"] != "unrelated"]


def _fifth_tick(about: CandidacyView, nearest: list[NearItem], item_replaces: bool, look: Look) -> Text:
    verdict, by = about["verdicts"].get("new", ""), about["compared_by"]
    if by and set(about["judged"].values()) == {"unrelated"} and {n["id"] for n in nearest} <= about["judged"].keys():
        return text_of(("✓ ", look.good), f"new, says {by}")
    if by or about["target"] or item_replaces:
        return text_of((f"≈ {verdict}" + (f", says {by}" if by else ""), look.warning))
    if nearest:
        return text_of(("? nobody has compared it", look.warning))
    return text_of(("✓ ", look.good), "nothing near")


def gate_page(item: ShownItem, dossier: Dossier) -> Page | None:
    """None for an import about which there is nothing to say."""
    about = item["candidate"]
    verdicts = about["verdicts"] if about else {}
    nearest = worth_comparing(item, dossier)
    if not (verdicts or nearest or dossier["cautions"] or dossier["waits_in"]):
        return None

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        yield from (text_of((f"! {caution}", look.bad + look.strong)) for caution in dossier["cautions"])
        if place := dossier["waits_in"]:
            yield text_of((f"{WAITS_ELSEWHERE} waits {place_of(place)}", look.accent))
        if about and verdicts:
            marks = [text_of(("✓ ", look.good), words) for key, words in _PASSED.items() if key in verdicts]
            marks.append(_fifth_tick(about, nearest, bool(item["supersedes"]), look))
            yield Text("  ").join(marks)
            by = (f"{about['by']}, {about['at'][:10]}", look.muted)
            yield text_of(by, *(f"  {text}" for text in (about["task"], about["why"]) if text))
            for citation in dossier["citations"]:
                yield from _citation(citation, look)
        if nearest:
            yield facts_table([(_NEARNESS.get(n["kind"], "Opposes"), f"{n['id']} {n['title']}") for n in nearest], look)

    return page


def _citation(citation: CitationView, look: Look) -> Iterator[RenderableType]:
    sign, tone = _STATES[citation["state"]]
    detail = f"unverified: {citation['detail']}" if citation["state"] == "unverified" else citation["detail"]
    yield text_of((f"{sign} ", getattr(look, tone)), (citation["cited"], look.code), (f"  {detail}", look.muted))
    if code := printable(citation["code"]).rstrip():
        yield Syntax(
            code, Syntax.guess_lexer(citation["path"]), theme=look.code_theme, line_numbers=True,
            start_line=citation["first_line"], highlight_lines={citation["line"]}, background_color=look.code_shade,
        )  # fmt: skip
