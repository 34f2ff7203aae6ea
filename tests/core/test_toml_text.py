import tomllib

import pytest

from forge_tui.core.format.toml_text import tables_in, with_setting

OLD, NEW = {"url": "u", "commit": "1", "ref": "v1"}, {"url": "u", "commit": "2"}
SPELLINGS = [
    "# ours\nformat = 1\n",
    '# ours\n[packs.a]\nurl = "u"\ncommit = "1"\nref = "v1"\n\n[git]\nhooks = false\n',
    '# ours\n[packs]\na = { url = "u", commit = "1", ref = "v1" }\n',
    '# ours\npacks.a.url = "u"\npacks.a.commit = "1"\n',
    '# ours\n[packs."a"]\nurl = "u"\ncommit = "1"\n[git]\nhooks = false\n[packs.b]\nurl = "w"',
]


@pytest.mark.parametrize("text", SPELLINGS)
@pytest.mark.parametrize("value", [NEW, None])
def test_a_table_is_set_or_removed_however_it_was_spelled(text, value):
    before, edited = tomllib.loads(text), with_setting(text.encode(), "config", ["packs", "a"], value).decode()
    after = tomllib.loads(edited)
    assert after.get("packs", {}).pop("a", None) == value
    before.get("packs", {}).pop("a", None)
    assert {"packs": {}} | after == {"packs": {}} | before
    assert edited.startswith("# ours\n")


def test_an_edit_changes_one_line_and_keeps_the_encoding():
    text = '\ufeff[packs.a]\r\nurl = "u"  # theirs\r\ncommit = "1"\r\n'
    edited = with_setting(text.encode("utf-16-le"), "config", ["packs", "a"], NEW)
    assert edited == text.replace('"1"', '"2"').encode("utf-16-le")


def test_a_bracket_inside_a_value_starts_no_table():
    text = 'a = [\n["x"],\n]\n[git]\nprefix = """\n[no]\n"""\n'
    assert list(tables_in(text)) == ["", "[git]"]


def test_a_new_table_goes_last_and_a_removed_one_leaves_the_comment_below_it():
    rest = "# Keep hooks off.\n[git]\nhooks = false\n"
    text = f'[packs.a]\nurl = "u"\n\n{rest}'
    assert with_setting(text.encode(), "config", ["packs", "a"], None).decode() == rest
    assert (
        with_setting(text.encode(), "config", ["packs", "b"], {"url": "w"}).decode()
        == f'{text}\n[packs.b]\nurl = "w"\n'
    )


def test_a_table_added_beside_dotted_keys_swallows_none():
    text = 'packs.a.url = "u"\npacks.a.commit = "1"\nproject = "shop"\n'
    after = tomllib.loads(with_setting(text.encode(), "config", ["packs", "b"], NEW).decode())
    assert after == {"packs": {"a": {"url": "u", "commit": "1"}, "b": NEW}, "project": "shop"}
