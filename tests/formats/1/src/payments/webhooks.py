"""Tell merchants about their payments."""

MAX_TRIES = 5


def receive(event, queue):
    queue.put(event)


def send(event, post):
    for attempt in range(MAX_TRIES):
        if post(event.url, event.payload, timeout=3):
            return True
        event.wait(2**attempt)
    return False
