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
    "Lint": r"lint|format|^fmt|type-?check|^style$|^typing$",
    "Release": r"releas|publish|deploy|发布|部署",
}
_SAID = {"Test": "Run the tests"}
_SHELL = re.compile(r"|(?:ba|z)?sh|shell(?:-session)?|console|te?xt|powershell|bat|cmd")
_INSTALLS_A_PACKAGE = re.compile(
    r"\b(?:pipx?|pip3|npm|cargo|go|gem|brew|yarn|pnpm) (?:install|i|add|get|init|create) (?:-[gU] )?[\w@]"
)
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
        if (
            _has_steps(text)
            and not _is_for_users(page, section.title, text)
            and _job(page.stem if is_title and inner else section.title)
        ):
            title, reached = one_line(section.title.replace("`", "").strip("*: ")), section.end
            body = "\n".join(page.lines[section.start : section.end]).rstrip() + "\n"
            part = f"{title} ({len(drafts) + 1})" if title in drafts else title
            drafts[part] = Draft(page, HOW_TOS, "runbook", title, topic_summary("runbook", title, text), body, part)
    if not drafts:
        raise UnusableSource("it has no steps to build, test or release")
    return list(drafts.values())


def _has_steps(text: str) -> bool:
    """Samples in a programming language show how to use the product, and are no steps."""
    fences = re.findall(r"(?m)^\s*```+ ?(\S*)", text)[::2]
    return bool(commands(text) or any(map(_SHELL.fullmatch, fences)) or re.search(r"(?m)^\s*1[.)] ", text))


def _is_for_users(page: Page, title: str, text: str) -> bool:
    """A README tells users how to install the published package, which is not how its developers set up."""
    is_opening = page.file.stem.lower() == "readme" and re.search(r"(?i)install|quick ?start|getting started", title)
    return bool(is_opening and _INSTALLS_A_PACKAGE.search(text) and "git clone" not in text[:1000])


def read_tasks(page: Page) -> list[Draft]:
    runner, parse = RUNNERS[page.file.name.lower()]
    if manager := re.search(r'"packageManager"\s*:\s*"(pnpm|yarn|bun)', page.body):
        runner = f"{manager[1]} run"
    tasks, drafts = parse(page.body), _pytest(page) if page.file.suffix in (".toml", ".ini") else []
    for job in (job for job in _JOBS if not any(draft.part == job for draft in drafts)):
        if names := sorted((name for name in tasks if _job(name) == job), key=len)[:8]:
            calls = "\n".join(f"{runner} {name}" for name in names)
            definitions = "\n".join(tasks[name] for name in names)
            body = f"## Steps\n\n```sh\n{calls}\n```\n\nAs `{page.path}` defines them:\n\n````\n{definitions}\n````\n"
            summary = f"{_SAID.get(job, job)}: {'; '.join(f'{runner} {name}' for name in names[:3])}"
            title = f"{job} with {runner.split()[0]}"
            drafts.append(Draft(page, HOW_TOS, "runbook", title, summary, body, job, anchors=[page.path]))
    if not drafts:
        raise UnusableSource("it has no task to build, test or release")
    return drafts


def _pytest(page: Page) -> list[Draft]:
    """The ordinary test run has no task of its own where pytest or tox is merely configured."""
    settings = re.search(r"(?m)^\[(?:tool\.)?pytest[\w.]*\](?:\n[^\[\n].*)*", page.body)
    has_tox = re.search(r"(?m)^\[(?:tool\.)?tox\]", page.body) and re.search(r"\b(?:pytest|unittest)\b", page.body)
    prefix = (
        "uv run "
        if re.search(r"(?m)^\[tool\.uv\b", page.body)
        else "poetry run "
        if "[tool.poetry" in page.body
        else ""
    )
    calls = [prefix + call for call, is_set_up in (("pytest", settings), ("tox", has_tox)) if is_set_up]
    if not calls or _tox(page.body).keys() & {"test", "tests"}:
        return []
    body = "## Steps\n\n```sh\n" + "\n".join(calls) + "\n```\n"
    if has_tox:
        body += "\n`tox` runs all its environments.\n"
    if settings:
        body += f"\nAs `{page.path}` sets pytest up:\n\n````\n{settings[0]}\n````\n"
    return [Draft(page, HOW_TOS, "runbook", "Run the tests", f"Run the tests: {'; '.join(calls)}", body, "Test")]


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
    found = re.finditer(r"(?m)^\[(?:testenv:|tool\.tox\.env\.)([\w-]+)\](?:\n[^\[\n].*)*", text)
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
    **dict.fromkeys(("tox.ini", "pytest.ini", "pyproject.toml"), ("tox -e", _tox)),
    "noxfile.py": ("nox -s", _nox),
}
