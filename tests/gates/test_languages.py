import pytest

from forge_tui.index.languages import language_of

BILLS = "Wir speichern die Rechnungen in der Datenbank und nicht auf der Platte"


@pytest.mark.parametrize(
    ("summary", "task", "filler"),
    [
        (BILLS, "Wo wird eine Rechnung gespeichert, in Datenbanken?", "Bitte die Schrift auf der Seite größer machen"),
        (
            "Las facturas se guardan en la base de datos",
            "guardar una factura",
            "cambia el color de la barra de las notas",
        ),
        ("As migrações são feitas com o Flyway", "fazer uma migração com Flyway", "as cores são com o tema"),
        ("Nous archivons les factures dans une base", "archiver la facture", "nous voulons une image dans les pages"),
        ("因为这个可以，所以退款必须原路退回", "退款原路退回", "因为这个可以，所以改字体"),
    ],
)
def test_stems_match_and_filler_words_do_not(project, summary, task, filler):
    project.add("D1", summary)
    project.add("D2", "Retry webhooks from a queue")
    assert project.recall(task) == [item["id"] for item in project.forge.search(task)["items"]][:1] == ["D1"]
    assert project.recall(filler) == []
    assert project.recall("webhook retries") == ["D2"]


def test_another_languages_filler_is_a_word_in_an_english_task(project):
    project.add("D1", BILLS)
    project.add("D2", "The war goes into the bin")
    assert project.recall("where is the war, in the bin?") == ["D2"]


@pytest.mark.parametrize("text", ["Amounts are integer cents", "Comment style: force point releases", "Build a war"])
def test_terse_english_is_english(text):
    assert language_of(text) is None


@pytest.mark.parametrize(("typed", "named"), [("e\u0301", "\u00e9"), ("\u00e9", "e\u0301")])
def test_a_path_matches_in_either_unicode_form(project, typed, named):
    project.write(f"caf{named}/menu.py", "pass\n")
    project.add("D1", "Prices include tax", related_files=[f"caf{typed}/menu.py"])
    [hit] = project.forge.recall("", [f"caf{named}/menu.py"])["hits"]
    assert not hit["stale"]
    assert project.forge.due()["items"] == []
