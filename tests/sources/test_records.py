import pytest

from tests.sources.documents import adr, imported, stored, write

FIRST, SECOND = "docs/adr/0001-mail.md", "docs/adr/0002-post.md"
REST = "\n## Context\n\nIt came up twice.\n\n## Decision\n\nQueue every mail.\n"


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("---\nstatus: rejected\n---\n# Mail\n", "archived"),
        ('+++\nstatus = "draft"\n+++\n# Mail\n', "proposed"),
        ("# Mail\n\n* Status: deprecated\n", "expired"),
        ("# Mail\n\n> **Status**: Pending\n", "proposed"),
        ("# Mail\n\n| Status | Declined |\n|---|---|\n| Date | 2024-01-02 |\n", "archived"),
        ("# Mail\n\n| Status | Date |\n|---|---|\n| Reverted | 2024-01-02 |\n", "archived"),
        ("# Mail\n\n## Status: Proposed\n", "proposed"),
        ("# 邮件\n\n## 状态\n\n2024-01-02 提议\n\n2024-02-03 已弃用\n", "expired"),
        ("# Mail\n\n## Status\n\nPartially superseded\n", "needs-review"),
        ("# Mail\n\n## Status\n\nProposed | Accepted | Rejected\n", "proposed"),
        ("# Mail\n\n## Status quo\n\nRejected mail is lost.\n", "active"),
        ("# Mail\n\n```\nstatus: rejected\n```\n", "active"),
    ],
)
def test_the_status_is_read_wherever_it_stands(project, head, status):
    assert [item["status"] for item in imported(project, {FIRST: head + REST})] == [status]


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("## Status\n\n~~Accepted~~ Deprecated", "expired"),
        ("## Status\n\n~~Proposed~~\n\n~~Accepted~~\n\nRejected", "archived"),
        ("## Status: ~~Accepted~~ Deprecated", "expired"),
        ("* Status: <s>Accepted</s> Deprecated", "expired"),
        ("| Status | <DEL>Rejected</DEL> Accepted |", "active"),
        ("## Status\n\n~~Accepted~~", "proposed"),
        ("## Status\n\n- [ ] Proposed\n- [ ] Accepted\n- [x] Rejected", "archived"),
        ("**Status:**\n\n- [ ] Proposed\n- [X] Rejected\n- [ ] Accepted", "archived"),
        ("Status: [ ] Proposed / [ ] Accepted / [x] Rejected", "archived"),
        ("Status: ☐ Proposed ☑ Deprecated", "expired"),
        ("## Status\n\n- [x] Proposed\n- [x] Accepted\n- [ ] Deprecated", "active"),
        ("## Status\n\n- [ ] Accepted\n- [ ] Rejected", "proposed"),
        ("## Status\n\nRejected\n\n- [x] Review done", "archived"),
    ],
)
def test_a_status_that_is_struck_out_or_unticked_does_not_count(project, written, status):
    assert [item["status"] for item in imported(project, {FIRST: f"# Mail\n\n{written}\n{REST}"})] == [status]


@pytest.mark.parametrize("old", ["~~Superseded by ADR-0002~~ Accepted", "- [x] Accepted\n- [ ] Superseded by ADR-0002"])
def test_a_supersession_that_is_struck_out_or_unticked_does_not_count(project, old):
    first, _ = imported(project, {FIRST: adr("Mail", old), SECOND: adr("Post")})
    assert (first["status"], first["superseded_by"]) == ("active", [])


def test_an_unknown_status_is_reported_and_arrives_as_proposed(project):
    write(project, {FIRST: adr("Mail", "Simmering")})
    result = project.forge.import_documents(accept=True)
    assert result["imported"][0]["status"] == "proposed"
    assert "Simmering" in result["warnings"][0]


@pytest.mark.parametrize(
    ("decision", "summary"),
    [
        ("We will send every mail from a queue. It is cheap.", "Send every mail from a queue"),
        ('Chosen option: "Postfix", because comes out best (see below).', "Mail: Postfix"),
        ("We decided on the following:\n\n- Retry twice\n- Then give up", "Mail: Retry twice; Then give up"),
        ("We will queue every mail [^1] twice.\n\n[^1]: To be sure.", "Queue every mail twice"),
        ("TBD", "Mail. Context: It came up twice"),
        ("We should\n\n- queue all **mail**\n- retry twice", "We should queue all mail; retry twice"),
        ("We will not use cron. We will send mail from a queue.", "Send mail from a queue"),
        ("Currently mail goes out at once. The idea is to queue all outgoing mail.", "Queue all outgoing mail"),
        ("We choose option B.\n\n## Options\n\n### Option A: Exim\n\n### Option B: Postfix", "Mail: Postfix"),
        (
            "Chosen option: 2, because it is fast.\n\n## Options\n\n1. Exim\n2. Postfix",
            "Mail: Postfix, because it is fast",
        ),
        (
            "Queue mail for " + "every " * 25 + "letter, because " + "quite " * 9 + "cheap.",
            "Queue mail for " + "every " * 25 + "letter",
        ),
    ],
)
def test_the_summary_is_the_decision(project, decision, summary):
    [item] = imported(project, {FIRST: adr("ADR-001: Mail", decision=decision)})
    assert (item["title"], item["summary"]) == ("Mail", summary)


def test_a_description_of_the_topic_is_not_the_summary(project):
    [item] = imported(project, {FIRST: "---\ndescription: An ADR about mail.\n---\n" + adr("Mail")})
    assert item["summary"] == "Send every mail from a queue"


def test_a_title_that_decides_stands_alone_rather_than_with_background(project):
    [item] = imported(project, {FIRST: adr("Use Postfix for mail", decision="We should:")})
    assert item["summary"] == "Use Postfix for mail"


def test_a_numbered_template_is_skipped(project):
    files = {"adr/SHOP-ADR-0000-template.md": adr("Title"), "adr/SHOP-ADR-0007-mail-template.md": adr("Mail")}
    assert [item["title"] for item in imported(project, files)] == ["Mail"]


def test_restructured_text_becomes_markdown(project):
    text = "1. Mail\n#######\n\nStatus\n******\n\n**Draft** 2024-03-04\n\n"
    text += "Decision\n********\n\nCall ``send_mail``::\n\n  go()\n"
    [item] = imported(project, {"docs/decisions/0001-mail.rst": text})
    assert (item["title"], item["status"], item["date"]) == ("Mail", "proposed", "2024-03-04")
    assert "## Decision\n\nCall `send_mail`:\n\n```\ngo()\n```" in stored(project)[0].body


def test_asciidoc_becomes_markdown(project):
    text = "= 1. Mail\n:status: Rejected\n:date: 2024-03-04\n\n== Decision\n\n"
    text += "Follow link:mail.html[the guide].\n\n----\n== not a heading\n----\n"
    [item] = imported(project, {"docs/decisions/0001-mail.adoc": text})
    assert (item["title"], item["status"], item["date"]) == ("Mail", "archived", "2024-03-04")
    assert "## Decision\n\nFollow [the guide](mail.html).\n\n```\n== not a heading\n```" in stored(project)[0].body


def test_no_text_is_lost_and_the_original_is_untouched(project):
    text = "---\nid: 007\ndeciders: [ana, bo]\n---\n" + adr("Mail")
    imported(project, {FIRST: text})
    [item] = stored(project)
    assert item.body == adr("Mail")
    assert item.doc.data["imported"] == {"id": "007", "deciders": ["ana", "bo"]}
    assert (project.root / FIRST).read_text() == text


def test_mentions_are_existing_paths_and_identifiers_and_give_the_scope(project):
    decision = "Move `Mailer.send()` from src/mail/send.py, not src/gone.py, to GitHub."
    [item] = imported(project, {"src/mail/send.py": "pass\n", FIRST: adr("Mail", decision=decision)})
    assert (item["mentions"], item["scope"]) == (["src/mail/send.py", "Mailer.send"], ["mail"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Superceded by [2. Post](0002-post.md)", "Accepted"),
        ("Accepted", "Accepted; supersedes ADR-0001"),
        ("Superseded", "Accepted\n\n## Links\n\nThis decision replaces [the first](0001-mail.md)."),
    ],
)
def test_either_record_may_state_a_supersession(project, old, new):
    first, second = imported(project, {FIRST: adr("Mail", old), SECOND: adr("Post", new)})
    assert (first["status"], first["superseded_by"], second["supersedes"]) == (
        "superseded",
        [second["id"]],
        [first["id"]],
    )


@pytest.mark.parametrize(
    ("said", "status"), [("It supersedes [ADR 1].", "superseded"), ("This replaces the check in ADR 1.", "active")]
)
def test_a_loose_sentence_supersedes_only_the_record_that_it_names_at_once(project, said, status):
    first, _ = imported(project, {FIRST: adr("Mail"), SECOND: adr("Post", decision=f"Use the post. {said}")})
    assert first["status"] == status


def test_a_proposed_successor_changes_nothing(project):
    first, _ = imported(project, {FIRST: adr("Mail"), SECOND: adr("Post", "Proposed. Supersedes ADR 1")})
    assert (first["status"], first["superseded_by"]) == ("active", [])


@pytest.mark.parametrize(
    "said",
    [
        "Partly supersedes ADR 1",
        "Supersedes the retry section of ADR-0001. The rest stays.",
        "Supersedes ADR-0001 for bounced mail only.",
        "Supersedes ADR-0001's note on retries.",
        "Supersedes [ADR 1](0001-mail.md), section 3.",
        "Supersedes section 3 of ADR 1.",
        "Supersedes decision 2 of ADR 1.",
        "Supersedes ADR 1, but only for bounces.",
        "Supersedes ADR 1 (retry section).",
        "Supersedes the retry policy in ADR 1; the rest stands.",
    ],
)
def test_a_partial_successor_asks_for_a_review(project, said):
    first, second = imported(project, {FIRST: adr("Mail"), SECOND: adr("Post", f"Accepted. {said}")})
    assert (first["status"], first["links"]) == ("needs-review", [second["id"]])


@pytest.mark.parametrize(
    "named",
    [
        "[Notes in mail only](0001-mail.md)",
        "ADR 1 (Read-only mail)",
        "ADR 1's approach entirely",
        "ADR 1, which worked only for letters",
        "ADR-0001 as part of the move",
        "[Mail](0001-mail.md) from this point in time",
        "every section of ADR 1",
    ],
)
def test_other_words_do_not_make_a_successor_partial(project, named):
    first, _ = imported(project, {FIRST: adr("Mail"), SECOND: adr("Post", f"Accepted. Supersedes {named}.")})
    assert first["status"] == "superseded"


def test_a_caption_deep_in_the_argument_retires_nothing(project):
    listing = "We drop these.\n\n" * 30 + "Replaced by ADR 1. Use that instead.\n\n- `send_now`\n"
    _, second = imported(project, {FIRST: adr("Mail"), SECOND: adr("Post", decision=listing)})
    assert (second["status"], second["superseded_by"]) == ("active", [])


@pytest.mark.parametrize(("stage", "status"), [("discontinued # sure?", "expired"), ("beta", "active")])
def test_a_stage_counts_where_it_is_a_status(project, stage, status):
    (item,) = imported(project, {FIRST: f"---\nstage: {stage}\n---\n# Mail\n\n## Decision\n\nQueue all mail.\n"})
    assert item["status"] == status


def test_a_number_that_two_records_have_retires_neither_and_is_reported(project):
    write(project, {FIRST: adr("Mail"), "docs/adr/0001-fax.md": adr("Fax"), SECOND: adr("Post", "Supersedes ADR 1")})
    answer = project.forge.import_documents()
    assert "superseded" not in {item["status"] for item in answer["imported"]}
    assert any(f"may mean docs/adr/0001-fax.md or {FIRST}" in warning for warning in answer["warnings"])


def test_a_number_means_the_record_of_the_same_package(project):
    files = {f"packages/{name}/{FIRST}": adr("Mail") for name in "ab"}
    items = imported(project, files | {f"packages/b/{SECOND}": adr("Post", "Accepted. Supersedes ADR-1")})
    assert [(item["scope"], item["status"]) for item in items[:2]] == [(["a"], "active"), (["b"], "superseded")]
