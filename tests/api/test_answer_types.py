"""Views are dumped from models and read back from the index, where mypy cannot follow. So real answers are checked."""

import inspect
import types
import typing

import pytest
import yaml

from forge_tui.core.actor import Actor
from forge_tui.demo.build import build_demo
from forge_tui.forge import Forge

METHODS = {name: method for name, method in inspect.getmembers(Forge, inspect.isfunction) if name[0] != "_"}


def faults(value, kind, at):
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if typing.is_typeddict(kind):
        hints = typing.get_type_hints(kind)
        if not isinstance(value, dict) or not kind.__required_keys__ <= value.keys() <= hints.keys():
            return [f"{at}: {set(value or ()) ^ hints.keys()}"]
        return [fault for key in value for fault in faults(value[key], hints[key], f"{at}.{key}")]
    if origin in (typing.Union, types.UnionType):
        return min((faults(value, part, at) for part in parts), key=len)
    if origin is list and isinstance(value, list):
        return [fault for entry in value for fault in faults(entry, parts[0], f"{at}[]")]
    if origin is dict and isinstance(value, dict):
        return faults([*value], list[parts[0]], at) + faults([*value.values()], list[parts[1]], at)
    fits = (
        value in parts
        if origin is typing.Literal
        else isinstance(value, int | float if kind is float else origin or kind)
    )
    return [] if fits else [f"{at}: {value!r} is no {kind}"]


@pytest.mark.parametrize("name", METHODS)
def test_no_method_answers_with_an_untyped_dict(name):
    assert "Any" not in str(typing.get_type_hints(METHODS[name])["return"])


def test_the_answers_about_a_full_store_have_the_types_that_they_claim(tmp_path):
    forge, found = Forge(build_demo(tmp_path / "shop"), Actor.human()), []

    def ask(name, *args, **options):
        answer = getattr(forge, name)(*args, **options)
        found.extend(faults(answer, typing.get_type_hints(METHODS[name])["return"], name))
        return answer

    for name in [
        "map",
        "due",
        "check",
        "health",
        "digest",
        "rules",
        "tour",
        "history",
        "evaluate",
        "packs",
        "resume_task",
        "scan_conflicts",
    ]:
        ask(name)
    for item in ask("items")["items"]:
        for name in ("show", "links", "places", "staleness"):
            ask(name, item["id"])
        ask("recall", item["title"], item["related_files"], explain=True)
    for candidate in ask("inbox")["items"]:
        for name in ("dossier", "editable", "versions"):
            ask(name, candidate["id"])
    for conflict in ask("conflicts", everything=True)["items"]:
        ask("conflict", conflict["id"])
    card = next(chore for chore in ask("chores")["items"] if chore["kind"] == "card")
    ask("answer_chores", [{"id": card["id"], "cues": ["send it again"]}])
    ask("chore_batch")
    ask("tasks", everything=True)
    ask("log_entry", ask("note", "The build was slow")["ids"][0])
    ask("why", "src/payments/webhooks.py")
    ask("context", "retry webhooks")
    ask("consult", "retry webhooks")
    ask("deposit", {"summary": "Nothing much"}, note=True)
    ask("forget", item["id"], "A trial", dry_run=True)
    forge.close()
    assert found == []


def test_an_answer_with_a_warning_is_plain_data(project):
    project.add("C1", "Never log request bodies", role="constraint", related_files=["src"])
    assert "C1 is a rule that may apply here" in yaml.safe_dump(project.forge.knowledge_on(["src/a.py"]), width=200)
