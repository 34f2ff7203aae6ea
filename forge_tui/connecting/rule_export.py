"""The confirmed constraints as an agent's own rules, for cloud agents and colleagues who do not have the program."""

import json
import re
from collections.abc import Iterator

from forge_tui.connecting.agent_files import planned, read_text
from forge_tui.connecting.file_edits import MARKS, NAME, Edit, block
from forge_tui.core.errors import BadFile, Problem
from forge_tui.core.format.markdown import section_text
from forge_tui.core.format.secrets import mask_secrets
from forge_tui.core.format.text import one_line, printable
from forge_tui.core.layout import KNOWLEDGE, Location
from forge_tui.core.model.exported_rules import RULE_FOLDERS, RULES_MARKS, SHARED_FILES, rule_path
from forge_tui.core.model.item import Item
from forge_tui.core.model.lifecycle import has_expired
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.index.anchors import excluded, included, is_glob

_ORIGIN = f"From .forge/ by `{NAME} export --rules`. Change the rule there, and not here."
_KEEPER = ".exported"
"""It marks the folder as kept current, also while there is no rule to put in it."""
_LONGEST = 1500


def exported_for(location: Location) -> list[str]:
    """The agents whose rules have been exported. Of those that share a file, the first stands for all."""
    in_folders = [agent for agent, (folder, _) in RULE_FOLDERS.items() if (location.root / folder / _KEEPER).exists()]
    by_file = {path: agent for agent, path in reversed(SHARED_FILES.items())}
    return in_folders + [agent for path, agent in by_file.items() if _has_rules(location, path)]


def _has_rules(location: Location, path: str) -> bool:
    try:
        return RULES_MARKS[0] in read_text(location, path)
    except BadFile:
        return False


def rule_changes(store: Snapshot, agent: str, removing: bool = False) -> dict[str, bytes]:
    """The files that are not as they should be, with their new content."""
    location, rules = store.location, [] if removing else list(_rules(store))
    if agent in SHARED_FILES:
        lines = [_listed(location, view) for view, _ in rules if view["source"] != SHARED_FILES[agent]]
        content = "\n".join(["## Confirmed rules", "", f"<!-- {_ORIGIN} -->", *lines])
        return planned(location, {SHARED_FILES[agent]: [block(content, *RULES_MARKS)]}, removing)
    folder, ending = RULE_FOLDERS[agent]
    present = [f"{folder}/{file.name}" for file in (location.root / folder).glob(f"*{ending}")]
    texts = {path: "" for path in present if _ORIGIN in read_text(location, path)}
    texts |= {rule_path(agent, view["id"]): _rule_file(location, agent, view, body) for view, body in rules}
    texts[f"{folder}/{_KEEPER}"] = "" if removing else f"{_ORIGIN}\n"
    return planned(location, {path: [_becomes(text)] for path, text in texts.items()}, False)


def outdated_rules(store: Snapshot) -> Iterator[Problem]:
    for agent in exported_for(store.location):
        try:
            for path in rule_changes(store, agent):
                why = "This export no longer matches the confirmed constraints."
                yield Problem(path, 1, why, f"Run `{NAME} check --fix`, and commit what it writes.")
        except BadFile as error:
            yield error.problem


def _becomes(text: str) -> Edit:
    return lambda _text, _removing: text


def _rules(store: Snapshot) -> Iterator[tuple[ItemView, str]]:
    today = store.now.date().isoformat()
    for item in sorted(store.all(Item, KNOWLEDGE), key=lambda item: item.id):
        view = item.view()
        is_in_force = item.role == "constraint" and not view["withheld"] and not has_expired(view["expires_at"], today)
        if is_in_force and not view["private"] and not view["from_pack"]:
            yield view, item.body


def _inert(text: str) -> str:
    """In a rule file, `@path` reads that file in, and a comment's marks could end ours."""
    text = printable(mask_secrets(text)).replace("<!--", "&lt;!--")
    return re.sub(r"(?<![^\s(])@(?=[\w~/.])", r"\\@", text)


def _globs(location: Location, view: ItemView) -> list[str]:
    def spelled(anchor: str) -> list[str]:
        if is_glob(anchor):
            return [anchor if "/" in anchor else f"**/{anchor}"]
        place = location.root / anchor
        if place.is_dir():
            return [f"{anchor}/**"]
        return [anchor] if place.suffix or place.is_file() else [f"{anchor}/**", f"{anchor}.*"]

    return [one_line(glob) for anchor in included(view["related_files"]) for glob in spelled(anchor)]


def _limits(view: ItemView) -> str:
    """What no agent's front matter can say."""
    limits = [f"Not for {', '.join(files)}."] if (files := excluded(view["related_files"])) else []
    limits += [f"Only when {key}: {value}." for key, value in view["applies_when"].items()]
    if not view["related_files"] and "project" not in view["scope"]:
        limits.append(f"For {', '.join(view['scope'])}.")
    return one_line(" ".join(limits))


def _listed(location: Location, view: ItemView) -> str:
    globs = ", ".join(f"`{glob}`" for glob in _globs(location, view))
    where = f"In {globs}: " if globs else ""
    return _inert(f"- {where}{one_line(view['summary'])} ({view['id']}) {_limits(view)}".rstrip())


def _rule_file(location: Location, agent: str, view: ItemView, body: str) -> str:
    globs = _globs(location, view)
    front = {
        "claude": f"paths: {json.dumps(globs, ensure_ascii=False)}" if globs else "",
        "copilot": f"applyTo: {json.dumps(','.join(globs) or '**', ensure_ascii=False)}",
        "cursor": f"globs: {', '.join(globs)}\nalwaysApply: false" if globs else "alwaysApply: true",
    }[agent]
    rule = re.sub(r"\A#.*\n", "", (section_text(body, "Rule") or body).strip()).strip()
    if len(rule) > _LONGEST:
        rule = f"{one_line(rule, _LONGEST)}\n\nThe rest is in {view['path']}."
    parts = [f"# {one_line(view['summary'])} ({view['id']})", "" if rule == view["summary"] else rule, _limits(view)]
    text = "\n\n".join([MARKS[0], f"<!-- {_ORIGIN} -->", *(_inert(part) for part in parts if part), MARKS[1]])
    return f"---\n{front}\n---\n\n{text}\n" if front else f"{text}\n"
