"""Stores that users have, as they were written. They must open whole for good."""

import shutil
from pathlib import Path

import pytest

from forge_tui.core.layout import AREAS
from tests.project import Project


@pytest.mark.parametrize("store", sorted(Path(__file__).with_name("formats").iterdir()), ids=lambda path: path.name)
def test_every_record_opens_and_nothing_falls_due_or_is_voided(store, tmp_path):
    shutil.copytree(store, tmp_path / "shop")
    project = Project(tmp_path / "shop")
    (project.root / "store").rename(project.root / ".forge")
    project.commit()
    listing = project.forge.listing(AREAS)
    assert listing.problems == []
    assert {row.area for row in listing.rows} == set(AREAS)
    assert len(listing.rows) == len(list((project.root / ".forge").rglob("*.md")))
    assert [item["confirmation"] for item in project.forge.items("constraint")["items"]] == ["confirmed"] * 2
    assert [item["reasons"][0]["kind"] for item in project.forge.due()["items"]] == ["changed"]
    assert project.forge.evaluate()["passed"]
    assert project.forge.resume_task()["task"]["blockers"]
    project.forge.accept([item["id"] for item in project.forge.inbox()["items"]])
    for conflict in project.forge.conflicts()["items"]:
        project.forge.resolve(conflict["id"], "keep", "As it was", keep="A")
    assert [problem for problem in project.forge.check()["problems"] if problem["severity"] == "error"] == []
