"""The records of the store that are not items."""

from forge_tui.core.item import Record
from forge_tui.core.schema import Fields, Id, Line, Names, Paths


class GoldenFields(Fields):
    id: Id
    files: Paths
    symbols: Names
    in_scope: Line | None = None
    expect: Names
    """The ids that recall must give. None at all means that it must stay silent."""


class GoldenCase(Record[GoldenFields]):
    """A question with a known answer. The body is the task."""

    model = GoldenFields
