import re
from pathlib import Path

from scripts.reference import pages

ROOT = Path(__file__).parents[1]


def test_the_reference_matches_the_tables_of_commands_and_keys():
    for page, text in pages().items():
        assert page.read_text(encoding="utf-8") == text, "Run `python scripts/reference.py`."


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
