import pytest
import yaml

from forge_tui.core.errors import ForgeError


def test_what_a_person_typed_loosely_is_stored_as_valid_yaml(project):
    file = project.add("D1", "Use a queue")
    project.forge.edit("D1", "---\nsummary: Fix: retry #12\n---\n## Problem\nx\n## Decision\ny\n")
    assert yaml.safe_load(file.read_text().split("---")[1])["summary"] == "Fix: retry #12"


def test_an_empty_text_wipes_nothing(project):
    project.add("D1", "Use a queue", status="proposed")
    with pytest.raises(ForgeError, match="is empty"):
        project.forge.edit("D1", "\n")


def test_a_dangling_link_and_a_swept_up_hand_edit_are_both_said(project):
    project.add("D1", "Use a queue")
    project.commit()
    project.add("D1", "Use two queues")
    warnings = project.forge.edit("D1", settings={"supersedes": "[D9]"})["warnings"]
    assert "no item has the id D9" in warnings[0]
    assert "uncommitted edit" in warnings[1]
