import json
import subprocess
import sys

import pytest

from forge_tui.index.graph.cache import FILE_NAME
from forge_tui.index.graph.survey import MAX_FILES
from tests.core.helpers import refused
from tests.sources.documents import write

MONEY = "class Money:\n    def add(self):\n        return 1\n\n    def split(self):\n        return 2\n"
CODE = {
    "shop/__init__.py": "",
    "shop/core/money.py": MONEY,
    "shop/pay.py": "from shop.core.money import Money\n\ndef main():\n    pass\n",
    "shop/refund.py": "from shop.core import money\n",
    "shop/mail.py": "import smtplib\n",
}


@pytest.fixture
def shop(project):
    write(project, CODE)
    return project


def rule(project, id, **keys):
    project.add(id, f"Rule {id} holds", role="constraint", **keys)
    project.forge.confirm([id])


def reasons(project, *place):
    return {item["id"]: item["why"] for item in project.forge.why(*place)["items"]}


def test_a_constraint_reaches_an_importer_below_the_files_own(shop):
    rule(shop, "C1", related_files=["shop/core/money.py"])
    rule(shop, "C2", related_files=["shop"])
    rule(shop, "C3", related_files=["shop/core/**"])
    shop.add("D1", "Integers", related_files=["shop/core/money.py"])
    hits = shop.forge.recall("", ["shop/pay.py"], explain=True)["hits"]
    assert [(hit["id"], hit["signals"][0]["kind"]) for hit in hits] == [
        ("C2", "anchor"), ("C1", "import"), ("C3", "import"),
    ]  # fmt: skip
    assert hits[1]["why"][0] == "shop/pay.py imports shop/core/money.py, to which it is anchored"
    assert shop.recall("", "shop/mail.py") == ["C2"]


def test_a_constraint_on_a_symbol_reaches_only_who_imports_that(shop):
    rule(shop, "C1", symbols=["Money"])
    rule(shop, "C2", symbols=["Money"], related_files=["legacy/money.py"])
    assert (shop.recall("", "shop/pay.py"), shop.recall("", "shop/refund.py")) == (["C1"], [])


def test_an_unconfirmed_rule_on_an_imported_module_is_a_warning(shop):
    shop.add("C1", "Cents", role="constraint", related_files=["shop/core/money"])
    answer = shop.forge.recall("", ["shop/pay.py"])
    assert (answer["hits"], "C1 is a rule" in answer["warnings"][0]) == ([], True)


def test_without_an_anchored_constraint_recall_parses_nothing(shop):
    shop.add("D1", "Integers", related_files=["shop/core/money.py"])
    assert shop.recall("", "shop/pay.py") == []
    assert not (shop.forge.location.state_dir / FILE_NAME).exists()


def test_a_warm_graph_loads_no_parser(shop):
    rule(shop, "C1", related_files=["shop/core"])
    script = "import sys; from forge_tui.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "recall", "--file", "shop/pay.py"]
    said = [subprocess.run(command, cwd=shop.root, capture_output=True, text=True).stdout.split() for _ in range(2)]
    assert "C1" in said[1]
    assert "tree_sitter" in said[0]
    assert not {"tree_sitter", "pydantic", "yaml", "git", "rich", "dataclasses"}.intersection(said[1])


def test_why_puts_the_enclosing_symbol_first(shop):
    shop.add("D1", "File", related_files=["shop/core/money.py"])
    shop.add("D2", "Add", symbols=["Money.add"])
    shop.add("D3", "Split", symbols=["split"], related_files=["shop/core/money.py"])
    shop.add("D4", "Namesake", symbols=["add"], related_files=["shop/mail.py"])
    shop.add("D5", "Named", mentions=["Money"])
    shop.add("D6", "Gone", related_files=["shop/core"], status="archived")
    found = reasons(shop, "shop/core/money.py", 3)
    assert list(found) == ["D2", "D1", "D3"]
    assert found["D2"] == ["anchored to Money.add, which holds line 3"]
    assert list(reasons(shop, "shop/core/money.py", 6)) == ["D3", "D1"]
    assert reasons(shop, "shop/core/money.py")["D2"] == ["anchored to Money.add, at line 2"]


def test_why_tells_of_imports_and_of_what_replaced_a_decision(shop):
    shop.add("D1", "Floats", related_files=["shop/pay.py"], status="superseded", superseded_by=["D2"])
    shop.add("D2", "Cents", supersedes=["D1"])
    shop.add("D3", "Money is frozen", related_files=["shop/core/money.py"])
    assert reasons(shop, "shop/pay.py") == {
        "D2": ["replaces D1 (Floats)"],
        "D3": ["shop/pay.py imports shop/core/money.py, to which it is anchored"],
        "D1": ["anchored to shop/pay.py", "replaced by D2 (Cents)"],
    }


@pytest.mark.parametrize(
    "place, code",
    [
        (["../x.py"], "outside"),
        (["nope.py"], "not_found"),
        (["shop/pay.py", 99], "invalid"),
        (["shop", 1], "invalid"),
        (["."], "invalid"),
    ],
)
def test_why_refuses_a_place_that_is_not_there(shop, place, code):
    with refused(code):
        shop.forge.why(*place)


def test_why_as_a_command_from_a_subfolder(shop):
    shop.add("D2", "Add", symbols=["Money.add"])
    answer = json.loads(shop.run("why", "-C", "shop/core", "money.py:3:9", "--json").stdout)
    assert (answer["symbols"], answer["items"][0]["id"]) == (["Money", "Money.add"], "D2")
    assert "which holds line 3" in shop.run("why", "shop/core/money.py#L3").stdout


def test_init_drafts_the_entry_points_and_modules(repository):
    write(repository, CODE | {"pyproject.toml": '[project.scripts]\nshop = "shop.pay:main"', "package.json": "[1"})
    write(repository, {"tests/run.py": "if __name__ == '__main__': pass"})
    repository.forge.init()
    navigation, model = repository.forge.show("N-"), repository.forge.show("M-")
    assert "- `shop/pay.py`: the `shop` command" in navigation["body"]
    assert "tests/" not in navigation["body"]
    assert "- `shop/pay.py` imports `shop/core/money.py`" in model["body"]
    assert (navigation["status"], model["status"], repository.forge.check()["problems"]) == ("draft", "draft", [])
    assert repository.recall("shop money pay") == []


def test_init_reads_only_a_sample_of_a_large_repository(repository):
    write(repository, {f"part{number % 7}/m{number}.py": "x = 1" for number in range(MAX_FILES + 50)})
    repository.forge.init()
    body = repository.forge.show("M-")["body"]
    assert f"{MAX_FILES} of {MAX_FILES + 50} code files" in body
    assert "`part6` (50 files)" in body
