"""When a rule file applies, as the agent that reads it defines that."""

import re
from typing import Literal, NamedTuple

from forge_tui.core.errors import Json
from forge_tui.core.format.text import one_line, split_commas
from forge_tui.core.model.document_kinds import RULE_FILE
from forge_tui.sources.page import Page
from forge_tui.sources.repository_tree import area_name, folder_scope

Mode = Literal["always", "by glob", "on request", "manual"]
# Windsurf's `trigger`, and Kiro's `inclusion`.
_STATED: dict[str, Mode] = {
    "always_on": "always",
    "always": "always",
    "glob": "by glob",
    "filematch": "by glob",
    "model_decision": "on request",
    "auto": "on request",
    "manual": "manual",
}
_EVERYTHING = ("*", "**", "**/*")
_MAX_CONCEPTS = 12
_PLAIN_WORDS = re.compile(r"(?i)only|when|this|that|these|with|from|rules?|appl(?:y|ies)|used?|should|about|into|your")


class Activation(NamedTuple):
    mode: Mode
    anchors: list[str]
    scope: str
    task: str = ""

    @property
    def fields(self) -> Json:
        """The item's keys for it, besides its anchors and scope."""
        if self.mode == "on request":
            words = (word for word in re.findall(r"[^\W_]{4,}", self.task.lower()) if not _PLAIN_WORDS.fullmatch(word))
            return {"applies_when": {"task": self.task}, "concepts": list(dict.fromkeys(words))[:_MAX_CONCEPTS]}
        return {"index": False} if self.mode == "manual" else {}


def activation_of(page: Page) -> Activation:
    mode, folder = _mode(page), folder_of(page.path)
    anchors = anchors_of(page) if mode == "by glob" else [folder] if folder and mode == "always" else []
    task = one_line(page.field("description") or page.heading or page.stem, 300) if mode == "on request" else ""
    return Activation(mode, anchors, folder_scope(folder) if folder else _scope(anchors), task)


def _mode(page: Page) -> Mode:
    if stated := _STATED.get(page.field("trigger", "inclusion").lower()):
        return "manual" if stated == "by glob" and not _globs(page) else stated
    if page.field("alwaysapply").lower() == "true":
        return "always"
    if _globs(page):
        return "by glob"
    # Cursor and Copilot leave such a file to the agent's choice, or with no description to the user's.
    is_cursors = page.front and (page.path.endswith(".mdc") or ".cursor/rules/" in page.path)
    if is_cursors or page.path.endswith(".instructions.md"):
        return "on request" if page.field("description") else "manual"
    return "always"


def anchors_of(page: Page) -> list[str]:
    """The files that a rule file's globs stand for, within its folder. Those to leave out come last, after a `!`."""
    folder, globs = folder_of(page.path), _globs(page)
    wanted = [glob for glob in globs if not glob.startswith("!")]
    wanted = [] if set(wanted) & set(_EVERYTHING) else [_within(folder, glob) for glob in wanted]
    unwanted = [f"!{_within(folder, glob[1:])}" for glob in globs if glob.startswith("!")]
    everything = [folder] if folder else ["**"] if unwanted else []
    return [*(wanted or everything), *unwanted]


def folder_of(path: str) -> str:
    found = re.fullmatch(RULE_FILE, path)
    return (found["folder"] or "") if found else ""


def _globs(page: Page) -> list[str]:
    typed = page.field("globs", "applyto", "paths", "filematchpattern")
    globs = []
    for entry in split_commas(typed[1:-1] if typed.startswith("[") and typed.endswith("]") else typed):
        entry = entry.strip("\"' ").replace("\\", "/")
        glob = entry.removeprefix("!").removeprefix("./").strip("/")
        if glob and ".." not in glob.split("/"):
            globs.append(f"!{glob}" if entry.startswith("!") else glob)
    return globs


def _within(folder: str, glob: str) -> str:
    if not folder or glob.startswith(f"{folder}/"):
        return glob
    return f"{folder}/{glob}" if "/" in glob else f"{folder}/**/{glob}"


def _scope(anchors: list[str]) -> str:
    wanted = (glob for glob in anchors if not glob.startswith("!"))
    areas = {area_name(re.split(r"[*?{\[]", glob)[0].rpartition("/")[0]) for glob in wanted}
    return (areas.pop() if len(areas) == 1 else "") or "project"
