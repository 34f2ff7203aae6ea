import json

import pytest

from forge_tui.core.errors import ForgeError
from tests.sources.documents import imported, write

HOSTILE = """## Problem

<script>window.ran = 1</script> <img src=x onerror="window.ran = 1"> </article></script>

[a](javascript:window.ran=1) [b](JaVa&#83;cript:window.ran=1) [c](data:text/html,x) [d](//other.example/x)
[e](file:///etc/hosts) <vbscript:x> ![pixel](https://other.example/pixel.png) [![in](x.png)](https://other.example/)

## Decision

| a | b |
|--:|---|
| [kept](https://docs.example/a) | [other](D2.md) |

```"><script>window.ran=1</script>
code
```
"""
TAG = '"><img src=x onerror="window.ran=1">'


@pytest.fixture
def site(project, tmp_path):
    project.add("D1", "Poll the provider for status", status="superseded", scope="pay")
    project.add("D2", "Retry webhooks from a queue", supersedes=["D1"], links=["SECRET-9"], scope="pay/hooks")
    project.add("决定3", "退款必须原路退回", "## Problem\n\n客户投诉到账太慢。\n\n## Decision\n\n原路退回。\n")
    project.add("D4", TAG, HOSTILE, scope=TAG, related_files=[TAG], owner=TAG, applies_when={TAG: TAG})
    project.add("SECRET-9", "The acquisition closes in March", private=True, supersedes=["D1"])
    project.add("C1", "Never log " + "AKIA" + "Q3ZV7XK2M9PLW4RT", role="constraint")
    assert json.loads(project.run("export", "--html", "../site", "--json").stdout)["items"] == 5
    return tmp_path / "site"


def test_what_is_private_or_secret_leaves_no_trace(site, project):
    everything = "".join(file.name + file.read_text(encoding="utf-8") for file in site.iterdir()).lower()
    assert "webhooks" in everything
    assert not any(word in everything for word in ("acquisition", "secret-9", "q3zv7"))
    assert "No person has confirmed" in (site / "item-c1.html").read_text(encoding="utf-8")
    project.add("D2", "Retry webhooks from a queue", private=True)
    project.forge.export_html(site)
    assert not any("webhooks" in file.read_text(encoding="utf-8") for file in site.iterdir())


def test_it_never_replaces_or_removes_other_files(site, project):
    (site / "CNAME").write_text("mine")
    (site / ".forge-site").write_text((site / ".forge-site").read_text() + "CNAME\n../shop/.forge/config.toml\n")
    project.forge.export_html(site)
    (site / "item-d7.html").write_text("mine")
    project.add("D7", "A newcomer")
    project.write("docs/index.html", "mine")
    for folder in (site, project.root / "docs", project.root / "docs/index.html", project.root / ".forge/site"):
        with pytest.raises(ForgeError) as raised:
            project.forge.export_html(folder)
        assert raised.value.code == "folder_in_use"
    kept = (site / "CNAME", site / "item-d7.html", project.root / "docs/index.html")
    assert {file.read_text() for file in kept} == {"mine"}
    assert (project.root / ".forge/config.toml").exists()


def test_a_reader_searches_and_follows_a_supersession_from_a_file(site, page):
    def found(text):
        page.get_by_role("searchbox").fill(text)
        return page.locator("#results .card > a").all_text_contents()

    page.goto((site / "index.html").as_uri())
    assert found("到账") == found("退款原路退回") == found("款") == ["退款必须原路退回"]
    assert found("Retries WEBHOOK") == ["Retry webhooks from a queue"]
    assert found("retry sourdough") == found("wehbooks") == ["Retry webhooks from a queue"]
    assert found("sourdough") == []
    assert found("polling") == ["Poll the provider for status"]
    assert page.locator("#results .note").text_content() == "Replaced by Retry webhooks from a queue."
    page.locator("#results .card > a").click()
    page.locator(".caution").get_by_role("link", name="Retry webhooks from a queue").click()
    page.locator("aside").get_by_role("link", name="Poll the provider for status").wait_for()
    page.locator("header a").click()
    page.get_by_label("Scope").select_option("pay")
    page.get_by_label("In force only").check()
    assert found("") == ["Retry webhooks from a queue"]
    colours = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2
    assert page.faults == []


def test_an_items_text_neither_runs_nor_fetches(site, page):
    page.goto((site / "index.html").as_uri())
    page.get_by_role("searchbox").fill("script")
    assert "<script>" in page.locator(".excerpt").text_content()
    assert page.locator("img").count() == 0
    page.locator("#results a").click()
    page.locator("article").wait_for()
    assert page.locator("h1").text_content() == TAG
    assert page.locator("img, script").count() == 0
    links = [link.get_attribute("href") for link in page.locator("article a").all()]
    assert links == [f"https://{rest}" for rest in ("other.example/pixel.png", "other.example/", "docs.example/a")] + [
        "item-d2.html"
    ]
    assert page.faults == []
    assert all(url.startswith(site.as_uri()) for url in page.asked)
    # Were some markup ever to get through, the page's policy would stop it.
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None


@pytest.fixture
def records(project, tmp_path):
    wire = ".. _wire:\n\n3. Wire format\n==============\n\nDecision\n--------\n\nEvents are versioned.\n"
    avro = (
        "4. Events use Avro\n==================\n\nDecision\n--------\n\nWe will use Avro [#]_, after :ref:`wire`, "
        ":doc:`the third </adr/0003-wire>` and Costs_. See https://avro.example/ and `it <../../src/send.py>`_.\n\n"
        "Costs\n-----\n\n.. image:: flow.svg\n\n.. image:: ignored.svg\n\n.. [#] It is small.\n"
    )
    post = (
        "# 5. Post {#post}\n\n<!-- Say\n\nwhy. -->\n\n## Decision\n\nAvro, as [[0004-avro#Costs|priced]] in setup.py.\n"
    )
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    files = {"0003-wire.rst": wire, "0004-avro.rst": avro, "0005-post.md": post, "flow.svg": drawing}
    project.git("remote", "add", "origin", "https://ana:hunter2@git.example/shop/events.git")
    write(project, {".gitignore": "ignored.svg", "docs/adr/ignored.svg": drawing, "src/send.py": ""})
    items = imported(project, {f"docs/adr/{name}": text for name, text in files.items()})
    project.run("conflicts", "--raise", items[1]["id"], items[2]["id"], "--why", "Which one?")
    project.forge.export_html(tmp_path / "site")
    return tmp_path / "site/index.html"


def test_the_sites_search_ranks_as_the_command_does_and_stays_in_the_address(records, page, project):
    page.goto(records.as_uri())
    for text in ("why events use Avro", "avro", "versioning of events", "Avro sourdough", "ADR-3", "adr 0005"):
        page.get_by_role("searchbox").fill(text)
        shown = [name.partition(" ")[2] for name in page.locator("#results .card > a").all_text_contents()]
        assert shown == [item["title"] for item in project.forge.search(text)["items"]] != []
    page.goto(page.url)
    assert page.locator("#results .card > a").all_text_contents() == ["ADR-5 Post"]
    assert page.locator("#results .note").text_content() == "In an open conflict with ADR-4 Events use Avro."
    assert page.faults == []


def test_a_records_links_notes_and_images_survive(records, page):
    page.goto(records.as_uri() + "?q=ADR-5")
    page.locator("#results .card > a").click()
    assert page.locator("article").inner_text().split() == ["Decision", "Avro,", "as", "priced", "in", "setup.py."]
    page.locator("article a").click()
    assert page.locator(":target").text_content() == "Costs"
    links = {link.text_content(): link.get_attribute("href") for link in page.locator("article a").all()}
    assert list(links) == ["1", "Wire format", "the third", "Costs", "https://avro.example/", "it"]
    assert links["it"] == "https://git.example/shop/events/blob/HEAD/src/send.py"
    assert "It is small" in page.locator(links["1"]).text_content()
    page.wait_for_load_state()
    assert page.locator("img").evaluate("image => image.naturalWidth") == 9
    page.get_by_role("link", name="Wire format").click()
    assert page.locator("h1").text_content() == "ADR-3 Wire format"
    assert page.faults == []


def test_export_takes_one_format(project, tmp_path):
    project.add("D1", "Amounts are integer cents")
    assert project.run("export").returncode == project.run("export", "--html", "a", "--okf", "b").returncode == 2
    assert json.loads(project.run("export", "--okf", "../bundle", "--json").stdout)["items"] == 1
    assert (tmp_path / "bundle/index.md").exists()


def test_an_item_that_dwells_on_a_word_comes_before_one_whose_summary_names_it(project, page, tmp_path):
    project.add(
        "D1", "Avro fields default to Avro nulls", "## Problem\n\nGaps.\n\n## Decision\n\nNull.\n", title="Gaps"
    )
    project.add("D2", "Send bytes", "## Problem\n\nAvro or not?\n\n## Decision\n\nAvro, Avro.\n", title="Format")
    project.forge.export_html(tmp_path / "site")
    page.goto((tmp_path / "site/index.html").as_uri() + "?q=avro")
    assert page.locator("#results .card > a").all_text_contents() == ["Format", "Gaps"]
    assert [item["id"] for item in project.forge.search("avro")["items"]] == ["D2", "D1"]
