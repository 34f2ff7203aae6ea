"""Adding, updating and removing packs. What takes the network is done first, so that no lock waits for it."""

import re
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from forge_tui.core.atomic_files import write_atomically
from forge_tui.core.errors import ForgeError, did_you_mean
from forge_tui.core.format.document import Document
from forge_tui.core.format.text import plural
from forge_tui.core.layout import INBOX, PACKS, SKILLS, STORE, Location
from forge_tui.core.model.config import Pin
from forge_tui.core.model.item import Item
from forge_tui.core.model.notices import Notice, NoticeKind
from forge_tui.core.model.views.sharing_views import PackFacts, PackView
from forge_tui.core.store.change import Change
from forge_tui.core.store.pack_overlay import copy_of
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.operations.candidates import as_candidate
from forge_tui.operations.pack_pins import pin
from forge_tui.sharing.packs.consequences import with_consequences
from forge_tui.sharing.packs.contents import require_name, skill_mark
from forge_tui.sharing.packs.pack_cache import Remote, about

_LONGEST_DIFF = 1_000_000
_DIFF_HEADER_LINES = 2


class FetchedPack(NamedTuple):
    name: str
    pin: Pin
    warnings: list[Notice]


def chosen(pins: dict[str, Pin], name: str | None) -> dict[str, Pin]:
    if name and name not in pins:
        fix = did_you_mean(name, pins) if pins else "Add one with `forge-memory pack add URL`."
        raise ForgeError("not_found", f'No pack is called "{name}" here.', fix)
    return {name: pins[name]} if name else pins


def latest(location: Location, url: str, ref: str, name: str | None) -> FetchedPack:
    remote = Remote(location, url)
    remote.fetch()
    commit = remote.commit(ref)
    name = require_name(name or remote.contents(commit).name)
    return FetchedPack(name, Pin(url, commit, ref), remote.unpack(name, commit))


def fetch_updates(location: Location, pins: dict[str, Pin], wanted: str) -> list[FetchedPack]:
    """`wanted` is `[NAME][@ref]`."""
    name, at, ref = wanted.partition("@")
    return [_newest(location, key, pinned, ref if at else pinned.ref) for key, pinned in chosen(pins, name).items()]


def _newest(location: Location, name: str, pinned: Pin, ref: str) -> FetchedPack:
    """With the pinned commit too, to compare with, unless the pack's history was rewritten."""
    found = latest(location, pinned.url, ref, name)
    remote = Remote(location, pinned.url)
    if remote.git.commit_of(pinned.commit):
        remote.unpack(name, pinned.commit)
    elif not about(location, name, pinned.commit):
        why = f"{name} no longer has the pinned commit, so the update shows all of it as new."
        found.warnings.append(Notice(NoticeKind.NOT_FOUND, why))
    return found


def sync(location: Location, pins: dict[str, Pin]) -> list[Notice]:
    """Fetch what the cache lacks, and nothing else."""
    warnings = []
    for name, pinned in pins.items():
        if not about(location, name, pinned.commit):
            remote = Remote(location, pinned.url)
            remote.fetch()
            if not remote.git.commit_of(pinned.commit):
                why = f"{pinned.url} no longer has the pinned commit {pinned.commit[:7]}."
                raise ForgeError("bad_ref", why, f"Run `forge-memory pack update {name}`, and accept that.")
            warnings += remote.unpack(name, pinned.commit)
    return warnings


def listing(location: Location, pins: dict[str, Pin]) -> list[PackView]:
    views: list[PackView] = []
    for name, (url, commit, ref) in pins.items():
        cached = about(location, name, commit)
        facts = cached or PackFacts(version=None, items=0, skills=[])
        views.append({"name": name, "url": url, "commit": commit, "ref": ref, "fetched": bool(cached), **facts})
    return views


def copy_skills(location: Location, pins: dict[str, Pin], folder: Path) -> list[Notice]:
    """Into an agent's folder of skills. One of the same name that is not this pack's is left as it is."""
    warnings = []
    for name, pinned in pins.items():
        sources = {file.stem: file for file in sorted((copy_of(location, name, pinned.commit) / SKILLS).glob("*.md"))}
        for old in folder.glob("*/SKILL.md"):
            if old.parent.name not in sources and skill_mark(name).encode() in old.read_bytes():
                old.unlink()
                warnings.append(
                    Notice(NoticeKind.SIDE_EFFECT, f"{old} is removed, as the pack {name} no longer has it.")
                )
        for source in sources.values():
            target = folder / source.stem / "SKILL.md"
            if target.exists() and skill_mark(name).encode() not in target.read_bytes():
                why = f"{target} is not from the pack {name}, so it was left as it is."
                warnings.append(Notice(NoticeKind.KEPT, why))
            else:
                write_atomically(target, source.read_bytes())
    return warnings


def add(store: Snapshot, fetched: FetchedPack) -> Change:
    if fetched.name in store.packs.pins:
        fix = "Use `pack update`, or give this one another --name."
        raise ForgeError("duplicate_id", f"There is a pack called {fetched.name} here already.", fix)
    subject = f"add the pack {fetched.name} {_release(store, fetched.name, fetched.pin)}"
    change = Change("pack", subject, warnings=fetched.warnings)
    pin(store, change, fetched.name, fetched.pin)
    return with_consequences(store, change)


def remove(store: Snapshot, name: str) -> Change:
    chosen(store.packs.pins, name)
    change = Change("pack", f"remove the pack {name}").delete(*_updates(store, name))
    for path, _ in store.location.walk(PACKS):
        if path.startswith(f"{STORE}/{PACKS}/{name}/") and store.read(path) is not None:
            change.writes[path] = None
    if (facts := about(store.location, name, store.packs.pins[name].commit)) and facts["skills"]:
        change.warn(NoticeKind.KEPT, "Skills that were copied out of it stay where they are.")
    pin(store, change, name, None)
    return with_consequences(store, change)


def propose_updates(store: Snapshot, found: list[FetchedPack]) -> Change:
    change, said = Change("pack"), []
    for name, new, warnings in found:
        old, waiting = chosen(store.packs.pins, name)[name], _updates(store, name)
        known = next((item.id for item in waiting if _leads(item, old, new)), None)
        if old == new or known:
            said.append(
                f"{name} is up to date" if old == new else f"the update of {name} waits in the inbox as {known}"
            )
            continue
        title = f"Update the pack {name} {_release(store, name, old)} to {_release(store, name, new)}"
        fields = {"id": store.new_id("P"), "knowledge_role": "model", "type": "pack-update", "summary": title}
        item = Item.build(name, fields, _difference(*(copy_of(store.location, name, p.commit) for p in (old, new))))
        update = {"name": name, "was": old.commit, "commit": new.commit} | ({"ref": new.ref} if new.ref else {})
        change.delete(*waiting).put(as_candidate(store, item, "pack", pack=update)).ids.append(item.id)
        change.warnings += warnings
        said.append(f"propose {item.id} {title}")
    change.subject = "; ".join(said) or "there is no pack to update"
    return change


def _release(store: Snapshot, name: str, pinned: Pin) -> str:
    facts = about(store.location, name, pinned.commit)
    return f"{facts['version'] if facts else '?'} ({pinned.commit[:7]})"


def _updates(store: Snapshot, name: str) -> list[Item]:
    return [i for i in store.all(Item, INBOX) if (c := i.meta.candidate) and c.pack and c.pack.name == name]


def _leads(item: Item, old: Pin, new: Pin) -> bool:
    update = item.meta.candidate and item.meta.candidate.pack
    return bool(update and (update.was, update.commit, update.ref) == (old.commit, new.commit, new.ref))


def _difference(old_copy: Path, new_copy: Path) -> str:
    """In the candidate's own text, so that it can be judged offline and in a pull request."""
    old, new = (
        {file.relative_to(copy).as_posix(): _comparable(file) for file in copy.glob("*/*.md")}
        for copy in (old_copy, new_copy)
    )
    changed, parts = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path)), []
    for path in changed:
        lines = list(unified_diff(old.get(path, []), new.get(path, []), n=2, lineterm=""))[_DIFF_HEADER_LINES:]
        diff = "\n".join(line for line in lines if not line.startswith("@@"))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", diff))])
        verb = "Removed"
        if path in new:
            verb = "Changed" if path in old else "Added"
        what = f"the skill {Path(path).stem}" if path.startswith(SKILLS) else Path(path).stem
        parts.append(f"## {verb}: {what}\n\n{fence}diff\n{diff}\n{fence}\n")
    text = "\n".join(parts)
    if len(text.encode()) > _LONGEST_DIFF:
        raise ForgeError("too_large", "This update is too large to review here.", "Remove the pack, and add it again.")
    return f"It changes {plural(len(changed), 'file')}.\n\n{text}"


def _comparable(file: Path) -> list[str]:
    return Document.from_bytes(file.read_bytes(), file.name).with_fields({"from_pack": None}).text.splitlines()
