"""Getting a prompt to a model, and its text back, within a time limit."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from typing import IO

import httpx2

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.secrets import MASK, mask_secrets
from forge_tui.core.format.text import one_line

INNER_CALL = "FORGE_INNER_CALL"
"""Set for an agent that is run as our model, so that its hooks and tools do not call a model again."""
_MAX_REPLY = 1024 * 1024
_TRIES = 3
_WORTH_A_RETRY = (429, 500, 502, 503, 504, 529)


def model_error(what: str) -> ForgeError:
    return ForgeError("model", f"The model {what}.", "Check [model] in your own config.toml, or try again.")


def ask_command(command: list[str], env: Mapping[str, str], timeout: float, prompt: str) -> str:
    """It runs in an empty folder, so that the project's own hooks and instructions stay out of it."""
    inner = {**env, INNER_CALL: "1", "FORGE_ACTOR": "agent"}
    # Files and not pipes: a pipe that the command's own children hold would outlast the time limit.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as question,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        question.write(prompt.encode("utf-8", "replace"))
        question.seek(0)
        try:
            program = [shutil.which(command[0], path=env.get("PATH")) or command[0], *command[1:]]
            process = subprocess.Popen(
                program, stdin=question, stdout=out, stderr=err, cwd=folder, env=inner, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise model_error(f"command `{command[0]}` cannot be run: {getattr(error, 'strerror', error)}") from None
        try:
            code = process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise model_error(f"did not answer within {timeout:g} s") from None
        finally:
            _end(process)
        said, complaint = (_text_of(stream) for stream in (out, err))
    if code:
        raise model_error(f"command exited with {code}: {_quoted(complaint.strip() or said)}")
    return said


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it has started."""
    if process.poll() is None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _text_of(stream: IO[bytes]) -> str:
    stream.seek(0)
    return stream.read(_MAX_REPLY).decode("utf-8", "replace")


def _quoted(text: str) -> str:
    return one_line(mask_secrets(text[:4000]), 200).rstrip(".")


def ask_endpoint(url: str, name: str, key: str, timeout: float, prompt: str) -> str:
    request = {"model": name, "messages": [{"role": "user", "content": prompt}]}
    base, mark, query = url.partition("?")
    address = base.rstrip("/").removesuffix("/chat/completions") + "/chat/completions" + mark + query
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    deadline = time.monotonic() + timeout
    try:
        for attempt in range(1, _TRIES + 1):
            left = max(0.01, deadline - time.monotonic())
            with httpx2.stream("POST", address, content=json.dumps(request), headers=headers, timeout=left) as reply:
                if reply.status_code == httpx2.codes.OK:
                    return _content(reply, deadline)
                said = next(reply.iter_text(), "")
            if key:
                said = said.replace(key, MASK)
            asked = reply.headers.get("Retry-After", "")
            pause = float(asked) if asked.isdecimal() else attempt / 2
            if reply.status_code not in _WORTH_A_RETRY or attempt == _TRIES or time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
    except (httpx2.TimeoutException, TimeoutError):
        raise model_error(f"did not answer within {timeout:g} s") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise model_error(f"cannot be reached: {_quoted(str(error))}") from None
    what = "is over its rate limit" if reply.status_code == 429 else f"answered HTTP {reply.status_code}"
    raise model_error(f"{what}: {_quoted(said)}" if said.strip() else what)


def _content(reply: httpx2.Response, deadline: float) -> str:
    data = b""
    for chunk in reply.iter_bytes():
        data += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(data) > _MAX_REPLY:
            raise model_error("sent more than 1 MiB")
    try:
        choice = json.loads(data)["choices"][0]
        refusal, ending = choice["message"].get("refusal"), choice.get("finish_reason")
        if refusal or ending in ("content_filter", "refusal"):
            raise model_error(f"refused: {_quoted(str(refusal))}" if refusal else "refused to answer")
        if ending == "length":
            raise model_error("was cut off at its limit of tokens")
        return str(choice["message"]["content"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise model_error("endpoint did not answer with a chat completion") from None
