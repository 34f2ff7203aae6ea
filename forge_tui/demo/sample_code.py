"""The sample project's own files."""

QUEUE_RECORD = "docs/adr/0002-retry-webhooks-from-a-queue.md"


def _record(title: str, day: str, status: str, context: str, decision: str, consequences: str) -> str:
    parts = {"Status": status, "Context": context, "Decision": decision, "Consequences": consequences}
    return f"# {title}\n\nDate: {day}\n" + "".join(f"\n## {heading}\n\n{text}\n" for heading, text in parts.items())


FIRST = {
    "README.md": "# shop\n\nAn invented web shop, to try Forge Memory on.\n",
    "src/app.py": "from payments import webhooks\nfrom search import index\n\n"
    "ROUTES = [webhooks.receive, index.find]  # Webhooks are only queued here: see ADR-0002.\n",
    "src/payments/webhooks.py": '''"""Tell merchants about their payments. ADR-0002 says why this takes a queue."""

MAX_TRIES = 3


def receive(event, queue):
    queue.put(event)


def send(event, post):
    for attempt in range(MAX_TRIES):
        if post(event.url, event.payload, timeout=10):
            return True
        event.wait(2**attempt)
    return False
''',
    "src/payments/money.py": "def total(lines):\n    return sum(line.cents * line.count for line in lines)\n",
    "src/search/index.py": """CACHE_SECONDS = 60


def find(words, cache, database):
    return cache.get(words) or database.match(words)


def rebuild(database):
    database.swap(database.build("products_next"))
""",
    "src/auth/session.py": "def log_in(session, user):\n    session.rotate_id()\n    session.user = user\n",
    "tests/test_webhooks.py": "from payments import webhooks\n\n\ndef test_retry():\n"
    "    assert webhooks.MAX_TRIES > 1\n",
    "docs/adr/0001-poll-for-payment-status.md": _record(
        "1. Poll for payment status",
        "2023-03-14",
        "Superseded by [2. Retry webhooks from a queue](0002-retry-webhooks-from-a-queue.md)",
        "Merchants need to learn when a payment clears.",
        "Merchants poll the status endpoint once a minute.",
        "Most requests ask about payments that have not changed.",
    ),
    QUEUE_RECORD: _record(
        "2. Retry webhooks from a queue",
        "2024-09-02",
        "Accepted",
        "A slow merchant held a web worker for 30 seconds, and checkout stalled for everyone.",
        "Deliver webhooks from a queue, never in the request.\n\n"
        "`send` in `src/payments/webhooks.py` retries at most 3 times, with backoff.",
        "- A merchant may hear of a payment a few seconds late.\n- Merchants must expect the same event twice.",
    ),
}

LATER = {
    QUEUE_RECORD: FIRST[QUEUE_RECORD].replace("at most 3 times, with backoff.", "at most 5 times, with backoff.")
    + "- An event is given up after a day.\n",
    "src/payments/webhooks.py": FIRST["src/payments/webhooks.py"]
    .replace("MAX_TRIES = 3", "MAX_TRIES = 5")
    .replace("timeout=10", "timeout=3"),
    "docs/adr/0003-search-in-postgres.md": _record(
        "3. Search in Postgres",
        "2025-11-20",
        "Accepted",
        "The catalogue has 40,000 products, and nobody here has run a search cluster.",
        "Use Postgres full-text search in `src/search/index.py`, and no separate engine.",
        "Typos find nothing. Revisit this at a million products.",
    ),
    "docs/adr/0004-passkeys.md": _record(
        "4. Offer passkeys",
        "2026-01-12",
        "Proposed",
        "A third of support requests are password resets.",
        "Offer passkeys beside passwords in `src/auth/session.py`.",
        "Account recovery needs a design of its own.",
    ),
    "AGENTS.md": "# Rules for agents\n\n## Card data\n\nNever log a card number, not even in a test.\n",
}

# Nobody imports this one. Its folder is followed, so it is recalled all the same.
LATEST = {
    "docs/adr/0005-refund-to-the-paying-card.md": _record(
        "5. Refund only to the card that paid",
        "2026-02-03",
        "Accepted",
        "Thieves paid with stolen cards, and asked for the refund on their own.",
        "A refund goes to the card that paid, and never to another. `src/payments/money.py` works out how much.",
        "A customer whose card has expired must ask their bank.",
    ),
}
