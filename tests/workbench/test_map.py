import re
import string

from tests.workbench.driver import story, workbench


@story
async def test_a_scope_of_the_tree_narrows_the_list_and_closes_and_opens(project):
    project.add("D1", "Deliver from a queue", scope="core/models")
    project.add("D2", "Cache results", scope="search")
    async with workbench(project.forge, (80, 24)) as bench:
        await bench.press("shift+tab", "j", "j")
        assert "core/models · by role" in bench.screen
        assert "Cache results" not in bench.screen
        await bench.press("h")
        assert "▸+ core" in bench.screen
        assert "Deliver from a queue" in bench.screen
        await bench.press("l")
        assert "▸− core" in bench.screen
        await bench.pilot.click("ScopeTree", offset=(1, 1))
        await bench.until("▸+ core")


@story
async def test_busy_code_with_no_knowledge_is_a_gap_until_an_item_is_written_for_it(project):
    project.write("src/quiet/main.py", "def rest(): ...\n")
    for number in range(3):
        project.write("src/billing/main.py", f"def charge(): return {number}\n")
        project.write("src/search/main.py", f"def find(): return {number}\n")
        project.commit()
    project.add("D1", "Cache results", scope="search")
    async with workbench(project.forge, (80, 24)) as bench:
        assert "all  1 gap" in bench.screen
        assert re.search(r"billing +gap", bench.screen)
        assert not re.search(r"quiet +(gap|·)", bench.screen)
        await bench.press("shift+tab", "j", "j")
        assert "A gap: billing is busy" in bench.screen
        await bench.press("n", "enter")
        assert re.search(r"(?i)scope +billing", bench.screen)
        await bench.press("escape")
        project.add("D2", "Charge in cents", scope="billing")
        await bench.until("D2 · billing")
        assert "gap" not in bench.screen


@story
async def test_an_empty_skeleton_is_out_of_the_way_until_someone_starts_on_it(project):
    title = "A failure that keeps coming back"
    path = next(item["path"] for item in project.forge.items()["items"] if item["title"] == title)
    assert title not in project.run("list").stdout
    assert title in project.run("list", "--json").stdout
    assert title in project.run("list", "--status", "draft").stdout
    async with workbench(project.forge) as bench:
        assert title not in bench.screen
        await bench.type("/skeleton")
        assert title in bench.screen
        await bench.press("escape")
        assert title not in bench.screen
        project.write(path, (project.root / path).read_text() + "\nThe disk fills.\n")
        await bench.until(title)
    assert title in project.run("list").stdout


@story
async def test_the_filter_narrows_as_you_type_and_falls_back_to_the_text(project):
    project.add("D1", "Deliver from a queue", "## Problem\nMerchants stall.\n## Decision\nQueue.\n")
    project.add("D2", "Cache results")
    async with workbench(project.forge) as bench:
        await bench.type("/cach")
        assert "Cache results" in bench.screen
        assert "Deliver" not in bench.screen
        await bench.press("escape")
        await bench.type("/merchnats")
        assert "Merchants stall." in bench.screen
        assert "Cache" not in bench.screen


@story
async def test_only_legal_moves_run_and_the_others_say_why(project):
    project.add("D1", "Deliver from a queue")
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"deliver", "enter"])
        await bench.press("R")
        await bench.until("D1 is active")
        await bench.press("d", "R", "a")
    assert [step["status"] for step in project.forge.history("D1")["revisions"]] == ["archived", "proposed", "active"]


@story
async def test_supersede_picks_the_successor_by_name(project):
    project.add("D1", "Poll for status")
    project.add("D2", "Deliver from a queue")
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"poll", "enter"])
        await bench.type(["s", *"queue", "enter"])
        assert "Replaced by D2 Deliver from a queue" in bench.screen


@story
async def test_an_outside_change_appears_and_the_cursor_stays(project):
    project.add("D2", "Zip the logs", "## Problem\nDisks fill.\n## Decision\nZip.\n")
    async with workbench(project.forge) as bench:
        await bench.type([":", *"zip the"])
        await bench.until("D2 Zip the logs")
        await bench.press("enter")
        await bench.until("Disks fill.")
        project.add("D1", "Archive the mail")
        await bench.until("Archive the mail")
        assert "Disks fill." in bench.screen


@story
async def test_a_broken_file_is_listed_with_its_line(project):
    project.write(".forge/knowledge/rationale/bad.md", "---\nid: D2\nscope: [open\n---\n")
    async with workbench(project.forge) as bench:
        assert "bad.md cannot be read" in bench.screen
        assert "bad.md:3" in bench.screen


@story
async def test_markup_and_escape_codes_stay_text(project):
    odd = "[/] [bold]x \x1b[31m 支付"
    project.add("D1", odd, f"## Problem\n{odd} <name>\n## Decision\n`{odd}`\n", scope=odd[4:], evidence=[odd])
    async with workbench(project.forge) as bench:
        await bench.type(["/", *"d1", "enter"])
        assert "[/] [bold]x <U+001B>[31m 支付 <name>" in bench.screen
        for keys in (["e"], ["escape", "f"], ["escape", "H"], ["escape", "A", *"bold"], ["escape", "d"]):
            await bench.type(keys)
            assert "\x1b" not in bench.screen


@story
async def test_a_new_item_without_its_sections_is_a_draft(project):
    async with workbench(project.forge) as bench:
        await bench.press("n", "enter")
        await bench.type([*"Keep carts", "ctrl+s"])
        assert "Lacks Problem, Decision" in bench.screen
    assert [item["status"] for item in project.forge.search("carts")["items"]] == ["draft"]


@story
async def test_the_mouse_switches_tabs(waiting):
    async with workbench(waiting.forge) as bench:
        await bench.pilot.click("#top", offset=(bench.screen.index("2 Inbox"), 0))
        await bench.until("Candidates 3")


@story
async def test_every_character_is_text_in_a_filter(project):
    async with workbench(project.forge) as bench:
        await bench.type(["/", *string.punctuation, *string.digits, " ", "q"])
        assert bench.app.screen.tab.filter.value == f"{string.punctuation}{string.digits} q"
