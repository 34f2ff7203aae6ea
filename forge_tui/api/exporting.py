"""The store as a site."""

from pathlib import Path

from forge_tui.api.foundation import Base
from forge_tui.core.errors import Json


class Exporting(Base):
    def export_html(self, folder: Path) -> Json:
        """Write a static site of the knowledge, without drafts and what is archived or private."""
        from forge_tui.sharing.site.site_export import export_site

        self.require_person("export")
        return self._inspect(lambda store: export_site(store, (self.cwd / folder).resolve()))
