"""The option that a record picks from those that it lists, by its name."""

import re

from forge_tui.core.format.markdown import paragraphs, plain
from forge_tui.sources.deciding_sentences import decision_texts
from forge_tui.sources.page import Page
from forge_tui.sources.shortening import fitted, unstopped
from forge_tui.sources.summaries import LIMIT, capitalised, content_words, sentences, split_sentences
from forge_tui.sources.verbs import is_order

_CHOSEN = re.compile(r"(?i)^(?:chosen|selected) (?:option|solution|alternative)s?(?: is)?\W*?[:：\s]\s*(.+)")
_QUOTED = re.compile(r"""(?:".+?"|“.+?”|'.+?')(?=[^\w"]|$)""")
_LABEL = r"(?i:option|alternative|solution|approach|proposal) [#(]?([A-Z]|\d{1,2})\b(?:(?<=\(.)\))?"
_PICKS = re.compile(
    rf"(?:(?i:we(?: will| have|'ve)? (?:choose|chose|chosen|go with|went with|select(?:ed)?|adopt|use|implement"
    rf"|decided (?:on|for|to (?:go with|use|implement|adopt)))) {_LABEL}"
    rf"|{_LABEL}(?: \([^)]*\))? (?:is|was|has been) (?:chosen|selected|adopted|preferred)"
    rf"|(?i:(?:(?:^|\bwe(?: will|'ll)? )(?:proceed|go|move)|\bwe are (?:moving|going))(?: ahead| forward)? with)"
    rf" {_LABEL})"
)
_SUPPOSES = re.compile(r"(?i)(?:if|when|should|had|were)\b|.*\bwould\b")
_REVERSING = {"no", *content_words("not don't never without drop remove stop avoid")}
_STOCK_REASON = re.compile(r"(?i)(?:it |this )?(?:comes out be[st]{2}.*|resolves all forces\W*|see below\W*|\W*)")


def chosen_option(page: Page, title: str) -> str:
    """MADR's `Chosen option: "X", because Y`, or "Option 2 is chosen", with the option by its name."""
    decisions = decision_texts(page)
    blocks = (plain(paragraph[:2000]) for text in [*decisions, page.body] for paragraph in paragraphs(text))
    line = next((found[1] for block in blocks if (found := _CHOSEN.match(block))), "")
    opening = [sentence for text in decisions[:1] for sentence in list(sentences(text))[:3]]
    picks = (found for found in map(_PICKS.search, opening) if found and not _SUPPOSES.match(_claim(found.string)))
    if not line and (picked := next(picks, None)):
        name = _option_named(page, picked[1] or picked[2] or picked[3])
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
    beyond_title, left_out = _words(option) - _words(title), _words(title) - _words(option)
    stands_alone = shared >= 2 and len(option.split()) > (5 if is_order(capitalised(option)) else 7)
    # One word may turn the title round: "not", "drop", or another product.
    is_near = shared >= 2 and len(beyond_title) == 1
    varies_title = is_near and (len(left_out) <= 1 or not beyond_title.isdisjoint(_REVERSING))
    if not beyond_title or (is_near and not varies_title):
        choice = title
    elif stands_alone or varies_title or len(f"{title}: {option}") > LIMIT:
        choice = fitted(capitalised(option))
    else:
        choice = f"{title}: {option}"
    reason = "" if _STOCK_REASON.fullmatch(reason) else unstopped(reason.replace("(see below)", ""))
    whole = fitted(f"{choice}, because {reason}") if reason and len(choice) < LIMIT - 50 else ""
    if len(whole) > len(choice):
        return whole
    return fitted(choice)


def _claim(sentence: str) -> str:
    return sentence.partition(" because ")[0]


def _words(text: str) -> set[str]:
    return content_words(text) | set(re.findall(r"\bno\b|\d+", text.lower()))


def with_options_named(page: Page, sentence: str) -> str:
    """ "Go with option 2" says nothing to whoever has not read the list."""

    def named(label: re.Match[str]) -> str:
        name = _option_named(page, label[1])
        return f"“{name}”" if name and not content_words(name) <= content_words(sentence) else label[0]

    return re.sub(_LABEL, named, re.sub(rf"^{_LABEL} ?[—–:-] ", "", sentence), count=1)


def _option(page: Page, text: str) -> str:
    """Without its quotes and its number. A bare number is looked up."""
    text = unstopped(re.sub(r"\(see below\)|\s*\((?:#|(?i:option) )\w{1,2}\)", "", text))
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
    numbered = [line for text in page.under("Problem") for line in text.split("\n") if line.startswith("#")]
    lines = (*labelled, *(entry for entry in entries if not entry[:1].isdigit()), *listed, *numbered)
    names = (spelled.match(plain(re.sub(r"^\s*(?:#+|[-*+]) ", "", line))) for line in lines)
    return next((unstopped(split_sentences(name[1])[0]) for name in names if name), "")
