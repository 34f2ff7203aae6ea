import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forge_tui.index.graph.cache import FILE_NAME, MAX_CODE_BYTES
from forge_tui.index.graph.graph import Graph
from forge_tui.index.graph.parsing import outline_of
from forge_tui.index.graph.resolving import resolve
from tests.sources.documents import write

ALIASES = '{\n // Aliases\n "compilerOptions": {"paths": {"@/*": ["src/*"],},},\n}'
# The importing file, its text, the files that it imports, and other files.
CASES = {
    "python, absolute under src": (
        "tests/test_pay.py", "import os, shop.money as m\nfrom shop import tax\nimport requests",
        ["src/shop/money.py", "src/shop/tax.py"], {"src/shop/__init__.py": ""},
    ),
    "python, relative and inside a function": (
        "shop/api/pay.py", "from . import views\ndef f():\n    from ..money import cents",
        ["shop/api/views.py", "shop/money.py"], {},
    ),
    "python, passed on by a package": (
        "app.py", "from shop import Money",
        ["shop/__init__.py", "shop/money.py"],
        {"shop/__init__.py": "from .money import Money\nfrom .tax import Tax", "shop/tax.py": ""},
    ),
    "python, no neighbour passes for a library": (
        "shop/pay.py", "import json, redis\n'import money'\n# import money", [],
        {"shop/__init__.py": "", "shop/json.py": "", "shop/redis.py": "", "money.py": ""},
    ),
    "python, another package of the workspace": (
        "apps/web/app.py", "import shop_core.money", ["libs/shop-core/src/shop_core/money.py"],
        {"libs/shop-core/pyproject.toml": ""},
    ),
    "javascript": (
        "lib/a.js", "const b = require('./b'); import('../c.mjs'); export * from './d'; require('left-pad')",
        ["lib/b.js", "c.mjs", "lib/d/index.js"], {},
    ),
    "typescript, aliases and a .js that means .ts": (
        "src/ui/cart.tsx", "import type {A} from '@/money'; import b from './b.js'; import c = require('./c')",
        ["src/money.ts", "src/ui/b.ts", "src/ui/c.ts"],
        {"tsconfig.json": '{"extends": "./base"}', "base.json": ALIASES},
    ),
    "typescript, a workspace and its barrel": (
        "apps/web/a.ts", "import {cents as c} from '@shop/core'",
        ["packages/core/src/index.ts", "packages/core/src/money.ts"],
        {
            "packages/core/package.json": '{"name": "@shop/core"}',
            "packages/core/src/index.ts": "export * from './money'; export * from './tax'",
            "packages/core/src/money.ts": "export const cents = 1",
            "packages/core/src/tax.ts": "export const vat = 1",
        },
    ),
    "go": (
        "cmd/shop/main.go", 'package main\nimport (\n"fmt"\nm "example.com/shop/money"\n"example.com/shopping/tax"\n)',
        ["money/cents.go", "money/round.go"],
        {"go.mod": "module example.com/shop\n", "money/cents_test.go": "", "tax/tax.go": ""},
    ),
    "rust": (
        "src/api/pay.rs", "use crate::{money::{Cents, round}, tax};\nuse super::auth::*;\nmod card;\nuse std::fmt;",
        ["src/money.rs", "src/tax/mod.rs", "src/api/auth.rs", "src/api/pay/card.rs"], {"src/lib.rs": ""},
    ),
    "rust, a crate by path and a test module": (
        "cli/src/run.rs", "use shop_core::money::Cents;\nmod tests { use super::*; }", ["core/src/money.rs"],
        {"cli/Cargo.toml": '[dependencies.shop-core]\npath = "../core"', "cli/src/main.rs": ""},
    ),
    "java": (
        "web/src/test/java/com/shop/PayTest.java",
        "import java.util.List; import static com.shop.Money.cents; import com.shop.tax.*;",
        ["web/src/main/java/com/shop/Money.java", "core/src/main/java/com/shop/tax/Vat.java"], {"pom.xml": ""},
    ),
    "nothing above the root": ("a.js", "require('../shop/b'); require('/b')", [], {"b.js": ""}),
}  # fmt: skip


def imports(project, path):
    with Graph(project.forge.location) as graph:
        return sorted(graph.imports(path)), graph.outlines.parsed


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_imports_lead_to_the_repositorys_files(repository, case, encoding, newline):
    path, text, expected, others = CASES[case]
    files = dict.fromkeys(expected, "") | others | {path: text}
    write(repository, {name: text.replace("\n", newline).encode(encoding) for name, text in files.items()})
    assert imports(repository, path)[0] == sorted(expected)


def test_only_a_changed_file_is_parsed_again_and_a_new_target_counts_at_once(repository):
    write(repository, {"pay.py": "import money, tax", "money.py": ""})
    assert imports(repository, "pay.py") == (["money.py"], 1)
    repository.write("tax.py", "")
    assert imports(repository, "pay.py") == (["money.py", "tax.py"], 0)
    repository.write("pay.py", "import monex, tax")
    assert imports(repository, "pay.py") == (["tax.py"], 1)


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 500, lambda data: data.replace(b"money", b"monex")])
def test_a_damaged_cache_is_built_again(repository, damage):
    write(repository, {"pay.py": "import money", "money.py": ""})
    imports(repository, "pay.py")
    cache = repository.forge.location.state_dir / FILE_NAME
    cache.write_bytes(damage(cache.read_bytes()))
    assert [imports(repository, "pay.py")[0] for _ in range(2)] == [["money.py"]] * 2
    assert imports(repository, "pay.py")[1] == 0


def test_a_cache_that_cannot_be_written_fails_no_read(repository):
    write(repository, {"pay.py": "import money", "money.py": ""})
    (repository.forge.location.state_dir / FILE_NAME).mkdir()
    assert imports(repository, "pay.py")[0] == ["money.py"]


def test_a_bundle_and_a_link_out_of_the_repository_are_not_read(repository, tmp_path):
    write(repository, {"big.py": "import money\n" + "#" * MAX_CODE_BYTES, "money.py": ""})
    (tmp_path / "outside.py").write_text("import money")
    (repository.root / "link.py").symlink_to(tmp_path / "outside.py")
    assert imports(repository, "big.py") == imports(repository, "link.py") == ([], 0)


TOKENS = "import from use mod crate super self :: . .. * { } ( ) , ; \" ' ` \n as require export static a b/c é \0 \\"


def test_any_code_gives_an_outline_whose_imports_exist(repository):
    write(repository, dict.fromkeys(["a.py", "a.js", "a.rs", "b/lib.rs", "b/c.go", "a/a.java", "Cargo.toml"], ""))
    graph = Graph(repository.forge.location)

    @settings(max_examples=300, derandomize=True, deadline=None, database=None)
    @given(st.sampled_from(["py", "js", "tsx", "go", "rs", "java"]), st.lists(st.sampled_from(TOKENS.split(" "))))
    def holds(suffix, tokens):
        outline = outline_of(f"b/x.{suffix}", " ".join(tokens).encode())
        for entry in outline.imports:
            assert all((repository.root / file).is_file() for file in resolve(graph.folders, f"b/x.{suffix}", entry))

    holds()
