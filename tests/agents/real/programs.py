"""Each real agent: how it is started against the scripted model, and its own spelling of each step."""

import json
import subprocess

import tomlkit

from tests.agents.real.scripted_model import ToolCall


class Program:
    def __init__(self, modules, root, home):
        self.modules, self.root, self.home = modules, root, home

    def put(self, path, text):
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def whole(self, path):
        return str(self.root / path)

    def wait_for_tools(self):
        """An agent starts the server while it works."""
        return self.shell("sleep 6")


class ClaudeCode(Program):
    def start(self, url, prompt):
        words = [self.modules / ".bin/claude", "-p", prompt, "--allowedTools"]
        words += ["Read,Edit,Write,Bash,Agent,mcp__forge-memory,mcp__plugin_forge-memory_forge-memory"]
        offline = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        return words, {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none", **offline}

    def read(self, path):
        return ToolCall("Read", {"file_path": self.whole(path)})

    def replace(self, path, old, new):
        return ToolCall("Edit", {"file_path": self.whole(path), "old_string": old, "new_string": new})

    def create(self, path, text):
        return ToolCall("Write", {"file_path": self.whole(path), "content": text})

    def shell(self, line):
        return ToolCall("Bash", {"command": line})

    def tool(self, name, arguments):
        return ToolCall(f"mcp__forge-memory__{name}", arguments)

    def delegate(self, task):
        asked = {"description": "Help", "prompt": task, "subagent_type": "general-purpose", "run_in_background": False}
        return ToolCall("Agent", asked)


class Codex(Program):
    def start(self, url, prompt):
        provider = {"name": "scripted", "base_url": f"{url}/v1", "env_key": "SCRIPTED_KEY"}
        settings = {"model_provider": "scripted", "model_providers": {"scripted": provider}}
        settings["projects"] = {str(self.root): {"trust_level": "trusted"}}
        self.put(".codex/config.toml", tomlkit.dumps(settings))
        settings["hooks"] = {"state": {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self._hooks()}}
        self.put(".codex/config.toml", tomlkit.dumps(settings))
        return [self.modules / ".bin/codex", "exec", "--sandbox", "workspace-write", prompt], {"SCRIPTED_KEY": "none"}

    def _hooks(self):
        """The hooks that a person would be asked to trust."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": self.root}
        with subprocess.Popen([self.modules / ".bin/codex", "app-server"], **pipes) as server:

            def ask(method, **parameters):
                print(json.dumps({"id": method, "method": method, "params": parameters}), file=server.stdin, flush=True)
                return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == method)["result"]

            ask("initialize", clientInfo={"name": "tests", "version": "0"})
            listed = ask("hooks/list", cwds=[str(self.root)])
            server.terminate()
        return [hook for folder in listed["data"] for hook in folder["hooks"]]

    def _script(self, function, argument):
        return ToolCall("exec", f"text(await tools.{function}({json.dumps(argument)}))", "functions")

    def _patch(self, *lines):
        return self._script("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))

    def read(self, path):
        return self.shell(f"sed -n 1,99p {path}")

    def replace(self, path, old, new):
        return self._patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")

    def create(self, path, text):
        return self._patch(f"*** Add File: {path}", f"+{text}")

    def shell(self, line):
        return self._script("exec_command", {"cmd": line, "yield_time_ms": 25_000})

    def tool(self, name, arguments):
        return self._script(f"mcp__forge_memory__{name}", arguments)


class GeminiCli(Program):
    def start(self, url, prompt):
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        self.put(".gemini/settings.json", json.dumps({**settings, "privacy": {"usageStatisticsEnabled": False}}))
        self.put(".gemini/trustedFolders.json", json.dumps({"/": "TRUST_FOLDER"}))
        words = [self.modules / ".bin/gemini", "--model", "gemini-2.5-pro", "--yolo", "--prompt", prompt]
        return words, {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"}

    def read(self, path):
        return ToolCall("read_file", {"file_path": path})

    def replace(self, path, old, new):
        return ToolCall("replace", {"file_path": path, "old_string": old, "new_string": new, "instruction": "Edit"})

    def create(self, path, text):
        return ToolCall("write_file", {"file_path": path, "content": text})

    def shell(self, line):
        return ToolCall("run_shell_command", {"command": line})

    def tool(self, name, arguments):
        return ToolCall(f"mcp_forge-memory_{name}", arguments)

    def wait_for_tools(self):
        return self.shell("true")


class CopilotCli(Program):
    def start(self, url, prompt):
        provider = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_PROVIDER_API_KEY": "none"}
        trusted = {"COPILOT_ALLOW_ALL": "true", "COPILOT_OFFLINE": "true", "COPILOT_MODEL": "claude-sonnet-4.5"}
        return [self.modules / ".bin/copilot", "--allow-all-tools", "--prompt", prompt], provider | trusted

    def read(self, path):
        return ToolCall("view", {"path": self.whole(path)})

    def replace(self, path, old, new):
        return ToolCall("edit", {"path": self.whole(path), "old_str": old, "new_str": new})

    def create(self, path, text):
        return ToolCall("create", {"path": self.whole(path), "file_text": text})

    def shell(self, line):
        return ToolCall("bash", {"description": "Run it", "command": line})

    def tool(self, name, arguments):
        return ToolCall(f"forge-memory-{name}", arguments)

    def delegate(self, task):
        return ToolCall(
            "task", {"name": "help", "description": "Help", "prompt": task, "agent_type": "general-purpose"}
        )


class OpenCode(Program):
    def start(self, url, prompt):
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1"}, "models": {"one": {}}}
        settings = {"provider": {"scripted": provider}, "model": "scripted/one", "permission": "allow"}
        self.put(".config/opencode/opencode.json", json.dumps(settings))
        offline = {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",
        }
        return [self.modules / ".bin/opencode", "run", prompt], offline

    def read(self, path):
        return ToolCall("read", {"filePath": self.whole(path)})

    def replace(self, path, old, new):
        return ToolCall("edit", {"filePath": self.whole(path), "oldString": old, "newString": new})

    def create(self, path, text):
        return ToolCall("write", {"filePath": self.whole(path), "content": text})

    def shell(self, line):
        return ToolCall("bash", {"description": "Run it", "command": line})

    def tool(self, name, arguments):
        return ToolCall(f"forge-memory_{name}", arguments)

    def delegate(self, task):
        return ToolCall("task", {"description": "Help", "prompt": task, "subagent_type": "general"})

    def wait_for_tools(self):
        return self.shell("true")


PROGRAMS = {"claude": ClaudeCode, "codex": Codex, "gemini": GeminiCli, "copilot": CopilotCli, "opencode": OpenCode}
