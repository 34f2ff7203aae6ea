"""The store as a site."""

from forge_tui.api.base import Base


class Exporting(Base):
    pass
