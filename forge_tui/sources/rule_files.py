"""Reading the files that instruct coding agents: one item a topic."""

import re

from forge_tui.core.format.markdown import has_text, paragraphs, plain
from forge_tui.core.format.text import one_line, split_commas
from forge_tui.core.model.source_groups import RULE_FILE
from forge_tui.sources.classify import role_of, topic_summary
from forge_tui.sources.draft import RULES, Draft
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.repository_tree import area_name, folder_scope
from forge_tui.sources.topics import Topic, topics_of

_ABOUT_THE_FILE = re.compile(r"(?i)\b(?:agents?|claude|gemini|copilot|cursor(?:rules)?)\b")


def read_rules(page: Page) -> list[Draft]:
    if not has_text(re.sub(r"(?m)^@\S+\s*$", "", page.body)):
        raise UnusableSource("it holds no rules of its own")
    anchors, subject = anchors_of(page), _subject(page)
    topics = topics_of(page)
    preface = topics.pop(0).text + "\n" if len(topics) > 1 and _is_preface(topics[0]) else ""
    drafts = []
    for topic in topics:
        role = role_of(topic.title, topic.text)
        title = _title(topic, subject) or page.file.name
        summary = topic_summary(role, title, topic.text)
        draft = Draft(page, RULES, role, title, summary, preface + topic.text, topic.part or None, anchors=anchors)
        draft.scope, preface = _scope(page, anchors), ""
        drafts.append(draft)
    return drafts


def anchors_of(page: Page) -> list[str]:
    """The files that a rule file applies to: its globs, or the folder that it lies in."""
    folder = _folder(page)
    globs = (glob.strip("\"' ") for glob in split_commas(_unbracketed(page.field("globs", "applyto", "paths"))))
    globs = (glob.replace("\\", "/").removeprefix("./").strip("/") for glob in globs)
    usable = [glob for glob in globs if glob and ".." not in glob.split("/") and glob not in ("*", "**", "**/*")]
    if not folder:
        return usable
    inside = (glob if "/" in glob else f"**/{glob}" for glob in usable)
    return [glob if glob.startswith(f"{folder}/") else f"{folder}/{glob}" for glob in inside] or [folder]


def _unbracketed(text: str) -> str:
    return text[1:-1] if text.startswith("[") and text.endswith("]") else text


def _folder(page: Page) -> str:
    found = RULE_FILE.fullmatch(page.path)
    return (found["folder"] or "") if found else ""


def _scope(page: Page, anchors: list[str]) -> str:
    if folder := _folder(page):
        return folder_scope(folder)
    areas = {area_name(re.split(r"[*?{\[]", glob)[0].rpartition("/")[0]) for glob in anchors}
    return (areas.pop() if len(areas) == 1 else "") or "project"


def _subject(page: Page) -> str:
    """What the whole file is about, if it is about less than the project."""
    if re.fullmatch(r"(?i)agents?|claude|gemini|copilot-instructions|\.\w+", page.stem):
        return _folder(page).rpartition("/")[2]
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
