import json

import pytest

from forge_tui.core.errors import ForgeError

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
    assert found("retry sourdough") == []
    assert found("polling") == ["Poll the provider for status"]
    page.locator("#results a").click()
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


def test_export_takes_one_format(project, tmp_path):
    project.add("D1", "Amounts are integer cents")
    assert project.run("export").returncode == project.run("export", "--html", "a", "--okf", "b").returncode == 2
    assert json.loads(project.run("export", "--okf", "../bundle", "--json").stdout)["items"] == 1
    assert (tmp_path / "bundle/index.md").exists()
