"""Many clients read and deposit through one `serve` at once. The exit code is 1 on any error or lost write."""

import argparse
import asyncio
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import httpx2
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from benchmarks.__main__ import count
from benchmarks.processes import Failed, Sandbox
from benchmarks.servers import listening
from benchmarks.store import generate, write_files, write_store
from forge_tui.core.actor import Actor
from forge_tui.core.errors import Json
from forge_tui.core.layout import CONFIG
from forge_tui.core.model.config import default_config
from forge_tui.core.model.item import Item
from forge_tui.forge import Forge

_READS_PER_DEPOSIT = 3
Caller = Callable[[str, Json], Awaitable[Json]]


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    sent: list[tuple[str, str]] = field(default_factory=list)
    """Each deposit's summary, and the agent that sent it."""
    lost: int = 0
    elapsed: float = 0


@asynccontextmanager
async def connected(server: dict[str, str], name: str, over_mcp: bool) -> AsyncIterator[Caller]:
    token = Path(server["token_file"]).read_text().strip()
    headers = {"Authorization": f"Bearer {token}", "User-Agent": f"{name}/1"}
    async with httpx2.AsyncClient(headers=headers, timeout=300, trust_env=False) as http:

        async def post(tool: str, arguments: Json) -> Json:
            return dict((await http.post(f"{server['url']}/v1/{tool}", json=arguments)).json())

        async def call(tool: str, arguments: Json) -> Json:
            return dict((await agent.call_tool(tool, arguments)).structured_content)

        if not over_mcp:
            yield post
            return
        transport = streamable_http_client(server["mcp"], http_client=http)
        async with Client(transport, client_info=types.Implementation(name=name, version="1")) as agent:
            yield call


async def work(server: dict[str, str], number: int, known: list[Item], new: list[Item], tally: Tally) -> None:
    name = f"client{number}"
    async with connected(server, name, over_mcp=bool(number % 2)) as caller:

        async def call(tool: str, arguments: Json, is_right: Callable[[Json], bool]) -> None:
            start = time.perf_counter()
            answer = await caller(tool, arguments)
            tally.seconds[tool].append(time.perf_counter() - start)
            if "error" in answer or not is_right(answer):
                tally.errors.append(f"{name} {tool}: {str(answer)[:300]}")

        async def read(item: Item) -> None:
            asked = {"text": item.title, "files": item.meta.related_files[:1]}
            await call("recall", asked, lambda answer: item.id in [hit["id"] for hit in answer["hits"]])
            await call("show", {"id": item.id}, lambda answer: answer["summary"] == item.meta.summary)

        for turn, item in enumerate(new):
            for step in range(_READS_PER_DEPOSIT):
                await read(known[(number * 31 + turn * _READS_PER_DEPOSIT + step) % len(known)])
            fields = {"knowledge_role": item.role, "summary": item.meta.summary, "scope": item.scope[0]}
            vouched = {"recurs": True, "standalone": True, "evidence": ["README"], "invalid_when": "It is rewritten"}
            tally.sent.append((item.meta.summary, f"{name}/1"))
            await call("deposit", fields | vouched | {"body": item.body}, lambda answer: answer["outcome"] == "create")


def measure(folder: Path, clients: int, deposits: int, size: int) -> Tally:
    items, box, tally = generate(size + clients * deposits, 1, superseded_share=0), Sandbox(folder), Tally()
    known, new = items[:size], items[size:]
    write_store(box.work, known)
    write_files(box.work, {"README": "Evidence\n", CONFIG: default_config("benchmark")})
    for words in ("config user.name A", "config user.email a@example.com", "add --all", "commit -qm Start"):
        box.run("git", *words.split())

    async def crowd(server: dict[str, str]) -> None:
        async with connected(server, "first", over_mcp=False) as caller:
            await caller("map", {})  # Builds the index.
        start = time.perf_counter()
        await asyncio.gather(*(work(server, n, known, new[n::clients], tally) for n in range(clients)))
        tally.elapsed = time.perf_counter() - start

    with listening(box.work, "serve") as server:
        asyncio.run(crowd(server))
    # A write counts only if it can be committed, and a fresh clone then has it under its sender's name.
    with closing(Forge(box.work, Actor.human())) as forge:
        forge.commit()
    box.run("git", "clone", "-q", ".", str(folder / "clone"))
    with closing(Forge(folder / "clone", Actor.agent())) as forge:
        kept = [(item["summary"], item["candidate"]["by"]) for item in forge.inbox()["items"] if item["candidate"]]
    tally.lost = sum(kept.count(sent) != 1 for sent in tally.sent)
    tally.errors += box.run("git", "status", "--porcelain").splitlines()
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serve", description=__doc__)
    parser.add_argument("--clients", type=count, default=50, metavar="N", help="half on the API, half on MCP (50)")
    parser.add_argument("--deposits", type=count, default=4, metavar="N", help="by each client (4)")
    parser.add_argument("--items", type=count, default=1000, metavar="N", help="in the store (1000)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="forge-benchmark-") as folder:
        tally = measure(Path(folder).resolve(), args.clients, args.deposits, args.items)
    print("| call | count | median | slowest |\n|---|---|---|---|")
    for tool, seconds in tally.seconds.items():
        print(f"| {tool} | {len(seconds)} | {median(seconds) * 1000:.0f} ms | {max(seconds) * 1000:.0f} ms |")
    print(f"\n{args.clients} clients, {tally.elapsed:.0f} s: {len(tally.errors)} errors, {tally.lost} lost writes.")
    print(*tally.errors[:10], sep="\n", end="")
    return 1 if tally.errors or tally.lost else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failed as error:
        sys.exit(str(error))
