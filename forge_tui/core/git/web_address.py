"""Where the repository's files can be read on the web."""

import re

from forge_tui.core.git.repository import Git

_REMOTE = re.compile(
    r"(?:https://(?:[^/]*@)?(?P<site>[\w.-]+(?::\d+)?)/|(?:ssh://)?[\w.-]+@(?P<host>[\w-]+\.[\w.-]+)(?::\d+/|[:/]))"
    r"(?P<name>[\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/?"
)


def files_address(git: Git) -> str | None:
    """What a file's path is added to, on the default branch of `origin`. A user's name or token is left out."""
    found = _REMOTE.fullmatch(git.attempt("config", "remote.origin.url").text)
    if not found:
        return None
    host = found["site"] or found["host"]
    return f"https://{host}/{found['name']}/{'src' if 'bitbucket' in host else 'blob'}/HEAD/"
