import pytest

from tests.sources.documents import adr, imported, write

DETAIL = "".join(f"\n## Part {n}\n\n" + "The worker must poll, because nothing wakes it.\n\n" * 20 for n in range(9))
RFC = "- Start Date: 2024-01-02\n\n# Summary\n\nLoad each plugin on first use.\n\n# Motivation\n\nStarting is slow.\n"
NOTE = "# Style\n\nNever import the web layer in the core.\n"


@pytest.mark.parametrize("path", ["rfcs/0007-lazy.md", "text/2007-lazy.md", "ideas/0007-lazy/README.md"])
def test_a_proposal_is_one_rationale_however_long(project, path):
    others = {"0000-template.md": RFC, "README.md": "# All\n\nRead these.\n", f"{path.split('/')[1][:9]}/more.md": RFC}
    [item] = imported(
        project, {f"{path.split('/')[0]}/{name}": text for name, text in others.items()} | {path: RFC + DETAIL}
    )
    assert (item["source"], item["role"], item["title"], item["date"]) == (path, "rationale", "Lazy", "2024-01-02")
    assert "on first use" in item["summary"]


def test_records_with_no_number_are_found_in_a_folder_of_any_name(project):
    files = {f"site/{name}.md": adr(f"📬 {name}", "Rejected") for name in ("Fax", "Mail")} | {"site/Why not.md": NOTE}
    assert [(item["title"], item["status"]) for item in imported(project, files)] == [
        ("Fax", "archived"),
        ("Mail", "archived"),
    ]


@pytest.mark.parametrize("path", ["rfc-templates/0001-a.md", "rfcs/0000-shop-template.md", "jep-template/0/README.md"])
def test_a_template_of_proposals_stays_out(project, path):
    assert imported(project, {path: RFC}) == []


def test_a_new_proposal_is_followed_and_its_attachment_is_not(project):
    write(project, {f"text/000{number}-a.md": f"{RFC}{number}" for number in (1, 2, 3)})
    project.commit()
    imported(project, {})
    write(project, {"text/0004-b.md": "# Eager\n\nLoad all at once.\n", "text/0004-b/more.md": RFC})
    project.commit()
    assert project.forge.status()["behind"] == [{"path": "text/0004-b.md", "why": "new"}]


def test_a_header_block_gives_title_and_successor(project):
    pep = "PEP: {}\nTitle: {}\nStatus: {}\n\nOn PEP 9\n========\n\nEach upload is signed.\n\nUse\n===\n\nAll.\n"
    files = {"peps/pep-0001.rst": pep.format(1, "Keys", "Superseded\nSuperseded-By: 2")}
    first, second = imported(project, files | {"peps/pep-0002.rst": pep.format(2, "UTF-8: a must", "Final")})
    assert (first["title"], second["title"], first["superseded_by"]) == ("Keys", "UTF-8: a must", [second["id"]])


@pytest.mark.parametrize(
    "log",
    [
        "## Format\n\nOne heading each.\n\n## 2024\n\n### D-1: Host at home\n**Status:** Superseded by D-2\n"
        "**Decision:** Use the cupboard.\n\n### D-2: Rent a server\n**Decision:** Rent one in Oslo.\n",
        "## ADR-1: Host at home\n\n### Status\n\nAccepted\n\n### Decision\n\nUse the cupboard.\n\n"
        "## ADR-2: Rent a server\n\n### Status\n\nAccepted, supersedes ADR-1\n\n### Decision\n\nRent one in Oslo.\n",
        "| Id | Decision | Status |\n|--|--|--|\n| D1 | Host at home | Replaced by D2 |\n"
        "| D2 | Rent a server | Done |\n",
        "## Superseded\n\n### 2023-01-02 Host at home\n\nIt is free.\n\n"
        "## Active\n\n### 2024-01-02 Rent a server\n\nIt is up.\n",
    ],
)
def test_a_log_gives_an_item_an_entry(project, log):
    items = imported(project, {"DECISIONS.md": f"# Decisions\n\n{log}"})
    assert [(item["title"], item["status"]) for item in items] == [
        ("Host at home", "superseded"),
        ("Rent a server", "active"),
    ]
    assert imported(project, {}) == []


def test_a_log_is_followed_entry_by_entry(project):
    entry = "## D-{}: {}\n\n- Status: {}\n- Decision:\u00a0We will {}.\n\n"
    first = entry.format(1, "Hosting", "Accepted", "host in the cupboard")
    project.write("DECISIONS.md", first)
    project.commit()
    [old] = imported(project, {})
    assert old["summary"] == "Hosting: Host in the cupboard"
    project.write("DECISIONS.md", first + entry.format(2, "Renting", "Accepted, replaces D-1", "rent a server"))
    project.commit()
    [successor] = project.forge.show(old["id"])["superseded_by"]
    assert project.forge.show(successor)["title"] == "Renting"


def test_a_log_that_only_lists_records_is_an_index(project):
    index = "# Decisions\n\n## All\n\n- [Mail is queued](adr/0001-mail.md)\n"
    files = {"docs/decisions.md": index, "docs/adr/0001-mail.md": adr("Mail")}
    assert [item["title"] for item in imported(project, files)] == ["Mail"]


@pytest.mark.parametrize("link", ['"[[Rent a server]]"', "[[Rent a server]]", '"[[notes/Rent a server|the new one]]"'])
def test_an_obsidian_link_names_the_successor(project, link):
    old = f"---\nsuperseded_by: {link}\n---\n" + adr("Host", decision="We will host [[The shop|it all]] at home.")
    first, second = imported(project, {"decisions/Host.md": old, "decisions/Rent a server.md": adr("Rent")})
    assert (first["superseded_by"], first["summary"]) == ([second["id"]], "Host it all at home")


def test_memory_folders_are_found_without_their_tasks_and_progress(project):
    kept = [
        ".serena/memories/task_completion.md",
        ".serena/memories/background_tasks.md",
        ".serena/memories/progress_bar.md",
        ".specify/memory/constitution.md",
        "memory-bank/systemPatterns.md",
        "openspec/project.md",
        "openspec/specs/mail/spec.md",
        "openspec/changes/archive/2024-01-02-queue/proposal.md",
        "openspec/changes/add-fax/proposal.md",
    ]
    left = [
        ".kiro/specs/mail/tasks.md",
        ".serena/memories/session_summary.md",
        ".specify/templates/plan-template.md",
        "memory-bank/activeContext.md",
        "memory-bank/progress.md",
        "memory-bank/open_tasks.md",
        ".serena/memories/auth_refactor_progress.md",
        "openspec/changes/add-fax/tasks.md",
        "openspec/changes/add-fax/specs/fax/spec.md",
    ]
    items = imported(project, {path: NOTE.replace("web", f"web{n}") for n, path in enumerate(kept + left)})
    assert {item["source"]: item["status"] for item in items} == dict.fromkeys(kept, "active") | {kept[-1]: "proposed"}
    assert imported(project, {}, "openspec", "memory-bank", ".kiro") == []


def test_a_long_post_mortem_is_found_and_kept_whole(project):
    write(project, {"postmortems/template.md": NOTE, "postmortems/README.md": NOTE})
    [item] = imported(project, {"postmortems/2024-01-02-queue.md": f"# The queue stood still\n{DETAIL}"})
    assert (item["role"], item["source_part"]) == ("diagnosis", None)
