"""An invented handbook, conversation and history."""

import json

FILLER = "\n\n".join(f"The office plant number {n} stands by the window and gets water on Mondays." for n in range(35))
HANDBOOK = f"""---
author: Ada
---

# Payments handbook

## Contents

- Money

## 1. Money

Amounts must be integer cents in `src/money.py`, because floats lose a cent when the Ledger sums them.
Never round before the Ledger has the total.

## 2. Webhooks

We chose a queue for webhooks, because a slow merchant held a web worker for 30 seconds.

## Plants

{FILLER}

## More plants

{FILLER.replace("Mondays", "Fridays").replace("office", "kitchen")}
"""
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
TALK = [
    ("user", f"The checkout test fails on CI only. I used {TOKEN}. The log is in /home/ada/logs/ci.log"),
    ("output", "collected 3 items\nTimeoutError: pool is exhausted after 30000 ms"),
    ("assistant", "Let me look for the root cause. It might be caused by the clock."),
    ("edit", "/home/ada/shop/src/money.py"),
    ("assistant", "Found it. The root cause is that `/home/ada/shop/src/money.py` opens a connection for each rate."),
    ("user", "Thanks. Never call the bank's sandbox from unit tests, it bans our address."),
    ("assistant", "Understood."),
    ("user", "Why a queue for mail?"),
    ("assistant", "We went with a queue rather than threads, because a deploy kills threads in mid-send."),
    ("user", "Rename x to total, and don't touch the README."),
    ("assistant", "Done. I renamed it in three places."),
]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def claude(talk=TALK):
    def record(speaker, text):
        role, content = {
            "user": ("user", text),
            "assistant": ("assistant", [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": text}]),
            "output": ("user", [{"type": "tool_result", "content": text}]),
            "edit": ("assistant", [{"type": "tool_use", "name": "Edit", "input": {"file_path": text}}]),
        }[speaker]
        return {"type": role, "cwd": "/home/ada/shop", "message": {"role": role, "content": content}}

    aside = record("user", "You must always answer in French.")
    return jsonl([aside | {"isMeta": True}, *(record(*turn) for turn in talk), aside | {"isSidechain": True}])


def codex(talk=TALK):
    def record(speaker, text):
        payload = {
            "output": {"type": "function_call_output", "output": json.dumps({"output": text})},
            "edit": {"type": "custom_tool_call", "input": f"*** Begin Patch\n*** Update File: {text}\n"},
        }.get(speaker, {"type": "message", "role": speaker, "content": [{"type": "output_text", "text": text}]})
        return {"type": "response_item", "payload": payload}

    echo = {"type": "event_msg", "payload": {"type": "agent_message", "message": talk[-1][1]}}
    injected = record("user", "<user_instructions>You must always answer in French.</user_instructions>")
    start = {"type": "session_meta", "payload": {"cwd": "/home/ada/shop"}}
    return jsonl([start, *(record(*turn) for turn in talk), echo, injected])


FIX = """fix(pay): stop charging a card twice (#12)

A customer was charged twice when the bank timed out. This happened because
the retry made a new idempotency key for each attempt.

Reuse the first key.

Signed-off-by: Ada <ada@example.com>
"""
