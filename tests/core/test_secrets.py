import json

import pytest

from forge_tui.core.format.secrets import MASK, find_secrets, mask_secrets
from tests.core.helpers import TEXT, TOKEN, refused, state

KEY = "PRIVATE " + "KEY-----"
FILLER = "a1B2c3D4e5" * 10


@pytest.mark.parametrize(
    "secret",
    [
        TOKEN,
        "AKIA" + "Q3ZRT7YH2WLM5KXP",
        "sk-" + "ant-api03-" + FILLER,
        "xox" + "b-123456789012-123456789012-" + FILLER[:24],
        "sk_" + "live_" + FILLER[:40],
        "glpat" + "-" + FILLER[:20],
        "AIza" + FILLER[:35],
        "eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiIxMjM0NTY3ODkwIn0." + FILLER[:43],
        f"-----BEGIN RSA {KEY}\n{FILLER[:64]}\n{FILLER[:9]}=\n-----END RSA {KEY}",
    ],
    ids=lambda secret: secret[:4],
)
@pytest.mark.parametrize(
    "around", ["Use {} here.", "第一\n密钥{}。", "x " * 3000 + "`{}`"], ids=["prose", "Chinese", "long"]
)
def test_a_secret_is_masked_whole(secret, around):
    assert mask_secrets(around.format(secret)).replace("-----", "") == around.format(MASK)


def test_only_the_password_of_an_address_is_masked():
    assert mask_secrets("postgres://app:" + "hunter2x" + "@db/shop") == f"postgres://app:{MASK}@db/shop"


@pytest.mark.parametrize(
    "text",
    [
        "commit 4f2a91c04f2a91c04f2a91c04f2a91c04f2a91c0",
        "123e4567-e89b-12d3-a456-426614174000",
        "postgres://app:${PASSWORD}@db/shop",
        "AKIA" + "IOSFODNN7EXAMPLE",
        f"{TOKEN}  # pragma: allowlist secret",
    ],
    ids=range(5),
)
def test_hashes_and_placeholders_are_no_secrets(text):
    assert find_secrets(text) == []


def test_no_write_stores_or_echoes_a_secret(project):
    project.add("D1", "Queue")
    project.add("D2", f"Use {TOKEN}")
    before, forge = state(project), project.forge
    for call, *args in [
        (forge.new, "rationale", TEXT + TOKEN), (forge.edit, "D1", TEXT + TOKEN),
        (forge.edit, "D1", None, {"owner": TOKEN}), (forge.move, "flag", ["D1"], TOKEN), (forge.commit,),
    ]:  # fmt: skip
        with refused("secret") as caught:
            call(*args)
        assert TOKEN[4:12] not in str(caught.value)
    assert state(project) == before


def test_no_read_echoes_a_secret_that_was_written_by_hand(project):
    project.add("D1", f"Use {TOKEN}")
    for key in ("status", "review_at", "knowledge_role"):
        project.add(key, "Broken", **{key: f"see the key {TOKEN}"})
    answers = json.dumps([project.forge.items(), project.forge.show("D1"), project.forge.editable("D1")])
    assert MASK in answers
    assert TOKEN[4:12].lower() not in answers.lower()
