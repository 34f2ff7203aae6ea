"""Exports, and packs of knowledge that several projects share."""

from collections.abc import Sequence
from pathlib import Path

from forge_tui.api.foundation import Foundation
from forge_tui.core.model.notices import sentences_of
from forge_tui.core.model.views.sharing_views import Exported, ExportedPack, ExportedSite, PackList, SyncedPacks
from forge_tui.core.model.views.write_views import Written


class Sharing(Foundation):
    def export_html(self, folder: Path) -> ExportedSite:
        """Write a static site of the knowledge, without drafts and what is archived or private."""
        from forge_tui.sharing.site.site_export import export_site

        self.require_person("export")
        return self._inspect(lambda store: export_site(store, (self.cwd / folder).resolve()))

    def export_okf(self, folder: Path) -> Exported:
        """Write all but private items and drafts as an Open Knowledge Format bundle."""
        from forge_tui.sharing.okf_export import export_okf

        self.require_person("export")
        return self._inspect(lambda store: export_okf(store, (self.cwd / folder).resolve()))

    def packs(self) -> PackList:
        from forge_tui.sharing.packs.subscriptions import listing

        return {"items": listing(self.location, self._reader()[1].packs)}

    def export_pack(
        self, folder: str, name: str, scopes: Sequence[str] = (), version: str | None = None
    ) -> ExportedPack:
        from forge_tui.sharing.packs.pack_export import export

        self.require_person("pack export")
        return self._inspect(lambda store: export(store, (self.cwd / folder).resolve(), name, scopes, version))

    def add_pack(self, address: str, name: str | None = None) -> Written:
        """`address` is `URL[@ref]`. A relative path is from the repository's root."""
        from forge_tui.sharing.packs.pack_cache import split_address
        from forge_tui.sharing.packs.subscriptions import add, latest

        self.location.require_store()
        self.require_person("pack add")
        fetched = latest(self.location, *split_address(address, self.location.root), name)
        return self._write("pack", lambda store: add(store, fetched))

    def update_packs(self, name: str | None = None) -> Written:
        """Put each pack's latest commit in the inbox. `name` may end in `@ref`, to follow another."""
        from forge_tui.sharing.packs.subscriptions import fetch_updates, propose_updates

        self.require_person("pack update")
        found = fetch_updates(self.location, self._reader()[1].packs, name or "")
        return self._write("pack", lambda store: propose_updates(store, found))

    def sync_packs(self, name: str | None = None, skills: str | None = None) -> SyncedPacks:
        """Fetch the pinned commits. With `skills`, also copy their skills into that folder."""
        from forge_tui.sharing.packs.subscriptions import chosen, copy_skills, listing, sync

        pins = chosen(self._reader()[1].packs, name)
        warnings = sync(self.location, pins)
        if skills:
            self.require_person("pack sync --skills")
            warnings += copy_skills(self.location, pins, self.cwd / skills)
        return {"items": listing(self.location, pins), "warnings": sentences_of(warnings)}

    def remove_pack(self, name: str) -> Written:
        from forge_tui.sharing.packs.subscriptions import remove

        return self._write("pack", lambda store: remove(store, name))
