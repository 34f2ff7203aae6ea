"""Links from an item to the code that it is probably about."""

import pytest

from forge_tui.index.code_links.linker import FILE_NAME
from forge_tui.index.code_links.modules import Modules

RECORD = "docs/adr/0007-mail-queue.md"
CODE = {"src/mail/outbox.py": "class MailOutbox: ...\n", "src/web/page.py": "def render_page(): ...\n"}


def record(text=""):
    return f"# 7. Send it later\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will send letters from a queue. {text}\n"


def commit(project, files):
    for path, text in files.items():
        project.write(path, text)
    project.commit()


def adopt(project, text="", files=None):
    commit(project, CODE | (files or {}))
    commit(project, {RECORD: record(text)})
    return project.forge.import_documents([RECORD], accept=True)["ids"][0]


def linked(project, item):
    return {link["path"]: link["why"] for link in project.forge.show(item)["linked"]}


@pytest.mark.parametrize("cited", ["ADR-0007", "adr 7", "ADR007", "docs/adr/0007-mail-queue.md", "adr-007-mail"])
def test_code_that_cites_a_record_is_linked_and_gives_it_a_scope(project, cited):
    item = adopt(project, files={"src/mail/send.py": f"# See {cited}.\n"})
    assert linked(project, item) == {"src/mail/send.py": "the file cites it"}
    assert project.forge.show(item)["scope"] == ["mail"]
    for place in ("src/mail/send.py", "src/mail"):
        assert [entry["id"] for entry in project.forge.why(place)["items"]] == [item]
    assert project.forge.file_tree()["src/mail/"] == 1


@pytest.mark.parametrize("cited", ["ADR-0070", "RFC 7", "https://example.com/adr-007-public-keys.md"])
def test_another_record_of_that_number_links_nothing(project, cited):
    assert linked(project, adopt(project, files={"src/mail/send.py": f"# See {cited}.\n"})) == {}


@pytest.mark.parametrize("name", ["src/mail/outbox.py", "`outbox.py`", "`mail.outbox`", "`mail.outbox.MailOutbox`"])
def test_a_named_file_is_linked(project, name):
    assert list(linked(project, adopt(project, f"It lives in {name}."))) == ["src/mail/outbox.py"]


def test_a_link_follows_a_file_that_has_moved(project):
    item = adopt(project, "It lives in src/mail/outbox.py.")
    project.git("mv", "src/mail", "src/post")
    project.commit()
    assert linked(project, item) == {"src/post/outbox.py": "it names the file as src/mail/outbox.py"}


def test_a_symbol_links_only_the_one_file_that_defines_it(project):
    files = {f"src/{name}/main.go": "func UpdateAll() {}\nfunc Flush() {}\n" for name in ("pool", "light")}
    files["tests/test_mail.py"] = "class MailOutbox: ...\n"
    item = adopt(project, "`MailOutbox` calls `UpdateAll`. " * 3, files)
    assert list(linked(project, item)) == ["src/mail/outbox.py"]


def test_files_that_change_with_a_record_are_linked_unless_the_commit_is_sweeping(project):
    item = adopt(project)
    commit(project, {RECORD: record("Once more."), "src/mail/retry.py": "a = 1\n"})
    commit(project, {RECORD: record("Tidied."), **{f"src/web/part{n}.py": "" for n in range(30)}})
    assert linked(project, item) == {"src/mail/retry.py": "they changed together in 1 of the file's 1 commit"}


def test_a_link_is_no_anchor_until_a_person_makes_it_one(project):
    item = adopt(project, files={"src/zone/b.py": "# ADR-7\n"})
    assert project.recall("", "src/zone/b.py") == []
    project.run("anchor", item, "--file", "src/zone/b.py")
    assert project.recall("", "src/zone/b.py") == [item]
    assert linked(project, item) == {}


def test_code_may_cite_any_item_by_its_id_and_a_damaged_cache_is_rebuilt(project):
    project.add("D-7k2mq", "Letters wait in a queue")
    commit(project, {"src/mail/send.py": "# D-7k2mq\n"})
    project.write(f".git/forge/{FILE_NAME}", "not a database" * 100)
    assert list(linked(project, "D-7k2mq")) == ["src/mail/send.py"]


def test_copies_of_one_item_and_a_repository_with_no_commit_are_no_fault(repository):
    for name in ("a", "b"):
        repository.add("D1", "Letters wait", related_files=["src"]).rename(
            repository.root / f".forge/knowledge/{name}.md"
        )
    assert len(repository.forge.why("src/a.py")["items"]) == 2


@pytest.mark.parametrize(
    "path, module",
    [
        ("src/shop/pay/hooks/send.py", "pay"),
        ("src/shop/core/cart/a1.py", "core/cart"),
        ("src/shop/settings.py", "settings"),
        ("src/shop/__init__.py", None),
        ("proto/shop/pay/v1/pay.proto", "pay"),
        (".github/workflows/ci.yml", None),
    ],
)
def test_a_module_is_named_below_the_top_package_and_a_large_one_is_told_apart(path, module):
    code = [f"src/shop/core/{part}/a{n}.py" for part in ("cart", "stock") for n in range(35)]
    code += [f"src/shop/pay/hooks/b{n}.py" for n in range(40)] + ["proto/shop/pay/v1/pay.proto"]
    assert Modules(code).of(path) == module


@pytest.mark.parametrize("folder, scope", [("src/adr", "project"), ("services/billing/docs/adr", "billing")])
def test_with_no_link_the_scope_is_the_package_around_the_record(project, folder, scope):
    commit(project, CODE | {f"{folder}/0001-a.md": record()})
    assert project.forge.import_documents([folder])["imported"][0]["scope"] == [scope]


def test_a_name_that_any_project_has_is_an_example_unless_it_has_its_folder(project):
    files = {"src/web/index.js": "", "src/web/package-lock.json": "{}", "src/mail/main.go": ""}
    item = adopt(project, "Such as `index.js` or `**/package-lock.json`. It starts in `mail/main.go`.", files)
    assert list(linked(project, item)) == ["src/mail/main.go"]


@pytest.mark.parametrize("test", ["src/run.test.ts", "src/test_run.py", "src/run_test.go"])
def test_a_test_in_a_flat_package_belongs_to_its_module(test):
    assert Modules([f"src/file{number}.ts" for number in range(30)]).of(test) == "run"
