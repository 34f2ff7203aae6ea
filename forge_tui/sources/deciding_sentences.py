"""Which sentence of a record states its decision."""

import re
from collections.abc import Iterator
from itertools import islice

from forge_tui.core.model.document_kinds import reading_of
from forge_tui.sources.page import Page
from forge_tui.sources.summaries import content_words, sentences

_OPENING = 10
DECIDES = re.compile(
    r"(?i)\bwe(?:'ll| will| shall| should| (?:have |'ve |therefore )?(?:decided?|chose|choose|chosen|agreed?|propose)"
    r"| adopt| use| introduce| suggest| plan| recommend| are (?:going to|using|adopting|moving))\b"
    r"|\b(?:this (?:adr|doc(?:ument)?|rfc|pep|kep|proposal|decision)|the (?:decision|proposal|idea|plan|solution))"
    r" (?:is|was to\b|propos"
    r"|introduc|defin|specif)|\bdecided (?:to|that|on)\b|\b(?:is|was|has been) (?:chosen|selected)\b"
    r"|\bproposed (?:solution|change|approach) (?:is|[a-z]+[^s\W]s)\b|决定|采用"
    r"|\bwir (?:verwenden|nutzen|setzen|entscheiden|wählen|führen|haben uns)\b|\bentschieden\b"
    r"|\b(?:decidimos|usaremos|utilizaremos|adoptamos|adotamos|adotaremos|optamos|se (?:decide|adopta|usará))\b"
    r"|\bnous (?:utilis|adopt|choisiss|décid|reten)(?:er)?ons\b|\bavons (?:décidé|choisi)\b|採用する|こととする"
)
_WILL = re.compile(
    r"(?i)\b(?:will|would|shall|should|must|from now on|henceforth|going forward|needs? to"
    r"|ha(?:s|ve) to|we (?:are|elect|allow|add)|(?:is|are) (?:now )?(?:used|added|introduced|replaced"
    r"|removed|moved|adopted|deprecated))\b"
)
IMPERATIVE = re.compile(
    r"(?:Use|Adopt|Add|Introduce|Create|Implement|Remove|Replace|Move|Keep|Define|Extend|Make|Allow|Split|Store|Follow"
    r"|Deprecate|Provide|Support|Expose|Include|Enable|Let|Migrate|Switch|Drop|Rename|Run|Build|Avoid|Require|Transition"
    r"|Partition|Separate|Merge|Combine|Extract|Refactor|Reorgani[sz]e|Change|Convert|Delete|Disable|Write|Pin|Retain"
    r"|Unify|Standardi[sz]e|Treat|Prefer|Publish|Return|Send|Put|Set|Upgrade|Update|Consolidate|Establish|Enforce|Stop"
    r"|Continue|Handle|Show|Display|Generate|Deploy|Install|Apply|Accept|Have|Do [Nn]ot|Don't)\b(?! (?:of|is|are)\b|:)"
)
_OPENING_PHRASE = re.compile(r"^(?:For|On|In|At|When|If|Instead of|Rather than) [^,]{3,80}, (\w)")
_NEGATIVE = re.compile(
    r"(?i)\b(?:will|shall|should|must|do|does|is|would|can|decided) ?(?:not|n't|against)\b|\bwon't\b"
)
BACKGROUND = re.compile(
    r"(?i)^(?:currently|today|at (?:the moment|present)|right now|previously|historically|originally|so far|note\b"
    r"|for (?:example|instance)|e\.g\.|there (?:are|is|were) )|\b(?:were|was) (?:first|originally|considered)\b"
    r"|\bassumes?\b|\bpros\b|\bcons\b|\bwe (?:discussed|considered|evaluated)\b|^now \w+ ha(?:s|ve)\b"
)
_LEANS_ON_ANOTHER = re.compile(
    r"(?i)(?:it|its|this(?! adr| doc| proposal| decision)|that|these|those|they|here|also|however|but|other|otherwise"
    r"|additionally|in addition|furthermore|moreover|then|finally|second(?:ly)?|doing so|do this)\b"
)
_SAYS_LITTLE = re.compile(
    r"(?i)\b(?:this work|this (?:possible|approach|change|proposal|solution)"
    r"|the above \w+|the proposed \w+ (?:is|are|will|has)|diagram|figure"
    r"|below|following|this (?:(?:adr|document|decision record) )?(?:desc|outlin|cover|is meant|serves)\w*"
    r"|(?:all|both|these) (?:two |three |four )?(?:approaches|options|alternatives))\b"
)
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:(?:next|design|following|above|four|three) sections?|(?:separate|future|later|follow-up) adr)\b"
)
_DECISION = r"(?:the |final |our )?decisions?(?: outcome| made)?|决策|决定"
_STANDS_IN = (
    r"summary|abstract|tl;? ?dr|摘要|(?:proposed |chosen )?(?:solution|changes?|approach)|(?:\w+ )?proposal|conclusion"
    r"|what changes"
)


def decision_texts(page: Page) -> list[str]:
    return list(dict.fromkeys([*page.under(_DECISION), *page.under("Decision")]))


def deciding_sentences(page: Page, title: str) -> Iterator[list[str]]:
    """The best sentence of each place that may hold the decision, with those that follow it. The best place first."""
    places = [[*islice(sentences(text), _OPENING)] for text in (*decision_texts(page), *page.under(_STANDS_IN))]
    if reading_of(page.path) != "record" and not any(page.under(_DECISION)):
        # A proposal says what it wants in its summary. Its "Proposal" section goes into how.
        places = [*([*islice(sentences(text), _OPENING)] for text in page.under("summary|abstract")), *places]
    contexts = page.under("Problem") if page.sections[1:] else [page.body]
    places += [[s for s in sentences(text) if DECIDES.search(s) and not _NEGATIVE.search(s)] for text in contexts]
    best = [(*_best(said, title), said) for said in places if said]
    # A Decision section that only goes into details gives way to an abstract that decides.
    for enough in (4.5, 2):
        yield from (said[at:] for merit, at, said in best if merit >= enough)


def _best(said: list[str], title: str) -> tuple[float, int]:
    merit, before = max((_merit(sentence, at, title), -at) for at, sentence in enumerate(said))
    return merit, -before


def _merit(sentence: str, at: int, title: str) -> float:
    merit = 3.5 if at == 0 else 1.5 - 0.3 * at
    if DECIDES.search(sentence) or IMPERATIVE.match(re.sub(_OPENING_PHRASE, lambda found: found[1].upper(), sentence)):
        merit += 3
    elif _WILL.search(sentence):
        merit += 1.5
    if topic := content_words(title):
        merit += 1.5 * len(topic & content_words(sentence)) / len(topic)
    faults = (
        (
            _NEGATIVE.search(re.split(r" (?:that|which|if|when) ", sentence)[0])
            and not re.search(r"(?i)\b(?:not?|instead|but)\b", title),
            3,
        ),
        (BACKGROUND.search(sentence), 3),
        (_LEANS_ON_ANOTHER.match(sentence), 1.5),
        (_SAYS_LITTLE.search(sentence), 2),
        (_POINTS_ELSEWHERE.search(sentence[:110]), 5),
    )
    return merit - sum(cost for is_so, cost in faults if is_so)
