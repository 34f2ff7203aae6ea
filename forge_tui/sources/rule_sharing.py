"""Which topics of rule files and guides become items: each shared one once, and none that is bulk."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from forge_tui.core.format.markdown import without_comments
from forge_tui.core.format.text import one_line
from forge_tui.core.model.views.import_views import SkippedSource
from forge_tui.sources.draft import HOW_TOS, RULES, Draft, Key

_OFTEN_COPIED = (RULES, HOW_TOS)


def wording(text: str) -> str:
    """A topic's words, however they are wrapped, bulleted or ruled off."""
    text = re.sub(r"(?m)^\s*(?:#+ |[-*+] |[-=*_]{3,}\s*$)", "", without_comments(text))
    return " ".join(text.split())


def settle(
    drafts: Sequence[Draft], others: Sequence[Draft] = (), is_known: Callable[[Draft], bool] = lambda _: False
) -> tuple[list[Draft], list[SkippedSource]]:
    """The drafts to import, and what is left out. Whatever is known to the store stays, under the source it has.

    `others` are the topics of rule files that were imported earlier, and are not asked for now.
    """
    asked = {draft.key for draft in drafts}
    single = [draft for draft in drafts if draft.kind not in _OFTEN_COPIED]
    dropped = {draft.key: draft.left_out for draft in single if draft.left_out and not is_known(draft)}
    kept = {draft.key: draft for draft in single if draft.key not in dropped}
    for group in _groups(draft for draft in (*drafts, *others) if draft.kind in _OFTEN_COPIED):
        known = list({draft.key: draft for draft in group if is_known(draft)}.values())
        if asked.isdisjoint(draft.key for draft in group):
            continue
        first = next(iter(known or [draft for draft in group if not draft.left_out]), None)
        if first:
            # An older release made an item of each copy, and those stay apart.
            kept.setdefault(first.key, _shared(first, [draft for draft in group if draft not in known[1:]]))
            kept |= {draft.key: draft for draft in known[1:] if draft.key in asked}
        dropped |= {d.key: f"it is the same as {first.page.path}" if first else d.left_out for d in group}
    order = {draft.key: at for at, draft in enumerate((*drafts, *others))}
    skipped = {key: why for key, why in dropped.items() if key in asked and key not in kept}
    return sorted(kept.values(), key=lambda draft: order[draft.key]), _reported(skipped, asked)


def _groups(drafts: Iterable[Draft]) -> Iterable[list[Draft]]:
    """Topics that say the same, and can be given one set of anchors."""
    groups: dict[tuple[str, str, str], list[Draft]] = defaultdict(list)
    for draft in drafts:
        has_exclusions = any(glob.startswith("!") for glob in draft.anchors)
        conditions = repr((draft.fields, has_exclusions and draft.anchors))
        groups[draft.kind, wording(draft.own_text), conditions].append(draft)
    return groups.values()


def _shared(first: Draft, group: list[Draft]) -> Draft:
    """It applies wherever any of its files does."""
    files = (path for draft in group for path in (draft.page.path, *draft.also))
    is_everywhere = not all(draft.anchors for draft in group)
    anchors = [] if is_everywhere else list(dict.fromkeys(glob for draft in (first, *group) for glob in draft.anchors))
    scopes = sorted({draft.scope for draft in group})
    shared = replace(first, anchors=anchors, also=sorted(set(files) - {first.page.path}))
    if "project" in scopes:
        shared.scope = "project"
    elif len(scopes) > 1:
        shared.fields = first.fields | {"scope": scopes}
    return shared


def _reported(skipped: dict[Key, str], asked: set[Key]) -> list[SkippedSource]:
    """One entry for each file and reason. It names the topics, unless they are the whole file."""
    parts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (path, part), why in skipped.items():
        parts[path, why].append((part or "the opening").rpartition(" / ")[2])
    entries: list[SkippedSource] = []
    for (path, why), names in parts.items():
        if len(names) < sum(source == path for source, _ in asked):
            more = f" and {len(names) - 3} more" if len(names) > 3 else ""
            why = f"{one_line(', '.join(names[:3]), 120)}{more}: {why}"
        entries.append({"path": path, "why": why})
    return entries
