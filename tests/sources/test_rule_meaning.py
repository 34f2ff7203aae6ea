import pytest

from tests.sources.documents import imported, stored, write

RULE = "Never log a card number.\n"
SHARED = "## Migrations\n\nNever edit a migration that has shipped.\n\n"
TUTORIAL = "# Pytest\n\n" + "".join(
    f"## Tip {n}\n\nAlways use fixture number {n}.\n\n```python\n" + "x = 1\n" * 10 + "```\n\n" for n in range(10)
)


@pytest.mark.parametrize(
    ("path", "front", "anchors", "task", "index"),
    [
        (".cursor/rules/a.mdc", "globs: web/**\nalwaysApply: true", [], None, True),
        (".cursor/rules/a.mdc", "description: For refunds\nalwaysApply: false", [], "For refunds", True),
        (".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false", [], None, False),
        ("web/.cursor/rules/a.mdc", "globs: '*.ts'\nalwaysApply: true", ["web"], None, True),
        (".claude/rules/a.md", "paths: ['api/**', '!api/**/test_*.py']", ["api/**", "!api/**/test_*.py"], None, True),
        (".claude/rules/a.md", "paths: ['!vendor/**']", ["**", "!vendor/**"], None, True),
        (".claude/rules/a.md", "description: Cards", [], None, True),
        (".github/instructions/a.instructions.md", "applyTo: '**'", [], None, True),
        (".github/instructions/a.instructions.md", "description: For refunds", [], "For refunds", True),
        (".github/instructions/a.instructions.md", "name: Cards", [], None, False),
        (".windsurf/rules/a.md", "trigger: always_on\nglobs: web/**", [], None, True),
        (".windsurf/rules/a.md", "trigger: model_decision\ndescription: For refunds", [], "For refunds", True),
        (".windsurf/rules/a.md", "trigger: manual", [], None, False),
        (".clinerules/a.md", "paths: [web/**]", ["web/**"], None, True),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: 'api/*.py'", ["api/*.py"], None, True),
        (".kiro/steering/a.md", "inclusion: manual", [], None, False),
        (".gemini/GEMINI.md", "name: Cards", [], None, True),
    ],
)
def test_a_rule_applies_when_its_agent_would_apply_it(project, path, front, anchors, task, index):
    [item] = imported(project, {path: f"---\n{front}\n---\n{RULE}"})
    assert (item["related_files"], item["applies_when"].get("task"), item["index"]) == (anchors, task, index)
    assert imported(project, {}) == []


def test_a_rule_on_request_is_found_by_its_description_and_follows_a_change_of_mode(project):
    rule = "---\ndescription: Only for cutting a hotfix\nalwaysApply: false\n---\nAlways skip the changelog.\n"
    imported(project, {".cursor/rules/urgent.mdc": rule})
    assert project.forge.search("hotfix")["items"]
    [item] = imported(project, {".cursor/rules/urgent.mdc": rule.replace("false", "true")})
    assert item["applies_when"] == {}


def test_a_shared_topic_is_one_item_whichever_file_comes_first(project):
    [item] = imported(project, {"GEMINI.md": SHARED})
    [same] = imported(project, {"AGENTS.md": SHARED.replace(" that ", "\nthat ")}, "AGENTS.md")
    assert (same["id"], same["source"], same["source_also"]) == (item["id"], "GEMINI.md", ["AGENTS.md"])
    assert imported(project, {}) == imported(project, {}, "GEMINI.md") == []
    (project.root / "GEMINI.md").unlink()
    [heir] = imported(project, {})
    assert (heir["id"], heir["source"], heir["source_also"]) == (item["id"], "AGENTS.md", [])


def test_a_shared_topic_applies_wherever_one_of_its_files_does(project):
    [item] = imported(project, {"mail/AGENTS.md": SHARED, "pay/AGENTS.md": SHARED})
    assert (item["related_files"], item["scope"]) == (["mail", "pay"], ["mail", "pay"])


def test_a_rejected_topic_does_not_return_through_another_file(project):
    [item] = imported(project, {"GEMINI.md": SHARED}, accept=False)
    project.forge.reject([item["id"]], "Obvious")
    assert imported(project, {"AGENTS.md": SHARED}) == []


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        (".claude/rules/pytest.md", TUTORIAL, "general tutorial"),
        ("AGENTS.md", "## Stack\n\n[DESCRIBE THE STACK]\n", "template"),
        ("pay/CLAUDE.md", "<claude-mem-context>\n# Recent Activity\n\nRead it all.\n</claude-mem-context>\n", "log"),
        ("AGENTS.md", "## Retry\n\nExample:\n\n```python\nretry(3)\n```\n", "code sample"),
        ("AGENTS.md", "## Reading\n\n- [Guide](https://example.com)\n- See `docs/a.md`\n", "links"),
    ],
)
def test_bulk_is_left_out_with_its_reason_unless_the_file_is_named(project, path, text, why):
    write(project, {path: text})
    result = project.forge.import_documents()
    assert result["imported"] == []
    assert [(entry["path"], why in entry["why"]) for entry in result["skipped"]] == [(path, True)]
    named = imported(project, {}, path, accept=False)
    imported(project, {}, accept=False)
    assert len(stored(project, "inbox")) == len(named) > 0


def test_what_a_tutorial_says_of_this_repository_stays_and_so_do_long_house_rules(project):
    house = "# Shop\n\n" + "".join(f"## Rule {n}\n\nNever deploy on day {n}.\n" + "\n" * 12 for n in range(10))
    ours = "## Clock\n\nAlways take the time from `tests/clock.py`.\n"
    items = imported(project, {".claude/rules/pytest.md": TUTORIAL + ours, "tests/clock.py": "", "AGENTS.md": house})
    assert [item["source_part"] for item in items] == ["Clock", *(f"Rule {n}" for n in range(10))]


def test_includes_are_followed_inside_the_repository_and_once(project, tmp_path):
    (project.root.parent / "outside.md").write_text("Never come in.\n")
    files = {
        "pay/CLAUDE.md": "@../docs/style.md\n@../../outside.md\n`@../docs/quoted.md`\n",
        "docs/style.md": "Never store money as a float. Also read @logs.md.\n",
        "docs/logs.md": f"{RULE}\n@style.md\n",
        "docs/quoted.md": "Never be included.\n",
    }
    items = [item for item in imported(project, files) if item["source_also"] == ["pay/CLAUDE.md"]]
    assert [(item["source"], item["related_files"]) for item in items] == [
        ("docs/style.md", ["pay"]),
        ("docs/logs.md", ["pay"]),
    ]
    assert not any("be included" in item.body or "come in" in item.body for item in stored(project))
    assert imported(project, {}) == []
