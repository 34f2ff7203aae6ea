"""A ruling in words."""

from forge_tui.core.model.views.record_views import RulingView


def verdict_of(ruling: RulingView) -> str:
    """Such as `keep B`."""
    return "dismiss" if ruling["dismissed"] else f"{ruling['how']} {ruling['keep'] or ''}".rstrip()
