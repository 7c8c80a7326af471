import shutil

import pytest
from sqlalchemy.exc import OperationalError

from tests.actors import Browser, Person, open_study, small_definition
from tests.needs import ROOT, on_sqlite
from wordlikeness import accounts, create_app
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.design.texts import ENGLISH_TEXTS
from wordlikeness.design.translations import read_catalogue
from wordlikeness.studies.manage import create_study

TEXTS = "/admin/studies/words/texts"


def stored(session, study):
    session.rollback()
    return definition_of(study)


def root_of(visitor):
    return visitor.page.html["lang"], visitor.page.html["dir"]


@on_sqlite
@pytest.mark.parametrize(("language", "direction"), [("de", "ltr"), ("ar", "rtl")])
def test_no_page_has_an_english_text(app, session, language, direction):
    open_study(session, language=language)
    person = Person(app)
    steps = [
        lambda: person,
        person.consent,
        lambda: person.press("Start"),
        person.finish,
        lambda: person.follow("Withdraw from the study"),
        lambda: person.press("Withdraw from the study"),
    ]
    for step in steps:
        assert root_of(step()) == (language, direction)
        sentences = [text for text in ENGLISH_TEXTS.values() if " " in text]
        assert [text for text in sentences if text in person.response.text] == []


@on_sqlite
@pytest.mark.parametrize(
    ("path", "wanted", "root", "text"),
    [
        ("/s/none", "sv, de-AT;q=0.8, en;q=0.5", ("de", "ltr"), "keine Studie"),
        ("/p/none", "he", ("he", "rtl"), "אינו מוכר"),
        ("/s/none/at/all", "fr", ("fr", "ltr"), "vérifier le lien"),
        ("/s/none", "*, ;;, -", ("en", "ltr"), "no study"),
    ],
)
def test_without_a_study_an_error_is_in_the_browsers_language(app, path, wanted, root, text):
    visitor = Browser(app)
    visitor.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = wanted
    assert visitor.get(path).status == 404
    assert root_of(visitor) == root and text in visitor.text


@on_sqlite
@pytest.mark.parametrize(
    ("broken", "text"),
    [("find_refusal", "Der Server ist ausgelastet"), ("_load_study", "El servidor está ocupado")],
)
def test_a_busy_database_is_told_in_the_language(app, session, monkeypatch, broken, text):
    def fail(*_):
        raise OperationalError("", (), Exception("locked"))

    open_study(session, language="de")
    monkeypatch.setattr(f"wordlikeness.survey.entry_views.{broken}", fail)
    response = app.test_client().get("/s/words", headers={"Accept-Language": "es"})
    assert response.status_code == 503 and text in response.text


@on_sqlite
def test_a_drafts_defaults_follow_its_language(app, session, researcher):
    definition = small_definition(
        texts={"start": "Los!", "question": "Could this be a word?"},
        scale={"labels": {1: "very bad", 6: "prima"}},
    )
    study = create_study(session, "words", definition, accounts.first_researcher(session))
    assert "model-made" not in researcher.get(TEXTS).text
    researcher.press("Save", language="ar", **{"text-finish": "Ende"})
    assert stored(session, study).direction == "rtl"
    researcher.press("Save", language="de")
    now = stored(session, study)
    assert (now.texts.next, now.texts.start, now.texts.finish) == ("Weiter", "Los!", "Ende")
    assert (now.texts.question, now.direction) == ("Könnte dies ein Wort sein?", "ltr")
    assert now.blocks[0].task.labels == {1: "sehr schlecht", 6: "prima"}
    assert "in German are model-made" in researcher.text
    assert "translation of: “Could this be a word?”" in researcher.text
    researcher.press("Save", **{"text-start": ""})
    assert stored(session, study).texts.start == "Starten"
    assert "no translation into Swahili" in researcher.press("Save", language="sw").text
    assert stored(session, study).texts.next == "Continue"


@on_sqlite
def test_a_running_study_is_translated_only_when_asked(app, session, researcher):
    study = open_study(session, texts={"start": "Los!"})
    Person(app).start()
    researcher.get(TEXTS).press("Save", language="de")
    assert stored(session, study).texts.next == "Continue"
    researcher.press("Save", translate="y")
    texts = stored(session, study).texts
    assert (texts.next, texts.start, study.version) == ("Weiter", "Los!", 3)
    assert "still in English" not in researcher.text


@on_sqlite
def test_no_upgrade_rewords_a_running_study(settings, monkeypatch):
    settings.data_folder.mkdir()
    release = ROOT / "tests" / "data" / "releases" / "0.1.0" / "backup.sqlite"
    shutil.copy(release, settings.data_folder / "wordlikeness.sqlite")
    create_app(settings).extensions["engine"].dispose()
    monkeypatch.setitem(read_catalogue("pl"), ENGLISH_TEXTS["keep_link"], "Nowe słowa")
    definition_of.cache_clear()
    app = create_app(settings)
    person = Person(app, "ratings")
    assert "I agree to take part" in person.text
    assert "Prosimy zachować ten osobisty link" in person.consent().text  # new since 0.1.0
    app.extensions["engine"].dispose()


@on_sqlite
@pytest.mark.parametrize(
    ("path", "told"), [("services/SonaAPI.svc/WebstudyCredit", True), ("credit.aspx", False)]
)
def test_a_sona_finisher_is_told_of_credit_that_the_server_asks_for(app, session, path, told):
    url = f"https://school.sona-systems.com/{path}?experiment_id=1&credit_token=t&survey_code=X"
    sona = {"name": "SONA", "parameter": "survey_code", "exits": {"completed": url}}
    open_study(session, recruiters=[sona])
    assert (
        "credit is on its way" in Person(app, query="?survey_code=7").start().finish().text
    ) == told
    assert "credit" not in Person(app).start().finish().text
