from tests.workbench.driver import story, workbench


@story
async def test_a_due_item_stands_with_its_codes_diff_and_one_key_clears_it(shop):
    async with workbench(shop.forge) as bench:
        await bench.type(["4", "/", *"changed", "enter"])
        for text in ("paid twice", "timeout=10", "timeout=3", "Retry longer", "Demo Maintainer"):
            assert text in bench.screen
        await bench.press("v")
        assert "Nothing matches" in bench.screen
    assert shop.forge.due(reason="changed")["items"] == []


@story
async def test_a_health_figure_opens_its_items(shop):
    async with workbench(shop.forge) as bench:
        await bench.press("6")
        await bench.until("last 12 weeks")
        await bench.type(["/", *"no check", "enter", "enter"])
        await bench.type([*"cents", "enter"])
        assert "[1 Map]" in bench.screen
        assert "Keep and pass every amount" in bench.screen


@story
async def test_a_changed_document_shows_its_diff(records):
    """One that a person has reworded here cannot follow its document."""
    records.forge.init()
    item = records.forge.import_documents(["docs/adr"], accept=True)["imported"][0]
    records.forge.edit(item["id"], records.forge.editable(item["id"])["text"] + "\nOur own remark.\n")
    records.write(item["source"], (records.root / item["source"]).read_text().replace("from now on", "until spring"))
    records.commit()
    async with workbench(records.forge) as bench:
        await bench.press("4")
        assert "has changed since it was imported" in bench.screen
        assert "- when verified" in bench.screen
