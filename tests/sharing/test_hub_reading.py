import json
import os
import socket

import pytest

from benchmarks.postgres import OWNER, free_port
from benchmarks.questions import by_title
from benchmarks.store import generate, write_store
from forge_tui.agents.tools import TOOLS, checked_arguments
from forge_tui.core.errors import ForgeError
from forge_tui.core.user import User
from forge_tui.sharing.hub.address import address_of
from tests.gates.deposits import CODE, body, change
from tests.project import Project
from tests.sharing.hubs import RETRY, connected

CARTS = "Abandoned carts expire after a week"


def ids(answer, key="hits"):
    return [hit["id"] for hit in answer[key]]


def test_two_projects_find_each_others_knowledge_with_its_provenance(hub, project):
    billing = hub.billing()
    project.add("D1", CARTS)
    project.commit()
    assert hub.run(project, "shop_ci", "hub", "publish").returncode == 0
    commit = billing.git("rev-parse", "HEAD").strip()
    asked = ("recall", "retry a declined charge", "--hub", "billing")
    (hit,) = json.loads(hub.run(project, "shop_ci", *asked, "--json").stdout)["hits"]
    assert (hit["id"], hit["hub"]["commit"], hit["hub"]["published_by"]) == ("hub:billing/D1", commit, "billing_ci")
    assert f"hub: billing at {commit[:7]}, published 2" in hub.run(project, "shop_ci", *asked).stdout
    shown = hub.run(project, "shop_ci", "show", hit["id"]).stdout
    assert "It came up." in shown
    assert "hub:billing/D2" in shown
    assert commit[:7] in shown
    assert "hub:shop/D1" in hub.run(billing, "billing_ci", "search", "abandonned cart", "--hub").stdout
    assert ids(hub.forge(project, "shop_ci").hub_recall(["*"], CARTS)) == ["D1"]


def test_the_hub_gives_the_hits_and_scores_that_the_project_itself_does(hub, project, tmp_path):
    items = generate(200, 1, superseded_share=0)
    write_store(tmp_path / "big", items)
    big = Project(tmp_path / "big", git_init=False)
    big.commit()
    hub.forge(big, OWNER).hub_publish(name="big")
    asker = hub.forge(project, "shop_ci")
    for item, text, _, _ in by_title(items, 12, 1):
        local = big.forge.recall(text, symbols=item.meta.symbols)["hits"]
        remote = asker.hub_recall(["big"], text, symbols=item.meta.symbols)["hits"]
        assert local
        assert [(f"hub:big/{hit['id']}", hit["score"]) for hit in local] == [
            (hit["id"], hit["score"]) for hit in remote
        ]
    assert asker.hub_recall(["big"], "bake a sourdough loaf") == {"hits": [], "leads": [], "warnings": []}


def test_any_text_is_a_question_and_only_telling_anchors_cross_projects(hub, project):
    billing = hub.billing()
    billing.add("D2", "Format with the house style", related_files=["**", "src", "README.md"])
    billing.add("D3", "退款必须原路退回")
    billing.commit()
    hub.forge(billing, "billing_ci").hub_publish()
    forge = hub.forge(project, "shop_ci")
    assert ids(forge.hub_recall(["*"], files=["src/cards/retry.py", "README.md", "src"])) == ["hub:billing/D1"]
    assert ids(forge.hub_recall(["*"], "退款怎么退回")) == ids(forge.hub_search(["*"], "退款"), "items") != []
    for text in ("'; DROP TABLE x; --", '{"a",\\ NULL} :name $1 %s', "nul\0 \udcff", ""):
        assert forge.hub_recall(["*"], text, [f"a/{text}.py"], [text])["warnings"] == []
        assert forge.hub_search(["*"], text)["warnings"] == []
    assert ids(forge.hub_search(["*"], "d3"), "items") == ["hub:billing/D3"]
    assert ids(forge.hub_search(["*"], "declined hous"), "items") != ids(forge.hub_search(["*"], "style hous"), "items")
    assert forge.hub_show("hub:billing/d1", "Decision")["body"].strip().endswith(RETRY)
    for ref, code in (("hub:billing/D", "ambiguous"), ("hub:billing/X", "not_found"), ("hub:no/D1", "not_found")):
        with pytest.raises(ForgeError) as raised:
            forge.hub_show(ref)
        assert raised.value.code == code


def test_a_large_hub_still_forgives_typos_and_half_typed_words(hub, project):
    hub.billing()
    hub.sql(OWNER, "UPDATE forge_hub.projects SET items = 50000")
    for text in ("declnied", "decl", "card chareg"):
        assert ids(hub.forge(project, "shop_ci").hub_search(["*"], text), "items") == ["hub:billing/D1"]


def test_a_hub_item_never_displaces_a_rule_of_our_own(hub, project):
    hub.billing()
    project.add("C1", "Never log request bodies", role="constraint", related_files=["src"])
    project.forge.confirm(["C1"])
    forge = hub.forge(project, "shop_ci")
    assert ids(forge.hub_recall(["*"], RETRY, ["src/cards/retry.py"])) == ["hub:billing/D1", "C1"]
    answer = forge.hub_recall(["*"], RETRY, ["src/cards/retry.py"], limit=1)
    assert ids(answer) == ["C1"]
    assert "hub:billing/D1" in answer["warnings"][0]


def test_an_open_conflict_is_told_with_its_item(hub, project):
    billing = hub.billing()
    billing.write(CODE, "one\ntwo\n")
    conflict = billing.agent.deposit(change("D1", "contradicts", body("Never retry a declined charge")))["id"]
    billing.forge.commit()
    hub.forge(billing, "billing_ci").hub_publish()
    answer = hub.forge(project, "shop_ci").hub_recall(["*"], RETRY)
    assert answer["hits"][0]["conflicts"] == [conflict]
    assert conflict in answer["warnings"][0]


def test_what_the_hub_holds_is_checked_like_any_file(hub, project):
    hub.billing()
    forge = hub.forge(project, "shop_ci")
    hub.sql(OWNER, "UPDATE forge_hub.items SET document = replace(document, 'It came up', chr(27) || '[2J')")
    assert "<U+001B>[2J" in hub.run(project, "shop_ci", "show", "hub:billing/D1").stdout
    hub.sql(OWNER, "UPDATE forge_hub.items SET document = replace(document, 'active', 'draft')")
    assert forge.hub_recall(["*"], RETRY) == {"hits": [], "leads": [], "warnings": []}
    hub.sql(OWNER, "UPDATE forge_hub.items SET document = 'junk'")
    answer = forge.hub_recall(["*"], RETRY)
    assert answer["hits"] == []
    assert "hub:billing/" in answer["warnings"][0]


def test_a_wrong_password_is_a_warning_that_does_not_quote_it(hub, project):
    url = f"postgresql://shop_ci:tangerine@127.0.0.1:{hub.cluster.port}/{hub.database}"
    (warning,) = connected(project, url).hub_recall(["*"], RETRY)["warnings"]
    assert "password authentication failed" in warning
    assert "tangerine" not in warning


def test_with_the_hub_down_or_silent_local_results_come_with_a_warning(project, isolated):
    project.add("D1", CARTS)
    (isolated / ".config/forge-memory").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for port in (free_port(), silent.getsockname()[1]):
            settings = f'[hub]\nurl = "postgresql://me:tangerine@127.0.0.1:{port}/hub"\ntimeout = 0.2\n'
            (isolated / ".config/forge-memory/config.toml").write_text(settings)
            env = {name: value for name, value in os.environ.items() if name not in ("FORGE_HUB_URL", "APPDATA")}
            for command in ("recall", "search"):
                done = project.run(command, CARTS, "--hub", env=env)
                said = done.stdout + done.stderr
                assert done.returncode == 0
                assert "D1" in said
                assert "Only local" in said
                assert "tangerine" not in said


@pytest.mark.parametrize(
    "url", ["mysql://me:tangerine@db/x", "postgresql://me:tange/rine@db/x", "postgresql://me:1/tangerine@db/x"]
)
def test_a_bad_address_is_refused_without_being_quoted(url):
    with pytest.raises(ForgeError, match="FORGE_HUB_URL is not") as raised:
        address_of(User(None, {"FORGE_HUB_URL": url}))
    assert "tange" not in str(raised.value)


def test_a_remote_hub_is_verified_unless_the_user_says_otherwise():
    def address(url):
        return address_of(User(None, {"FORGE_HUB_URL": url, "PGPASSWORD": "tangerine"}))

    remote = address("postgresql://me@db.example/hub")
    assert remote.tls.check_hostname
    assert remote.password == "tangerine"
    assert "tangerine" not in f"{remote} {remote!r}"
    assert address("postgresql://me@db.example/hub?sslmode=disable").tls is False


def test_an_agents_tools_reach_the_hub(hub, project):
    hub.billing()
    agent = hub.forge(project, "shop_ci")
    (hit,) = TOOLS["recall"].run(agent, checked_arguments("recall", {"text": RETRY, "hub": "billing"}))["hits"]
    shown = TOOLS["show"].run(agent, {"id": hit["id"]})
    assert (shown["hub"]["project"], RETRY in shown["body"]) == ("billing", True)
