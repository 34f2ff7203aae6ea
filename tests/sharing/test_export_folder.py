import tomllib

import pytest

OLDER_SITE = "index.html\nitem-d1.html\nitem-d2.html\nitem-d9.html\nsearch.js\nsite.css\nwords.js\n"
EXPORTS = {
    "site": (lambda forge, folder: forge.export_html(folder), "item-d1.html"),
    "pack": (lambda forge, folder: forge.export_pack(str(folder), "shop"), "knowledge/rationale/D1.md"),
    "okf": (lambda forge, folder: forge.export_okf(folder), "rationale/d1-mail.md"),
}


@pytest.fixture
def out(project, tmp_path):
    project.add("D1", "Send mail from a queue", title="Mail")
    project.add("D2", "Keep ledgers append-only")
    return tmp_path / "out"


@pytest.mark.parametrize(("export", "path"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_replaces_and_removes_only_its_own_files(project, out, export, path):
    export(project.forge, out)
    mine = (out / path).with_name("mine.md")
    mine.write_text("Mine")
    (out / path).write_bytes((out / path).read_bytes().replace(b"\n", b"\r\n"))
    project.add("D1", "Send mail at night", title="Mail")
    assert export(project.forge, out)["warnings"] == []
    assert "at night" in (out / path).read_text(encoding="utf-8")
    project.add("D1", "Send mail at night", title="Mail", private=True)
    export(project.forge, out)
    assert not (out / path).exists()
    assert mine.read_text() == "Mine"


@pytest.mark.parametrize(("export", "path"), EXPORTS.values(), ids=EXPORTS)
def test_a_file_that_was_edited_by_hand_stays_with_a_warning(project, out, export, path):
    export(project.forge, out)
    (out / path).write_text("Mine")
    for _ in range(2):
        (warning,) = export(project.forge, out)["warnings"]
        assert warning.startswith(f"{path} was edited")
    project.add("D1", "Send mail from a queue", title="Mail", private=True)
    assert export(project.forge, out)["warnings"][-1].startswith(f"{path} is no longer exported")
    assert (out / path).read_text() == "Mine"


@pytest.mark.parametrize("has_old_hashes", [False, True])
@pytest.mark.parametrize(
    ("kind", "marker", "text", "gone"),
    [
        ("site", ".forge-site", OLDER_SITE, "item-d9.html"),
        ("pack", "pack.toml", 'format = 1\nname = "shop"\nversion = "0.1.4"\n', "knowledge/rationale/D9.md"),
    ],
)
def test_what_an_earlier_release_exported_is_replaced(project, out, kind, marker, text, gone, has_old_hashes):
    export, path = EXPORTS[kind]
    if has_old_hashes:  # A colleague with the earlier release has exported after us.
        export(project.forge, out)
    (out / path).parent.mkdir(parents=True, exist_ok=True)
    for name, content in {path: "Older", gone: "Older", marker: text}.items():
        (out / name).write_text(content)
    assert export(project.forge, out)["warnings"] == []
    assert "from a queue" in (out / path).read_text(encoding="utf-8")
    assert not (out / gone).exists()


def test_a_packs_version_rises_only_with_a_change_and_its_manifest_keeps_what_was_added(project, out):
    export, _ = EXPORTS["pack"]
    export(project.forge, out)
    manifest = out / "pack.toml"
    manifest.write_text("# Ask the platform team.\n" + manifest.read_text())
    assert export(project.forge, out)["version"] == "0.1.0"
    project.add("D3", "Store times in UTC")
    assert export(project.forge, out)["version"] == tomllib.loads(manifest.read_text())["version"] == "0.1.1"
    assert manifest.read_text().startswith("# Ask the platform team.\n")
