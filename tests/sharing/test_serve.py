import asyncio
import json
import os
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from benchmarks.serve import measure
from benchmarks.servers import listening
from forge_tui.agents.tools import TOOLS
from tests.gates.deposits import CODE, RETRY, proposal, stock

SIGN = "Sign each payload with the merchant's secret"


def bearer(server):
    return {"Authorization": f"Bearer {Path(server['token_file']).read_text().strip()}"}


@pytest.fixture
def server(project):
    with listening(stock(project).root, "serve", "--allow-host", "forge.example") as announced:
        yield announced


@pytest.fixture
def api(server):
    with httpx2.Client(base_url=server["url"], headers=bearer(server), timeout=120, trust_env=False) as client:
        yield client


def test_the_api_has_the_agents_tools_and_nothing_else(api, project):
    paths = api.get("/openapi.json").json()["paths"]
    assert list(paths) == [f"/v1/{name}" for name in TOOLS]
    assert list(paths["/v1/deposit"]) == ["post"]
    assert [hit["id"] for hit in api.post("/v1/recall", json={"text": RETRY}).json()["hits"]] == ["D1"]
    assert api.get("/v1/recall", params={"text": "", "files": ["x.py", CODE]}).json()["hits"][0]["id"] == "D1"
    made = api.post("/v1/deposit", json=proposal(SIGN, "Forgery.", "Safe."), headers={"User-Agent": "human:Ann/2"})
    assert [item["id"] for item in project.forge.inbox()["items"]] == [made.json()["id"]]
    assert "Forge-Actor: human-Ann/2" in project.git("log", "refs/forge/aside")
    assert api.post("/v1/accept", json={"id": made.json()["id"]}).status_code == 404


def test_a_wrong_call_gets_a_status_and_a_way_out(api):
    for status, response in (
        (400, api.post("/v1/recall", json={"txt": "x"})),
        (400, api.post("/v1/recall", json=["x"])),
        (400, api.post("/v1/recall", content=b"{")),
        (400, api.post("/v1/recall", content=b"\xff")),
        (400, api.post("/v1/recall", content=b"[" * 100_000)),
        (404, api.post("/v1/show", content=b'{"id": "\\ud800"}')),
        (405, api.get("/v1/deposit")),
        (413, api.post("/v1/note", json={"text": "x" * 2**21})),
        (413, api.post("/mcp", content=(b"x" * 2**16 for _ in range(33)))),
    ):
        assert response.status_code == status
        assert response.json()["error"]["fix"]


def test_every_route_needs_the_token_and_our_own_host_and_origin(api, server):
    for path in ("/v1/map", "/openapi.json", "/mcp", "/nothing"):
        for status, headers in (
            (401, {"Authorization": ""}),
            (401, {"Authorization": "Bearer é".encode()}),
            (401, {"Authorization": api.headers["Authorization"][:-1]}),
            (403, {"Host": "rebound.example"}),
            (403, {"Host": "localhost.rebound.example"}),
            (403, {"Origin": "http://127.0.0.1:1"}),
            (403, {"Origin": "null"}),
        ):
            assert api.get(path, headers=headers).status_code == status
    for headers in ({"Origin": server["url"]}, {"Host": "forge.example:443"}, {"Host": "[::1]:80"}):
        assert api.get("/v1/map", headers=headers).status_code == 200
    assert server["url"].startswith("http://127.0.0.1:")
    assert sys.platform == "win32" or stat.S_IMODE(os.stat(server["token_file"]).st_mode) == 0o600


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp_over_streamable_http(server, project, mode):
    async def converse():
        async with httpx2.AsyncClient(headers=bearer(server), timeout=120, trust_env=False) as http:
            transport = streamable_http_client(server["mcp"], http_client=http)
            async with Client(transport, mode=mode, client_info=types.Implementation(name="bot", version="3")) as agent:
                assert [tool.name for tool in (await agent.list_tools()).tools] == list(TOOLS)
                assert (await agent.call_tool("show", {"id": "nothing"})).is_error
                return (await agent.call_tool("deposit", proposal(SIGN, "Forgery.", "Safe."))).structured_content

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, converse()).result()["outcome"] == "create"
    assert "Forge-Actor: bot/3" in project.git("log", "refs/forge/aside")


def test_the_token_may_come_from_the_environment_but_not_be_weak(project):
    token = "a-long-enough-word-for-it"
    with listening(project.root, "serve", env=os.environ | {"FORGE_SERVE_TOKEN": token}) as server:
        headers = {"Authorization": f"Bearer {token}"}
        assert httpx2.get(f"{server['url']}/v1/map", headers=headers, timeout=120, trust_env=False).status_code == 200
        assert token not in json.dumps(server)
    assert "too short" in project.run("serve", env=os.environ | {"FORGE_SERVE_TOKEN": "abc"}).stderr


def test_a_taken_port_is_refused(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = project.run("serve", "--port", str(taken.getsockname()[1]), "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["error"]["code"] == "no_port"


def test_concurrent_clients_lose_no_write_and_keep_their_own_names(tmp_path):
    tally = measure(tmp_path, clients=8, deposits=1, size=30)
    assert (len(tally.sent), tally.lost, tally.errors) == (8, 0, [])
