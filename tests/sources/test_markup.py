import pytest

from forge_tui.core.errors import TooLarge
from forge_tui.sources.markup.converting import as_markdown


@pytest.mark.parametrize(
    ("written", "markdown"),
    [
        ("== ==\na  b\n== ==\n1  2\n== ==", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        (".. list-table::\n\n   * - a|b\n     - ``c``", "|  |  |\n| --- | --- |\n| a\\|b | `c` |"),
        (
            "See :ref:`the\nformat <wire>` and :doc:`0002-post`.",
            "See [the format](wire) and [0002-post](0002-post.rst).",
        ),
        (".. _wire:\n\nWire\n====\n\nAs Wire_ says.", "<!-- _wire: -->\n\n# Wire\n\nAs [Wire](#wire) says."),
        ("The guide_.\n\n.. _guide: https://a.example/", "The [guide](https://a.example/)."),
        ("So [#]_.\n\n.. [#] We hope.", "So [^1].\n\n[^1]: We hope."),
        (".. image:: a.png\n   :alt: Flow", "![Flow](a.png)"),
        (":pep:`8`, :pep:`that <9#why>`", "[PEP 8](pep-0008.rst), [that](pep-0009.rst#why)"),
        (":py:class:`~mail.Queue` and *args", "`mail.Queue` and *args"),
        (".. seealso:: The guide_.\n\n.. _guide: a.html", "> **Seealso:** The [guide](a.html)."),
        (".. code-block:: python\n   :caption: Go\n\n   go()", "```python\ngo()\n```"),
        (":Status: Final\n:Date: today", "- Status: Final\n- Date: today"),
        ("Long title\n====\n\nText.", "# Long title\n\nText."),
        ("#. a\n\n   - b\n#. c", "1. a\n\n   - b\n\n2. c"),
    ],
)
def test_restructured_text_keeps_its_meaning(written, markdown):
    assert as_markdown(written, "peps/pep-0001.rst").strip() == markdown


@pytest.mark.parametrize("mark", [".. _a:\n\n", "*a\n\n"])
def test_restructured_text_that_would_stall_docutils_is_refused(mark):
    with pytest.raises(TooLarge, match="split it"):
        as_markdown(mark * 3001, "a.rst")


def test_restructured_text_reads_no_other_file_and_passes_nothing_raw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docutils.conf").write_text("[general]\nfile_insertion_enabled: yes\nraw_enabled: yes\n")
    (tmp_path / "other.txt").write_text("private")
    text = ".. include:: other.txt\n\n.. csv-table::\n   :file: other.txt\n\n.. raw:: html\n\n   <b>raw</b>\n"
    markdown = as_markdown(text, "a.rst")
    assert "private" not in markdown
    assert "<b>" not in markdown


@pytest.mark.parametrize(
    ("written", "markdown"),
    [
        ("|===\n|a |b\n\n|1\n|*2*\n|===", "| a | b |\n| --- | --- |\n| 1 | **2** |"),
        ('[cols="1h,3"]\n|===\n|Status\na|Final\n|===', "|  |  |\n| --- | --- |\n| Status | Final |"),
        ("[[wire]]\n== Wire\nSee <<wire,this>>.", "<!-- _wire: -->\n## Wire\nSee [this](#wire)."),
        ("<<0002-post#,Post>>, xref:adr:0003.adoc[Fax]", "[Post](0002-post.adoc), [Fax](0003.adoc)"),
        ("https://a.example/x[The guide^] `*a*`", "[The guide](https://a.example/x) `*a*`"),
        (":imagesdir: img\nimage::a.png[Flow,300]", "![Flow](img/a.png)"),
        ("one +\ntwo", "one  \ntwo"),
        ("[source,go]\n----\n* a\n----", "```go\n* a\n```"),
        ("// draft\n* a\n** b\n\nStatus:: Final", "- a\n    - b\n\n**Status:** Final"),
    ],
)
def test_asciidoc_keeps_its_meaning(written, markdown):
    assert as_markdown(written, "a.adoc").strip() == markdown


@pytest.mark.parametrize(
    ("written", "markdown"),
    [
        ("# of partitions is 3", "\\# of partitions is 3"),
        ("Override __init__ in snake_case, 2 * 3.", "Override \\_\\_init\\_\\_ in snake_case, 2 * 3."),
        ("a*b*c ~~x~~ &lt; [[a]]", "a\\*b\\*c \\~\\~x\\~\\~ \\&lt; \\[\\[a]]"),
        ("> 3 is\n- too\n1. many", "\\> 3 is\n\\- too\n1\\. many"),
    ],
)
def test_plain_restructured_text_does_not_become_markup(written, markdown):
    assert as_markdown(written, "a.rst").strip() == markdown


@pytest.mark.parametrize(
    ("written", "markdown"),
    [
        ("[TODO decide on the period]\n\n[TBD]", "[TODO decide on the period]\n\n[TBD]"),
        ("[quote, Ana Bo]\n____\nSo.\n____", "> So.\n>\n> — Ana Bo"),
        ("[quote, Ana, A book]\nSo.", "> So.\n>\n> — Ana, A book"),
        ("[WARNING]\nHot.", "> **Warning:**\n> Hot."),
        (".NET is ours.\n\nSo.", ".NET is ours.\n\nSo."),
        ("Mail\n====\n\nStatus\n------\n\nFinal\n\nReason\n------", "# Mail\n\n## Status\n\nFinal\n\n## Reason"),
        ("Run it so\n----\ngo\n----", "Run it so\n```\ngo\n```"),
    ],
)
def test_asciidoc_loses_no_text(written, markdown):
    assert as_markdown(written, "a.adoc").strip() == markdown
