"""The repository's files, and how much knowledge stands behind each."""

from collections import defaultdict

from forge_tui.core.format.text import encodable
from forge_tui.core.git.repository import Git
from forge_tui.core.layout import KNOWLEDGE, STORE, Location
from forge_tui.index.anchors import covers, keys_for
from forge_tui.index.catalog import Catalog
from forge_tui.index.code_links.grounds import Link


def project_files(location: Location) -> list[str]:
    return [encodable(path) for path in Git(location).files() if not path.startswith(f"{STORE}/")]


def knowledge_by_path(catalog: Catalog, files: list[str], links: dict[str, list[Link]]) -> dict[str, int]:
    """For each file, and each folder with a slash at its end: how many items are anchored or linked to it."""
    anchors: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    named: dict[str, set[int]] = defaultdict(set)
    for key, written, number in catalog.keys_of("anchor"):
        anchors[key][written].add(number)
    for key, _, number in catalog.keys_of("source"):
        named[key].add(number)
    for row in catalog.rows(KNOWLEDGE):
        for link in links.get(row.path, ()) if row.status != "archived" else ():
            named[link.path].add(row.number)
    exceptions = [(glob, number) for _, glob, number in catalog.keys_of("except")]
    behind: dict[str, set[int]] = {}
    for path in files:
        covering = (anchors[key].items() for key in keys_for(path) if key in anchors)
        numbers = {n for entries in covering for anchor, ns in entries if covers(anchor, path) for n in ns}
        numbers -= {number for glob, number in exceptions if number in numbers and covers(glob, path)}
        behind[path] = numbers = numbers | named.get(path, set())
        while path := path.rpartition("/")[0]:
            behind.setdefault(f"{path}/", set(named.get(path, ()))).update(numbers)
    return {path: len(numbers) for path, numbers in behind.items()}
