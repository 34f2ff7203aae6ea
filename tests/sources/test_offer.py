import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.source_groups import source_group
from tests.sources.documents import adr, imported, write

WHY = """# Why Shop?

## Why no cache?

People ask for one now and then, and we have tried two. The reason for this is that prices change by the minute.

## See also

The handbook has more to say on this, and so has the list of talks that we gave at all those conferences.
"""
FILES = {
    "docs/adr/0001-mail.md": adr("Mail"),
    "docs/why.md": WHY,
    "AGENTS.md": "## Money\n\nNever use a float for money.\n",
    "Makefile": "test:\n\tpytest\n",
}
FIX = "Fix the crash in {}\n\nThe worker crashed because the pool was closed before the last batch of {} had been sent."


def fix(project, path):
    project.write(path, "pass\n")
    project.git("add", path)
    project.git("commit", "-m", FIX.format(path, path))
    return project.git("rev-parse", "HEAD").strip()


def offered(project):
    return {found.key: found for found in project.forge.discover()}


def test_each_source_has_a_count_and_a_sample_and_the_best_come_first(project):
    write(project, FILES)
    fix(project, "src/mail.py")
    assert [(key, found.items, found.sample, found.ticked) for key, found in offered(project).items()] == [
        ("records:docs/adr", 1, ["Mail"], True),
        ("design", 1, ["Why no cache?"], False),
        ("rules", 1, ["Money"], True),
        ("how-tos", 1, ["Test with make"], False),
        ("lessons", 1, ["Fix the crash in src/mail.py"], False),
    ]


def test_any_set_of_sources_arrives_in_one_commit_and_in_its_groups(project):
    write(project, FILES)
    head = fix(project, "src/mail.py")
    items = project.forge.import_documents(sources=list(offered(project)))["imported"]
    assert project.git("rev-parse", "HEAD~").strip() == head
    labels = ["decision records", "design documents", "agent rules", "how-tos", "lessons from Git"]
    assert [group.label for group in sorted(map(source_group, items))] == labels


def test_no_source_ticked_is_nothing_and_an_unknown_one_is_refused(project):
    assert imported(project, FILES, sources=[]) == []
    with pytest.raises(ForgeError, match="desing") as refusal:
        project.forge.import_documents(sources=["desing"])
    assert "design" in refusal.value.fix


def test_a_bare_import_names_the_other_sources_until_they_are_taken(project):
    write(project, FILES)
    [hint] = [w for w in project.forge.import_documents()["warnings"] if w.startswith("Not taken")]
    arguments = hint.split("`")[1].split()[2:]
    assert {item["source"] for item in imported(project, {}, *arguments)} == {"docs/why.md", "Makefile"}
    assert not project.forge.import_documents()["warnings"]


def test_a_lesson_is_about_code_that_exists_and_a_commit_that_nothing_cites(project):
    cited, _, _ = (fix(project, f"src/{name}.py") for name in ("cited", "gone", "mail"))
    project.git("rm", "src/gone.py")
    imported(project, {"docs/adr/0001-pool.md": adr("Pool", decision=f"Close the pool last, as in {cited[:9]}.")})
    assert offered(project)["lessons"].sample == ["Fix the crash in src/mail.py"]


def test_without_records_the_reasons_are_taken(project):
    faq = "# FAQ\n\n<h3 name='a'>\nHow do I pay?\n</h3>\n\n" + "Open the basket and press the button. " * 4
    [item] = imported(project, {"docs/why.md": WHY, "FAQ.md": faq})
    assert (item["role"], item["summary"]) == ("rationale", "Why no cache? Because prices change by the minute")


def test_the_ordinary_test_command_comes_before_a_special_run(project):
    files = {
        "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
        "docs/contributing.md": "# Contributing\n\n## Extra Test Environments\n\n`tox -e stress` runs stress tests.\n",
        "docs/testing.md": "# Testing Your Plugin\n\n```python\nassert run(plugin)\n```\n",
        "README.md": "# Shop\n\n## Install\n\n```sh\npip install shop\n```\n",
    }
    assert {item["source"] for item in imported(project, files)} == {"pyproject.toml", "docs/contributing.md"}
    assert project.forge.recall("how do I run the tests")["hits"][0]["summary"] == "Run the tests: pytest"
