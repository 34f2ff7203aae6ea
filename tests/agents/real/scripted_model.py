"""A model on loopback that plays a script, in each of the four protocols that the agents speak."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from uuid import uuid4

ASIDE = "<state_snapshot>So far, nothing.</state_snapshot>"
"""The reply when an agent asks for a title or a summary."""


class ToolCall(NamedTuple):
    name: str
    arguments: dict | str
    namespace: str = ""


def _anthropic_events(turn):
    if isinstance(turn, ToolCall):
        opening = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": turn.name, "input": {}}
        filling, ending = {"type": "input_json_delta", "partial_json": json.dumps(turn.arguments)}, "tool_use"
    else:
        opening, filling, ending = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    head = {"id": uuid4().hex, "type": "message", "role": "assistant", "model": "scripted", "content": []}
    yield {"type": "message_start", "message": {**head, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": opening}
    yield {"type": "content_block_delta", "index": 0, "delta": filling}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage}
    yield {"type": "message_stop"}


def _responses_events(turn):
    if isinstance(turn, ToolCall):
        output = {"type": "custom_tool_call", "call_id": uuid4().hex, "name": turn.name, "input": turn.arguments}
        output["namespace"] = turn.namespace
    else:
        output = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
    response = {"id": uuid4().hex}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "output_index": 0, "item": {"id": uuid4().hex, **output}}
    yield {"type": "response.completed", "response": response}


def _chat_events(turn):
    said, ending = {"content": turn}, "stop"
    if isinstance(turn, ToolCall):
        function = {"name": turn.name, "arguments": json.dumps(turn.arguments)}
        said = {"tool_calls": [{"index": 0, "id": uuid4().hex, "type": "function", "function": function}]}
        ending = "tool_calls"
    chunk = {"id": uuid4().hex, "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
    yield {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **said}}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": ending}]}


def _gemini_events(turn):
    is_call = isinstance(turn, ToolCall)
    part = {"functionCall": {"name": turn.name, "args": turn.arguments}} if is_call else {"text": turn}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


_PROTOCOLS = {
    "/messages": _anthropic_events,
    "/responses": _responses_events,
    "/chat/completions": _chat_events,
    ":streamGenerateContent": _gemini_events,
    ":generateContent": _gemini_events,
}


@contextmanager
def scripted_model(turns, on_turn):
    """Gives its address. `on_turn` gets each request that takes a turn: one that offers no tools is the agent's own."""
    remaining = iter(turns)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = self.rfile.read(int(self.headers["Content-Length"])).decode()
            path = self.path.partition("?")[0]
            events = next((events for ending, events in _PROTOCOLS.items() if path.endswith(ending)), None)
            if not events:
                self.send_error(404)
                return
            turn = ASIDE
            if json.loads(request).get("tools") or '"additional_tools"' in request:
                turn = next(remaining, "The script is over.")
                on_turn(request)
            self.send_response(200)
            is_stream = not path.endswith(":generateContent")
            self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
            self.end_headers()
            for event in events(turn):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write((f"{name}data: {json.dumps(event)}\n\n" if is_stream else json.dumps(event)).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
