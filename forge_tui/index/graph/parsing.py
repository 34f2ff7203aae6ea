"""A file's outline, from its syntax tree. Only a file that has changed gets here."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from forge_tui.core.errors import BadFile
from forge_tui.core.format.encoding import plain_text
from forge_tui.index.graph.outline import EVERYTHING, Definition, Import, Outline, language_of
from forge_tui.index.syntax import definitions, parse, text_of

_MAX_IMPORTS = 500
_MAX_MODULE = 300
_MAIN = {
    "python": rb"(?m)^if __name__ ?== ?.__main__",
    "script": rb"\A#!",
    "go": rb"(?m)^func main\(\)",
    "rust": rb"(?m)^(?:pub )?(?:async )?fn main\(\)",
    "java": rb"static void main ?\(",
}


def outline_of(path: str, data: bytes) -> Outline:
    try:
        data = plain_text(data, path).encode()
    except BadFile:  # An older encoding spells keywords and imports the same.
        if b"\0" in data:
            return Outline()
    language = language_of(path)
    if not (root := parse(path, data)):
        return Outline()
    defined = [Definition(name, node.start_point.row + 1, _last_line(node)) for name, node in definitions(root)]
    return Outline(_imports(root, language), defined, bool(re.search(_MAIN[language], data)))


def _last_line(node: Node) -> int:
    """A node that ends in the first column has ended with the line before."""
    return node.end_point.row + 1 if node.end_point.column else node.end_point.row


def _imports(root: Node, language: str) -> list[Import]:
    readers, found = _READERS[language], list[Import]()
    pending = [(root, 0)]
    while pending and len(found) < _MAX_IMPORTS:
        node, modules = pending.pop()
        if reader := readers.get(node.type):
            found += [_from_the_file(entry, modules) for entry in reader(node) if 0 < len(entry.module) < _MAX_MODULE]
        inner = modules + 1 if node.type == "mod_item" else modules
        pending += [(child, inner) for child in reversed(node.named_children)]
    return list(dict.fromkeys(found[:_MAX_IMPORTS]))


def _from_the_file(entry: Import, modules: int) -> Import:
    """Inside Rust's `mod tests { }`, `super` is the file itself."""
    if modules and entry.module.startswith("super"):
        return entry._replace(module="self" + entry.module.removeprefix("super"))
    return entry


def _field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return text_of(child) if child else ""


def _python_names(node: Node) -> tuple[str, ...]:
    return tuple(_field(child, "name") or text_of(child) for child in node.children_by_field_name("name"))


def _python_import(node: Node) -> Iterator[Import]:
    return map(Import, _python_names(node))


def _python_from(node: Node) -> Iterator[Import]:
    yield Import(_field(node, "module_name").replace(" ", ""), _python_names(node) or (EVERYTHING,))


def _script_statement(node: Node) -> Iterator[Import]:
    if source := _field(node, "source"):
        clauses = [part for child in node.named_children for part in (child, *child.named_children)]
        lists = (clause for clause in clauses if clause.type in ("named_imports", "export_clause"))
        names = tuple(name for clause in lists for entry in clause.named_children if (name := _field(entry, "name")))
        yield Import(source.strip("'\""), (EVERYTHING,) if node.type == "export_statement" and not names else names)


def _script_call(node: Node) -> Iterator[Import]:
    called, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if called and called.type in ("identifier", "import") and text_of(called) in ("require", "import") and arguments:
        yield from (Import(text_of(first)[1:-1]) for first in arguments.named_children[:1] if first.type == "string")


def _go_import(node: Node) -> Iterator[Import]:
    yield Import(_field(node, "path").strip('"`'))


def _java_import(node: Node) -> Iterator[Import]:
    name = next((text_of(child) for child in node.named_children if child.type.endswith("identifier")), "")
    is_wildcard = any(child.type == "asterisk" for child in node.named_children)
    yield Import(name, (EVERYTHING if is_wildcard else name.rpartition(".")[2],))


def _rust_use(node: Node) -> Iterator[Import]:
    pending = [("", child) for child in node.children_by_field_name("argument")]
    while pending:
        prefix, tree = pending.pop()
        if len(prefix) > _MAX_MODULE or "comment" in tree.type:
            continue
        if tree.type == "use_list":
            pending += [(prefix, child) for child in reversed(tree.named_children)]
        elif tree.type == "scoped_use_list":
            pending += [(f"{prefix}{_field(tree, 'path')}::", child) for child in tree.children_by_field_name("list")]
        else:
            path = prefix + (_field(tree, "path") if tree.type == "use_as_clause" else text_of(tree))
            module, _, name = path.removesuffix("::self").lstrip(":").rpartition("::")
            yield Import(module, (name,)) if module else Import(name)


def _rust_module(node: Node) -> Iterator[Import]:
    if not node.child_by_field_name("body"):
        yield Import(f"self::{_field(node, 'name')}")


_READERS: dict[str, dict[str, Callable[[Node], Iterator[Import]]]] = {
    "python": {"import_statement": _python_import, "import_from_statement": _python_from},
    "script": {
        **dict.fromkeys(("import_statement", "export_statement", "import_require_clause"), _script_statement),
        "call_expression": _script_call,
    },
    "go": {"import_spec": _go_import},
    "java": {"import_declaration": _java_import},
    "rust": {"use_declaration": _rust_use, "mod_item": _rust_module},
}
