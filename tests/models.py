"""A local server that answers as an OpenAI-compatible endpoint would, from a script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SILENCE = object()


@contextmanager
def endpoint(*script):
    """Each step is a status, raw bytes, SILENCE, or the model's reply. The last one repeats."""
    requests, over = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(
                {"key": self.headers["Authorization"], "path": self.path}
                | json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            )
            step = script[min(len(requests), len(script)) - 1]
            if step is SILENCE:
                over.wait()
                return
            text = step if isinstance(step, str | bytes) else json.dumps(step)
            data = (
                text if isinstance(text, bytes) else json.dumps({"choices": [{"message": {"content": text}}]}).encode()
            )
            self.send_response(step if isinstance(step, int) else 200)
            self.send_header("Retry-After", "0")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(data)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            over.set()
            server.shutdown()
