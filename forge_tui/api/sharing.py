"""Packs: knowledge that several projects share."""

from collections.abc import Sequence

from forge_tui.api.foundation import Base
from forge_tui.core.errors import Json


class Packing(Base):
    def packs(self) -> Json:
        from forge_tui.sharing.packs.subscriptions import listing

        return {"items": listing(self.location, self._reader()[1].packs)}

    def export_pack(self, folder: str, name: str, scopes: Sequence[str] = (), version: str | None = None) -> Json:
        from forge_tui.sharing.packs.pack_export import export

        self.require_person("pack export")
        return self._inspect(lambda store: export(store, (self.cwd / folder).resolve(), name, scopes, version))

    def add_pack(self, address: str, name: str | None = None) -> Json:
        """`address` is `URL[@ref]`. A relative path is from the repository's root."""
        from forge_tui.sharing.packs.pack_cache import split_address
        from forge_tui.sharing.packs.subscriptions import add, latest

        self.location.require_store()
        self.require_person("pack add")
        fetched = latest(self.location, *split_address(address, self.location.root), name)
        return self._write("pack", lambda store: add(store, fetched))

    def update_packs(self, name: str | None = None) -> Json:
        """Put each pack's latest commit in the inbox. `name` may end in `@ref`, to follow another."""
        from forge_tui.sharing.packs.subscriptions import chosen, newest, propose_updates

        self.require_person("pack update")
        name, at, ref = (name or "").partition("@")
        pins = chosen(self._reader()[1].packs, name)
        found = [newest(self.location, key, pin, ref if at else pin.ref) for key, pin in pins.items()]
        return self._write("pack", lambda store: propose_updates(store, found))

    def sync_packs(self, name: str | None = None, skills: str | None = None) -> Json:
        """Fetch the pinned commits. With `skills`, also copy their skills into that folder."""
        from forge_tui.sharing.packs.subscriptions import chosen, copy_skills, listing, sync

        pins = chosen(self._reader()[1].packs, name)
        warnings = sync(self.location, pins)
        if skills:
            self.require_person("pack sync --skills")
            warnings += copy_skills(self.location, pins, self.cwd / skills)
        return {"items": listing(self.location, pins), "warnings": warnings}

    def remove_pack(self, name: str) -> Json:
        from forge_tui.sharing.packs.subscriptions import remove

        return self._write("pack", lambda store: remove(store, name))
