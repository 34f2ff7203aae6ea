"""Telling an order, such as "Queue every mail", from the name of a topic, such as "Mail queue"."""

import re

_VERBS = frozenset(
    """accept add adopt allow apply avoid build change combine consolidate continue convert create decouple define
    delete deploy deprecate disable discontinue display don't drop embed enable enforce establish expose extend extract
    follow generate handle have implement include install introduce keep let make merge migrate move partition pin
    prefer provide publish put refactor refuse reject remove rename replace require restore retain retire return run
    send separate set show simplify split stop store support switch transition treat unify update upgrade use
    write""".split()  # noqa: SIM905
)
# Any other verb shows by its ending, or by the object that follows it.
_BY_SHAPE = re.compile(r"[A-Z][a-z]{3,}(?:[^r]ise|ize|ify) |Do [Nn]ot |[A-Z][a-z]+(?<!ly)(?<!ing)(?<!s) (?:an?|the) ")
_NO_VERBS = frozenset(
    """about across after against along also although among and around at before behind below between beyond both but by
    despite during either even for from given half here how however if in inside instead into like maybe neither not
    now of often on once one only or outside over per rather since so still such that then therefore though through to
    today under unlike until upon via what when whenever where whether which while whilst why with within without
    yet""".split()  # noqa: SIM905
)
_MAKES_IT_A_NOUN = ("of", "is", "are")


def is_order(text: str) -> bool:
    first, second, *_ = [*text.lower().split(maxsplit=2), "", ""]
    if not text[:1].isupper() or second in _MAKES_IT_A_NOUN:
        return False
    return first in _VERBS or (first not in _NO_VERBS and bool(_BY_SHAPE.match(text)))
