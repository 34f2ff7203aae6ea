import ast
import re
from collections.abc import Iterator

from scripts.readme import ROOT

_MAKERS = ("ForgeError", "CannotCommit")
# Constants that hold `(code, ...)` tuples, for a call that names no code itself.
_TABLES = ("_REFUSALS", "_NOT_SET_UP", "_TOO_LARGE")


def _arguments(tree: ast.AST) -> Iterator[list[ast.expr]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in _MAKERS:
            yield node.args
        elif isinstance(node, ast.ClassDef) and any(ast.unparse(base) in _MAKERS for base in node.bases):
            calls = (call for call in ast.walk(node) if isinstance(call, ast.Call))
            yield from (call.args for call in calls if ast.unparse(call.func) == "super().__init__")
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in _TABLES:
            yield from (row.elts for row in ast.walk(node.value) if isinstance(row, ast.Tuple))


def test_every_error_code_is_documented():
    codes = {
        arguments[0].value
        for file in ROOT.glob("forge_tui/**/*.py")
        for arguments in _arguments(ast.parse(file.read_bytes()))
        if arguments and isinstance(arguments[0], ast.Constant)
    }
    assert {"usage", "git_busy", "hub_not_set_up"} <= codes
    cells = re.findall(r"(?m)^\| (`.+?`) \|", (ROOT / "docs/errors.md").read_text(encoding="utf-8"))
    assert not codes - set(re.findall(r"\w+", " ".join(cells))), "Add a row to docs/errors.md."
