import os
import re
import sys
from pathlib import Path

from scripts.readme import ROOT, blocks, five_minutes, shell
from scripts.reference import pages


def test_the_reference_matches_the_tables_of_commands_and_keys():
    for page, text in pages().items():
        assert page.read_text(encoding="utf-8") == text, "Run `python -m scripts.reference`."


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            headings = re.findall(r"(?m)^#+ (.+)", linked.read_text(encoding="utf-8")) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page.name} links to {target}#{anchor}"


def test_the_readmes_commands_work(tmp_path):
    """Installing takes the network, so `scripts.release_check` does that part."""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    trying, testing, _ = (block.strip().rpartition(".venv/bin/")[2] for block in blocks())
    assert "The sample project is in" in shell(trying, tmp_path, env)
    assert testing in (ROOT / ".ci/run").read_text()
    printed = five_minutes(tmp_path / "own", env)
    assert printed.count("Retry webhooks from a queue") >= 3
    assert "changed .mcp.json" in printed
