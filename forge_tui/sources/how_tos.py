"""A first answer where nothing else is written down: how to build, test and release."""

import json
import re
from collections.abc import Callable

from forge_tui.core.format.text import one_line
from forge_tui.sources.classify import topic_summary
from forge_tui.sources.draft import HOW_TOS, Draft
from forge_tui.sources.page import Page, UnusableSource
from forge_tui.sources.summaries import commands

_JOBS = {
    "Set up": r"install|set ?up|bootstrap|getting started|quick ?start|develop|^dev$|^deps$|安装|开发",
    "Build": r"build|compil|^dist$|构建|编译",
    "Test": r"\btest|^check$|^e2e|测试",
    "Lint": r"lint|format|^fmt|type-?check",
    "Release": r"releas|publish|deploy|发布|部署",
}
Tasks = dict[str, str]
"""Each task's name, and its definition."""


def read_guide(page: Page) -> list[Draft]:
    drafts: dict[str, Draft] = {}
    reached = 0
    for section in page.sections:
        is_title = section.start == page.sections[0].start and bool(page.heading)
        text = page.content(section)
        inner = [other for other in page.sections if section.start < other.start < section.end]
        # "Development" gives way to the "Build" and "Test" under it.
        if section.start < reached or len({_job(other.title) for other in inner} - {None}) > 1:
            continue
        has_steps = commands(text) or re.search(r"(?m)^\s*(?:```|1[.)] )", text)
        if has_steps and _job(page.stem if is_title and inner else section.title):
            title, reached = one_line(section.title.replace("`", "").strip("*: ")), section.end
            body = "\n".join(page.lines[section.start : section.end]).rstrip() + "\n"
            part = f"{title} ({len(drafts) + 1})" if title in drafts else title
            drafts[part] = Draft(page, HOW_TOS, "runbook", title, topic_summary("runbook", title, text), body, part)
    if not drafts:
        raise UnusableSource("it has no steps to build, test or release")
    return list(drafts.values())


def read_tasks(page: Page) -> list[Draft]:
    runner, parse = RUNNERS[page.file.name.lower()]
    if manager := re.search(r'"packageManager"\s*:\s*"(pnpm|yarn|bun)', page.body):
        runner = f"{manager[1]} run"
    tasks, drafts = parse(page.body), []
    for job in _JOBS:
        if names := sorted((name for name in tasks if _job(name) == job), key=len)[:8]:
            calls = "\n".join(f"{runner} {name}" for name in names)
            definitions = "\n".join(tasks[name] for name in names)
            body = f"## Steps\n\n```sh\n{calls}\n```\n\nAs `{page.path}` defines them:\n\n````\n{definitions}\n````\n"
            summary = f"{job}: {'; '.join(f'{runner} {name}' for name in names[:3])}"
            title = f"{job} with {runner.split()[0]}"
            drafts.append(Draft(page, HOW_TOS, "runbook", title, summary, body, job, anchors=[page.path]))
    if not drafts:
        raise UnusableSource("it has no task to build, test or release")
    return drafts


def _job(name: str) -> str | None:
    return next((job for job, words in _JOBS.items() if re.search(words, name, re.IGNORECASE)), None)


def _recipes(text: str) -> Tasks:
    found = re.finditer(r"(?m)^@?([A-Za-z][\w-]*)(?: [^:=\n]*(?:=\S+)?)?:(?![:=]).*(?:\n[ \t]+\S.*)*", text)
    return {recipe[1]: recipe[0] for recipe in found}


def _scripts(text: str) -> Tasks:
    try:
        scripts = json.loads(text)["scripts"].items()
    except json.JSONDecodeError as error:
        raise UnusableSource(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    return {name: f"{name}: {script}" for name, script in scripts if not re.match(r"pre|post", name)}


def _taskfile(text: str) -> Tasks:
    found = re.finditer(r"(?m)^  ([\w:-]+):(?: .*)?(?:\n   +.*)*$", text.partition("tasks:\n")[2])
    return {task[1]: task[0] for task in found}


def _tox(text: str) -> Tasks:
    found = re.finditer(r"(?m)^\[testenv:([\w-]+)\](?:\n[^\[\n].*)*", text)
    return {environment[1]: environment[0] for environment in found}


def _nox(text: str) -> Tasks:
    found = re.finditer(r"(?m)^@(?:nox\.)?session.*\ndef (\w+).*(?:\n[ \t]+.*)*", text)
    return {session[1]: session[0] for session in found}


RUNNERS: dict[str, tuple[str, Callable[[str], Tasks]]] = {
    **dict.fromkeys(("makefile", "gnumakefile"), ("make", _recipes)),
    **dict.fromkeys(("justfile", ".justfile"), ("just", _recipes)),
    **dict.fromkeys(("taskfile.yml", "taskfile.yaml"), ("task", _taskfile)),
    "package.json": ("npm run", _scripts),
    "composer.json": ("composer run", _scripts),
    "tox.ini": ("tox -e", _tox),
    "noxfile.py": ("nox -s", _nox),
}
