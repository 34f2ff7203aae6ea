"""Questions as they really arrive."""

import pytest

from forge_tui.core.errors import ForgeError


@pytest.mark.parametrize(
    ("keys", "text", "files"),
    [
        ({"related_files": ["z/last.py"]}, "", [*(f"a/{number}.py" for number in range(400)), "z/last.py"]),
        ({"triggers": ["ECONNRESET"]}, "发生ECONNRESET错误", []),
        ({"symbols": ["log_in"]}, "调用log_in时出错", []),
        ({"related_files": ["src/auth/session.py"]}, "src/auth/session.pyを直す", []),
        ({"related_files": ["settings.py"]}, 'File "/ci/repo/settings.py", line 3', []),
        ({"related_files": ["Dockerfile"]}, "edit the Dockerfile", []),
        ({"related_files": ["app/(shop)/[id]/page.tsx"]}, "at app/(shop)/[id]/page.tsx:3", []),
        ({"related_files": [".github/workflows/ci.yml"]}, "", [".github"]),
        ({"related_files": ["proto/*/v1"]}, "", ["proto/a/v1/x.go"]),
        ({"related_files": ["src/a.py"]}, "", ["src/a.py:12"]),
    ],
)
def test_exact_evidence_is_found_however_it_is_written(project, keys, text, files):
    project.add("D1", "Zebras graze at noon", **keys)
    (hit,) = project.forge.recall(text, files)["hits"]
    assert hit["why"][0].startswith(("anchored to", "triggered by"))


@pytest.mark.parametrize(
    "text",
    [
        "/usr/lib/site-packages/django/migrations/executor.py",
        "https://example.com/other/src/app.py",
        "ボタンの色を青にする",
    ],
)
def test_other_peoples_code_and_shared_grammar_raise_no_alarm(project, text):
    project.add("D1", "セッションの有効期限は三十分にする", related_files=["**/migrations/*.py", "src/app.py"])
    assert not any("anchored" in why for hit in project.forge.recall(text)["hits"] for why in hit["why"])
    assert text.isascii() or project.recall(text) == []


def test_a_greeting_takes_no_weight_from_the_task(project):
    project.add("D1", "Retry webhooks from a queue")
    assert project.forge.recall("Hi!\n\nwebhook retry")["hits"] == project.forge.recall("webhook retry")["hits"] != []


def test_a_new_files_symbols_are_part_of_the_diff(project):
    project.add("D1", "Zebras graze at noon", symbols=["Quota"])
    project.write("new.py", "class Quota:\n    pass\n")
    assert project.recall(diff="HEAD") == ["D1"]


def test_an_unknown_scope_is_said(project):
    project.add("D1", "Retry webhooks", scope="payments/webhooks")
    assert [len(project.forge.recall("webhooks", scope=scope)["warnings"]) for scope in ("payments", "paymnts")] == [
        0,
        1,
    ]


def test_a_golden_case_follows_a_successor_and_cannot_expect_a_retired_item(project):
    project.add("D1", "Poll for status")
    project.add("D2", "Deliver from a queue")
    project.forge.save_golden("poll status", [], ["D1"])
    project.forge.supersede("D1", "D2")
    assert project.forge.evaluate()["passed"]
    with pytest.raises(ForgeError, match="Expect D2"):
        project.forge.save_golden("poll", [], ["D1"])


def test_small_talk_does_not_drown_the_task(project):
    project.add("D1", "Deliver webhooks from a queue with backoff")
    chat = (
        "Hey, sorry to bother you, but I was honestly wondering about webhooks. Maybe take a quick look? Thanks a lot!"
    )
    assert project.recall(chat) == project.recall("webhooks") == ["D1"]
