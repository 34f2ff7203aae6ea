import pytest

from forge_tui.index.fingerprints import matching, prints_in

# By file: a symbol, the code, and the same code reformatted.
CASES = {
    "a.py": (
        "Sender.send",
        "X = 1\nclass Sender:\n    @retry(3)\n    def send(self, a):\n        return post(a, 'it\\'s'), a + 1\n",
        'X = 1\n\n\nclass Sender:\n  @retry(3)\n  def send(\n    self,\n    a,\n  ):\n    """Doc."""\n'
        '    return (\n      post(a, "it\'s"),  # why\n      (a + 1),\n    )\n',
    ),
    "a.js": (
        "send",
        "const X = 1\nexport const send = a => post(a, {tries: 3, to: 'x'})\n",
        'const X = 1;\n// why\nexport const send = (a) =>\n  post(a, {\n    tries: 3,\n    to: "x",\n  });\n',
    ),
    "a.ts": (
        "Sender.send",
        "const X = 1\nclass Sender { send(a: string): number { return post(a, 3) } }\n",
        "const X = 1;\nclass Sender {\n  /** Why. */\n  send(a: string): number {\n    return post(a, 3);\n  }\n}\n",
    ),
    "a.go": (
        "Sender.Send",
        "package a\nconst X = 1\nfunc (s *Sender) Send(a int) int { return post(a, 3) }\n",
        "package a\n\nconst X = 1\n\n// Send sends.\n"
        "func (s *Sender) Send(a int) int {\n\treturn post(\n\t\ta,\n\t\t3,\n\t)\n}\n",
    ),
    "a.rs": (
        "Sender::send",
        "const X: u8 = 1;\nimpl<T> Sender<T> { fn send(&self, a: u8) -> u8 { post(a, 3) } }\n",
        "const X: u8 = 1;\nimpl<T> Sender<T> {\n    /// Why.\n"
        "    fn send(&self, a: u8,) -> u8 {\n        post(a, 3,)\n    }\n}\n",
    ),
    "A.java": (
        "send",
        "class A { int X = 1; int send(int a) { return post(a, 3); } }\n",
        "class A {\r\n  int X = 1;\r\n  /* why */\r\n  int send(int a) {\r\n"
        "    return post(a,\r\n      3);\r\n  }\r\n}\r\n",
    ),
}


def fingerprint(path, code, symbol=""):
    return [found[0] for found in matching(prints_in(path, code.encode()), symbol)]


@pytest.mark.parametrize("path", CASES)
def test_only_a_change_inside_the_symbol_counts(path):
    symbol, code, reformatted = CASES[path]
    original = fingerprint(path, code, symbol)
    assert len(original) == 1
    assert fingerprint(path, reformatted, symbol) == original
    assert fingerprint(path, reformatted) == fingerprint(path, code)
    assert fingerprint(path, code.replace("3", "5"), symbol) != original
    elsewhere = code.replace("= 1", "= 2")
    assert fingerprint(path, elsewhere, symbol) == original
    assert fingerprint(path, elsewhere) != fingerprint(path, code)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("x = (a + b) * c", "x = a + b * c"),
        ("x = (a,)", "x = (a)"),
        ("if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
        ("x = 'a b'", "x = 'a  b'"),
        ("x = f'a\\n{b}'", "x = f'c\\n{b}'"),
        ("x = b'a'", "x = 'a'"),
    ],
)
def test_what_only_looks_like_formatting_counts(first, second):
    assert fingerprint("a.py", first) != fingerprint("a.py", second)


def test_another_language_is_taken_whole_but_for_line_ends_and_blank_lines():
    assert fingerprint("a.sql", "a\nb\n") == fingerprint("a.sql", "a  \r\n\r\nb") != fingerprint("a.sql", "a\nc\n")


@pytest.mark.parametrize(
    ("path", "symbol", "code", "old", "new"),
    [
        ("a.py", "f", 'def f(a): return f"{a:.2f}"', "2", "0"),
        ("a.py", "f", "def f(a): return a[1,]", "1,", "1"),
        ("a.rs", "f", '#[get("/a")]\n// why\nfn f() {}', "get", "post"),
        ("a.rs", "f", "fn f() { vec![0;5]; }", "0;", "0,"),
        ("a.ts", "A.f", "class A { @Get('a') f() {} }", "Get", "Post"),
        ("a.js", "f", "exports.f = function () { const [, s] = x }", "[, ", "["),
        ("a.js", "f", "const o = {f: () => { for(;a();){} }}", ";a();", ";;a()"),
        ("a.go", "B", "package a\nconst (\nA = iota\nB\nC\n)\n", "B\nC", "C\nB"),
        ("a.go", "", "//go:build linux\npackage a\n", "linux", "darwin"),
        ("A.java", "RED", "enum A { RED(1), BLUE(2) }", "1", "3"),
    ],
)
def test_a_change_at_the_edge_of_the_syntax_counts(path, symbol, code, old, new):
    assert [] != fingerprint(path, code, symbol) != fingerprint(path, code.replace(old, new), symbol)


@pytest.mark.parametrize(
    ("path", "first", "second"),
    [
        ("a.py", "class A(): x = ('a' 'b', 0XFF, .5, 1.)", 'class A:\n    x = ("ab", 0xFF, 0.5, 1.0)'),
        ("a.ts", "type T = A | B; x = {'a': 1.50}", "type T =\n  | A\n  | B;\nx = { a: 1.5 };"),
        ("a.rs", "use a::{c, b};\nfn f() { g(|x| x + 1) }", "use a::{b, c};\nfn f() {\n g(|x| {\n x + 1\n })\n}"),
    ],
)
def test_what_formatters_rewrite_does_not_count(path, first, second):
    assert fingerprint(path, first) == fingerprint(path, second)
