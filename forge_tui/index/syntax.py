"""Fingerprints of code that ignore its formatting and comments: one for a file, and one for each definition in it."""

import re
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from forge_tui.core.format.text import digest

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
# Here a separator says which place a value has: `[, b]`, `[0; 5]`, `for (;; step)`.
_SEPARATED = {"array", "array_pattern", "array_expression", "token_tree", "for_statement", "subscript"}
_UNORDERED = {"use_list", "import_spec_list"}
_NAMED_BY = {
    **dict.fromkeys(("assignment", "assignment_expression", "type_alias_statement"), "left"),
    "field_definition": "property",
    "enum_constant": "name",
    "pair": "key",
}
_DEFINING = ("_definition", "_declaration", "_declarator", "_item", "_spec", "_signature")
_WRAPPERS = {"decorated_definition", "export_statement", "field_declaration", "lexical_declaration"}
_MAX_NAME = 500
_PATIENCE = 3.0
"""Seconds of processor time. Recovering from a long run of syntax errors takes the square of its length."""


class Print(NamedTuple):
    hash: str
    first_line: int
    last_line: int


@cache
def _language(grammar: str, entry: str) -> Language:
    return Language(getattr(import_module(f"tree_sitter_{grammar}"), entry)())


def parse(path: str, data: bytes) -> Node | None:
    """None for a language that has no grammar here, and for a file that it cannot get through."""
    if not (grammar := _GRAMMARS.get(path.rpartition(".")[2].lower())):
        return None
    parser, deadline = Parser(_language(*grammar)), time.thread_time() + _PATIENCE
    tree = parser.parse(lambda at, _: data[at : at + 1024] if time.thread_time() < deadline else b"")
    # The second pass reuses the tree, and gives its nodes their text.
    return parser.parse(data, tree).root_node if time.thread_time() < deadline else None


def prints_of(path: str, data: bytes) -> dict[str, Print] | None:
    """By qualified name, with "" for the whole file."""
    if not (root := parse(path, data)):
        return None
    prints = {"": _print_of(root)}
    for name, node in definitions(root):
        new, old = _print_of(*_extent(node)), prints.get(name)
        # Overloads, and a Rust type with its `impl` blocks, share a name.
        prints[name] = Print(digest(old.hash + new.hash), old.first_line, new.last_line) if old else new
    return prints


def text_of(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _print_of(*tops: Node) -> Print:
    tokens: list[str] = []
    pending: list[Node | None] = [*reversed(tops)]
    while pending:
        node = pending.pop()
        if node is None:
            tokens.append("}")
        elif _is_noise(node):
            continue
        elif (token := _as_token(node)) is not None:
            tokens += [token] if token else []
        elif _is_transparent(node):
            pending += reversed(node.children if node.type in _TRANSPARENT else node.named_children)
        else:
            tokens.append(_SAME_AS.get(node.type, node.type) + "{")
            pending += [
                None,
                *reversed(sorted(node.named_children, key=text_of) if node.type in _UNORDERED else node.children),
            ]
    return Print(digest("\0".join(tokens)), tops[0].start_point.row + 1, tops[-1].end_point.row + 1)


def _is_noise(node: Node) -> bool:
    if node.type in (",", ";", "empty_statement") and node.parent and node.parent.type in _SEPARATED:
        following = node.next_sibling
        while following and "comment" in following.type:
            following = following.next_sibling
        is_trailing = node.type == "," and (following is None or following.type in ("]", ")", "}"))
        return is_trailing and not (node.parent.type == "subscript" and node.parent.named_child_count == 2)
    if "comment" in node.type:
        return not text_of(node).startswith("//go:")
    is_empty_call = node.type in ("argument_list", "arguments") and not node.named_child_count
    return node.type in _PUNCTUATION or is_empty_call or _is_docstring(node)


def _is_transparent(node: Node) -> bool:
    """Wrapping that a formatter adds when a line gets long."""
    if node.type == "block" and node.parent and node.parent.type in ("closure_expression", "match_arm"):
        return node.named_child_count == 1
    return node.type in _TRANSPARENT or (node.type == "union_type" and node.named_child_count == 1)


def _as_token(node: Node) -> str | None:
    """A node that counts as one word, spelled the same however it was typed. None for one that has parts."""
    parts = (
        [part for part in node.named_children if "comment" not in part.type]
        if node.type == "concatenated_string"
        else [node]
    )
    if all(p.type == "string" and p.children and not any(c.type == "interpolation" for c in p.children) for p in parts):
        prefix, text = _unquoted(parts[0])[0], "".join(_unquoted(part)[1] for part in parts)
        is_key = (
            node.parent
            and node.parent.type == "pair"
            and node.children[0].type in "\"'"
            and node == node.parent.children[0]
        )
        return text if is_key else f'{prefix}"{text}'
    if node.type in ("string_start", "string_end"):
        return text_of(node).strip("'\"").lower()
    if node.type in ("integer", "float", "number"):
        return re.sub(r"^0(?=\.)|(?<=\.)0+$|(?<=\.\d)0+$|(?<=e)\+", "", text_of(node).lower())
    if node.type == "string_content":
        return _unescaped(text_of(node))
    if node.type == "jsx_text":
        return " ".join(text_of(node).split())
    return text_of(node) if not node.children or node.type.endswith(("string_literal", "format_specifier")) else None


def _is_docstring(node: Node) -> bool:
    return (
        node.type == "expression_statement"
        and [child.type for child in node.children[:1]] == ["string"]
        and (node.children[0].children[0].type == "string_start")
    )


def _unquoted(node: Node) -> tuple[str, str]:
    """A string's prefix, and its text."""
    opening, closing = text_of(node.children[0]), text_of(node.children[-1])
    return opening.strip("'\"uUfF").lower(), _unescaped(text_of(node).removeprefix(opening).removesuffix(closing))


def _unescaped(text: str) -> str:
    return text.replace("\\'", "'").replace('\\"', '"')


def _extent(node: Node) -> list[Node]:
    """A definition with all that belongs to it: what wraps it, and the attributes above it."""
    counts_by_place = node.type == "const_spec" and node.parent and "iota" in text_of(node.parent)
    nodes = [node.parent if node.parent and (node.parent.type in _WRAPPERS or counts_by_place) else node]
    while (above := nodes[0].prev_named_sibling) and (
        above.type in ("attribute_item", "decorator") or "comment" in above.type
    ):
        nodes.insert(0, above)
    while _is_noise(nodes[0]):
        del nodes[0]
    return nodes


def definitions(root: Node) -> Iterator[tuple[str, Node]]:
    pending = [(root, "", False)]
    while pending:
        node, outer, in_function = pending.pop()
        name = _name_of(node)
        is_function = any(word in node.type for word in ("function", "method", "constructor"))
        if name and len(outer) < _MAX_NAME and (is_function or not in_function):  # Local variables are no anchors.
            outer = f"{outer}.{name}".lstrip(".")
            yield outer, node
        pending += [(child, outer, in_function or is_function) for child in reversed(node.named_children)]


def _name_of(node: Node) -> str:
    if node.type in _NAMED_BY:
        named = node.child_by_field_name(_NAMED_BY[node.type])
        text = text_of(named).removeprefix("module.").removeprefix("exports.") if named else ""
        return text if text.isidentifier() else ""
    if not node.type.endswith(_DEFINING) or "parameter" in node.type:
        return ""
    name = node.child_by_field_name("type" if node.type == "impl_item" else "name")
    receiver = node.child_by_field_name("receiver")
    owner = text_of(receiver).strip("()").partition("[")[0].replace("*", " ").split()[-1:] if receiver else []
    return ".".join([*owner, text_of(name).partition("<")[0]]) if name else ""
