"""Files of the store at which a Git merge has stopped. They are shown and ruled on as conflicts are."""

import re
from contextlib import suppress
from functools import cached_property

from forge_tui.core.errors import BadFile, ForgeError
from forge_tui.core.format.document import Document
from forge_tui.core.format.encoding import plain_text
from forge_tui.core.format.markdown import refuse_merge_markers
from forge_tui.core.format.secrets import mask_values
from forge_tui.core.format.text import digest, one_line, with_line_endings_of
from forge_tui.core.format.three_way import Merged, merge_config, merge_records
from forge_tui.core.git.history import literal, log
from forge_tui.core.git.incoming import incoming
from forge_tui.core.layout import CONFIG, CONFLICTS, STORE, area_of
from forge_tui.core.model.notices import NoticeKind
from forge_tui.core.model.records import Conflict
from forge_tui.core.model.views.conflict_views import MergeSide, UnmergedFile
from forge_tui.core.store.change import Change
from forge_tui.core.store.snapshot import Snapshot
from forge_tui.gates.conflicts.opposite_rulings import keep_ruling
from forge_tui.gates.conflicts.ruling import Ruling, resolve

_SIDES = {"A": "ours", "B": "theirs"}
_BASE, _OURS, _THEIRS = 1, 2, 3
"""The stages of a file in Git's index."""
_STAGES = {"A": _OURS, "B": _THEIRS}
_HIDDEN = dict.fromkeys(("revisions", "verified"))
_MARKER = re.compile(r"([<|=>])\1{6,}( |$)")
Stages = dict[int, str]


class Unmerged:
    """One record. It has three files if each side has moved it somewhere else, as accepting and rejecting do."""

    def __init__(self, store: Snapshot, files: dict[str, Stages]) -> None:
        self.store, self.files, self.version = store, files, digest(repr(sorted(files.items())))
        self.during = store.location.under_way or "merge"
        self.commits = {"A": "HEAD", "B": incoming(store.location)}
        places = {stage: path for path, stages in files.items() for stage in stages}
        self.path = places.get(_OURS) or places.get(_THEIRS) or places[_BASE]
        self.places = {side: places.get(stage, self.path) for side, stage in _STAGES.items()}
        self.base = files[places[_BASE]][_BASE] if _BASE in places else ""
        self.sides = {side: self._text_of(side) for side in _SIDES}

    def _text_of(self, side: str) -> str | None:
        path = self.places[side]
        # Where the file has moved two ways, Git has put a mix of both sides in each place.
        if len(self.files) > 1 and (own := self.store.git.blobs([f"{self.commits[side]}:{path}"])[0]):
            return plain_text(own, path)
        return self.files[path].get(_STAGES[side])

    @cached_property
    def undecided(self) -> Merged:
        """With neither side favoured."""
        return self.merged("")

    def merged(self, side: str) -> Merged:
        ours, theirs = self.sides.values()
        if ours is None or theirs is None or len(self.files) > 1:
            clash = "where the file belongs" if len(self.files) > 1 else "whether the file is there"
            return Merged((self.sides[side] if side else ours or theirs) or "", [clash])
        merge = merge_config if self.path == CONFIG else merge_records
        return merge(self.store.git.merge_text, self.base, ours, theirs, _SIDES.get(side, ""))

    def edited_by_hand(self) -> dict[str, str]:
        """The files with a line that neither side has. Git has no copy of it."""
        texts = [self.undecided.text, *(text for stages in self.files.values() for text in stages.values())]
        known = {line for text in texts for line in text.split("\n")}
        on_disk = {path: plain_text(self.store.location.read_stored(path) or b"", path) for path in self.files}
        return {
            path: text
            for path, text in on_disk.items()
            if any(line and line not in known and not _MARKER.match(line) for line in text.split("\n"))
        }

    def draft(self) -> str:
        return next(iter(self.edited_by_hand().values()), "") or self.undecided.text

    def view(self) -> UnmergedFile:
        clashes, fields, sides = self.undecided.clashes, dict[str, str](), dict[str, MergeSide]()
        for name, text in self.sides.items():
            shown, path = text or "", self.places[name]
            with suppress(BadFile):
                doc = Document.parse(shown, self.path)
                fields, shown = fields or doc.data, doc.with_fields(_HIDDEN).text if doc.opening else shown
            last = log(self.store.git, self.commits[name], paths=[literal(path)], limit=1)
            by = one_line(f"{last[0].author}, {last[0].short}", 60) if last else ""
            sides[name] = {"id": _SIDES[name], "text": shown, "is_there": text is not None, "path": path, "by": by}
        title = one_line(str(fields.get("title") or fields.get("summary") or fields.get("goal") or self.path), 200)
        return {
            "id": self.path,
            "path": self.path,
            "kind": "git",
            "status": "open",
            "version": self.version,
            "title": mask_values(title),
            "role": mask_values(str(fields.get("knowledge_role") or "")),
            "during": self.during,
            "clashes": mask_values(clashes),
            "sides": mask_values(sides),
        }


def _id_in(stages: Stages) -> str:
    """By its line, since markers may keep the front matter from parsing."""
    found = re.search(r"(?m)^id: *[\"']?([^\s\"']+)", "\n".join(stages.values()))
    return found[1].casefold() if found else ""


def unmerged(store: Snapshot) -> list[Unmerged]:
    files, moved = dict[str, Stages](), dict[str, list[str]]()
    for path, blobs in store.git.unmerged(STORE).items():
        with suppress(BadFile):  # Not text, and so Git's own tools are the better ones.
            texts = (plain_text(data, path) for data in store.git.blobs(blobs.values()))
            files[path] = dict(zip(blobs, texts, strict=True))
            moved.setdefault((len(blobs) == 1 and _id_in(files[path])) or path, []).append(path)
    groups = []
    for paths in moved.values():
        is_one_record = sorted(stage for path in paths for stage in files[path]) == [_BASE, _OURS, _THEIRS]
        groups += [paths] if is_one_record else [[path] for path in paths]
    return [Unmerged(store, {path: files[path] for path in paths}) for paths in groups]


def find_unmerged(store: Snapshot, ref: str) -> Unmerged | None:
    """By a path, or by the record's whole id."""
    for file in unmerged(store):
        if ref in file.files or (ref and ref.casefold() in map(_id_in, file.files.values())):
            return file
    return None


def rule_on(store: Snapshot, ref: str, ruling: Ruling, version: str | None) -> tuple[Change, list[str]]:
    """On a file at which a merge has stopped, or else on a conflict. Also gives the effects in words."""
    file = find_unmerged(store, ref)
    return _settle(file, ruling, version) if file else resolve(store, ref, ruling, version)


def _settle(file: Unmerged, ruling: Ruling, version: str | None) -> tuple[Change, list[str]]:
    """Whichever side is kept, the other's changes stay wherever they do not clash."""
    path, side = file.path, {"ours": "A", "theirs": "B"}.get(ruling.keep.lower(), ruling.keep.upper())
    if version and version != file.version:
        raise ForgeError("changed", f"{path} has changed since you saw it.", "Look at it again.")
    if ruling.how not in ("keep", "merge", "both") or (ruling.how == "keep" and side not in _SIDES):
        raise ForgeError("invalid", f"A merge waits for {path}.", "Keep A (ours) or B (theirs), keep both, or merge.")
    if ruling.how != "merge":
        _require_no_typing(file)
    if ruling.how == "keep" and (settled := _keep_one_ruling(file, side)):
        return settled
    text, clashes = Merged(ruling.text, []) if ruling.how == "merge" else file.merged(side)
    if ruling.how == "both" and clashes:
        fix = "Keep one side, or merge them by hand."
        raise ForgeError("unmerged", f"Both sides changed {', '.join(clashes)}.", fix)
    refuse_merge_markers(text, path)
    path = file.places.get(side, path)
    was = {place: file.store.read_on_disk(place) for place in file.files}
    change = Change("settle", f"settle the merge of {path}", writes=dict.fromkeys(was))
    change.writes[path] = with_line_endings_of((was[path] or b"").decode("latin-1"), text).encode() or None
    if not text:
        kept = "The file is removed."
    elif len(was) > 1:
        kept = f"Only {path} stays."
    elif clashes:
        kept = f"For {', '.join(clashes)}, {_SIDES.get(side)} stands. The other changes of both sides are kept."
    else:
        kept = "The changes of both sides are kept."
    if "ruling" in file.undecided.clashes:
        advice = "Each side's ruling has changed its items too. Run `forge-memory check` afterwards."
        change.warn(NoticeKind.NEXT_STEP, advice)
    return change, [kept, f"It is staged. Once all are settled, finish the {file.during} with Git."]


def _require_no_typing(file: Unmerged) -> None:
    if edited := next(iter(file.edited_by_hand()), None):
        fix = "Merge, which starts from your text, or finish it by hand and `git add` it. Or take your lines out."
        raise ForgeError("unmerged", f"{edited} has lines that neither side has, and they would be lost.", fix)


def _keep_one_ruling(file: Unmerged, side: str) -> tuple[Change, list[str]] | None:
    """None unless the file is a conflict that a side has ruled on, and both sides' commits are known."""
    store, texts = file.store, {name: text for name, text in file.sides.items() if text}
    if area_of(file.path) != CONFLICTS or len(texts) < 2:
        return None
    conflicts = {name: Conflict.of(Document.parse(text, file.path)) for name, text in texts.items()}
    kept, dropped = (store.git.commit_of(file.commits[name]) for name in sorted(texts, key=lambda name: name != side))
    if not (kept and dropped and any(conflict.meta.ruling for conflict in conflicts.values())):
        return None
    stopped = {path: other for other in unmerged(store) for path in other.files}

    def merged(path: str) -> bytes | None:
        return stopped[path].merged(side).text.encode() if path in stopped else store.location.read_stored(path)

    conflict = conflicts[side]
    change = Change("settle", f"settle two rulings on {conflict.meta.id}", [conflict.meta.id]).put(conflict)
    store.read_on_disk(file.path)
    keep_ruling(store, change, conflict, (kept, dropped), merged)
    for path in stopped.keys() & change.writes.keys():
        _require_no_typing(stopped[path])
    ruling = conflict.meta.ruling
    stands = f"The ruling of {ruling.by} stands: {ruling.why}" if ruling else "The conflict is open again."
    return change, [
        stands,
        *change.details,
        f"All that is staged. Once all is settled, finish the {file.during} with Git.",
    ]
