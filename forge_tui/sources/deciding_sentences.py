"""Which sentence of a record states its decision."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice

from forge_tui.core.model.document_kinds import reading_of
from forge_tui.sources.page import Page
from forge_tui.sources.statements import statements
from forge_tui.sources.summaries import content_words, opens_an_entry
from forge_tui.sources.verbs import is_order

_OPENING = 10
DECIDES = re.compile(
    r"(?i)(?<!should )(?<!if )\bwe(?:'ll| will| shall| should"
    r"| (?:have |'ve |therefore )?(?:decided?|chose|choose|chosen|agreed?|propose)"
    r"| adopt| use| introduce| suggest| plan| recommend| are (?:going to|using|adopting|moving|planning))\b"
    r"(?! (?:have to|be able)\b)"
    r"|\b(?:from now on|henceforth|going forward|let's)\b"
    r"|\b(?:this (?:adr|doc(?:ument)?|rfc|pep|kep|proposal|decision)|the (?:decision|proposal|idea|plan|solution))"
    r" (?:is|was to\b|propos|introduc|defin|specif|provid)"
    r"|(?<!initially )\bdecided (?:to|that|on)\b|\b(?:is|was|has been) (?:chosen|selected)\b"
    r"|\bproposed (?:solution|change|approach) (?:is|[a-z]+[^s\W]s)\b|决定|采用"
    r"|\bwir (?:verwenden|nutzen|setzen|entscheiden|wählen|führen|haben uns)\b|\bentschieden\b"
    r"|\b(?:decidimos|usaremos|utilizaremos|adoptamos|adotamos|adotaremos|optamos|se (?:decide|adopta|usará))\b"
    r"|\bnous (?:utilis|adopt|choisiss|décid|reten)(?:er)?ons\b|\bavons (?:décidé|choisi)\b|採用する|こととする"
)
# "We will" also opens promises and consequences. These words open nothing but the decision.
_SAYS_SO = re.compile(r"(?i)\b(?:the (?:idea|decision) is to|we(?: have|'ve)? (?:chose|chosen|decided to))\b(?! not)")
_WILL = re.compile(
    r"(?i)\b(?:will|would|shall|should|must|may|needs? to"
    r"|ha(?:s|ve) to|we (?:are|elect|allow|add)|(?:is|are) (?:now )?(?:used|added|introduced|replaced"
    r"|removed|moved|adopted|deprecated))\b"
)
_OPENING_PHRASE = re.compile(r"^(?:For|On|In|At|When|If|Instead of|Rather than) [^,]{3,80}, (\w)")
_NEGATIVE = re.compile(
    r"(?i)\b(?:will|shall|should|must|do|does|is|would|can|decided) ?(?:not|n't|against)\b|\bwon't\b"
)
_BACKGROUND = re.compile(
    r"(?i)^(?:currently|today|at (?:the moment|present|the time)|right now|previously|historically|originally|so far"
    r"|note\b|where:|related to |for (?:example|instance)|e\.g\.|there (?:are|is|were) )"
    r"|^[^,]*(?<!that )(?<!which )\b(?:is|are) currently\b"
    r"|\b(?:were|was|we) (?:first|originally|initially)\b|\bassumes?\b|^now \w+ ha(?:s|ve)\b"
)
_WEIGHS_OPTIONS = re.compile(
    r"(?i)\b(?:pros|cons|(?:were|was|we) (?:discussed|considered|evaluated)|option \w would"
    r"|(?:all|both|these) (?:two |three |four )?(?:approaches|options|alternatives))\b"
)
_RECORD = r"(?:adr|document|decision(?: record)?)"
_ABOUT_THE_RECORD = re.compile(
    rf"(?i)(?:this|the following) (?:{_RECORD} )?(?:describ|outlin|cover|document|consist|serve|hold|list|is meant)\w* "
    rf"|(?:the )?(?:purpose|goal|aim) of this {_RECORD}(?!.* to propose )|we have (?:outlined|compiled)"
    r"|we (?:elect|choose) not to (?:deal|cover|address|discuss)|.* (?:documented|found) here\.$"
    r"|.{0,110}\b(?:(?:next|design|following|above|four|three) sections?|(?:separate|future|later|follow-up) adr)\b"
)
_LEANS_ON_ANOTHER = re.compile(
    r"(?i)(?:it|its|this(?! adr| doc| proposal| decision)|that|these|those|they|here|also|however|but|other|otherwise"
    r"|additionally|in addition(?! to)|furthermore|moreover|then|finally|second(?:ly)?|doing so|do this)\b"
)
_SAYS_LITTLE = re.compile(
    r"(?i)\b(?:this (?:work|possible|approach|change|proposal|solution|use case)|the (?:above|aforementioned) \w+"
    r"|the proposed \w+ (?:is|are|will|has)|diagram|figure|below|(?<!in the )following(?!.*: ))\b"
)
_DECISION = r"(?:the |final |our )?decisions?(?: outcome| made|: .+)?|决策|决定"
_STANDS_IN = (
    r"summary|abstract|tl;? ?dr|摘要|(?:proposed |chosen )?(?:solution|changes?)|(?:proposed|chosen) approach"
    r"|(?:\w+ )?proposal(?:: .+)?|conclusion|what changes"
)
_OPTION_HEADING = re.compile(r"(?im)^#+ \W*(?:option|alternative) #?\w\b")
_SAYS_HOW = r"approach|(?:detailed )?design"
_CLEAR, _PASSABLE = 4.5, 2


def decision_texts(page: Page) -> list[str]:
    return list(dict.fromkeys([*page.under(_DECISION), *page.under("Decision")]))


def deciding_sentences(page: Page, title: str) -> Iterator[list[str]]:
    """The best sentence of each place that may hold the decision, with those that follow it. The best place first."""
    texts = [*decision_texts(page), *page.under(_STANDS_IN)]
    if reading_of(page.path) != "record" and not any(page.under(_DECISION)):
        # A proposal says what it wants in its summary. Its "Proposal" section goes into how.
        texts = [*page.under("summary|abstract"), *texts]
    if not texts and not any(page.under("Problem")):
        texts = [*page.under("description|overview")]
    places = [_opening(_before_the_options(text)) for text in dict.fromkeys(texts)]
    contexts = page.under("Problem") if page.sections[1:] else [page.body]
    in_context = [_that_decide(text) for text in contexts]
    if any(places):
        in_context = [_on_topic(said, title) for said in in_context]
    best = _best_of_each([*places, *in_context], title)
    # A Decision section that only goes into details gives way to an abstract that decides.
    yield from (said for merit, said in best if merit >= _CLEAR)
    if is_order(title) and len(title.split()) > 2:
        # Such a title says more than a doubtful sentence, unless the decision opens with that.
        opening = [said[0] for said in places if said]
        yield from (said for merit, said in best if merit >= _PASSABLE and said[0] in opening)
        return
    yield from (said for merit, said in best if merit >= _PASSABLE)
    elsewhere = [
        *(_on_topic(_opening(text), title) for text in page.under(_SAYS_HOW)),
        _on_topic(_that_decide(page.body), title),
    ]
    yield from (said for merit, said in _best_of_each(elsewhere, title) if merit >= _CLEAR)
    if not page.sections[1:]:
        yield from (said for merit, said in _best_of_each([_opening(page.body)], title) if merit >= _PASSABLE)


def _before_the_options(text: str) -> str:
    """A Decision section may go on to describe each option, also those that it turns down."""
    first, *options = _OPTION_HEADING.split(text)
    return first if len(options) > 1 and first.strip() else text


def _opening(text: str) -> list[str]:
    """From the first sentence that gets to the matter."""
    said = [*islice(statements(text), _OPENING)]
    if said and _is_preamble(said[0]):
        said = [*dropwhile(lambda sentence: _is_preamble(sentence) or _goes_on(sentence, text), said)]
    return [sentence for sentence in said if not _ABOUT_THE_RECORD.match(sentence)]


def _is_preamble(sentence: str) -> bool:
    return bool(_BACKGROUND.search(sentence) or _ABOUT_THE_RECORD.match(sentence))


def _goes_on(sentence: str, text: str) -> bool:
    """It refers back to the preamble, or is an entry of its list, and decides nothing."""
    if DECIDES.search(sentence) or is_order(sentence):
        return False
    return bool(_LEANS_ON_ANOTHER.match(sentence)) or (opens_an_entry(sentence, text) and not _WILL.search(sentence))


def _on_topic(said: list[str], title: str) -> list[str]:
    """Away from its decision, a record decides many small things in passing."""
    topic = content_words(title)
    return [sentence for sentence in said if len(topic & content_words(sentence)) * 2 >= len(topic)]


def _that_decide(text: str) -> list[str]:
    said = (sentence for sentence in statements(text) if DECIDES.search(sentence))
    return [
        sentence
        for sentence in said
        if not _NEGATIVE.search(_main_clause(sentence)) and not _ABOUT_THE_RECORD.match(sentence)
    ]


def _best_of_each(places: list[list[str]], title: str) -> list[tuple[float, list[str]]]:
    """The merit of each place's best sentence, and the sentences from that one on."""
    ranked = ([(_merit(sentence, at, title), said[at:]) for at, sentence in enumerate(said)] for said in places)
    return [max(place, key=lambda entry: entry[0]) for place in ranked if place]


def _main_clause(sentence: str) -> str:
    return re.split(r" (?:that|which|if|when) ", sentence)[0]


def _merit(sentence: str, at: int, title: str) -> float:
    merit = 3.5 if at == 0 else 1.5 - 0.3 * at
    if _SAYS_SO.search(sentence):
        merit += 4
    elif DECIDES.search(sentence) or is_order(re.sub(_OPENING_PHRASE, lambda found: found[1].upper(), sentence)):
        merit += 3
    elif _WILL.search(sentence):
        merit += 1.5
    if topic := content_words(title):
        merit += 1.5 * len(topic & content_words(sentence)) / len(topic)
    faults = (
        (_NEGATIVE.search(_main_clause(sentence)) and not re.search(r"(?i)\b(?:not?|instead|but)\b", title), 3),
        (_BACKGROUND.search(sentence) or _WEIGHS_OPTIONS.search(sentence), 3),
        (_LEANS_ON_ANOTHER.match(sentence), 1.5),
        (_SAYS_LITTLE.search(sentence), 2),
    )
    return merit - sum(cost for is_so, cost in faults if is_so)
