"""The summary of a decision record, by the kind of wording that could lead it astray."""

import pytest

from forge_tui.sources.decision_records import read_record
from forge_tui.sources.page import Page
from forge_tui.sources.shortening import fitted
from forge_tui.sources.summaries import LIMIT
from forge_tui.sources.verbs import is_order
from tests.sources.documents import adr

QUEUED = "Outgoing mail goes through one queue"
PADDING = "slow and " * 12 + "costly"


def summary(text):
    return read_record(Page("docs/adr/0001-mail.md", text, {}))[0].summary


@pytest.mark.parametrize(
    "preamble",
    [
        "This decision record covers what we decided on in May.",
        "The purpose of this ADR is to settle how mail should leave.",
        "Sending mail is currently a chore. It takes hours.",
        "This document covers two aspects:\n\n- Delivery of letters\n- Handling of bounces\n",
        "Related to the May outage. The notes are documented here.",
        "### Terminology\n\nA spool is a folder of outgoing mail.\n\n### Design\n",
        "We initially decided to send mail at once.",
        "The mail standard says:\n\n> A sender must retry outgoing mail for days.\n",
    ],
)
def test_a_preamble_is_passed_over(preamble):
    assert summary(adr("Outgoing mail", decision=f"{preamble}\n{QUEUED}.")) == QUEUED


@pytest.mark.parametrize(
    "aside",
    [
        "For big mail we will have to buy disks.",
        "Cron may return, should we decide that mail needs it.",
        "\n\n### Consequences\n\nWe will watch outgoing mail at night.",
        "\n\n## Approach\n\nThe mail worker must log each attempt.",
    ],
)
def test_a_consequence_or_a_detail_does_not_beat_the_opening(aside):
    assert summary(adr("Outgoing mail", decision=f"{QUEUED}. {aside}")) == QUEUED


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        (
            "Mail gets these ports:\n\n| Use | Port |\n|---|---|\n| relay | 25 |\n| submit | 587 |",
            "Mail gets these ports: relay 25; submit 587",
        ),
        ("Send mail with:\n\n```sh\npost --queue\n```", "Send mail with: post --queue"),
        (
            "We will hold mail back whenever it shows the following signs.\n\n- no sender\n- no subject",
            "Hold mail back whenever it shows the following signs: no sender; no subject",
        ),
        (
            "We will build the mail service out of the following parts:\n\n### Spooler\n\nOne.\n\n### Relay\n\nTwo.",
            "Build the mail service out of the following parts: Spooler; Relay",
        ),
        (
            "### Queue the mail on disk\n\nDisks are cheap.\n\n### Retry a bounce only once\n\nTwice is rude.",
            "Queue the mail on disk; Retry a bounce only once",
        ),
        (
            "We would like to suggest a new mail method. Letters wait on disk until night.",
            "We would like to suggest a new mail method. Letters wait on disk until night",
        ),
        ("To fix the known problems, we will:\n\n1. Spool the mail on disk.", "Spool the mail on disk"),
        ("We decided that:\n\n- mail waits on a disk", "Mail waits on a disk"),
    ],
)
def test_an_announcement_is_finished_by_what_it_announces(decision, expected):
    assert summary(adr("Mail", decision=decision)) == expected


def test_an_option_gets_its_name_wherever_it_is_listed():
    context = "# Mail\n\n## Context\n\n### 1. Exim\n\nOld.\n\n### 2. Postfix\n\nNew.\n\n## Decision\n\n"
    assert summary(context + "We decided to go with option (2).") == "Mail: Postfix"
    assert summary(context + "Move all mail to option 2 by June.") == "Move all mail to “Postfix” by June"


@pytest.mark.parametrize("heading", ["Decision: the queue", "Proposal: one queue"])
def test_a_heading_may_go_on_after_its_label(heading):
    assert summary(f"# Outgoing mail\n\n## Context\n\nIt is slow.\n\n## {heading}\n\n{QUEUED}.\n") == QUEUED


def test_the_design_speaks_for_an_empty_decision_only_on_the_topic():
    empty = adr("Mail queue layout", decision="TBD") + "\n## Detailed design\n\n"
    assert summary(empty + "We will give each mail queue a folder.") == "Give each mail queue a folder"
    assert summary(empty + "We will name the flag after Ana.") == "Mail queue layout"


def test_words_that_name_the_decision_count_wherever_they_stand():
    decision = "Two relays exist. Both need care. Neither is loved. The idea is to keep only Postfix."
    assert summary(adr("Unify the relays", decision=decision)) == "Unify the relays: Keep only Postfix"


def test_a_title_that_decides_beats_a_doubtful_sentence():
    decision = "We discussed three ways. Lunch came late. Some day we will repaint the office."
    assert summary(adr("Centralise outgoing mail", decision=decision)) == "Centralise outgoing mail"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Queue the mail", True),
        ("Centralise mail", True),
        ("Use Postfix", True),
        ("Use of Postfix", False),
        ("Mail queue", False),
        ("Enterprise mail", False),
        ("When the mail bounces", False),
    ],
)
def test_an_order_is_told_from_a_topic(text, expected):
    assert is_order(text) is expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (f"Instead of a relay that is {PADDING} and {PADDING}, we will spool mail", "Spool mail"),
        (f"Move from the relay - which is {PADDING} and {PADDING} - to a spool", "Move from the relay to a spool"),
        (f"Bulk mail, which is {PADDING} and {PADDING}, will wait", "Bulk mail will wait"),
        (f"Spool mail that is {PADDING}: it is possible to say which {PADDING}", f"Spool mail that is {PADDING}"),
    ],
)
def test_a_long_sentence_keeps_its_point(sentence, expected):
    assert len(sentence) > LIMIT
    assert fitted(sentence) == expected


@pytest.mark.parametrize(
    "opening", ["Proceed with Option 2, as it is safer.", "The second one won: mail stays queued."]
)
def test_an_option_that_is_only_described_is_never_the_summary(opening):
    options = (
        "### Option 1: Send at once\n\nRemove the outgoing mail queue.\n\n### Option 2: Mail stays queued\n\nYes.\n"
    )
    assert "mail stays queued" in summary(adr("Outgoing mail", decision=f"{opening}\n\n{options}")).lower()


@pytest.mark.parametrize(
    ("title", "option"),
    [
        ("Keep mail drafts in cookies", "Keep mail drafts in memory"),
        ("Use a broker for outgoing mail at night", "Do not use a broker for mail"),
        ("Fax gateway support", "Drop fax gateway support"),
    ],
)
def test_a_title_does_not_stand_for_an_option_that_turns_it_round(title, option):
    assert summary(adr(title, decision=f'Chosen option: "{option}", because it is safer.')).startswith(option)


@pytest.mark.parametrize("supposed", ["If we use Option 1, we need a new team.", "Going with Option 1 would be slow."])
def test_an_option_that_is_only_supposed_is_not_picked(supposed):
    options = "\n## Options\n\n- Option 1: A broker cluster\n- Option 2: A spool table\n"
    assert "spool table" in summary(adr("Outgoing mail", decision=f"{supposed} So we choose Option 2.") + options)
