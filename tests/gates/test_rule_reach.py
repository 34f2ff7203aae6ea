"""Where a rule applies, and what a hit carries."""

import pytest

from forge_tui.gates.budget import tokens
from tests.gates.deposits import RETRY, body

SOURCE = {"path": ".cursor/rules/py.mdc", "part": "Modules"}


def test_a_rule_files_glob_over_a_language_is_a_condition_and_no_evidence(project):
    project.add("D1", "Each payment provider has one module", related_files=["**/*.py"], source=SOURCE)
    assert project.recall("change the heading font", "src/web/page.py") == []
    assert project.recall("add a payment provider module", "src/pay/new.py") == ["D1"]
    assert project.recall("add a payment provider module", "web/new.ts") == []


def test_such_a_rule_is_not_warned_of_everywhere_and_binds_once_confirmed(project):
    project.add("C1", "Never use a bare except", role="constraint", related_files=["src/**/*.py"], source=SOURCE)
    assert project.forge.recall("change the heading font", ["src/page.py"]) == {"hits": [], "leads": [], "warnings": []}
    project.forge.confirm(["C1"])
    assert project.recall("change the heading font", "src/page.py") == ["C1"]


def test_many_unconfirmed_rules_get_one_short_warning(project):
    for number in range(20):
        project.add(f"C{number:02}", f"Never do thing {number}", role="constraint", related_files=["src/pay"])
    (warning,) = project.forge.recall("", ["src/pay/a.py"])["warnings"]
    assert warning == "Rules that may apply here wait for a person's confirmation: C00, C01, C02 and 2 more."


def test_an_exclusion_takes_files_out_everywhere(project):
    project.add("C1", "Never use assert", role="constraint", related_files=["api/**/*.py", "!api/**/test_*.py"])
    for path in ("api/a.py", "api/test_a.py"):
        project.write(path, "assert a\n")
    project.commit()
    project.forge.confirm(["C1"])
    assert (project.recall("", "api/a.py"), project.recall("", "api/test_a.py")) == (["C1"], [])
    assert project.forge.why("api/test_a.py")["items"] == project.forge.due()["items"] == []
    assert project.forge.file_tree()["api/test_a.py"] == 0
    project.forge.graduate("C1", "forbid", "assert")
    assert [problem["file"] for problem in project.forge.check()["problems"]] == ["api/a.py"]


def test_braces_nest_in_a_typed_list_of_globs(project):
    project.add("D1", "Sizes are in rem", related_files="web/**/*.{css,{ts,tsx}}, lib")
    assert project.recall("", "web/a/b.tsx") == project.recall("", "lib/c.py") == ["D1"]


def test_a_rule_for_a_kind_of_task_is_found_by_it_and_is_not_on_the_map(project):
    project.add("C1", "Skip the changelog", role="constraint", applies_when={"task": "cutting a hotfix release"})
    project.forge.confirm(["C1"])
    assert project.forge.map()["constraints"] == []
    assert project.recall("cut a hotfix release") == ["C1"]


def test_a_hit_has_the_passage_that_decides_and_a_budget_takes_that_first(project):
    steps = "\n".join(f"- give up on try number {n} of the webhook" for n in range(3))
    project.add("D1", RETRY, body(f"We will **stop** early:\n\n{steps}"))
    answer = project.forge.recall("retry a webhook")
    assert answer["hits"][0]["passage"].startswith(
        "We will stop early: give up on try number 0 of the webhook; give up"
    )
    cut = project.forge.recall("retry a webhook", tokens=tokens(answer) - 1)
    assert ([hit["passage"] for hit in cut["hits"]], cut["warnings"]) == ([""], ["Over the budget: passages."])


@pytest.mark.parametrize(
    "anchor, topics, hits", [("src/pay", 3, 3), ("src/pay", 4, 0), ("**", 1, 0), ("src/**/*", 1, 0)]
)
def test_a_rule_files_place_brings_its_topics_up_only_if_it_is_narrow_and_they_are_few(project, anchor, topics, hits):
    for number in range(topics):
        project.add(f"D{number}", f"Ledgers balance in step {number}", related_files=[anchor], source=SOURCE)
    assert len(project.recall("change the heading font", "src/pay/a.py")) == hits
    assert "D0" in project.recall("ledgers balance in step", "src/pay/a.py")


def test_brackets_in_a_glob_are_a_choice_or_a_name(project):
    project.add("D1", "Handlers are thin", related_files=["api/[ab].*", "web/[id]/*.ts"])
    assert [project.recall("", path) for path in ("api/b.py", "web/[id]/x.ts", "api/c.py")] == [["D1"], ["D1"], []]
