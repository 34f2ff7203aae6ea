import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.postgres import OWNER
from forge_tui.core.actor import Actor
from forge_tui.core.errors import ForgeError
from tests.project import Project
from tests.sharing.hubs import READER, RETRY


def refusal(operation, *args, **options):
    with pytest.raises(ForgeError) as raised:
        operation(*args, **options)
    return raised.value.code


def test_only_what_is_committed_eligible_and_not_private_is_published(hub, project):
    project.add("D1", "Amounts are integer cents")
    project.add("D2", "The acquisition closes in March", private=True)
    project.add("D3", "Poll for status", status="superseded")
    project.add("D4", "The sale ends at New Year", expires_at="2026-01-01")
    project.add("D5", "Use this key: " + "AKIA" + "Q3ZV7XK2M9PLW4RT")
    project.add("C1", "Nobody confirmed this", role="constraint")
    project.write(".forge/knowledge/rationale/broken.md", "---\nid: [\n---\n")
    project.commit()
    project.add("D6", "Not committed")
    project.add("D1", "Amounts are floats")
    result = hub.forge(project, "shop_ci").hub_publish()
    assert (result["items"], result["private"], len(result["warnings"])) == (1, 1, 3)
    assert result["commit"] == project.git("rev-parse", "HEAD").strip()
    assert hub.ids("shop") == ["d1"]
    everything = str([hub.sql(OWNER, f"TABLE forge_hub.{table}") for table in ("items", "terms", "keys")])
    assert "cents" in everything
    assert not any(word in everything for word in ("acquisit", "float", "AKIA"))


def test_publishing_again_changes_nothing_and_a_later_commit_replaces_it(hub):
    billing = hub.billing()
    forge, versions = hub.forge(billing, "billing_ci"), "SELECT xmin::text FROM forge_hub.projects"
    before = hub.sql(OWNER, versions)
    assert not forge.hub_publish()["changed"]
    assert hub.sql(OWNER, versions) == before
    billing.add("D1", RETRY, private=True)
    billing.add("D2", "Invoices are immutable")
    billing.commit()
    assert forge.hub_publish(dry_run=True)["changed"]
    assert hub.ids("billing") == ["d1"]
    with ThreadPoolExecutor(4) as jobs:
        results = list(jobs.map(lambda _: forge.hub_publish()["changed"], range(4)))
    assert sum(results) == 1
    assert hub.ids("billing") == ["d2"]
    assert forge.hub_remove("billing")["items"] == 1
    assert forge.hub_list()["projects"] == hub.ids("billing") == []
    assert refusal(forge.hub_remove, "billing") == "not_found"


def test_a_publish_that_fails_midway_leaves_the_last_one_whole(hub, project):
    billing = hub.billing()
    hub.sql(OWNER, "ALTER TABLE forge_hub.terms ADD CHECK (term != 'immut')")
    billing.add("D2", "Invoices are immutable")
    billing.commit()
    assert refusal(hub.forge(billing, "billing_ci").hub_publish) == "hub_down"
    assert hub.ids("billing") == ["d1"]
    assert hub.forge(project, "shop_ci").hub_recall(["*"], RETRY)["hits"]


def test_an_older_commit_needs_force_but_a_shallow_clone_goes_on(hub, tmp_path):
    billing = hub.billing()
    forge = hub.forge(billing, "billing_ci")
    assert refusal(forge.hub_publish, "HEAD~1") == "hub_ahead"
    assert forge.hub_publish("HEAD~1", force=True)["items"] == 0
    billing.git("clone", "-q", "--depth=1", billing.root.as_uri(), str(tmp_path / "checkout"))
    assert hub.forge(Project(tmp_path / "checkout", git_init=False), "billing_ci").hub_publish()["items"] == 1


def test_postgresql_itself_decides_who_reads_and_who_publishes(hub, project):
    from pg8000.native import DatabaseError

    billing, owner = hub.billing(), hub.forge(project, OWNER)
    project.add("D1", "Carts expire after a week")
    project.commit()
    hub.forge(project, "shop_ci").hub_publish()
    assert refusal(hub.forge(project, READER).hub_list) == "hub_denied"
    owner.hub_grant(READER, ["shop"])
    for table in ("projects", "items", "keys", "terms", "grants"):
        assert hub.sql(READER, f"SELECT DISTINCT project FROM forge_hub.{table}") == [["shop"]]
    answer = hub.forge(project, READER).hub_recall(["billing"], RETRY)
    assert answer["hits"] == []
    assert 'no project "billing"' in answer["warnings"][0]
    assert refusal(hub.forge(project, READER).hub_publish) == "hub_denied"
    assert refusal(hub.forge(billing, "shop_ci").hub_publish) == "hub_denied"
    assert refusal(hub.forge(project, "shop_ci").hub_grant, "shop_ci", ["billing"], True) == "hub_denied"
    assert hub.sql("shop_ci", "DELETE FROM forge_hub.items WHERE project = 'billing' RETURNING 1") == []
    for statement in (
        "INSERT INTO forge_hub.items VALUES ('billing', 9, 'x', 'x', 'x', 'x')",
        "INSERT INTO forge_hub.grants VALUES ('billing', 'shop_ci', true)",
        f"INSERT INTO forge_hub.projects VALUES ('shop', '{'a' * 40}', 0, '', 0, now(), 'billing_ci')",
        "TRUNCATE forge_hub.items",
    ):
        with pytest.raises(DatabaseError, match="42501"):
            hub.sql("shop_ci", statement)
    owner.hub_revoke(READER, ["shop"])
    assert refusal(hub.forge(project, READER).hub_show, "hub:shop/D1") == "hub_denied"


def test_a_group_passes_its_grants_to_its_members(hub, project):
    hub.billing()
    hub.sql("postgres", f"CREATE ROLE {hub.database}_staff")
    hub.cluster.add_role(f"{hub.database}_bo")
    hub.sql("postgres", f"GRANT {hub.database}_staff TO {hub.database}_bo")
    hub.forge(project, OWNER).hub_grant(f"{hub.database}_staff", ["billing"])
    assert hub.forge(project, f"{hub.database}_bo").hub_show("hub:billing/D1")["summary"] == RETRY


def test_an_agent_reads_the_hub_and_changes_nothing(hub):
    agent = hub.forge(hub.billing(), OWNER, Actor.agent())
    assert [entry["project"] for entry in agent.hub_list()["projects"]] == ["billing"]
    refused = {refusal(agent.hub_publish), refusal(agent.hub_remove, "billing"), refusal(agent.hub_init)}
    assert refused == {refusal(agent.require_person, "confirm")}


def test_setting_up_from_the_command_line(bare_hub, project):
    def run(*words, role=OWNER):
        return bare_hub.run(project, role, "hub", *words)

    assert "hub init" in run("list").stderr
    assert "database's owner" in run("init", role="shop_ci").stderr
    assert [json.loads(run("init", "--json").stdout)["created"] for _ in range(2)] == [True, False]
    assert "CREATE ROLE" in run("grant", "nobody_here", "shop").stderr
    assert run("grant", "shop_ci", "shop", "--publish").stdout == "shop_ci reads and publishes shop\n"
    assert run("publish", role="shop_ci").stdout.startswith("Published shop at ")
    assert "0 items" in run("list", role="shop_ci").stdout
    assert run("remove", "shop", "--dry-run").returncode == run("grant", "shop_ci").returncode == 2
