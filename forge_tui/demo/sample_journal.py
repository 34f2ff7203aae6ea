"""What the sample project's agent has jotted down, and the task that it is in the middle of."""

from forge_tui.forge import Forge


def make_journal(agent: Forge) -> None:
    agent.note(
        "Webhooks hang behind the merchant's proxy\n\n"
        "`send` fails with ECONNRESET at src/payments/webhooks.py:12, but only after a minute with no traffic.",
        "Fix a double payout",
        failure=True,
    )
    agent.note("Searches for two-letter brand names find nothing", "Rank products by sales")
    agent.start_task(
        "Sign webhook payloads",
        done=["Give each merchant a secret"],
        following=["Add the signature header", "Tell merchants how to check it"],
        blockers=["No test key for the staging merchant"],
    )
