"""The code graph."""

from forge_tui.api.base import Base


class Code(Base):
    pass
