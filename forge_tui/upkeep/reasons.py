"""Why one item is due. This much is quick enough for every hit of a recall, and runs no Git."""

from collections.abc import Iterator

from forge_tui.core.errors import BadFile, Json
from forge_tui.core.format.encoding import foreign_text
from forge_tui.core.format.text import digest, one_line
from forge_tui.core.layout import KNOWLEDGE, Location, read_limited
from forge_tui.core.model.lifecycle import IN_FORCE, URGENCY
from forge_tui.index.anchors import covers
from forge_tui.index.catalog import Catalog
from forge_tui.index.fingerprints import ALGORITHM, Fingerprints

SOURCE, FILE_SET = ":source", "files"


def reason(kind: str, detail: str, **more: str) -> Json:
    return {"kind": kind, "detail": detail, **more}


def recorded_anchors(view: Json) -> dict[str, str]:
    """The fingerprints that still count: of this algorithm, and of anchors that the item still has."""
    verified, anchors = view["verified"], view["related_files"]
    kept = {}
    for key, value in verified["anchors"].items() if verified and verified["algorithm"] == ALGORITHM else ():
        path, _, symbol = key.partition("::")
        is_anchored = key in (SOURCE, *anchors) or any(covers(anchor, path) for anchor in anchors)
        if (symbol in view["symbols"] and (is_anchored or not anchors)) if symbol else is_anchored:
            kept[key] = value
    return kept


def reasons_for(catalog: Catalog, prints: Fingerprints, view: Json, today: str) -> list[Json]:
    if view["status"] == "graduated" and view["role"] != "runbook":  # A test watches its code now.
        return [*_by_refutation(catalog, view), *_by_artefact(prints.location, view)]
    if view["from_pack"]:  # Its anchors say where it applies, and need not exist here.
        return [*_by_refutation(catalog, view), *_by_state(view, today)]
    found = [
        *_by_state(view, today),
        *_by_code(prints, view),
        *_by_dependency(catalog, view),
        *_by_refutation(catalog, view),
        *_by_artefact(prints.location, view),
        *_by_source(prints, view),
    ]
    return sorted(found, key=lambda entry: URGENCY.index(entry["kind"]))


def _by_state(view: Json, today: str) -> Iterator[Json]:
    if view["confirmation"] == "voided":
        yield reason("unconfirmed", "its wording or anchors changed after it was confirmed")
    elif view["confirmation"] == "unconfirmed":
        yield reason("unconfirmed", "nobody has confirmed it yet")
    if view["status"] == "needs-review":
        yield reason("flagged", "it is marked as needing review")
    if view["expires_at"] and view["expires_at"] < today:
        yield reason("expired", f"it expired on {view['expires_at']}")
    if view["review_at"] and view["review_at"] <= today:
        yield reason("date", f"its review was set for {view['review_at']}")


def _by_code(prints: Fingerprints, view: Json) -> Iterator[Json]:
    gone = [anchor for anchor in view["related_files"] if not prints.is_many(anchor) and not prints.named_by(anchor)]
    yield from (reason("missing", f"{anchor} is gone", anchor=anchor) for anchor in gone)
    for key, recorded in recorded_anchors(view).items():
        path, _, symbol = key.partition("::")
        if key == SOURCE or recorded.startswith(FILE_SET) or {path, path.rpartition(".")[0]}.intersection(gone):
            continue
        now, name = prints.of(path, symbol), f"{symbol} in {path}" if symbol else path
        if now != recorded:
            yield (
                reason("changed", f"{name} has changed", anchor=key)
                if now
                else reason("missing", f"{name} is gone", anchor=key)
            )


def _by_refutation(catalog: Catalog, view: Json) -> Iterator[Json]:
    notes = (catalog.view(number) for _, number in catalog.keyed("refuted", [view["id"].casefold()]))
    for note in [note for note in notes if note["steps"] >= view["steps_taken"]][-3:]:
        yield reason("refuted", f"{note['by']} refuted it: {one_line(note['body'], 200)}")


def _by_artefact(location: Location, view: Json) -> Iterator[Json]:
    if artefact := view["graduated_to"]:
        path, _, name = artefact.partition("::")
        file = location.inside(path.partition(":")[0])
        try:
            word = name.rpartition("::")[2].encode()
            is_there = file and (word in read_limited(file, path) if word else file.exists())
        except BadFile:
            is_there = False
        if not is_there:
            yield reason(
                "missing", f"{artefact}, which it graduated to, is gone", anchor=artefact, field="graduated_to"
            )


def _by_dependency(catalog: Catalog, view: Json) -> Iterator[Json]:
    for other in view["depends_on"]:
        rows = catalog.rows_with_id(other, KNOWLEDGE)
        if not any(row.status in (*IN_FORCE, "graduated") for row in rows):
            yield reason(
                "dependency", f"it depends on {other}, which is {rows[0].status if rows else 'not in the store'}"
            )


def source_hash(location: Location, path: str) -> str:
    file = location.inside(path)
    try:
        return digest(foreign_text(read_limited(file, path), path)) if file else "gone"
    except BadFile:
        return "gone"


def _by_source(prints: Fingerprints, view: Json) -> Iterator[Json]:
    # One topic of a rule file is left alone: the hash is the whole file's, and an import tells which topics changed.
    if view["source_hash"] and not view["source_part"]:
        now = source_hash(prints.location, view["source"])
        # Teams delete a document once it is imported, and that is no reason to doubt it.
        if now not in ("gone", view["source_hash"], recorded_anchors(view).get(SOURCE)):
            yield reason("source", f"{view['source']} has changed since it was imported")
