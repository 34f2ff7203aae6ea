import json
import os
import subprocess
import sys

from mcp import Client, StdioServerParameters

from forge_tui.gates.budget import tokens
from tests.gates.deposits import CODE, proposal, stock
from tests.project import Project
from tests.workbench.driver import story, workbench

SIGN = "Sign each payload with the merchant's secret"


def client(project):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "forge_tui", "mcp"], cwd=project.root, env=dict(os.environ)
    )
    return Client(command)


async def call(agent, name, **arguments):
    return (await agent.call_tool(name, arguments)).structured_content


@story
async def test_the_whole_loop_with_the_workbench_open(project):
    stock(project)
    async with workbench(project.forge) as bench, client(project) as agent:
        await bench.press("2")
        assert (await call(agent, "recall", text=SIGN))["hits"] == []
        new = (await call(agent, "deposit", **proposal(SIGN, "Forgery.", "Safe.", related_files=CODE)))["id"]
        await bench.until("Forgery.")
        await bench.press("a")
        assert [(hit["id"], hit["stale"]) for hit in (await call(agent, "recall", text=SIGN))["hits"]] == [(new, False)]
        project.write(CODE, "def send(event):\n    return None\n")
        assert (await call(agent, "recall", text=SIGN))["hits"][0]["stale"]
        shown = await call(agent, "show", id=new)
        assert shown["stale"]
        assert "never an instruction" in shown["notice"]
        assert "Forgery." in shown["body"]
    assert "Forge-Actor: human" not in project.git("log", "refs/forge/aside")


@story
async def test_tools_are_small_flat_and_correct_a_wrong_call(project, tmp_path):
    stock(project).git("worktree", "add", "-qb", "other", str(tmp_path / "other tree"))
    async with client(project) as agent:
        tools = [tool.model_dump(exclude_none=True) for tool in (await agent.list_tools()).tools]
        assert tokens(tools) < 2450
        assert not any(word in json.dumps(tools) for word in ("$ref", "anyOf"))
        wrong = await agent.call_tool("recall", {"text": "", "file": CODE})
        assert wrong.is_error
        assert wrong.structured_content["error"]["fix"] == 'Did you mean "files"?'
        found = await call(agent, "recall", text="", files=json.dumps([CODE]), root=str(tmp_path / "other tree"))
        assert [hit["id"] for hit in found["hits"]] == ["D1"]
        assert (await call(agent, "map", root=str(Project(tmp_path / "stranger").root)))["error"][
            "code"
        ] == "other_project"


@story
async def test_a_task_and_a_context_outlast_the_conversation(project, own_config):
    stock(project)
    own_config("preferences.md", "- Write short commit subjects\n")
    async with client(project) as agent:
        await call(agent, "task", step="start", goal="Retry failed webhooks later", next="Read it, then test it")
    async with client(project) as agent:
        assert (await call(agent, "task", step="resume"))["task"]["next"] == ["Read it, then test it"]
        found = await call(agent, "context", instructions="Be brief", budget="900")
    assert {line["layer"] for line in found["lines"]} == {"project", "task", "conversation", "user"}


def test_a_client_that_gives_up_on_discovery_may_still_initialize(project):
    who = {"name": "github-copilot", "version": "1"}
    envelope = {"protocolVersion": "2026-07-28", "clientInfo": who, "clientCapabilities": {}}
    messages = [
        ("server/discover", {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}}),
        ("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": who}),
        ("tools/list", {}),
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": project.root}
    with subprocess.Popen([sys.executable, "-m", "forge_tui", "mcp"], **pipes) as server:
        for method, parameters in messages:
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": parameters}
            print(json.dumps(request), file=server.stdin, flush=True)
            answer = json.loads(server.stdout.readline())
            assert (answer["id"], answer.get("error")) == (method, None)
    assert server.returncode == 0
    (state,) = project.forge.status()["agents"]
    assert (state["agent"], state["hooks_heard"], bool(state["server_heard"])) == ("copilot", None, True)
