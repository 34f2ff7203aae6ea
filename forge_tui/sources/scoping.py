"""An import's scope, in the names of the code's own modules."""

import re

from forge_tui.index.anchors import anchor_key, included
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.grounds import Subject, scopes_of
from forge_tui.index.code_links.modules import CONTAINERS
from forge_tui.index.code_links.names import names_in
from forge_tui.sources.draft import CONCEPTS, HOW_TOS, RULES, Draft

_DOCUMENTS_FOLDER = re.compile(
    r"(?i)\..*|docs?|documentation|adrs?|architecture|decisions?.*|content|run-?books?|post-?mortems?|incidents|notes"
)


def give_scope(code: CodeBase, draft: Draft) -> None:
    """What a document states itself stands, and so does a rule that holds everywhere."""
    if draft.kind == RULES:
        scopes = _of_anchors(code, draft.anchors)
    elif draft.kind in (CONCEPTS, HOW_TOS) or draft.scope != "project":
        return
    else:
        subject = Subject("", draft.title, draft.page.path, draft.part is None, names_in(draft.body))
        scopes = scopes_of(code, subject) or _package_around(code, draft.page.path)
    if scopes:
        draft.scope = scopes[0]
    if len(scopes) > 1:
        draft.fields["scope"] = scopes


def _of_anchors(code: CodeBase, anchors: list[str]) -> list[str]:
    keys = [anchor_key(anchor) for anchor in included(anchors)]
    modules = [code.modules.of(key, key in code.paths.folders) for key in keys]
    return code.modules.scopes((module, 1) for module in modules) if all(modules) else []


def _package_around(code: CodeBase, path: str) -> list[str]:
    """`services/billing/docs/adr` lies in `billing`, and `src/adr` in nothing."""
    parts = path.split("/")[:-1]
    outer = parts[: next((at for at, part in enumerate(parts) if _DOCUMENTS_FOLDER.fullmatch(part)), 0)]
    if code.modules.share_of("/".join(outer)):
        package = code.modules.of("/".join(outer), True)
    else:
        package = "/".join(part.replace(",", " ") for part in outer if part not in (*CONTAINERS, "apps"))
    return [package] if package else []
