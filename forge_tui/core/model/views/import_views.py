"""What there is to import, and what an import brought."""

import shlex
from typing import Literal, NamedTuple, TypedDict

from forge_tui.core.model.followed import BehindKind
from forge_tui.core.model.views.item_views import ItemView
from forge_tui.core.model.views.write_views import Written

SourceKind = Literal[
    "decision records", "design documents", "agent rules", "how-tos", "lessons from Git", "documents", "concepts"
]
ARGUMENT_PREFIX = "source:"
"""Before a source's key, where a path may stand."""


class Found(NamedTuple):
    """A source to offer. `import_documents(sources=[key, ...])` takes any set of them in one commit."""

    kind: SourceKind
    label: str
    paths: list[str]
    key: str
    items: int
    """How many it gives to an empty store."""
    sample: list[str]
    """A few of their titles."""
    ticked: bool
    """Whether an import that names nothing takes it."""

    @property
    def command(self) -> str:
        return shlex.join(["forge-memory", "import", ARGUMENT_PREFIX + self.key])


class SkippedSource(TypedDict):
    path: str
    why: str


class ImportReport(TypedDict):
    imported: list[ItemView]
    skipped: list[SkippedSource]


class Imported(Written, ImportReport):
    pass


class BehindDocument(TypedDict):
    path: str
    why: BehindKind


class Behind(TypedDict):
    items: list[BehindDocument]
    fault: str
    """Why the documents could not be looked at, if so."""
