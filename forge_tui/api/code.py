"""The code graph."""

from forge_tui.api.foundation import Base
from forge_tui.core.model.views.browse_views import WhyAnswer


class Code(Base):
    def why(self, path: str, line: int | None = None) -> WhyAnswer:
        """The knowledge behind a file, a folder or a line: `items`, each with its reasons in `why`."""
        from forge_tui.gates.browse.why import why

        index, _, today = self._reader()
        relative = self._paths([path])[0]
        with self._fingerprints() as prints:
            return index.read(lambda c: why(c, self.location, relative, line, self._staleness(c, prints, today)))
