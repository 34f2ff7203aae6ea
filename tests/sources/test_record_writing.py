"""A new decision becomes the team's next record, if they choose that."""

import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.core.layout import CONFIG
from tests.gates.deposits import CODE, body, proposal, stock

TEXT = f"---\nsummary: Keep carts in Redis\n---\n{body('Use `HSET` for each cart.')}"
WRITTEN = {
    "docs/adr/0007-queue.md": (
        "# 7. Use a queue\n\nDate: 2020-01-01\n\n## Status\n\nDraft\n\n## Context\n\nSlow.\n\n## Decision\n\nSo.\n",
        "docs/adr/0008-keep-carts-in-redis.md",
        "# 8. Keep carts in Redis\n\nDate: 2026-03-02\n\n## Status\n\nAccepted\n\n## Context\n\nEndless",
    ),
    "decisions/ADR-099-queue.md": (
        "---\nstatus: proposed\n---\n# ADR-099: Queue\n\n"
        "## Context and Problem Statement\n\nSlow.\n\n## Decision Outcome\n\nQueue.\n",
        "decisions/ADR-100-keep-carts-in-redis.md",
        "---\nstatus: accepted\n---\n# ADR-100: Keep carts in Redis\n\n## Context and Problem Statement\n",
    ),
    "docs/decisions/0001-queue.rst": (
        "1. Queue\n========\n\nStatus\n------\n\nDraft\n\nDecision\n--------\n\nQueue.\n",
        "docs/decisions/0002-keep-carts-in-redis.rst",
        "2. Keep carts in Redis\n======================\n\n"
        "Status\n------\n\nAccepted\n\nDecision\n--------\n\nUse ``HSET``",
    ),
}


def adopt(project, path):
    project.write(path, WRITTEN[path][0])
    project.commit()
    project.forge.import_documents(accept=True)


@pytest.mark.parametrize("latest", WRITTEN)
def test_it_is_named_and_laid_out_as_theirs_are_and_its_item_follows_it(project, latest):
    adopt(project, latest)
    _, path, opening = WRITTEN[latest]
    (new,) = project.forge.new("rationale", TEXT, accept=True, record=True)["ids"]
    assert project.git("show", f"HEAD:{path}").startswith(opening)
    assert (project.forge.behind()["items"], project.recall("carts in Redis")) == ([], [new])
    project.write(
        path,
        (project.root / path)
        .read_text()
        .replace("ccepted", "rchived")
        .replace("Archived", "Rejected")
        .replace("archived", "rejected"),
    )
    project.commit()
    assert project.recall("carts in Redis") == []


def test_accepted_deposits_are_numbered_in_turn_keep_their_anchors_and_can_be_undone(project):
    adopt(stock(project), "docs/adr/0007-queue.md")
    project.write(CONFIG, (project.root / CONFIG).read_text().replace("[import]", '[import]\nwrite_to = "docs/adr"'))
    project.commit()
    offered = [
        proposal(text, "Slow.", "Fast.", related_files=[CODE]) for text in ("Keep carts in Redis", "Sign every receipt")
    ]
    ids = project.forge.accept([project.agent.deposit(each)["id"] for each in offered])["ids"]
    assert (project.root / "docs/adr/0009-sign-every-receipt.md").read_text().startswith("# 9. Sign")
    assert project.forge.show(ids[0])["related_files"] == [CODE]
    project.forge.undo()
    assert (project.git("ls-files", "docs"), project.git("status", "--porcelain")) == ("docs/adr/0007-queue.md\n", "")


def test_with_no_folder_of_records_it_says_how_to_name_one(project):
    with pytest.raises(ForgeError, match="write_to"):
        project.forge.new("rationale", TEXT, accept=True, record=True)
