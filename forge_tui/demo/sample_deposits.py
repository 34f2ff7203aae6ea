"""What agents have offered the sample project: candidates and conflicts of every kind."""

from forge_tui.core.errors import Json
from forge_tui.forge import Forge

_SEARCH, _WEBHOOKS, _SESSION = "src/search/index.py", "src/payments/webhooks.py", "src/auth/session.py"
_VOUCHED = {"recurs": True, "standalone": True}


def _decision(decision: str, problem: str, scope: str, evidence: str, task: str) -> Json:
    return _VOUCHED | {
        "knowledge_role": "rationale",
        "summary": decision,
        "scope": scope,
        "related_files": [evidence.partition(":")[0]],
        "evidence": [evidence],
        "invalid_when": "This module is replaced",
        "task": task,
        "body": f"## Problem\n\n{problem}\n\n## Decision\n\n{decision}.\n",
    }


def _change(target: str, relation: str, body: str, evidence: str, task: str) -> Json:
    return _VOUCHED | {"target": target, "relation": relation, "body": body, "evidence": [evidence], "task": task}


def make_deposits(maintainer: Forge, agent: Forge) -> None:
    def id_of(words: str) -> str:
        return next(item["id"] for item in maintainer.items()["items"] if words in item["title"])

    settled = agent.deposit(
        _decision(
            "Cache search results for 5 seconds", "Stock counts lag.", "search", f"{_SEARCH}:1", "Show live stock"
        )
    )["id"]
    assert settled
    maintainer.resolve(settled, "keep", "The database cannot take that load", keep="A")
    rule = maintainer.propose_rule(settled, "accepted")["ids"][0]
    maintainer.advance_rule("review", rule)

    signing = agent.deposit(
        _decision(
            "Sign each webhook with the merchant's own secret",
            "Merchants could not tell our calls from forged ones.",
            "payments/webhooks",
            f"{_WEBHOOKS}::send",
            "Stop forged payment notices",
        )
    )
    # The agent compares this one with its neighbours, and leaves the next to the maintainer.
    agent.deposit({"candidate": signing["id"], "judged": {near["id"]: "unrelated" for near in signing["near"]}})

    for deposit in (
        _decision(
            "Park a webhook in a dead-letter queue when its retries run out",
            "Webhooks that used up their retries were lost, and nobody could deliver them again.",
            "payments/webhooks",
            f"{_WEBHOOKS}::send",
            "Resend last week's lost webhooks",
        ),
        _change(
            id_of("paid twice"),
            "supplements",
            "## Regression spots\n\nAny change to the timeout in `send`.\n",
            f"{_WEBHOOKS}:12",
            "Fix a double payout",
        ),
        _change(
            id_of("Rebuild the search"),
            "corrects",
            "## When\n\nAfter a change to how products are split into words or ranked.\n\n"
            "## Verification\n\nA search for a product added today finds it within 2 seconds.\n",
            f"{_SEARCH}::rebuild",
            "Rank products by sales",
        ),
        _decision(
            "Cache search results for 10 minutes",
            "Popular searches overload the database during sales.",
            "search",
            f"{_SEARCH}:1",
            "Prepare for the winter sale",
        ),
        _decision(
            "Never rotate the session id after login",
            "Carts are lost when the session id changes.",
            "auth",
            f"{_SESSION}::log_in",
            "Keep the cart at login",
        ),
        _decision(
            "Keep carts in Redis", "Writing carts slows the database.", "cart", "src/app.py", "Speed up the cart"
        ),
        _change(
            id_of("Payments owns"),
            "contradicts",
            "## Boundaries\n\nSearch writes a discounted total too.\n",
            f"{_SEARCH}::find",
            "Add discounts",
        ),
        _change(
            id_of("Follow one order"),
            "unsure",
            "## Start here\n\n`tests/test_webhooks.py` may be the better start.\n",
            "tests/test_webhooks.py::test_retry",
            "Explain the shop to a newcomer",
        ),
        _change(
            id_of("integer cents"),
            "supplements",
            "## Exceptions\n\nTax rates are decimals.\n",
            "src/payments/money.py:2",
            "Add sales tax",
        ),
    ):
        agent.deposit(deposit)
