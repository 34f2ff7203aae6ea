"""Fetching a pack into the cache. It is never checked out, so no link, hook, filter or submodule of it takes effect."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from forge_tui.core.errors import ForgeError
from forge_tui.core.format.secrets import refuse_secrets
from forge_tui.core.format.text import digest, one_line
from forge_tui.core.git.fetching import DEFAULT_BRANCH, fetch_mirror, regular_files
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import MAX_FILE_BYTES, SKILLS, Location
from forge_tui.core.model.notices import Notice
from forge_tui.core.model.views.sharing_views import PackFacts
from forge_tui.core.store.pack_overlay import ITEMS, cache_dir, copy_of
from forge_tui.sharing.packs.contents import MANIFEST, Contents, as_used, is_wanted, manifest

_MAX_FILES, _MAX_BYTES = 5_000, 50 * 1024 * 1024
_HOST = re.compile(r"\w+://[^/]*|[^/\\]+:")
_ABOUT = "about.json"


def split_address(address: str, cwd: Path) -> tuple[str, str]:
    """`URL[@ref]`. The @ of `git@host:` is part of the URL."""
    start = found.end() if (found := _HOST.match(address)) else 0
    path, at, ref = address[start:].rpartition("@")
    return (address[:start] + path, ref) if at and not os.path.exists(cwd / address) else (address, "")


class Remote:
    def __init__(self, location: Location, url: str) -> None:
        refuse_secrets(url, "The pack's address")
        if url.startswith("-") or not url.isprintable() or not url:
            raise ForgeError("invalid", f'"{url}" is not a Git address.', "Give a URL or a path.")
        self.location, self.url = location, url
        mirror = cache_dir(location) / digest(url)
        self.git = Git(Location(mirror, mirror / ".git"))

    def fetch(self) -> None:
        is_remote = _HOST.match(self.url) and not os.path.isabs(self.url)
        done = fetch_mirror(self.git, self.url if is_remote else str(self.location.root / self.url))
        if done.code:
            why = f"Cannot fetch {self.url}: {one_line(done.errors, 200)}"
            raise ForgeError("offline", why, "Check the address and your access. A copy fetched earlier still serves.")

    def commit(self, ref: str) -> str:
        if found := self.git.commit_of(ref or DEFAULT_BRANCH):
            return found
        raise ForgeError("bad_ref", f'{self.url} has no branch, tag or commit "{ref}".', "Name one that it has.")

    def contents(self, commit: str) -> Contents:
        blobs = {path: blob for path, blob in regular_files(self.git, commit).items() if is_wanted(path)}
        sizes = [blob.size for blob in blobs.values()]
        if len(sizes) > _MAX_FILES or sum(sizes) > _MAX_BYTES or max(sizes, default=0) > MAX_FILE_BYTES:
            fix = f"A pack may have {_MAX_FILES:,} files of 2 MiB each, and 50 MiB in all. Split it."
            raise ForgeError("too_large", f"The pack at {self.url} is too large.", fix)
        files = dict(zip(blobs, self.git.blobs(blob.hash for blob in blobs.values()), strict=True))
        return Contents(*manifest(files.pop(MANIFEST, None), self.url), files)

    def unpack(self, name: str, commit: str) -> list[Notice]:
        """Put a commit in the cache, whole or not at all. Gives the warnings."""
        contents, warnings = self.contents(commit), list[Notice]()
        items, skills = as_used(contents, name, commit, warnings)
        target = copy_of(self.location, name, commit)
        if target.is_dir():
            return warnings
        draft = Path(tempfile.mkdtemp(dir=target.parent, prefix="unpacking-"))
        try:
            for folder in (ITEMS, SKILLS):
                (draft / folder).mkdir()
            for key, item in items.items():
                (draft / ITEMS / f"{key}.md").write_bytes(item.doc.to_bytes())
            for skill, text in skills.items():
                (draft / SKILLS / f"{skill}.md").write_bytes(text.encode())
            facts = PackFacts(version=contents.version, items=len(items), skills=sorted(skills))
            (draft / _ABOUT).write_bytes(json.dumps(facts).encode())
            draft.chmod(target.parent.stat().st_mode)
            draft.rename(target)
        except OSError:
            if not target.is_dir():  # Else another process has just done the same.
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return warnings


def about(location: Location, name: str, commit: str) -> PackFacts | None:
    try:
        facts = json.loads((copy_of(location, name, commit) / _ABOUT).read_bytes())
        return {"version": facts["version"], "items": facts["items"], "skills": facts["skills"]}
    except (OSError, ValueError, LookupError, TypeError):
        return None
