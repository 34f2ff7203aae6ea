"""Forge Memory. The public API is `forge_tui.forge.Forge`."""

__version__ = "0.1.0"
