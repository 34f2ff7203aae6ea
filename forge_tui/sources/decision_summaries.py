"""One line that states what a record decides, in the record's own words."""

import re

from forge_tui.core.format.markdown import plain
from forge_tui.core.format.text import CJK, one_line
from forge_tui.sources.chosen_options import chosen_option, with_options_named
from forge_tui.sources.deciding_sentences import DECIDES, deciding_sentences
from forge_tui.sources.page import Page
from forge_tui.sources.shortening import bare, fitted, unstopped
from forge_tui.sources.summaries import LIMIT, capitalised, content_words, sentences
from forge_tui.sources.verbs import is_order

_ABOUT_THE_RECORD = re.compile(r"(?i)\b(?:adr|decision record|about|describes?|documents?|discuss\w*)\b")
_COMMENT = re.compile(r"(?i)(?:it|this) (?:is|was|has|makes|allows|gives|will)\b|because\b|.*\b(?:diagram|below)\b")
# Words that any decision could use, and that therefore tell nothing of this one.
_STOCK_WORDS = content_words(
    "would like suggest propose plan should need change way method approach new simple major add implement introduce"
)
_FEW_WORDS = 14


def decision_summary(page: Page, title: str) -> str:
    if stated := _stated(page):
        return _summary(title, stated)
    summary = chosen_option(page, title) or _decided(page, title) or one_line(title, LIMIT)
    return _with_context(page, title) if summary == title and _is_too_short(title) else summary


def _stated(page: Page) -> str:
    """A `description` mostly names the topic, and counts only if it reads as a decision."""
    description = plain(page.field("description"))
    decides = (is_order(description) or DECIDES.search(description)) and not _ABOUT_THE_RECORD.search(description)
    return plain(page.field("summary", "decision")) or (bare(description) if decides else "")


def _decided(page: Page, title: str) -> str:
    for first, *rest in deciding_sentences(page, title):
        sentence = _with_its_sequel(bare(with_options_named(page, first)), rest, title)
        if _news(sentence, title) or (is_order(sentence) and len(sentence.split()) > 2):
            return _summary(title, sentence)
    return ""


def _with_its_sequel(sentence: str, rest: list[str], title: str) -> str:
    """ "Adopt a hybrid design" needs the sentence that says which."""
    news, length = _news(sentence, title) - _STOCK_WORDS, len(sentence.split())
    sequel = next((other for other in rest[:2] if _news(other, sentence) and not _COMMENT.match(other)), "")
    if not sequel or len(news) > 3 or length > 12:
        return sentence
    both = f"{unstopped(sentence)}. {sequel}"
    if not news and not is_order(sentence):
        return both if len(both) <= LIMIT else bare(sequel)
    return both if sequel == rest[0] and (length < 6 or len(both) <= LIMIT) else sentence


def _is_too_short(title: str) -> bool:
    return len(title.split()) < 3 and len(re.findall(f"[{CJK}]", title)) < 5


def _with_context(page: Page, title: str) -> str:
    """A word or two cannot tell a record from the next. The label keeps background from passing for the decision."""
    said = (sentence for text in [*page.under("Problem")] or [page.body] for sentence in sentences(text))
    background = next((sentence for sentence in said if _news(sentence, title)), "")
    label = "背景：" if re.match(f"[{CJK}]", background) else "Context: "
    return fitted(f"{title}. {label}{background}") if background else title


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


def _news(sentence: str, title: str) -> set[str]:
    return content_words(sentence) - content_words(title)
