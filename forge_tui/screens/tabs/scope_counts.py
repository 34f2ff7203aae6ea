"""What each scope holds, set against how busy its code is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from forge_tui.core.model.lifecycle import IN_FORCE
from forge_tui.core.model.views.browse_views import CodeModule
from forge_tui.index.catalog import Row
from forge_tui.widgets.scope_tree import ScopeNode

_BUSY_COMMITS, _BUSY_SHARE = 3, 0.1
"""A module is busy from this many recent commits, and this share of the busiest one's."""


def scope_tree(rows: Iterable[Row], modules: Sequence[CodeModule]) -> ScopeNode:
    """The root stands for the whole store. A module with no item is there only if it is busy."""
    root = ScopeNode("")
    nodes = {"": root}

    def down_to(scope: str) -> Iterator[ScopeNode]:
        parent, parts = root, scope.strip("/").split("/")
        yield root
        for depth in range(1, len(parts) + 1):
            name = "/".join(parts[:depth])
            if name.casefold() not in nodes:
                nodes[name.casefold()] = ScopeNode(name, depth - 1)
                parent.children.append(nodes[name.casefold()])
            yield (parent := nodes[name.casefold()])

    by_scopes: dict[tuple[str, ...], list[tuple[str, str, int]]] = defaultdict(list)
    for (scopes, role, status), count in Counter(map(attrgetter("scope", "role", "status"), rows)).items():
        by_scopes[scopes].append((role, status, count))
    for scopes, counts in by_scopes.items():
        for node in {node for scope in scopes for node in down_to(scope)}:
            for role, status, count in counts:
                (node.in_force if status in IN_FORCE else node.others)[role] += count

    busy = max(_BUSY_COMMITS, _BUSY_SHARE * max((module["commits"] for module in modules), default=0))
    for module in modules:
        if module["commits"] >= busy or module["scope"].casefold() in nodes:
            *above, own = down_to(module["scope"])
            own.module, own.is_gap = module, module["commits"] >= busy and not own.in_force
            for node in (*above, own):
                node.commits = max(node.commits, module["commits"])
                node.gaps += own.is_gap
    for node in nodes.values():
        node.children.sort(key=lambda n: (n.scope != "project", -n.commits, -n.in_force.total(), n.scope.casefold()))
    return root
