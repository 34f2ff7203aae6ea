"""The hub, where projects find each other's knowledge."""

from forge_tui.api.base import Base


class Hub(Base):
    pass
