import json

import pytest
import yaml

from forge_tui.sharing.okf_export import MANIFEST
from tests.core.helpers import refused
from tests.project import Project
from tests.sources.documents import adr, imported, write

MEANING = (
    "id role type title summary status scope related_files symbols concepts evidence triggers links supersedes "
    "superseded_by invalid_when applies_when review_at expires_at owner index enforce body"
)
ORDERS = """---
type: BigQuery Table
title: Orders
description: One row for each paid order.
tags: [sales, orders]
sources:
  - {id: schema, resource: "https://example.com/schema"}
verified: {by: "human:ada", at: 2026-02-01T09:00:00Z}
stale_after: 2026-09-23
runtime: bigquery
---
# Schema

The key is `order_id`.
"""


@pytest.fixture
def shop(project):
    project.add("D1", "Poll: for [status]", status="superseded", superseded_by=["D2"], index=False)
    project.add(
        "D2", "Retry from a queue", title="Queue", type="decision", supersedes=["D1"], scope=["pay", "pay/hooks"],
        related_files=["src/**"], symbols=["Hook.send"], concepts=["no", "1.10"], evidence=["commit 4f2a91c"],
        invalid_when="It retries", applies_when={"version": ">=2"}, review_at="2027-06-01", expires_at="2027-01-01",
    )  # fmt: skip
    project.add("C1", "金额用整数", role="constraint", links=["D2"], enforce={"forbid": "float"}, owner="@pay")
    return project


def front(file):
    return yaml.safe_load(file.read_text(encoding="utf-8").split("---\n")[1])


def meaning(project, id):
    item = project.forge.show(id)
    return {key: item[key] for key in MEANING.split() if key != "type" or id == "D2"}


def test_a_round_trip_keeps_the_meaning_and_no_path_of_this_machine(shop, tmp_path):
    assert shop.forge.export_okf(tmp_path / "bundle") == {"path": str(tmp_path / "bundle"), "items": 3, "warnings": []}
    other = Project(tmp_path / "other")
    other.forge.init()
    assert len(imported(other, {}, "../bundle")) == 3
    assert [meaning(other, id) for id in ("D1", "D2", "C1")] == [meaning(shop, id) for id in ("D1", "D2", "C1")]
    assert imported(other, {}, str(tmp_path / "bundle")) == []
    assert str(tmp_path) not in other.git("log", "-p")
    assert other.forge.show("C1")["withheld"] == "unconfirmed"


def test_the_export_speaks_the_formats_own_terms(shop, tmp_path):
    shop.forge.export_okf(tmp_path / "out")
    old, new = (front(file) for file in sorted((tmp_path / "out/rationale").iterdir()))
    assert (old["status"], new["status"], str(new["stale_after"])) == ("deprecated", "stable", "2027-01-02")
    assert (new["sources"], new["tags"]) == ([{"resource": "commit 4f2a91c"}], ["no", "1.10"])
    rule = next((tmp_path / "out/constraint").iterdir())
    assert (front(rule)["status"], "verified" in front(rule)) == ("draft", False)
    shop.forge.confirm(["C1"])
    shop.forge.export_okf(tmp_path / "out")
    assert (front(rule)["status"], front(rule)["verified"][0]["by"]) == ("stable", "human:Maintainer")


def test_what_turns_private_leaves_the_export(shop, tmp_path):
    shop.forge.export_okf(tmp_path / "out")
    shop.add("D2", "Retry from a queue", private=True)
    assert shop.forge.export_okf(tmp_path / "out")["items"] == 2
    everything = "".join(file.read_text(encoding="utf-8") for file in (tmp_path / "out").rglob("*.*"))
    assert "queue" not in everything.lower()
    assert "D2" not in everything


def test_an_export_touches_no_file_but_its_own(shop, tmp_path):
    out = tmp_path / "out"
    (out / "constraint").mkdir(parents=True)
    for file in (out / "index.md", out / "constraint/notes.md", tmp_path / "above.md"):
        file.write_text("Mine")
    (out / MANIFEST).write_text(json.dumps({"../above.md": ["x"], "index.md": 7}))
    assert "index.md is not from an export" in shop.forge.export_okf(out)["warnings"][0]
    (out / "rationale/d2-queue.md").write_text("Mine")
    assert shop.forge.export_okf(out)["items"] == 2
    assert sum(file.read_text(encoding="utf-8") == "Mine" for file in tmp_path.rglob("*.md")) == 4
    with refused("in_store"):
        shop.forge.export_okf(shop.root / ".forge/out")
    with refused("cannot_write"):
        shop.forge.export_okf(tmp_path / "above.md")


def test_a_store_does_not_import_its_own_export(shop):
    shop.forge.export_okf(shop.root / "docs/decisions")
    result = shop.forge.import_documents()
    assert (result["imported"], sum("here already" in entry["why"] for entry in result["skipped"])) == ([], 3)


def test_an_id_that_is_taken_is_replaced_in_links_too(shop, tmp_path):
    shop.forge.export_okf(tmp_path / "bundle")
    other = Project(tmp_path / "other")
    other.forge.init()
    other.add("D2", "Something else")
    new = next(item for item in imported(other, {}, "../bundle") if item["title"] == "Queue")
    assert new["id"] != "D2"
    assert other.forge.show("D1")["superseded_by"] == [new["id"]]


def test_a_foreign_bundle_is_read_and_its_keys_go_out_again(project, tmp_path):
    files = {"kb/orders.md": ORDERS, "kb/bare.md": "---\ntype: Playbook\nstatus: Deprecated\n---\n"}
    write(project, files | {"kb/index.md": "# All", "kb/log.md": "## 2026-01-01\n* Made", "kb/stray.md": "Hello"})
    result = project.forge.import_documents(["kb"], accept=True)
    bare, orders = result["imported"]
    assert (bare["role"], bare["status"], len(result["skipped"])) == ("runbook", "expired", 3)
    assert (orders["role"], orders["title"], orders["concepts"]) == ("model", "Orders", ["sales", "orders"])
    assert (orders["review_at"], orders["evidence"]) == ("2026-09-23", ["https://example.com/schema"])
    project.forge.export_okf(tmp_path / "out")
    again = front(next((tmp_path / "out/model").iterdir()))
    assert (again["runtime"], again["sources"][0]["id"], again["verified"][0]["by"]) == (
        "bigquery",
        "schema",
        "human:ada",
    )


def test_a_changed_concept_updates_its_item_and_spares_what_a_person_set(project):
    (item,) = imported(project, {"kb/orders.md": ORDERS}, "kb")
    file = project.root / item["path"]
    file.write_text(file.read_text().replace("review_at: '2026-09-23'", "review_at: 2030-01-01"))
    (item,) = imported(project, {"kb/orders.md": ORDERS.replace("[sales, orders]", "billing")}, "kb")
    assert (item["concepts"], item["review_at"]) == (["billing"], "2030-01-01")


def test_decision_records_with_a_type_stay_records(project):
    (item,) = imported(
        project, {"docs/adr/0001-mail.md": "---\ntype: adr\n---\n" + adr("Mail", "Rejected")}, "docs/adr"
    )
    assert (item["status"], item["type"]) == ("archived", "decision")
