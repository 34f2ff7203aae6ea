"""Small invented documents, and short ways to import them."""

from forge_tui.core.format.document import Document
from forge_tui.core.model.item import Item


def adr(title, status="Accepted", decision="We will send every mail from a queue."):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nIt came up twice.\n\n## Decision\n\n{decision}\n"


def write(project, files):
    for path, text in files.items():
        project.write(path, text)


def imported(project, files, *paths, accept=True, **options):
    """Write some files, import, and give what arrived."""
    write(project, files)
    return project.forge.import_documents(paths, accept=accept, **options)["imported"]


def stored(project, area="knowledge"):
    """The imported items of an area, in the order of their sources."""
    files = (project.root / ".forge" / area).rglob("*.md")
    items = [
        Item.of(Document.from_bytes(file.read_bytes(), file.relative_to(project.root).as_posix())) for file in files
    ]
    return sorted((item for item in items if item.meta.source), key=lambda item: item.meta.source.path)
