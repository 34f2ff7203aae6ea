"""Scopes nest at `/`, and `project` is everywhere."""


def is_within(scope: str, outer: str) -> bool:
    return f"{scope.casefold()}/".startswith(f"{outer.casefold().strip('/')}/")


def are_related(first: str, second: str) -> bool:
    return "project" in (first, second) or is_within(first.strip("/"), second) or is_within(second.strip("/"), first)
