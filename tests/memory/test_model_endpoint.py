import json

import pytest

from forge_tui.core.errors import ForgeError
from forge_tui.language_model.transports import ask_endpoint
from tests.models import endpoint


def test_an_overloaded_endpoint_is_asked_again_at_the_same_address_with_no_temperature():
    with endpoint(529, "Hello") as (url, requests):
        assert ask_endpoint(f"{url}/?api-version=7", "m", "", 60, "Hi") == "Hello"
    assert [request["path"] for request in requests] == ["/v1/chat/completions?api-version=7"] * 2
    assert "temperature" not in requests[0]


@pytest.mark.parametrize(
    ("choice", "said"),
    [
        ({"message": {"content": None, "refusal": "Not that."}}, "refused: Not that"),
        ({"message": {"content": None}, "finish_reason": "content_filter"}, "refused to answer"),
        ({"message": {"content": '{"effect": ['}, "finish_reason": "length"}, "cut off"),
    ],
)
def test_a_refusal_and_a_reply_that_was_cut_off_are_named(choice, said):
    with endpoint(json.dumps({"choices": [choice]}).encode()) as (url, _), pytest.raises(ForgeError, match=said):
        ask_endpoint(url, "m", "", 60, "Hi")
