import json
import subprocess

import frontmatter
import pytest

from forge_tui.connecting import jsonc
from forge_tui.connecting.roster import AGENTS, HOOKS
from forge_tui.connecting.setup import setup
from forge_tui.core.errors import BadFile


@pytest.mark.parametrize("agent", AGENTS)
def test_setup_is_repeatable_and_remove_leaves_no_trace(project, agent):
    project.write("AGENTS.md", "# Ours\r\n")
    project.commit()
    location = project.forge.location
    assert setup(location, agent, dry_run=True)["changed"]
    assert project.git("status", "--porcelain") == ""
    for path in setup(location, agent)["changed"]:
        text = (project.root / path).read_text()
        assert "forge-memory" in text
        assert str(project.root) not in text
        assert not path.endswith(".json") or isinstance(jsonc.parse(text), dict)
    assert setup(location, agent)["changed"] == []
    assert project.forge.import_documents(dry_run=True)["imported"] == []
    setup(location, agent, removing=True)
    assert project.git("status", "--porcelain") == ""


def test_comments_other_entries_and_links_are_kept(project):
    theirs = '{\n  // ours\n  "hooks": {\n    "SessionStart": [\n      {"hooks": []} // first\n    ]\n  }\n}\n'
    settings = project.write(".claude/settings.json", theirs)
    project.write("AGENTS.md", "# Ours\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    setup(project.forge.location, "claude")
    assert len(jsonc.parse(settings.read_text())["hooks"]["SessionStart"]) == 2
    assert "// first" in settings.read_text()
    assert (project.root / "CLAUDE.md").is_symlink()
    assert "@AGENTS.md" not in (project.root / "AGENTS.md").read_text()
    setup(project.forge.location, "claude", removing=True)
    assert settings.read_text() == theirs


def test_a_broken_file_stops_everything_and_is_named(project):
    project.write(".claude/settings.json", '{\n"hooks": }')
    with pytest.raises(BadFile, match=r"settings\.json:2"):
        setup(project.forge.location, "claude")
    assert not (project.root / ".mcp.json").exists()


OURS = '"forge-memory": {"command": "forge-memory"}'


@pytest.mark.parametrize(
    ("servers", "left"),
    [
        (f'"a": {{}}, // mine\n {OURS}', ["a"]),
        (f'// mine\n {OURS}, "b": {{}}', ["b"]),
        (f"{OURS}\n // mine\n", []),
        ('// mine\n "forge-memory": {"command": "uvx"}', ["forge-memory"]),
    ],
)
def test_remove_takes_only_what_is_ours(project, servers, left):
    file = project.write(".vscode/mcp.json", f'{{"servers": {{\n {servers}}}}}')
    setup(project.forge.location, "copilot", removing=True)
    assert list(jsonc.parse(file.read_text())["servers"]) == left
    assert "// mine" in file.read_text()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("AGENTS.md", "<!-- forge-memory:start -->\nold\n\n# My rules\n"),
        (".codex/config.toml", '# forge-memory:start\n[mcp_servers.other]\ncommand = "y"\n# forge-memory:end\n'),
        (".codex/config.toml", "mcp_servers = 1\n"),
        (".codex/hooks.json", "[]"),
    ],
)
@pytest.mark.parametrize("removing", [False, True])
def test_a_file_that_would_lose_something_is_refused(project, path, text, removing):
    file = project.write(path, text)
    with pytest.raises(BadFile):
        setup(project.forge.location, "codex", removing)
    assert file.read_text() == text


def test_an_edited_hook_is_still_ours_and_the_lines_around_a_block_stay_apart(project):
    brief = project.write("CLAUDE.md", "before\n<!-- forge-memory:start -->\n<!-- forge-memory:end -->\nafter\n")
    setup(project.forge.location, "claude")
    settings = project.root / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("10", "30"))
    assert setup(project.forge.location, "claude")["changed"] == []
    setup(project.forge.location, "claude", removing=True)
    assert not settings.exists()
    assert brief.read_text() == "before\nafter\n"


def test_the_subagent_and_the_skill_are_well_formed_and_a_namesake_is_left_alone(project):
    theirs = project.write(".agents/skills/forge-memory/SKILL.md", "mine\n")
    for agent in ("claude", "codex"):
        setup(project.forge.location, agent)
    for path in (".claude/agents/forge-memory.md", ".claude/skills/forge-memory/SKILL.md"):
        written = frontmatter.load(project.root / path)
        assert written["name"] == "forge-memory"
        assert len(written["description"]) < 1024
        assert all(part in written.content for part in ("Effect on the task", "Deposit", "Open questions"))
    assert theirs.read_text() == "mine\n"


RELEASED = """# forge-memory:start
[mcp_servers.forge-memory]
command = "forge-memory"
args = ["mcp"]
# forge-memory:end
"""


def test_codexs_table_is_written_as_released_and_leaves_without_the_comments_around_it(project):
    before, after = 'model = "o3" # mine\n', "\n# About the next table\n[profiles.fast]\n"
    file = project.write(".codex/config.toml", before)
    setup(project.forge.location, "codex")
    assert file.read_text() == f"{before}\n{RELEASED}"
    file.write_text(file.read_text() + after)
    setup(project.forge.location, "codex", removing=True)
    assert file.read_text() == before + after


@pytest.mark.parametrize(
    ("agent", "events"),
    [("claude", ["PreToolUse", "Stop"]), ("gemini", ["AfterTool", "AfterAgent"]), ("cursor", ["postToolUse", "stop"])],
)
def test_status_asks_for_an_upgrade_that_leaves_no_bare_hook(project, agent, events):
    def entry(command):
        return {"command": command} if agent == "cursor" else {"hooks": [{"type": "command", "command": command}]}

    def waiting():
        return next(part["next"] for part in project.forge.status()["parts"] if part["name"] == "agents")

    hooks = {event: [entry("forge-memory hook"), entry("make lint")] for event in events}
    file = project.write(AGENTS[agent].hook_file, json.dumps({"hooks": hooks}))
    assert waiting() == f"forge-memory setup {agent}"
    assert "Each person then does this once" in project.run("setup", agent).stderr
    assert (file.read_text().count('"forge-memory hook"'), file.read_text().count("make lint")) == (0, 2)
    assert waiting() is None


@pytest.mark.parametrize("removing", [False, True])
def test_a_bare_hook_leaves_a_group_that_it_shares_with_a_persons(project, removing):
    group = {"hooks": [{"command": "forge-memory hook"}, {"command": "make lint"}]}
    file = project.write(".claude/settings.json", json.dumps({"hooks": {"Stop": [{"hooks": []}, group]}}))
    setup(project.forge.location, "claude", removing)
    assert jsonc.parse(file.read_text())["hooks"]["Stop"] == [{"hooks": []}, {"hooks": [{"command": "make lint"}]}]


@pytest.mark.parametrize("program", [None, "exit 2", "echo Traceback >&2; exit 1", "kill -9 $$"])
def test_a_missing_or_broken_program_answers_with_nothing(tmp_path, program):
    if program:
        (tmp_path / "forge-memory").write_text(f"#!/bin/sh\n{program}\n")
        (tmp_path / "forge-memory").chmod(0o755)
    for command in {entry.get("hooks", [entry])[0]["command"] for hooks in HOOKS.values() for entry in hooks.values()}:
        done = subprocess.run(["/bin/sh", "-c", command], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, "{}\n")


@pytest.mark.parametrize(("command", "timeout"), [("forge-memory", 60_000), ("my-wrapper", None)])
def test_gemini_gets_a_timeout_for_our_server_and_not_for_a_persons_own(project, command, timeout):
    servers = {"mcpServers": {"forge-memory": {"command": command, "args": ["mcp"]}}}
    file = project.write(".gemini/settings.json", json.dumps(servers))
    project.forge.set_up_agent("gemini")
    assert json.loads(file.read_text())["mcpServers"]["forge-memory"].get("timeout") == timeout
