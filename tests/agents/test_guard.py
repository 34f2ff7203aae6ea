import json

import pytest

from forge_tui.agents.hooks import guard
from forge_tui.agents.hooks.shell_commands import touches_of_command
from tests.agents.listener import CENTS, LEDGER, Listener, with_rule
from tests.project import Project


@pytest.fixture
def agent(project):
    return Listener(with_rule(project).root)


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Edit", {"file_path": LEDGER, "old_string": "100", "new_string": "200"}),
        ("Write", {"file_path": "pay/new/refunds.py", "content": ""}),
        ("apply_patch", {"command": f"*** Begin Patch\n*** Update File: a.py\n*** Move to: {LEDGER}\n*** End Patch"}),
        ("editFiles", {"files": ["a.py", LEDGER]}),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": LEDGER, "oldString": "1", "newString": "2"}]}),
        ("Bash", {"command": "cd pay && sed -i s/1/2/ *.py"}),
        ("Bash", {"command": 'rm {docs,pay}/"ledger.py"'}),
        ("Bash", {"command": "sed -i.bak s/1/2/ pay/{other,ledger}.py"}),
        ("shell", {"command": ["bash", "-lc", "rm ledger.py"], "workdir": "pay"}),
    ],
)
def test_the_first_edit_is_held_back_once(agent, tool, given):
    assert CENTS in agent.objection(tool, **given)
    assert agent.objection(tool, **given) == agent.writes("pay/other.py") == ""


def test_an_edit_of_the_same_turn_waits_too(agent, monkeypatch):
    monkeypatch.setattr(guard, "_SAME_TURN_SECONDS", 3600)
    assert [CENTS in agent.writes(f"pay/{name}.py") for name in "ababc"] == [True, True, False, False, False]


def test_a_rule_that_was_heard_holds_nothing_back(project, agent):
    assert CENTS in agent.reads(LEDGER)
    assert agent.writes(LEDGER) == ""
    for session, tool, given, answer in [
        ("mcp", "mcp__forge-memory__recall", {}, json.dumps(project.agent.recall("", [LEDGER]))),
        ("cli", "Bash", {"command": "forge-memory recall --file x"}, project.run("recall", "--file", LEDGER).stdout),
    ]:
        other = Listener(project.root, session_id=session)
        other.answer("PostToolUse", tool_name=tool, tool_input=given, tool_response=answer)
        assert other.writes(LEDGER) == ""


def test_a_bare_hook_and_the_setting_only_tell(project, agent):
    write = {"tool_name": "Write", "tool_input": {"file_path": LEDGER, "content": ""}}
    assert CENTS in Listener(project.root, "", session_id="bare").told("PreToolUse", **write)
    config = project.root / ".forge/config.toml"
    config.write_text(config.read_text().replace("guard = true", "guard = false"))
    assert CENTS in agent.told("PreToolUse", **write)


@pytest.mark.parametrize(
    ("tool", "given", "said"),
    [
        ("Write", {"file_path": "pay/a.py", "content": "import x\nTOTAL = float(x)"}, "pay/a.py:2: TOTAL = float(x)"),
        ("Edit", {"file_path": LEDGER, "old_string": "100", "new_string": "float(1)"}, ":1: TOTAL = float(1)"),
        ("Edit", {"file_path": LEDGER, "old_string": "TOTAL", "new_string": "SUM"}, "must match /^TOTAL/"),
        ("apply_patch", {"command": f"*** Update File: {LEDGER}\n@@\n TOTAL = 100\n+y = float(2)\n"}, ":2: y = float"),
        ("Bash", {"command": f"cat >> {LEDGER} <<'END'\ny = float(2)\nEND"}, "y = float(2)"),
        ("Bash", {"command": f"echo 'y = float(2)' | tee -a {LEDGER}"}, "y = float(2)"),
        ("Bash", {"command": f"printf -- '-- x\\ny = float(2)\\n' >> {LEDGER}"}, ":3: y = float(2)"),
        ("Bash", {"command": f"cat >> {LEDGER} <<\\END-PY\ny = float(2)\nEND-PY"}, "y = float(2)"),
        ("apply_patch", {"command": "*** Update File: a.py\n*** Move to: pay/a.py\n@@\n+y = float(2)\n"}, "y = float"),
        ("Bash", {"command": f"sed -i 's/100/float(1)/' {LEDGER}"}, ":1: TOTAL = float(1)"),
    ],
)
def test_an_edit_that_breaks_a_check_is_refused_every_time(project, agent, tool, given, said):
    project.forge.graduate("C1", "forbid", r"float\(")
    project.forge.graduate("C1", "require", "^TOTAL")
    assert [said in agent.objection(tool, **given) for _ in range(2)] == [True, True]
    assert agent.writes(LEDGER, "TOTAL = 5\n") == ""


def test_a_file_that_breaks_a_check_already_can_be_worked_on(project, agent):
    project.forge.graduate("C1", "forbid", r"float\(")
    project.write(LEDGER, "TOTAL = float(1)\r\n")
    agent.reads(LEDGER)
    assert agent.writes(LEDGER, "import x\nSUM = float(1)\n") == ""
    for old in ("TOTAL = float(1)\r\n", "TOTAL = float(1) ", ""):
        assert agent.objection("Edit", file_path=LEDGER, old_string=old, new_string="TOTAL = float(1)\nx = 1") == ""
    assert ":1: y = float(2)" in agent.writes(LEDGER, "y = float(2)\nTOTAL = float(1)\n")


@pytest.mark.parametrize("line", [f"cp {LEDGER} pay/a.py && echo y >> pay/a.py", 'echo "$HEADER" > pay/a.py'])
def test_text_that_cannot_be_seen_is_not_refused_for_what_it_may_lack(project, agent, line):
    project.forge.graduate("C1", "require", "^TOTAL")
    agent.reads(LEDGER)
    assert agent.objection("Bash", command=line) == ""


def test_rules_hold_in_a_submodule_beside_its_own(project, tmp_path):
    library = Project(tmp_path / "library")
    library.forge.init()
    library.add("C1", "The library has no globals", role="constraint", related_files=["*.py"])
    library.commit()
    library.forge.confirm(["C1"])
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "pay/library")
    with_rule(project)
    reason = Listener(project.root / "pay/library").writes("sum.py")
    assert CENTS in reason
    assert "no globals" in reason


@pytest.mark.parametrize("has_store", [True, False])
def test_rules_hold_in_a_worktree_inside_the_repository(project, agent, has_store):
    project.git("worktree", "add", "-q", "trees/one")
    if not has_store:
        project.git("-C", "trees/one", "rm", "-rq", ".forge")
    assert CENTS in agent.writes(f"trees/one/{LEDGER}")
    assert Listener(project.root / "trees/one").writes(LEDGER) == ""


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("cat a.py | grep '>' 2>&1; ls > /dev/null # rm a.py", ["/dev/null"]),
        ("sed -n 1,9p a.py && git diff a.py && git checkout main && git restore --staged a.py", []),
        ("echo 'rm a.py; x > y' && cat <<END\nrm a.py\nEND", []),
        ('A=1 sudo perl -pi -e "s/a/b/" a.py', ["a.py"]),
        ("cp a.py d/ && mv a.py 'd/b c.py'", ["d/a.py", "a.py", "d/b c.py"]),
        ("git -C d rm -r old; rm $FILE", ["d/old"]),
        ("(cd d; touch x)\nprintf x >>y", ["d/x", "y"]),
        ("git apply <<E\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\nE", ["a.py"]),
        ("python3 - <<E\nopen('a.py', 'w').write('x')\nE", ["a.py"]),
        ("python3 -c \"print(open('a.py').read())\"", []),
        ("perl -Ilib a.py; perl -Mstrict -c a.py; timeout 5 sed -Ei s/a/b/ a.py; cp -t d a.py", ["a.py", "d/a.py"]),
        ('git commit -m "$(cat <<\'EOF\'\nFix "a -> a.py" again\nEOF\n)"', []),
        ('cd d && cd - && touch x; cd d; cd "$(git rev-parse --show-toplevel)"; touch y', ["x", "y"]),
        ("echo 'never closed > a.py", ["a.py"]),
    ],
)
def test_what_a_shell_command_writes(tmp_path, line, written):
    (tmp_path / "d").mkdir()
    (tmp_path / "a.py").touch()
    assert [edit.file for edit in touches_of_command(line, tmp_path).edits] == [tmp_path / path for path in written]
