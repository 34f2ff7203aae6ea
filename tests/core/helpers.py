"""What the tests of the core and the command line share."""

from contextlib import contextmanager

import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.model.item import Item

BODY = "## Problem\n\nRequests time out.\n\n## Decision\n\nRetry from a queue.\n"
TEXT = f"---\nsummary: Retry webhooks\n---\n{BODY}"
TOKEN = "ghp" + "_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@contextmanager
def refused(code):
    with pytest.raises(ForgeError) as caught:
        yield caught
    assert caught.value.code == code, caught.value


def item_of(front="", body="", role="rationale"):
    summary = "" if "summary:" in front else "summary: A summary\n"
    return Item.of(Document.parse(f"---\nid: D1\nknowledge_role: {role}\n{front}\n{summary}---\n{body}", "item.md"))


def state(project):
    """All that a refused change must leave as it was."""
    files = {file: file.read_bytes() for file in (project.root / ".forge").rglob("*") if file.is_file()}
    return files, project.git("rev-list", "--all"), project.git("ls-files", "--stage"), status(project)


def status(project):
    return project.git("status", "--porcelain", "-uall")


def commits(project):
    return int(project.git("rev-list", "--all", "--count"))


def hook(project, name, script):
    file = project.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return file


def configure(project, text):
    project.write(".forge/config.toml", text)
    project.commit()
