"""Which decision record replaces which, as either of the two says it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from forge_tui.core.format.markdown import paragraphs
from forge_tui.sources.page import Page
from forge_tui.sources.statuses import PARTLY, standing, status_text

_CLAIM = re.compile(
    r"(?i)(?P<passive>(?:super[sc]ee?ded|replaced|obsoleted|deprecated)[*_]*(?: in part| partially)?[ _-]"
    r"(?:by|with|in favou?r of)|被(?=.{1,120}(?:取代|替代))|已取代)"
    r"|super[sc]ee?des|replaces|obsoletes|(?<!被)(?:取代|替代)了?"
)
# In running text, only a sentence about the record itself is a claim: many other things get replaced.
_ABOUT_ITSELF = re.compile(
    r"(?i)(?:^|[.;。] ?|\bthis (?:adr|decision(?: record)?|record|document|proposal|one)"
    r"|^status|^note|本(?:决策|文档?))"
    r"(?:\W|\b(?:is|was|has|been|now|also|fully|partly|partially|in part|hereby)\b|已|部分)*$"
)
_REFERENCE = re.compile(
    r"\[(?P<text>[^\]]{0,200})\]\((?P<link>[^)\s]+)[^)]*\)"
    r"|(?P<file>[\w./-]+\.(?:md|rst|adoc)\b|\b\d{3,}-[^\W\d][\w-]+)"
    r"|(?i:\badrs?)[ _#-]*(?P<numbers>\d+(?:(?:, ?| and | & )\d+)*)|^[\W_]*(?P<bare>\d{1,4})(?![\w-]|\.\d)"
)
_MAX_CLAIM, _MAX_CLAUSE, _CLAIMS_A_PARAGRAPH = 2_000, 600, 50


class Edge(NamedTuple):
    old: str
    new: str
    partly: bool
    said_by: str


def edges_among(pages: Sequence[Page]) -> list[Edge]:
    shelf = _Shelf(pages)
    edges = []
    for page in pages:
        for passive, partly, text in _claims(page):
            for other in shelf.named_in(text, page.path):
                old, new = (page.path, other) if passive else (other, page.path)
                if old != new:
                    edges.append(Edge(old, new, partly, page.path))
    return list(dict.fromkeys(edges))


def _claims(page: Page) -> Iterator[tuple[bool, bool, str]]:
    """For each claim: whether this record is the one replaced, whether only partly, and the text naming the other."""
    for passive, keys, heading in (
        (True, ("supersededby", "supercededby", "replacedby"), "super[sc]eded by"),
        (False, ("supersedes", "supercedes", "replaces"), "super[sc]edes"),
    ):
        for entry in [*page.field(*keys).split(", "), *page.under(heading)]:
            yield passive, False, entry[:_MAX_CLAIM]
    stated = dict.fromkeys(paragraphs(standing(status_text(page))))
    rows = [standing(line).replace("|", " ") for line in page.prose if line.startswith("|")]
    for text in [*stated, *rows, *paragraphs(standing(page.body))]:
        claims = list(islice(_CLAIM.finditer(text), _CLAIMS_A_PARAGRAPH))
        for claim, following in zip(claims, [*claims[1:], None], strict=False):
            before = text[max(0, claim.start() - 80) : claim.start()]
            if text not in stated and not _ABOUT_ITSELF.search(before):
                continue
            after = _clause(text[claim.end() : following.start() if following else None])
            partly = re.search(rf"(?i){PARTLY}", before[-24:] + claim[0] + after[:16])
            yield bool(claim["passive"]), bool(partly), after


def _clause(text: str) -> str:
    """Up to where the sentence ends or turns to something else. A full stop inside a link does not end it."""
    blanked = re.sub(r"\[[^\]]*\]\([^)]*\)", lambda link: "x" * len(link[0]), text[:_MAX_CLAUSE])
    end = re.search(
        r"(?i)(?<!\d)\. |\d\. (?=[A-Z]\w* )|[;。]|\b(?:see|but|which|amend\w+|extends|relate\w+)\b", blanked
    )
    return text[: end.start() + 1 if end else _MAX_CLAUSE]


class _Shelf:
    """Records by the names that other records call them."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.paths = {page.path for page in pages}
        self.by_name: dict[str | int, list[str]] = defaultdict(list)
        for page in pages:
            self.by_name[page.stem.lower()].append(page.path)
            if number := re.match(r"(?i)(?:[a-z]{1,8}[ _-]?)?(\d{1,5})(?!\d|-\d\d-\d\d)", page.stem):
                self.by_name[int(number[1])].append(page.path)

    def named_in(self, text: str, origin: str) -> Iterator[str]:
        for found in _REFERENCE.finditer(text):
            target = unquote(found["link"] or found["file"] or "").partition("#")[0]
            exact = posixpath.normpath(posixpath.join(posixpath.dirname(origin), target))
            stem = re.sub(r"(?:/readme|/index)?\.\w{2,8}$", "", target.lower().rstrip("/")).rpartition("/")[2]
            if target and exact in self.paths:
                yield exact
            elif stem in self.by_name:
                yield from self._nearest(stem, origin)
            elif found["text"] and "://" not in target:
                yield from self.named_in(found["text"], origin)
            else:
                for number in re.findall(r"\d{1,9}", found["numbers"] or found["bare"] or ""):
                    yield from self._nearest(int(number), origin)

    def _nearest(self, name: str | int, origin: str) -> list[str]:
        """Each package numbers its own records. Two that are equally near leave the name unresolved."""
        nearness = {path: posixpath.commonpath([path, origin]).count("/") for path in self.by_name.get(name, [])}
        nearest = [path for path, shared in nearness.items() if shared == max(nearness.values())]
        return nearest if len(nearest) == 1 else []
