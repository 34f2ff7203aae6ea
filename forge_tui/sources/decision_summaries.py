"""One line that states what a record decides, in the record's own words."""

import re

from forge_tui.core.format.markdown import paragraphs, plain
from forge_tui.core.format.text import CJK, one_line
from forge_tui.sources.deciding_sentences import BACKGROUND, DECIDES, IMPERATIVE, deciding_sentences, decision_texts
from forge_tui.sources.page import Page
from forge_tui.sources.summaries import LIMIT, capitalised, content_words, sentences, split_sentences

_BOOKKEEPING = re.compile(r"status|状态|change ?log|authors?|dates?|deciders|references|links|table of contents")
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:and|therefore|thus|so|hence|as a result|as such|in short|in a nutshell|for (?:this|these) reasons?"
    r"|to this end|to (?:remedy|address|solve|fix) (?:this|these)(?: issues?| problems?)?),? )?"
    r"(?:(?:we(?: will| shall|'ll| are going to|(?: have|'ve)? (?:decided?|agreed?|chosen?|propose) to)"
    r"|(?:the|our) (?:decision|proposal|idea) (?:is|was) to|it (?:was|has been|is) decided to)"
    r" (?!(?:\w+ly |also )?(?:be|have|need|not)\b))?"
)
_CHOSEN = re.compile(r"(?i)^(?:chosen|selected) (?:option|solution|alternative)s?(?: is)?\W*?[:：\s]\s*(.+)")
_QUOTED = re.compile(r"""(?:".+?"|“.+?”|'.+?')(?=[^\w"]|$)""")
_LABEL = r"(?i:option|alternative|solution|approach|proposal) #?([A-Z]|\d{1,2})\b"
_PICKS = re.compile(
    rf"(?:(?i:we(?: will| have|'ve)? (?:choose|chose|chosen|go with|went with|select(?:ed)?|adopt|use|implement"
    rf"|decided (?:on|for|to (?:go with|use|implement|adopt)))) {_LABEL}"
    rf"|{_LABEL}(?: \([^)]*\))? (?:is|was|has been) (?:chosen|selected|adopted|preferred))"
)
_STOCK_REASON = re.compile(r"(?i)(?:it |this )?(?:comes out be[st]{2}.*|resolves all forces\W*|see below\W*|\W*)")
_ABOUT_THE_RECORD = re.compile(r"(?i)\b(?:adr|decision record|about|describes?|documents?|discuss\w*)\b")
_OPENING_CLAUSE = re.compile(
    r"(?i)(?:To|In order to|As|Until|Since|Because|Given|After|Based on|For|While)\b.*?, (?=we |th)"
)
_CLAUSE = re.compile(r"; |,? (?=because |so that |which |while |since |in order to )| [—–-] |, (?=and |but |with |so )")
_COMMENT = re.compile(r"(?i)(?:it|this) (?:is|was|has|makes|allows|gives|will)\b|because\b|.*\b(?:diagram|below)\b")
_FEW_WORDS = 14


def decision_summary(page: Page, title: str) -> str:
    if stated := _stated(page):
        return _summary(title, stated)
    if chosen := _chosen_option(page, title):
        return chosen
    for sentence, *rest in deciding_sentences(page, title):
        sentence = _bare(sentence)
        # "Adopt a hybrid design" needs the sentence that says which.
        if (
            len(content_words(sentence) - content_words(title)) < 4
            and len(sentence.split()) < 11
            and rest
            and not _COMMENT.match(rest[0])
        ):
            both = f"{_unstopped(sentence)}. {rest[0]}"
            is_vague = len(sentence.split()) < 6
            sentence = both if is_vague or len(both) <= LIMIT else sentence
        if _is_news(sentence, title) or (IMPERATIVE.match(sentence) and len(sentence.split()) > 2):
            return _summary(title, sentence)
    return _without_a_decision(page, title)


def _stated(page: Page) -> str:
    """A `description` mostly names the topic, and counts only if it reads as a decision."""
    description = plain(page.field("description"))
    decides = (IMPERATIVE.match(description) or DECIDES.search(description)) and not _ABOUT_THE_RECORD.search(
        description
    )
    return plain(page.field("summary", "decision")) or (_bare(description) if decides else "")


def _chosen_option(page: Page, title: str) -> str:
    """MADR's `Chosen option: "X", because Y`, or "Option 2 is chosen", with the option by its name."""
    decisions = decision_texts(page)
    blocks = (plain(paragraph[:2000]) for text in [*decisions, page.body] for paragraph in paragraphs(text))
    line = next((found[1] for block in blocks if (found := _CHOSEN.match(block))), "")
    opening = [sentence for text in decisions[:1] for sentence in list(sentences(text))[:3]]
    if not line and (picked := next(filter(None, map(_PICKS.search, opening)), None)):
        name = _option_named(page, picked[1] or picked[2])
        line = name and name + "".join(re.findall(r",? because .*", picked.string))
    if not line:
        return ""
    line = split_sentences(line)[0]
    quoted = _QUOTED.match(line)
    rest, reason = [*re.split(r"(?i)[,.]? *\bbecause\b:? *", line[quoted.end() if quoted else 0 :], maxsplit=1), ""][:2]
    option = _option(page, (quoted[0][1:-1] if quoted else "") + rest)
    if not option:
        return ""
    if not reason:
        below = (re.match(r"(?i)(?:good, )?because (.+)", sentence) for sentence in opening)
        reason = next((found[1] for found in below if found), "")
    shared = len(content_words(title) & content_words(option))
    stands_alone = shared >= 2 and len(option.split()) > (5 if IMPERATIVE.match(capitalised(option)) else 7)
    if len(content_words(option) - content_words(title)) < (2 if shared >= 2 else 1):
        choice = title
    elif stands_alone or len(f"{title}: {option}") > LIMIT:
        choice = fitted(capitalised(option))
    else:
        choice = f"{title}: {option}"
    reason = "" if _STOCK_REASON.fullmatch(reason) else _unstopped(reason.replace("(see below)", ""))
    whole = fitted(f"{choice}, because {reason}") if reason and len(choice) < LIMIT - 50 else ""
    if len(whole) > len(choice):
        return whole
    return fitted(choice) if len(choice.split()) > 2 or choice != title else _without_a_decision(page, title)


def _option(page: Page, text: str) -> str:
    """Without its quotes and its number. A bare number is looked up."""
    text = _unstopped(re.sub(r"\(see below\)|\s*\((?:#|(?i:option) )\w{1,2}\)", "", text))
    label = re.match(rf"(?:{_LABEL}|([A-Z]|\d{{1,2}})(?=$|\s?[—–:.,)]|\s[(-]))(?: \([^)]*\))?[\s—–:.),-]*(.*)", text)
    if not label:
        return text
    rest = label[3].strip('"“”')
    is_name = len(rest.split()) > 1 and not re.match(r"(?i)with|and|plus|\+", rest)
    return rest if is_name else f"{_option_named(page, label[1] or label[2])} {rest}".strip()


def _option_named(page: Page, label: str) -> str:
    """What a heading or a list of options calls the option with this number or letter."""
    spelled = re.compile(
        rf"(?:(?i:option|alternative|solution|approach|proposal) #?)?\(?{label}\s?[—–:.)-]+\s*(.{{3,}})"
    )
    listed = [line for text in page.under("Options") for line in text.split("\n")]
    headings = [section.title for section in page.sections[1:]]
    labelled = [line for line in (*headings, *page.prose) if re.match(rf"[\W\d]*{_LABEL}", line)]
    entries = [plain(block) for text in page.under("Options") for block in paragraphs(text)]
    lines = (*labelled, *(entry for entry in entries if not entry[:1].isdigit()), *listed)
    names = (spelled.match(plain(re.sub(r"^\s*(?:#+|[-*+]) ", "", line))) for line in lines)
    return next((_unstopped(split_sentences(name[1])[0]) for name in names if name), "")


def _without_a_decision(page: Page, title: str) -> str:
    """A title that says what is done stands alone. Background must not pass for the decision."""
    if len(title.split()) > 2 and (IMPERATIVE.match(title) or len(title.split()) > 5):
        return one_line(title, LIMIT)
    context = (sentence for text in page.under("Problem") for sentence in sentences(text))
    if background := next((sentence for sentence in context if _is_news(sentence, title)), ""):
        label = "背景：" if re.match(f"[{CJK}]", background) else "Context: "
        return fitted(f"{one_line(title, 100)}. {label}{background}")
    rest = (page.content(section) for section in page.sections[1:] if not _BOOKKEEPING.match(section.name))
    others = (sentence for text in (rest if page.sections[1:] else [page.body]) for sentence in sentences(text))
    return _summary(title, next((s for s in others if _is_news(s, title) and not BACKGROUND.search(s)), ""))


def _summary(title: str, sentence: str) -> str:
    """The title leads only where the sentence would not say what it is about, and there is room for both."""
    sentence, topic = fitted(re.sub(r"^And ", "", sentence)), content_words(title)
    if not sentence:
        return one_line(title, LIMIT)
    shared = len(topic & content_words(sentence))
    is_adrift = shared * 2 < len(topic) and (not shared or len(sentence.split()) < _FEW_WORDS)
    if (is_adrift or len(sentence.split()) < 3) and len(f"{title}: {sentence}") <= LIMIT:
        return f"{title}: {sentence}"
    return capitalised(sentence)


def fitted(sentence: str) -> str:
    """A long sentence loses its asides, then the clause that leads up to it, then its last clauses."""
    sentence = _unstopped(sentence)
    if len(sentence) > LIMIT:
        sentence = re.sub(r" \([^()]*\)", "", sentence)
    if len(sentence) > LIMIT and (opening := _OPENING_CLAUSE.match(sentence)):
        sentence = capitalised(_bare(sentence[opening.end() :]))
    if len(sentence) > LIMIT:
        ends = [found.start() for found in _CLAUSE.finditer(sentence) if LIMIT // 2 < found.start() <= LIMIT]
        # The ", and" of a list ends no clause.
        ends = [end for end in ends if not (sentence.startswith(", and", end) and "," in sentence[end - 30 : end])]
        sentence = _unstopped(sentence[: ends[-1]]) if ends else sentence
    return one_line(sentence, LIMIT)


def _bare(sentence: str) -> str:
    """Without the words that only lead up to it: "We will use X" is "Use X"."""
    rest = _LEAD_IN.sub("", re.sub(rf"^{_LABEL} ?[—–:-] ", "", sentence))
    return capitalised(rest) if rest != sentence else sentence


def _unstopped(sentence: str) -> str:
    return re.sub(r" (?:with|like|such as|because)$", "", sentence.strip().rstrip(" .,;:。："))


def _is_news(sentence: str, title: str) -> bool:
    return bool(content_words(sentence) - content_words(title))
