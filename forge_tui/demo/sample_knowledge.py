"""The items that the sample project's maintainer wrote, by role."""

ITEMS = (
    (
        "navigation",
        """---
summary: Follow one order from the routes to the webhook
related_files: [src/app.py]
---
## Start here

`src/app.py` lists every route. Each leads into one package.

## Reading order

1. `src/payments/money.py`: how totals are made.
2. `src/payments/webhooks.py`: how merchants hear of them.
3. `src/search/index.py`: it stands apart, so read it last.
""",
    ),
    (
        "model",
        """---
summary: Payments owns money and merchants; nothing else writes the ledger
scope: payments
related_files: [src/payments]
---
## Responsibilities

It prices an order, charges it, and tells the merchant.

## Boundaries

Search and auth may read a total. Only payments writes one.
""",
    ),
    (
        "runbook",
        """---
summary: Rebuild the search index beside the live one, then swap
scope: search
related_files: [src/search/index.py]
symbols: [rebuild]
---
## When

After a change to how products are split into words.

## Steps

1. Check that the database has room for a second index.
2. Run the rebuild:
   ```sh
   python -m search.index rebuild
   ```
3. Clear the cache, or old results stay for a minute.

## Verification

A search for a product added today finds it.
""",
    ),
    (
        "diagnosis",
        """---
summary: A merchant is paid twice when a webhook times out after it was handled
scope: payments/webhooks
related_files: [src/payments/webhooks.py]
symbols: [send]
triggers: [DuplicatePayoutError]
evidence: ["tests/test_webhooks.py::test_retry"]
invalid_when: The provider starts to drop repeated events
---
## Symptoms

`DuplicatePayoutError` in the merchant's log, minutes after a slow response.

## Root cause

The first delivery arrived, but its answer came after our timeout, so `send` tried again.

## How to verify

Both deliveries carry the same event id.
""",
    ),
    (
        "constraint",
        """---
summary: Amounts are integer cents
scope: payments
related_files: ["src/payments/**"]
evidence: [src/payments/money.py]
invalid_when: The shop takes a currency with three decimals
---
## Rule

Keep and pass every amount as a whole number of cents. Never use a float.

## Basis

Monthly totals once drifted by a cent, and the audit took a week.
""",
    ),
    (
        "constraint",
        """---
summary: Always rotate the session id after login
scope: auth
related_files: [src/auth/session.py]
symbols: [log_in]
---
## Rule

Always rotate the session id after login.

## Basis

An id that was planted before login must not stay valid after it.
""",
    ),
    (
        "rationale",
        """---
summary: Cache search results for 60 seconds
date: 2025-06-10
scope: search
related_files: [src/search/index.py]
evidence: ["src/search/index.py:1"]
invalid_when: Prices start to change by the minute
---
## Problem

Popular searches overloaded the database at peak hours.

## Decision

Cache search results for 60 seconds.

## Costs

A sold-out product can show for one more minute.
""",
    ),
    (
        "rationale",
        """---
summary: Keep carts in Postgres
date: 2024-02-19
scope: cart
related_files: [src/app.py]
---
## Problem

Carts vanished whenever the cache restarted.

## Decision

Keep carts in Postgres.
""",
    ),
)
