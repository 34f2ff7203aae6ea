"""A real Git repository to test in."""

import itertools
import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from forge_tui.core.actor import Actor
from forge_tui.core.user import User
from forge_tui.forge import Forge

NOW = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)


class Project:
    def __init__(self, root, git_init=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self._numbers = itertools.count(1)
        if git_init:
            self.git("init", "-q", "-b", "main")
        self.forge = self.open(Actor.human())
        self.agent = self.open(Actor.agent("test-agent", "1"))

    def open(self, actor):
        return Forge(self.root, actor, lambda: NOW, lambda: f"{next(self._numbers):05}", User.of(os.environ))

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, message="work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def add(self, id, summary, body="", role="rationale", **keys):
        """Write an item by hand, as a person with an editor would."""
        fields = {"id": id, "knowledge_role": role, "summary": summary, "scope": "project", "status": "active"} | keys
        front = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
        default = "## Rule\n\n{}\n" if role == "constraint" else "## Problem\n\nIt came up.\n\n## Decision\n\n{}\n"
        return self.write(f".forge/knowledge/{role}/{id}.md", f"---\n{front}---\n{body or default.format(summary)}")

    def recall(self, text="", *files, **options):
        return [hit["id"] for hit in self.forge.recall(text, files, **options)["hits"]]

    def run(self, *args, stdin="", env=None):
        """The command line, in a process of its own."""
        done = subprocess.run(
            [sys.executable, "-m", "forge_tui", *args],
            cwd=self.root, input=stdin, env=env, capture_output=True, encoding="utf-8",
        )  # fmt: skip
        assert "Traceback" not in done.stderr, done.stderr
        return done
