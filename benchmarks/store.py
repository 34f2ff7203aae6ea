"""A seeded store. The same size and seed give the same bytes."""

from pathlib import Path
from random import Random

from benchmarks.vocabulary import Vocabulary
from forge_tui.core.errors import Json
from forge_tui.core.layout import CONFIG
from forge_tui.core.model.config import default_config
from forge_tui.core.model.item import Item
from forge_tui.core.model.roles import ROLES, Role
from forge_tui.forge import Forge

_ROLE_SHARES = {"rationale": 40, "diagnosis": 20, "runbook": 15, "constraint": 12, "model": 10, "navigation": 3}
_SUPERSEDED_SHARE = 0.08
_ITEMS_PER_SCOPE = 50


def generate(size: int, seed: int, superseded_share: float = _SUPERSEDED_SHARE) -> list[Item]:
    random = Random(seed)
    vocabulary = Vocabulary(random)
    scopes = ["/".join(vocabulary.terms(random.randint(1, 2))) for _ in range(max(3, size // _ITEMS_PER_SCOPE))]
    # Fewer files than anchors, so that some files have several items.
    files = [(scope, f"src/{scope}/{'_'.join(vocabulary.terms(2))}.py") for scope in scopes for _ in range(40)]
    roles = [ROLES[name] for name in random.choices(list(_ROLE_SHARES), list(_ROLE_SHARES.values()), k=size)]
    drafts = [
        _fields(f"{role.letter}-{number:05}", role, *random.choice(files), vocabulary, random)
        for number, role in enumerate(roles)
    ]
    _relate(drafts, random, superseded_share)
    return [_item(fields, _body(role, vocabulary, random)) for role, fields in zip(roles, drafts, strict=True)]


def write_store(root: Path, items: list[Item]) -> None:
    root.mkdir(parents=True, exist_ok=True)
    Forge.create_repository(root)
    write_files(root, {CONFIG: default_config("benchmark")} | {item.path: item.doc.text for item in items})


def write_files(root: Path, texts: dict[str, str]) -> None:
    for path, text in texts.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")


def _fields(item_id: str, role: Role, scope: str, file: str, vocabulary: Vocabulary, random: Random) -> Json:
    fields: Json = {
        "id": item_id,
        "knowledge_role": role.name,
        "type": role.type,
        "title": " ".join(vocabulary.terms(random.randint(4, 7))).capitalize(),
        "summary": vocabulary.prose(random.randint(8, 14)).rstrip("."),
        "scope": scope,
        "status": "active",
        "related_files": [file, *random.choices([f"src/{scope}/", f"tests/{scope}/*.py"], k=random.random() < 0.1)],
        "symbols": [_symbol(vocabulary, random) for _ in range(random.randint(0, 3))],
        "concepts": vocabulary.terms(random.randint(0, 3)),
        "triggers": [" ".join(vocabulary.terms(4))] if role.name == "diagnosis" else [],
    }
    return {key: value for key, value in fields.items() if value}


def _symbol(vocabulary: Vocabulary, random: Random) -> str:
    parts = vocabulary.terms(random.randint(2, 3))
    return random.choice(["_".join(parts), "".join(part.title() for part in parts)])


def _relate(drafts: list[Json], random: Random, superseded_share: float) -> None:
    latest: dict[str, Json] = {}
    for new in drafts:
        old = latest.get(new["knowledge_role"])
        if old and random.random() < superseded_share:
            old |= {"status": "superseded", "superseded_by": [new["id"]]}
            new["supersedes"] = [old["id"]]
        elif old and random.random() < 0.2:
            new["links"] = [old["id"]]
        latest[new["knowledge_role"]] = new


def _body(role: Role, vocabulary: Vocabulary, random: Random) -> str:
    words = random.randint(150, 300) // len(role.sections)
    return "\n".join(f"## {name}\n\n{vocabulary.prose(words)}\n" for name in role.sections)


def _item(fields: Json, body: str) -> Item:
    item = Item.build("generated", fields, body)
    if item.role == "constraint":  # Recall withholds one that nobody has confirmed.
        stamp = {"by": "Benchmark", "at": "2025-01-01T00:00:00Z", "hash": item.meaning_hash}
        item = Item.build("generated", fields | {"confirmed": stamp}, body)
    return item.moved_to(item.home)
