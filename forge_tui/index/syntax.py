"""Fingerprints of code that ignore its formatting and comments: one for a file, and one for each definition in it."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from forge_tui.core.text import digest

_GRAMMARS = {
    **dict.fromkeys(("py", "pyi"), ("python", "language")),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), ("javascript", "language")),
    **dict.fromkeys(("ts", "mts", "cts"), ("typescript", "language_typescript")),
    "tsx": ("typescript", "language_tsx"),
    "go": ("go", "language"),
    "rs": ("rust", "language"),
    "java": ("java", "language"),
}
# What formatters add and remove. The tree's shape still tells `(a + b) * c` from `a + b * c`.
_PUNCTUATION = {",", ";", "(", ")", "\n", "line_continuation", "empty_statement"}
_TRANSPARENT = {"parenthesized_expression", "parenthesized_type", "formal_parameters", "required_parameter"}
_SAME_AS = {"expression_list": "tuple", "pattern_list": "tuple", "tuple_pattern": "tuple"}
_DEFINING = ("_definition", "_declaration", "_declarator", "_item", "_spec", "_signature")
_WRAPPERS = {"decorated_definition", "export_statement", "field_declaration", "lexical_declaration"}


class Print(NamedTuple):
    hash: str
    first_line: int
    last_line: int


@cache
def _language(grammar: str, entry: str) -> Language:
    return Language(getattr(import_module(f"tree_sitter_{grammar}"), entry)())


def prints_of(path: str, data: bytes) -> dict[str, Print] | None:
    """By qualified name, with "" for the whole file. None for a language that has no grammar here."""
    grammar = _GRAMMARS.get(path.rpartition(".")[2].lower())
    if not grammar:
        return None
    root = Parser(_language(*grammar)).parse(data).root_node
    prints = {"": _print_of(root)}
    for name, node in _definitions(root):
        new, old = _print_of(node), prints.get(name)
        # Overloads, and a Rust type with its `impl` blocks, share a name.
        prints[name] = Print(digest(old.hash + new.hash), old.first_line, new.last_line) if old else new
    return prints


def _text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _print_of(top: Node) -> Print:
    tokens: list[str] = []
    pending: list[Node | None] = [top]
    while pending:
        node = pending.pop()
        if node is None:
            tokens.append("}")
        elif node.type in _PUNCTUATION or "comment" in node.type or _is_docstring(node):
            continue
        elif (
            node.type == "string" and node.children and not any(part.type == "interpolation" for part in node.children)
        ):
            tokens.append(_unquoted(node))
        elif node.type in ("string_start", "string_end"):
            tokens.append(_text(node).strip("'\"").lower())
        elif not node.children or node.type.endswith(("string_literal", "string_content")):
            tokens += _text(node).split() if node.type == "jsx_text" else [_text(node)]
        elif node.type in _TRANSPARENT:
            pending += reversed(node.children)
        else:
            tokens.append(_SAME_AS.get(node.type, node.type) + "{")
            pending += [None, *reversed(node.children)]
    return Print(digest("\0".join(tokens)), top.start_point.row + 1, top.end_point.row + 1)


def _is_docstring(node: Node) -> bool:
    return (
        node.type == "expression_statement"
        and [child.type for child in node.children[:1]] == ["string"]
        and (node.children[0].children[0].type == "string_start")
    )


def _unquoted(node: Node) -> str:
    opening, closing = _text(node.children[0]), _text(node.children[-1])
    content = _text(node).removeprefix(opening).removesuffix(closing)
    return opening.strip("'\"uU").lower() + '"' + content.replace("\\'", "'").replace('\\"', '"')


def _definitions(root: Node) -> Iterator[tuple[str, Node]]:
    pending = [(root, "", False)]
    while pending:
        node, outer, in_function = pending.pop()
        name = _name_of(node)
        is_function = any(word in node.type for word in ("function", "method", "constructor"))
        if name and (is_function or not in_function):  # Local variables are no anchors.
            outer = f"{outer}.{name}".lstrip(".")
            wrapped = node.parent and node.parent.type in _WRAPPERS
            yield outer, node.parent if node.parent and wrapped else node
        pending += [(child, outer, in_function or is_function) for child in reversed(node.named_children)]


def _name_of(node: Node) -> str:
    if node.type == "assignment":
        left = node.child_by_field_name("left")
        return _text(left) if left and left.type == "identifier" else ""
    if not node.type.endswith(_DEFINING) or "parameter" in node.type:
        return ""
    name = node.child_by_field_name("type" if node.type == "impl_item" else "name")
    receiver = node.child_by_field_name("receiver")
    owner = _text(receiver).strip("()").partition("[")[0].replace("*", " ").split()[-1:] if receiver else []
    return ".".join([*owner, _text(name).partition("<")[0]]) if name else ""
