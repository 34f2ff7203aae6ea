import json
import random
import subprocess
import sys

import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.gates.budget import tokens

HOOKS = "src/pay/hooks.py"
RETRY = "Retry webhooks from a queue"


@pytest.mark.parametrize("size", [0, 10, 600])
def test_one_threshold_serves_small_and_large_stores(project, size):
    chance = random.Random(size)
    nouns = ["".join(chance.choices("bdgklmnprtaiou", k=7)) for _ in range(300)]
    for number in range(size):
        project.add(f"A{number}", f"The service keeps {' '.join(chance.sample(nouns, 3))}")
    project.add("D1", RETRY)
    assert project.recall("webhook retry") == ["D1"]
    assert project.recall("Make the service retry failed webhooks\n\nMerchants lose events in an outage.") == ["D1"]
    assert project.recall("Change the font size of the heading above the print queue dialog") == []
    assert project.recall("fix the service") == []


def test_only_what_is_in_force_is_recalled_and_explain_says_why(project):
    project.add("D1", RETRY, status="needs-review")
    project.add("D2", RETRY, expires_at="2020-01-01")
    project.add("D3", RETRY, status="draft")
    project.add("D4", RETRY, index=False)
    project.add("C1", RETRY, role="constraint", related_files=[HOOKS])
    project.add("D5", "Print from a spool", "## Problem\n\nLong ago, a webhook.\n\n## Decision\n\nSpool.\n")
    answer = project.forge.recall("webhook retry", [HOOKS], explain=True)
    assert [(hit["id"], hit["stale"]) for hit in answer["hits"]] == [("D1", True)]
    missed = {miss["id"]: miss["left_out"] for miss in answer["near_misses"]}
    assert "expired" in missed["D2"]
    assert "confirmation" in missed["C1"]
    assert "threshold" in missed["D5"]
    assert "C1" in answer["warnings"][0]


def test_ineligible_items_do_not_crowd_out_the_answer(project):
    for number in range(120):
        project.add(f"A{number}", "Webhook retry, webhook retry", scope="search")
    for number in range(400):
        project.add(f"B{number}", "Amounts are in cents")
    project.add("D1", RETRY, scope="payments", concepts=["webhook"])
    assert project.recall("webhook retry", scope="payments") == ["D1"]


def test_constraints_that_the_limit_cuts_are_named(project):
    for name in ("C1", "C2"):
        project.add(name, "Never log a card", role="constraint", related_files=[HOOKS])
    project.commit()
    project.forge.confirm(["C1", "C2"])
    answer = project.forge.recall("", [HOOKS], limit=1)
    assert [hit["id"] for hit in answer["hits"]] == ["C1"]
    assert "C2" in answer["warnings"][0]


def test_a_superseded_item_gives_its_latest_successor(project):
    project.add("D1", "Poll the gateway for status", status="superseded", superseded_by=["D2"])
    project.add("D2", "Use long requests", status="superseded", superseded_by=["D1"])
    project.add("D3", RETRY, supersedes=["D2"])
    (hit,) = project.forge.recall("gateway polling")["hits"]
    assert hit["id"] == "D3"
    assert "replaces D1" in hit["why"][0]


@pytest.mark.parametrize(
    "text", ["a-b", '"', "NOT", "x AND (", "body : y", "*", "%", "\0", "\udcff", "🙂", "_", "é", " ", "x" * 500_000],
    ids=lambda text: ascii(text[:9]),
)  # fmt: skip
def test_any_text_is_a_question(project, text):
    project.add("D1", RETRY)
    assert project.recall(text) == []
    assert project.forge.search(text)["items"] == []


def test_languages_with_signs_in_their_names_stay_apart(project):
    project.add("D1", "The engine is C++")
    project.add("D2", "The editor is C#")
    assert (project.recall("c++"), project.recall("c#")) == (["D1"], ["D2"])


def test_paths_and_symbols_are_picked_out_of_a_long_trace(project):
    project.add("D1", "Deliver from a queue", related_files=[HOOKS])
    project.add("D2", "Amounts are in cents", symbols=["round_half_even"])
    project.add("D3", "Photos are shrunk on upload")
    frames = [f'  File "/opt/venv/lib/pkg{n}/mod{n}.py", line {n}, in step_{n}' for n in range(2000)]
    frames[100] = f'  File "/srv/app/{HOOKS}", line 2, in send'
    frames[1500] = '  File "C:\\app\\money.py", line 9, in round_half_even'
    assert set(project.recall("\n".join(["Traceback (most recent call last):", *frames, "KeyError"]))) == {"D1", "D2"}


def test_chinese_and_japanese_need_no_spaces(project):
    project.add("D1", "支付回调失败后用queue重试")
    project.add("D2", "画像はアップロード時に縮小する")
    for text in ("回调失败", "修改支付回调的重试次数", "queue 重试"):
        assert project.recall(text) == ["D1"]
    for text in ("画像の縮小", "ｱｯﾌﾟﾛｰﾄﾞ"):
        assert project.recall(text) == ["D2"]
    assert project.recall("调整首页字体") == project.recall("請求書を印刷する") == []


def test_diff_takes_files_and_symbols_from_git(project):
    project.add("D1", "Deliver from a queue", symbols=["Mailer.send"])
    project.add("D2", "Amounts are in cents", symbols=["Mailer.close"])
    project.add("D3", "Photos are shrunk", related_files=["images"])
    code = "class Mailer:\n    def send(self):\n        return 1\n\n    def close(self):\n        return 0\n"
    project.write(HOOKS, code)
    project.commit()
    assert project.recall(diff="HEAD") == []
    project.write(HOOKS, code.replace("1", "2"))
    assert project.recall(diff="HEAD") == ["D1"]
    project.commit()
    project.write("images/new.py", "")
    assert set(project.recall(diff="HEAD~1")) == {"D1", "D3"}
    with pytest.raises(ForgeError):
        project.recall(diff="no-such-branch")


def test_as_of_answers_from_the_store_as_it_was(project):
    project.add("D1", RETRY)
    project.commit()
    project.add("D1", "Amounts are in cents")
    project.commit()
    assert (project.recall("webhook retry"), project.recall("webhook retry", as_of="HEAD~1")) == ([], ["D1"])
    assert project.forge.show("D1", as_of="HEAD~1")["summary"] == RETRY


def test_a_budget_caps_recall_map_and_show_and_says_what_it_cut(project):
    body = "## Problem\n\n" + "It came up.\n" * 400 + "\n## Decision\n\nQueue.\n"
    for number in range(20):
        project.add(f"D{number:02}", RETRY, body, related_files=[HOOKS], scope=f"part{number}")
    forge = project.forge
    recalled, mapped = forge.recall("", [HOOKS], tokens=400), forge.map(tokens=150)
    shown = forge.show("D01", tokens=300)
    assert tokens(recalled) <= 400
    assert recalled["hits"]
    assert "D04" in recalled["warnings"][0]
    assert tokens(mapped) <= 150
    assert mapped["omitted"]["scopes"] + len(mapped["scopes"]) == 20
    assert tokens(shown) <= 300
    assert shown["truncated"]
    with pytest.raises(ForgeError, match="Allow at least"):
        forge.recall("", [HOOKS], tokens=1)


def test_eval_reports_rank_misses_and_false_alarms(project):
    project.add("D1", RETRY)
    project.commit()
    project.forge.save_golden("webhook retry", [], ["D1"])
    project.forge.save_golden("heading font", [], [])
    report = project.forge.evaluate()
    assert (report["passed"], report["hits"], report["first"], report["false_alarms"]) == (True, 1, 1, 0)
    project.add("D1", "The heading font is Inter")
    done = project.run("eval", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["hits"], report["false_alarms"]) == (1, 0, 1)


def test_recall_from_a_fresh_index_loads_nothing_heavy(project):
    project.add("D1", RETRY, related_files=[HOOKS])
    project.recall("webhook retry")
    script = "import sys; from forge_tui.cli.main import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, "recall", "webhook retry", "--file", HOOKS]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    heavy = {"pydantic", "yaml", "git", "dataclasses", "rich", "numpy", "textual", "onnxruntime"}
    assert "D1" in done.stdout
    assert not heavy.intersection(done.stderr.split())
