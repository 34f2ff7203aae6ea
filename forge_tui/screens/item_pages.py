"""How items are drawn: as a line of a list, and as a page of the reader."""

import re
from collections.abc import Callable, Iterator, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.table import Table
from rich.text import Text

from forge_tui.core.format.markdown import sections
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION
from forge_tui.core.model.views.browse_views import ItemLink
from forge_tui.core.model.views.item_views import CodeLink, DueReason, ShownItem
from forge_tui.facts import LINKED, MENTIONS, facts_of, gist_of
from forge_tui.index.catalog import Row
from forge_tui.widgets.look import Look, text_of
from forge_tui.widgets.pager import Page

# state: (sign, tone). Colour is never the only signal.
SIGNS = {
    "active": ("●", "good"),
    "due": ("▲", "warning"),
    "needs-review": ("▲", "warning"),
    "unconfirmed": ("?", "warning"),
    "voided": ("!", "bad"),
    "proposed": ("◐", "accent"),
    "draft": ("◌", "muted"),
    "superseded": ("○", "muted"),
    "expired": ("○", "muted"),
    "graduated": ("◆", "muted"),
    "archived": ("×", "muted"),
}
_CAUTIONS = ("Note", "Lacks", "Caution", "Due", "Replaced by", "In conflict", "Blocked by")
_BELOW_TEXT = ("Cue", MENTIONS)
_LINKS_SHOWN = 4
_WIDE = 70
_ONLY_NUMBERING = re.compile(r"\W*(?:(?:[a-z]{1,8}\W{0,2})?\d[\W\d]*)?")
"""What may be left of a heading without the title, such as `# ADR 015:`. Any other words must be seen."""


def sign_of(status: str, withheld: str | None, look: Look) -> tuple[str, str, Style]:
    state = status
    if withheld and (withheld in AWAITS_CONFIRMATION or (withheld, status) == ("due", "active")):
        state = withheld
    sign, tone = SIGNS[state]
    return sign, state, getattr(look, tone)


def item_line(row: Row, look: Look, width: int, aside: str = "", is_due: bool = False) -> Text:
    sign, state, style = sign_of(row.status, "due" if is_due and not row.withheld else row.withheld, look)
    title = text_of((f"{sign} ", style), (row.title, look.muted if style == look.muted else Style()))
    if state != "active":
        return with_aside(title, state, look, width)
    return with_aside(title, aside, look, width) if title.cell_len + len(aside) < width else title


def with_aside(line: Text, aside: str, look: Look, width: int, style: Style | None = None) -> Text:
    """Add a remark at the right edge, where there is room for it."""
    remark = text_of((f" {aside}", style or look.faint))
    if aside and width - remark.cell_len >= min(line.cell_len, 36):
        line.truncate(width - remark.cell_len, overflow="ellipsis", pad=True)
        line.append(remark)
    return line


def facts_table(facts: list[tuple[str, str]], look: Look) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(style=look.muted, no_wrap=True)
    table.add_column(overflow="fold")
    for at, (label, text) in enumerate(facts):
        is_more = at and label.isalpha() and label == facts[at - 1][0]
        table.add_row(
            text_of("" if is_more else label), text_of((text, look.warning if label in _CAUTIONS else Style()))
        )
    return table


def item_heading(item: ShownItem, look: Look) -> Iterator[RenderableType]:
    sign, state, style = sign_of(item["status"], item["withheld"], look)
    yield text_of((item["title"], look.strong))
    if item["withheld"] == "inbox":
        is_import = item["candidate"] and item["candidate"]["kind"] == "import"
        sign, state, style = "→", f"{item['status'] if is_import else 'active'} once accepted", look.accent
    if item["candidate"] and item["candidate"]["kind"] == "pack":
        yield Text("→ this version is pinned once accepted", look.accent)
    else:
        yield text_of((f"{sign} {state}", style), (f"  {item['role']}", look.muted))
    if gist := gist_of(item):
        yield text_of((gist, Style(italic=True)))


def item_page(
    item: ShownItem,
    name: Callable[[str], str],
    code: Callable[[], Sequence[CodeLink]],
    links: Sequence[ItemLink] = (),
    reasons: Sequence[DueReason] = (),
) -> Page:
    """`code` gives its links to code as far as they are known, which may be later than its text."""

    def page(look: Look, width: int) -> Iterator[RenderableType]:
        yield from item_heading(item, look)
        facts = [("Due", entry["detail"]) for entry in reasons if entry["kind"] != "unconfirmed"] + facts_of(item, name)
        related = [(link["relation"], f"{link['id']} {link['title']}") for link in links]
        more = [(relation, text) for relation, text in related if text not in {told for _, told in facts}]
        facts += more[:_LINKS_SHOWN]
        if len(more) > _LINKS_SHOWN:
            facts.append(("", f"and {len(more) - _LINKS_SHOWN} more links"))
        # Cues, mentions and the weaker links are for recall, and must not push its text off the screen.
        if first := [(label, text) for label, text in facts if label not in _BELOW_TEXT]:
            yield from (Text(), facts_table(first, look))
        linked = code()
        strongest = _strongest_links(linked, look, width)
        if strongest and not first:
            yield Text()
        yield from strongest
        yield from markdown(_without_title(item), look)
        if len(linked) > len(strongest) or any(line.plain.endswith("…") for line in strongest):
            yield from (Text(), Text(LINKED, look.heading), *_code_lines(linked, look, width))
        below = {name: "; ".join(text for label, text in facts if label == name) for name in _BELOW_TEXT}
        if last := [(label, text) for label, text in below.items() if text]:
            yield from (Text(), facts_table(last, look))

    return page


def _strongest_links(linked: Sequence[CodeLink], look: Look, width: int) -> list[Text]:
    """A line each, whatever that cuts off."""
    lines: list[Text] = []
    for link in linked[: 3 if width >= _WIDE else 1]:
        label = " " * len(LINKED) if lines else LINKED
        line = text_of((f"{label} ", look.muted), (link["path"], look.code), (f"  {link['why']}", look.muted))
        line.truncate(width, overflow="ellipsis")
        lines.append(Text.assemble(line))
    return lines


def _code_lines(linked: Sequence[CodeLink], look: Look, width: int) -> Iterator[RenderableType]:
    for link in linked:
        path, grounds = text_of((link["path"], look.code)), text_of((link["why"], look.muted))
        if path.cell_len + 2 + grounds.cell_len <= width:
            yield path + "  " + grounds
        else:
            yield from (path, Padding(grounds, (0, 0, 0, 2)))


def markdown(text: str, look: Look) -> Iterator[RenderableType]:
    from forge_tui.widgets.prose import prose  # Slow to import, and the first frame has no use for it.

    return prose(text, look)


def _without_title(item: ShownItem) -> str:
    """An imported document repeats its title as its first line."""
    body = item["body"].lstrip("\n")
    first = next(iter(sections(body[:500])), None)
    if not first or first.start:
        return body
    rest = body.split("\n", first.content)[-1]
    heading = body.removesuffix(rest).casefold().replace(item["title"].casefold(), "", 1)
    return rest if _ONLY_NUMBERING.fullmatch(heading) else body


def message_page(title: str, *lines: str) -> Page:
    """For a pane with nothing in it: what belongs there, and which key starts it."""
    return lambda look, width: [text_of((title, look.strong)), Text(), *(text_of((line, look.muted)) for line in lines)]
