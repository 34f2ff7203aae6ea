"""What a file is, by its path."""

import re

_CODE = (
    "py pyi js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt kts scala groovy cs fs swift m mm c h cc cpp cxx "
    "hpp rb php ex exs erl hs ml clj lua dart zig nim pl r jl sol sh bash sql proto graphql tf"
)
_CODE_SUFFIXES = frozenset(_CODE.split())
DOCUMENT_SUFFIXES = (".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".asciidoc", ".txt")
_TEST = re.compile(
    r"(?i:(?:^|/)(?:_*tests?_*|testing|testsuite|testutils?|e2e|specs?|bench(?:es|marks?)?)/|(?:^|/)(?:test_|conftest\.)"
    r"|[._-](?:tests?|spec|test-d|tst)\.\w+$)|[a-z]Tests?\.\w+$"
)
_NOT_OURS = re.compile(
    r"(?i)(?:^|/)(?:\.[^/]+|node_modules|_?vendor(?:ed)?|third[_-]?party|site-packages|dist|testdata|_*fixtures?_*"
    r"|_*mocks?_*|(?<!com/)(?<!org/)_?(?:examples?|samples?)|docs?|generated|__snapshots__)/"
    r"|[._](?:min|pb2?|pb2_grpc|pb\.gw|gen|generated)\.\w+$|^demos?/"
)


def is_code(path: str) -> bool:
    """Written by the team: not vendored or generated, and no example."""
    return path.rpartition(".")[2].lower() in _CODE_SUFFIXES and not _NOT_OURS.search(path)


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_product_code(path: str) -> bool:
    return is_code(path) and not is_test(path)


def is_document(path: str) -> bool:
    return path.lower().endswith(DOCUMENT_SUFFIXES)
