from payments import webhooks


def test_retry():
    assert webhooks.MAX_TRIES > 1
