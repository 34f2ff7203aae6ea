"""Reading the files that instruct coding agents: one item a topic."""

import re
from dataclasses import replace

from forge_tui.core.format.markdown import has_text, paragraphs, plain
from forge_tui.core.format.text import one_line
from forge_tui.sources.classify import role_of, topic_summary
from forge_tui.sources.draft import RULES, Draft
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.rule_activation import Activation, activation_of, folder_of
from forge_tui.sources.rule_includes import without_includes
from forge_tui.sources.topics import Topic, topics_of

TOOL_LOG = re.compile(r"(?s)<(claude-mem-context)>.*?(?:</\1>|\Z)")
_ABOUT_THE_FILE = re.compile(r"(?i)\b(?:agents?|claude|gemini|copilot|cursor(?:rules)?)\b")


def read_rules(page: Page, activation: Activation | None = None) -> list[Draft]:
    """An included file has the `activation` of the file that includes it."""
    if has_text(by_people := TOOL_LOG.sub("", page.body)):
        page = replace(page, body=by_people)
    if not has_text(without_includes(page.body)):
        raise UnusableSource("it holds no rules of its own")
    activation, subject = activation or activation_of(page), _subject(page)
    topics = topics_of(page)
    preface = topics.pop(0).text + "\n" if len(topics) > 1 and _is_preface(topics[0]) else ""
    drafts = []
    for topic in topics:
        role = role_of(topic.title, topic.text)
        title = _title(topic, subject) or (page.heading if len(topics) == 1 else "") or page.file.name
        summary = topic_summary(role, title, topic.text)
        draft = Draft(page, RULES, role, title, summary, preface + topic.text, topic.part or None, preface=preface)
        draft.anchors, draft.scope, draft.fields = activation.anchors, activation.scope, activation.fields
        drafts.append(draft)
        preface = ""
    return drafts


def is_about_everything(page: Page) -> bool:
    return bool(re.fullmatch(r"(?i)agents?(?:\.override)?|claude|gemini|copilot-instructions|\.\w+", page.stem))


def _subject(page: Page) -> str:
    """What the whole file is about, if it is about less than the project."""
    if is_about_everything(page):
        return folder_of(page.path).rpartition("/")[2]
    heading = re.sub(r"(?i)(?: (?:rules|guidelines|best practices|conventions|instructions))\b.*", "", page.heading)
    name = re.sub(r"[-_]+", " ", page.stem.removesuffix(".instructions")).strip("0123456789 ")
    return one_line(heading, 40) if heading and not _ABOUT_THE_FILE.search(heading) else name.capitalize()


def _title(topic: Topic, subject: str) -> str:
    """A heading such as "Testing" is too little once it stands alone."""
    *outer, _ = topic.part.split(" / ")
    has_parent = outer and topic.part != topic.title
    context = subject or (outer[-1] if has_parent and len(topic.title.split()) < 3 else "")
    if not topic.title or context.lower() in topic.title.lower():
        return topic.title or context
    return f"{context} – {topic.title}"


def _is_preface(topic: Topic) -> bool:
    """An opening that only introduces the file goes with the first topic."""
    blocks = [plain(paragraph) for paragraph in paragraphs(topic.text)]
    demands = re.search(r"(?i)\b(?:must|never|always|do not|don't)\b", topic.text)
    return (
        not topic.part and len(blocks) <= 1 and len("".join(blocks)) < 300 and not demands and "```" not in topic.text
    )
