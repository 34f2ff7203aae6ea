"""Which decision record replaces which, as either of the two says it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from forge_tui.core.format.markdown import WIKI_LINK, paragraphs
from forge_tui.core.model.record_numbers import record_number
from forge_tui.sources.draft import Key
from forge_tui.sources.page import Page
from forge_tui.sources.status_words import PARTLY
from forge_tui.sources.statuses import standing, status_text

_CLAIM = re.compile(
    r"(?i)(?P<passive>(?:super[sc]ee?ded|replaced|obsoleted|deprecated)[*_]*(?: in part| partially)?[ _-]"
    r"(?:by|with|in favou?r of)|被(?=.{1,120}(?:取代|替代))|已取代"
    r"|(?:ersetzt|abgelöst|überholt)[*_]* (?:durch|von)|remplacée?[*_]* par"
    r"|(?:reemplazad|sustituid|substitu[ií]d|superad|supersedid)[oa][*_]* (?:por|pel[oa])"
    r"|(?=(?:\[|\badr)[^。（(]{1,120}(?:\([^()]{1,200}\))?\s*(?:により|によって|に|で)\s*(?:置換|置き?換え|廃止)))"
    r"|(?<=[,;] )replaced(?= \[?(?:adr|0\d))"
    r"|super[sc]ee?des|replaces|obsoletes|(?<!被)(?:取代|替代)了?"
    r"|\b(?:ersetzt|reemplaza|sustituye|substitui|remplace)\b"
)
# In running text, only a sentence about the record itself is a claim: many other things get replaced.
_ABOUT_ITSELF = re.compile(
    r"(?i)(?:^|[.;。] ?|\bthis (?:adr|decision(?: record)?|record|document|proposal|one|rfc|pep|kep)"
    r"|^status|^note|本(?:决策|文档?))"
    r"(?:\W|\b(?:is|was|has|been|now|also|fully|partly|partially|in part|hereby)\b|已|部分)*$"
)
# "It" may be anything, so then the other record must be named at once.
_PERHAPS_ITSELF = re.compile(r"(?i)(?:^|[.;:] )(?:it|this) $")
_REFERENCE = re.compile(
    rf"{WIKI_LINK.pattern}|"
    r"\[(?P<words>[^\]]{0,200})\]\((?P<link>[^)\s]+)[^)]*\)"
    r"|(?P<file>[\w./-]+\.(?:md|rst|adoc)\b|\b\d{3,}-[^\W\d][\w-]+)"
    r"|(?:(?i:\b(?:adr|rfc|pep|kep|decision)s?)[ _#-]*|\b(?P<series>[A-Z]{1,5})-?)"
    r"(?P<numbers>\d+(?:(?:, ?| and | & )\d+)*)|^[\W_]*(?P<bare>\d{1,4})(?![\w-]|\.\d)"
)
_PIECE_OF = re.compile(
    r"(?i)[\s:*_]*+(?!every |all )(?:[^\s\d\[]+ ){0,5}?"
    r"(?:(?:section|part|portion|paragraph|clause|note|point|aspect|rule)s?|policy|decisions?(?= \d))"
    r"(?: [^\[,;]{1,40}?)? (?:of|in|from) |[\s:*_]*only "
)
"""Before the other record's name: "the retry section of"."""
_LIMITED = re.compile(
    r"(?i)['’]s (?!decision|approach|design|proposal)|[ ,(]*(?:(?:\w+ )?section\b|§)"
    r"|[ ,(]*(?:but )?(?:only (?:for|in|where|when)|for [\w -]{1,40} only|except|insofar|with re(?:spect|gard) to)\b"
    r"|.{0,60}\bthe rest\b.{0,20}\b(?:stands|stays|remains|holds)\b"
)
"""After its name: "for mail only"."""
_EVERYDAY_VERB = re.compile(r"(?i)replace|deprecated")
_ABOUT_RECORDS = r"links|references|related.*|more information|notes?|change ?log|updates?|history"
_OPENING_LINES = 40
_MAX_CLAIM, _MAX_CLAUSE, _CLAIMS_A_PARAGRAPH = 2_000, 600, 50


class Edge(NamedTuple):
    old: Key
    new: Key
    partly: bool
    said_by: Key


def edges_among(pages: Sequence[Page]) -> tuple[list[Edge], dict[str, list[Key]]]:
    """Also, by its path, each record that names another by a name that several have."""
    shelf = _Shelf(pages)
    edges = []
    for page in pages:
        for passive, partly, text in _claims(page):
            own = page.path, page.part
            for other in shelf.named_in(text, page.path):
                old, new = (own, other) if passive else (other, own)
                if old != new:
                    edges.append(Edge(old, new, partly, own))
    return list(dict.fromkeys(edges)), shelf.ambiguous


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
    frame = cache(lambda: {*stated, *rows, *_framing(page)})  # Few records have a claim that needs it.
    for text in [*stated, *rows, *paragraphs(standing(page.body))]:
        claims = list(islice(_CLAIM.finditer(text), _CLAIMS_A_PARAGRAPH))
        for claim, following in zip(claims, [*claims[1:], None], strict=False):
            before = text[max(0, claim.start() - 80) : claim.start()]
            rest = text[claim.end() : following.start() if following else None][:_MAX_CLAUSE]
            after = _clause(rest)
            is_plain = _PERHAPS_ITSELF.search(before) and (named := _REFERENCE.search(after)) and named.start() < 3
            if not (text in stated or _ABOUT_ITSELF.search(before) or is_plain):
                continue
            # Deep in the argument, a bare "Replaced by" is about whatever is being listed there.
            if not before.strip() and _EVERYDAY_VERB.match(claim[0]) and text not in frame():
                continue
            piece = _PIECE_OF.match(after)
            partly = piece or re.search(rf"(?i){PARTLY}", before[-24:] + claim[0] + _lead(after)) or _is_limited(rest)
            yield claim["passive"] is not None, bool(partly), after[piece.end() if piece else 0 :]


def _framing(page: Page) -> Iterator[str]:
    """The paragraphs in which a record speaks of itself and of other records."""
    for part in ("\n".join(page.prose[:_OPENING_LINES]), *page.under(_ABOUT_RECORDS)):
        yield from paragraphs(standing(part))


def _lead(text: str) -> str:
    """The few words between the verb and the other record's name, or else just after that."""
    return "" if re.search(r"(?i)^\W*all |\bas part\b", text[:24]) else text[:16]


def _is_limited(text: str) -> bool:
    named = _REFERENCE.search(text)
    return bool(named and _LIMITED.match(text, named.end()))


def _clause(text: str) -> str:
    """Up to where the sentence ends or turns to something else. A full stop inside a link does not end it."""
    blanked = re.sub(r"\[[^\]]*\]\([^)]*\)", lambda link: "x" * len(link[0]), text)
    end = re.search(
        r"(?i)(?<!\d)\. |\d\. (?=[A-Z]\w* )|[;。]|\b(?:see|but|which|amend\w+|extends|relate\w+)\b", blanked
    )
    return text[: end.start() + 1 if end else None]


class _Shelf:
    """Records by the names that other records call them."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.paths = {page.path for page in pages if not page.part}
        self.by_name: dict[str | int, list[Key]] = defaultdict(list)
        self.series = {"ADR"}
        self.ambiguous: dict[str, list[Key]] = {}
        for page in pages:
            labels = re.findall(r"<!-- _(.+): -->", page.body[:300])[:1]
            names: set[str | int] = {name.lower() for name in (page.part or page.stem, *labels)}
            if number := record_number(page.path, page.part):
                names.add(number.number)
                self.series.add(number.series)
            for name in names:
                self.by_name[name].append((page.path, page.part))

    def named_in(self, text: str, origin: str) -> Iterator[Key]:
        """A key's value may be nothing but a name, or the path of a record's folder."""
        if (name := text.strip(" /").rpartition("/")[2].lower()) in self.by_name and "://" not in text:
            yield from self._nearest(name, origin)
            return
        for found in _REFERENCE.finditer(text):
            target = unquote(found["link"] or found["file"] or found["page"] or "").partition("#")[0]
            exact = posixpath.normpath(posixpath.join(posixpath.dirname(origin), target))
            stem = re.sub(r"(?:/readme|/index)?\.\w{2,8}$", "", target.lower().rstrip("/")).rpartition("/")[2]
            if target and exact in self.paths:
                yield exact, None
            elif stem in self.by_name:
                yield from self._nearest(stem, origin)
            elif (words := found["words"] or found["page"]) and ("://" not in target or words.startswith("RFC")):
                yield from self.named_in(words, origin)
            elif not found["series"] or found["series"] in self.series:
                for number in re.findall(r"\d{1,9}", found["numbers"] or found["bare"] or ""):
                    yield from self._nearest(int(number), origin)

    def _nearest(self, name: str | int, origin: str) -> list[Key]:
        """Each package numbers its own records. Two that are equally near leave the name unresolved."""
        nearness = {key: _shared_depth(key[0], origin) for key in self.by_name.get(name, [])}
        most = max(nearness.values(), default=0)
        nearest = [key for key, shared in nearness.items() if shared == most]
        if len(nearest) > 1:
            self.ambiguous[origin] = nearest
        return nearest if len(nearest) == 1 else []


def _shared_depth(path: str, other: str) -> int:
    shared = posixpath.commonpath([path, other])
    return shared.count("/") + 1 if shared else 0
