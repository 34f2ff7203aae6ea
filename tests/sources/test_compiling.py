import json

import pytest

from tests.core.helpers import configure, refused
from tests.sources.documents import adr, imported, stored
from tests.sources.long_sources import FILLER, FIX, HANDBOOK, TALK, TOKEN, claude, codex

BOOK = "docs/handbook.md"


@pytest.fixture
def shop(project):
    project.write("src/money.py", "CENTS = 100\n")
    project.commit()
    return project


def compiled(project, text=HANDBOOK, path=BOOK, **options):
    return {item["source_part"]: item for item in imported(project, {path: text}, path, **{"accept": False} | options)}


def cited_lines(project, item):
    path, _, span = item["evidence"][0].partition(":")
    first, last = map(int, span.split("-"))
    return (project.root / path).read_text().split("\n")[first - 1 : last]


def test_a_long_document_gives_a_guide_and_its_topics_with_exact_lines(shop):
    found = compiled(shop)
    assert list(found)[:3] == ["(guide)", "Money", "Webhooks"]
    assert "Contents" not in found
    money = found["Money"]
    assert (money["role"], money["concepts"], money["mentions"]) == ("constraint", ["Ledger"], ["src/money.py"])
    assert money["summary"].startswith("Money: Amounts must be integer cents")
    lines = cited_lines(shop, money)
    assert (lines[0], lines[-1]) == ("## 1. Money", "Never round before the Ledger has the total.")
    assert (found["Webhooks"]["role"], money["candidate"]["verdicts"]["evidence"]) == ("rationale", "1 found")
    assert money["evidence"][0] in shop.forge.show(found["(guide)"]["id"])["body"]
    assert shop.forge.check()["problems"] == []


def test_lines_are_those_of_the_file_whatever_was_converted_or_masked(shop):
    key = (
        "-----BEGIN RSA "
        + "PRIVATE KEY-----\n"
        + "MIIEowIBAAKCAQEA1234567890abcdef\n" * 5
        + "-----END RSA PRIVATE KEY-----"
    )
    text = f"====\nBook\n====\n\nKeys\n----\n\n{key}\n\n{FILLER}\n\nMore\n----\n\n{FILLER}"
    text += "\n\nMoney\n-----\n\nYou must use cents.\n"
    found = compiled(shop, text, "book.rst")
    assert cited_lines(shop, found["Money"]) == ["Money", "-----", "", "You must use cents."]
    assert "MIIEow" not in shop.git("log", "-p", "--", ".forge")


def test_the_cap_holds_however_often_it_is_run(shop):
    shop.write(BOOK, HANDBOOK)
    first = shop.forge.import_documents([BOOK], limit=2)
    assert len(first["imported"]) == 2
    assert "`--limit 5` brings all" in first["warnings"][0]
    shop.forge.accept([first["ids"][0]])
    shop.forge.reject([first["ids"][1]], "Known")
    assert shop.forge.import_documents([BOOK], limit=2)["commit"] is None
    assert len(shop.forge.import_documents([BOOK], limit=5)["imported"]) == 3


def test_a_changed_part_replaces_its_candidate_or_updates_its_item(shop):
    compiled(shop)
    assert list(compiled(shop, HANDBOOK.replace("30 seconds", "40 seconds"))) == ["(guide)", "Webhooks"]
    assert len(stored(shop, "inbox")) == 5
    accepted = compiled(shop, HANDBOOK.replace("30 seconds", "40 seconds"), accept=True)["Webhooks"]
    update = compiled(shop, HANDBOOK.replace("30 seconds", "50 seconds"))["Webhooks"]
    assert update["candidate"]["target"] == accepted["id"]
    assert compiled(shop, HANDBOOK.replace("30 seconds", "50 seconds")) == {}
    shop.forge.accept([update["id"]])
    assert "50 seconds" in shop.forge.show(accepted["id"])["body"]
    assert len(stored(shop)) == 5


def test_a_waiting_candidate_follows_its_lines(shop):
    money = compiled(shop)["Money"]["id"]
    assert list(compiled(shop, HANDBOOK.replace("- Money", "- Money\n- Webhooks"))) == ["(guide)"]
    item = shop.forge.show(money)
    assert cited_lines(shop, item)[0] == "## 1. Money"
    assert item["evidence"][0] in item["body"]


def test_records_and_what_came_in_whole_are_never_cut(shop):
    assert list(compiled(shop, adr("Mail") + HANDBOOK.partition("handbook")[2], "notes/mail.md")) == [None]
    assert list(compiled(shop, whole=True)) == [None]
    assert list(compiled(shop, HANDBOOK + "\nOne more line.\n")) == [None]


@pytest.mark.parametrize("shape", [claude, codex])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_transcript_outside_gives_its_lessons_and_no_secret_or_path(shop, tmp_path, shape, encoding):
    file = tmp_path / "talk.jsonl"
    file.write_bytes((shape() + '{"cut off').replace("\n", "\r\n").encode(encoding))
    result = shop.agent.import_documents([str(file)])
    cause, rule, choice = result["imported"]
    assert [item["role"] for item in result["imported"]] == ["diagnosis", "constraint", "rationale"]
    assert cause["summary"] == "src/money.py opens a connection for each rate"
    assert (cause["evidence"], cause["mentions"]) == (["transcript talk.jsonl:2-6"], ["src/money.py"])
    assert cause["triggers"] == ["TimeoutError: pool is exhausted after"]
    assert rule["summary"].startswith("Never call the bank's sandbox")
    assert "a deploy kills" in choice["summary"]
    assert "broken JSON" in result["warnings"][0]
    history = shop.git("log", "-p", "--", ".forge")
    assert [text for text in (TOKEN, "/home/", "/ada", str(tmp_path), "French") if text in history] == []
    assert shop.agent.import_documents([str(tmp_path)])["commit"] is None


def test_a_windows_path_is_made_relative_or_dropped(shop):
    said = r"It fails because C:\Users\Ada King\shop\src\money.py reads C:\Users\Ada King\rates\eur.csv twice."
    text = claude([("assistant", said)]).replace("/home/ada/shop", r"C:\\Users\\Ada King\\shop")
    (item,) = compiled(shop, text, "talk.jsonl").values()
    assert (item["summary"], item["evidence"]) == (
        "It fails because src/money.py reads …/eur.csv twice",
        ["talk.jsonl:2"],
    )


@pytest.mark.parametrize(
    "text, why",
    [
        ('{"a": 1}\n', "no user or assistant"),
        ("Hello\n", "line 1 is not JSON"),
        (claude([("user", "Hi")]), "no new cause"),
    ],
)
def test_a_transcript_that_brings_nothing_says_why(shop, text, why):
    shop.write("talk.jsonl", text)
    assert why in shop.forge.import_documents(["talk.jsonl"])["skipped"][0]["why"]


def test_the_gate_meets_repeats_and_opposites_and_accepts_nothing_by_itself(shop):
    configure(shop, '[deposit]\nauto_accept = ["diagnosis", "rationale"]\n')
    assert {item["withheld"] for item in compiled(shop, claude(), "monday.jsonl").values()} == {"inbox"}
    assert compiled(shop, codex(), "copy.jsonl") == {}
    assert compiled(shop, claude([*TALK[5:6], ("user", "Hello"), (TALK[5][0], TALK[5][1][8:])]), "again.jsonl") == {}
    shop.add("C1", "Always retry a webhook at most 3 times", role="constraint")
    shop.forge.confirm(["C1"])
    for _ in range(2):
        assert compiled(shop, claude([("user", "Always retry a webhook at most 5 times.")]), "friday.jsonl") == {}
    (conflict,) = shop.forge.conflicts()["items"]
    shop.forge.resolve(conflict["id"], "keep", "Three is enough", keep="A")
    assert shop.forge.import_documents(["friday.jsonl"])["commit"] is None


def change(project, message, path="src/money.py"):
    project.write(path, message)
    project.commit(message)
    return project.git("rev-parse", "HEAD")[:12]


def test_history_gives_reverts_and_explained_fixes(shop):
    fix = change(shop, FIX)
    change(shop, "Fix the total")
    change(
        shop, "Fix a typo\n\nThe word was wrong because somebody typed too fast, and readers failed to see its sense."
    )
    tried = change(shop, "Cache rates in memory\n\nThis saves a query.", "src/rates.py")
    change(
        shop, f'Revert "Cache rates in memory"\n\nThis reverts commit {tried}.\n\nWorkers served stale rates. {TOKEN}'
    )
    revert, twice = json.loads(shop.run("import", "--git", "--json").stdout)["imported"]
    assert revert["summary"] == "Reverted: Cache rates in memory. Workers served stale rates"
    assert revert["evidence"][1] == f"commit {tried}"
    assert (twice["role"], twice["evidence"], twice["related_files"]) == (
        "diagnosis",
        [f"commit {fix}"],
        ["src/money.py"],
    )
    assert twice["summary"].startswith("Stop charging a card twice: This happened because the retry")
    assert shop.forge.show(twice["id"], "Symptoms")["body"] == "A customer was charged twice when the bank timed out."
    assert not any(text in shop.git("log", "-p", "-1", "--format=") for text in (TOKEN, "Signed-off"))
    assert shop.forge.import_documents(git=True)["commit"] is None
    shop.forge.accept([twice["id"]])
    assert shop.recall("", "src/money.py") == [twice["id"]]


def test_a_fix_that_was_reverted_is_no_lesson_and_history_can_be_narrowed(shop):
    start = change(shop, FIX)
    shop.git("revert", "--no-edit", "HEAD")
    (item,) = shop.forge.import_documents(git=True, dry_run=True)["imported"]
    assert item["title"] == "Reverted: Stop charging a card twice"
    assert shop.forge.import_documents(["docs"], git=True)["imported"] == []
    assert shop.forge.import_documents(git=True, since="HEAD")["imported"] == []
    shop.git("revert", "--no-edit", "HEAD")
    assert shop.forge.import_documents(git=True, since=start)["imported"] == []
    with refused("bad_ref"):
        shop.forge.import_documents(git=True, since="--output=x")
