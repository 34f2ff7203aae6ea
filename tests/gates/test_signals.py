import pytest

HOOKS = "src/pay/hooks.py"


def kinds(project, *args, **options):
    hits = project.forge.recall(*args, explain=True, **options)["hits"]
    return {hit["id"]: {signal["kind"] for signal in hit["signals"]} for hit in hits}


@pytest.mark.parametrize("anchor", [HOOKS, "src/pay", "src/pay/", "src/pay/hooks", "src/**/*.py", "*.{py,pyi}"])
def test_an_anchor_always_clears_the_threshold(project, anchor):
    project.add("D1", "Deliver from a queue", related_files=[anchor])
    assert kinds(project, "rename a variable", [HOOKS])["D1"] >= {"anchor"}
    assert project.recall("", "src/payroll/run.go") == []


def test_a_specific_anchor_outweighs_a_broad_one_and_a_rare_one_a_shared_one(project):
    for name, anchor in {"D1": "src", "D2": "src/pay", "D3": HOOKS}.items():
        project.add(name, "Deliver from a queue", related_files=[anchor])
    assert project.recall("", HOOKS) == ["D3", "D2", "D1"]
    for number in range(4):
        project.add(f"A{number}", "Keep it short", related_files=["lib/shared.py"])
    assert project.recall("", "lib/shared.py", HOOKS)[0] == "D3"


def test_a_symbol_matches_however_it_is_spelled(project):
    project.add("D1", "Deliver from a queue", symbols=["WebhookDispatcher.send"])
    for symbol in ("WebhookDispatcher::send", "pay.WebhookDispatcher#send", "send"):
        assert "symbol" in kinds(project, symbols=[symbol])["D1"]
    assert project.recall("the webhook dispatcher") == ["D1"]
    assert project.recall("send the invoice to the printer") == []


def test_a_trigger_brings_up_its_diagnosis(project):
    body = "## Symptoms\n\nJobs stall.\n\n## Root cause\n\nA leak.\n"
    project.add("X1", "The pool runs dry", body, "diagnosis", triggers=["too many clients already"])
    assert "trigger" in kinds(project, "FATAL: sorry, Too many clients already (53300)")["X1"]


def test_a_scope_filters_and_counts(project):
    for name, scope in {"D1": "search", "D2": "project", "D3": "payments/webhooks"}.items():
        project.add(name, "Retry with backoff", scope=scope)
    assert project.recall("retry backoff", scope="payments/webhooks") == ["D3", "D2"]
    assert set(project.recall("retry backoff", scope="payments")) == {"D2", "D3"}


def test_a_module_in_a_path_tells_equals_apart(project):
    project.add("D1", "Retry with backoff", scope="search")
    project.add("D2", "Retry with backoff", scope="payments/webhooks")
    found = kinds(project, "retry backoff", ["src/payments/webhooks/send.py"])
    assert next(iter(found)) == "D2"
    assert "module" in found["D2"]


def test_the_words_of_a_path_can_be_the_whole_question(project):
    project.add("D1", "Invoice numbers have no gaps")
    assert project.recall("", "src/billing/InvoiceNumber.java") == ["D1"]


def test_a_mention_helps_but_is_not_enough(project):
    project.add("D1", "Retry with backoff")
    project.add("D2", "Retry with backoff", mentions=[HOOKS])
    assert project.recall("retry backoff", HOOKS) == ["D2", "D1"]
    assert project.recall("", HOOKS) == []


@pytest.mark.parametrize(
    ("question", "kind", "why"),
    [
        ("queued deliveries", "title", '"deliveries"'),
        ("idempotency", "concept", '"idempotency"'),
        ("slow merchants", "summary", '"merchants"'),
        ("exponential backoff", "text", '"backoff"'),
        ("exponential backoff", "phrase", '"exponential backoff"'),
    ],
)
def test_each_field_is_evidence_and_the_reason_has_the_typed_words(project, question, kind, why):
    body = "## Problem\n\nTimeouts.\n\n## Decision\n\nUse exponential backoff.\n"
    project.add("D1", "A slow merchant holds no worker", body, title="Delivery queue", concepts=["idempotency"])
    project.add("D2", "Amounts are in cents")
    (hit,) = project.forge.recall(question, explain=True)["hits"]
    assert why in next(signal["detail"] for signal in hit["signals"] if signal["kind"] == kind)
    assert hit["score"] == pytest.approx(sum(signal["score"] for signal in hit["signals"]), abs=0.03)


def test_a_link_from_a_hit_helps_an_item_with_evidence_of_its_own(project):
    project.add("D1", "Deliver from a queue", related_files=[HOOKS], links=["D3", "D4"])
    for name in ("D2", "D3"):
        project.add(name, "Sign each payload")
    project.add("D4", "Amounts are in cents")
    assert project.recall("sign the payload", HOOKS) == ["D1", "D3", "D2"]


def test_an_alias_stands_for_its_words(project):
    project.add("D1", "Kubernetes runs the workers")
    assert project.recall("k8s") == []
    project.write(".forge/config.toml", 'format = 1\n[aliases]\nk8s = ["kubernetes"]\n')
    assert project.recall("k8s") == ["D1"]
