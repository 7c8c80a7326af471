import socket

import httpx
import pytest
from sqlalchemy import func, select

from tests.actors import PROFICIENCY, Person, open_study, small_definition
from tests.app.design.test_tasks import definition_for
from tests.needs import on_sqlite
from wordlikeness import create_app
from wordlikeness.accounts import first_researcher
from wordlikeness.db.engine import writing
from wordlikeness.db.kept_backups import keep_backups
from wordlikeness.db.tables import Participant, Recording, Response
from wordlikeness.design.study_file import bundled_study
from wordlikeness.design.tasks import TASKS
from wordlikeness.design.templates import Match, fit_template
from wordlikeness.launch.checks import check_launch
from wordlikeness.launch.design import check_consent, check_exits, check_language
from wordlikeness.launch.site import split_address
from wordlikeness.settings import Settings
from wordlikeness.studies.manage import create_study, set_state

SITE = "https://lab.example.org"
TEXTS = {"consent": "The phonology lab invites you to judge words like [blɪk]."}


@pytest.fixture
def check(app, session, settings):
    """The outcome of each check. No network is used: `fault` stands in for a proxy."""

    def run(address=SITE, slug="words", fault=lambda request: None, server=app):
        inner = httpx.WSGITransport(server)
        proxy = httpx.MockTransport(lambda request: fault(request) or inner.handle_request(request))
        session.rollback()
        findings = check_launch(session, settings, address, slug, proxy)
        return {finding.check: finding.outcome for finding in findings}

    return run


def failed(outcomes):
    return {name for name, outcome in outcomes.items() if outcome == "failed"}


def test_a_ready_study_passes_and_the_test_answer_leaves_no_trace(app, session, settings, check):
    study = open_study(session, texts=TEXTS, participants=2)
    assert failed(check()) == {"Backup"}
    keep_backups(session, settings)
    outcomes = check(slug=None)
    assert outcomes.pop("Reachable") == "note" and set(outcomes.values()) == {"passed"}
    counts = [session.scalar(select(func.count()).select_from(t)) for t in (Participant, Response)]
    assert counts == [0, 0] and study.participants_numbered == 0
    assert all(Person(app).start().finish().code for _ in range(2))
    assert failed(check()) == {"Places"}


@on_sqlite
def test_every_task_takes_a_test_answer(session, check):
    for name in TASKS:
        open_study(session, definition_for(name), name)
        assert check(slug=name)["Test answer"] == "passed", name


def refuse(request):
    raise httpx.ConnectError("Connection refused")


def answering(status, path, **headers):
    return lambda request: path in request.url.path and httpx.Response(status, headers=headers)


@on_sqlite
@pytest.mark.parametrize(
    ("address", "fault", "expected"),
    [
        (SITE, refuse, {"Reachable"}),
        (SITE, answering(502, "/"), {"Reachable"}),
        (SITE, answering(200, "/"), {"Reachable"}),
        (SITE, answering(302, "/", Location="https://other.example.org"), {"Reachable"}),
        (SITE, answering(404, "/static/"), {"Links"}),
        (SITE, answering(404, "/s/"), {"Study's link"}),
        (SITE, answering(403, "/answers"), {"Test answer"}),
        (SITE, answering(204, "/answers"), {"Test answer"}),  # acknowledged, but not stored
        (SITE, lambda request: request.headers.update({"Host": "127.0.0.1:8000"}), {"Links"}),
        ("http://lab.example.org", lambda request: None, {"HTTPS"}),
        ("http://127.0.0.1:8000", lambda request: None, {"HTTPS"}),
        ("http://192.168.1.5:8000", lambda request: None, set()),
    ],
)
def test_each_fault_fails_its_own_check(session, settings, check, address, fault, expected):
    open_study(session, texts=TEXTS)
    keep_backups(session, settings)
    assert failed(check(address, fault=fault)) == expected


@on_sqlite
def test_another_databases_study_is_not_taken_for_this_one(session, check, tmp_path):
    open_study(session, texts=TEXTS)
    outcomes = check(server=create_app(Settings(tmp_path / "other")))
    assert failed(outcomes) == {"Study's link"} and "not checked" in outcomes.values()
    assert "Consent" not in outcomes


@on_sqlite
def test_recordings_must_be_there_and_load(session, check):
    definition = small_definition(texts=TEXTS, audio={})
    study = create_study(session, "words", definition, first_researcher(session))
    assert failed(check()) == {"Recordings"}
    with writing(session):
        session.add_all(
            Recording(study_id=study.id, name=item.name, media_type="audio/wav", content=b"RIFF")
            for item in definition.items
        )
    assert check()["Recordings"] == "passed"
    assert failed(check(fault=answering(404, "/recording/"))) == {"Recordings"}
    with writing(session):
        for recording in session.scalars(select(Recording)):
            recording.fingerprint = "one sound"
    assert check()["Recordings"] == "note"
    set_state(session, study, "open")
    with writing(session):
        session.scalars(select(Recording)).first().problem = "it is cut short"
    assert check()["Recordings"] == "failed"


@pytest.mark.parametrize(
    ("consent", "outcome"),
    [
        (None, "failed"),
        ("Write to [your email] with questions.", "failed"),
        ("This study is run by <NAME OF RESEARCHER>.", "failed"),
        ("Approval number XXXX.", "failed"),
        (
            "Words like [blɪk]. [Contact us](https://example.org) or <contact@example.org>.",
            "passed",
        ),
        ("Todo es voluntario.", "passed"),
    ],
)
def test_placeholder_consent(consent, outcome):
    definition = small_definition(texts={"consent": consent} if consent else {})
    assert check_consent(definition).outcome == outcome


@pytest.mark.parametrize(
    ("name", "endings", "background", "outcome"),
    [
        ("Prolific", "completed declined full", [], "passed"),
        ("Prolific", "completed declined full", [PROFICIENCY], "passed"),
        (
            "Prolific",
            "completed declined full",
            [PROFICIENCY | {"otherwise": "screen_out"}],
            "failed",
        ),
        ("Prolific", "completed", [], "failed"),
        ("Panel", "completed", [], "note"),
        ("Panel", "declined full", [], "failed"),
    ],
)
def test_an_exit_for_each_ending_that_can_happen(name, endings, background, outcome):
    exits = {ending: ending.upper() for ending in endings.split()}
    recruiters = [{"name": name, "parameter": "id", "exits": exits}]
    definition = small_definition(recruiters=recruiters, background=background)
    assert check_exits(definition).outcome == outcome


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("lab.example.org/", (SITE, None)),
        (f" {SITE}/lab/s/words?PROLIFIC_PID=1 ", (f"{SITE}/lab", "words")),
        (f"{SITE}/admin/studies/words/progress", (SITE, "words")),
        ("http://127.0.0.1:8000/admin/", ("http://127.0.0.1:8000", None)),
    ],
)
def test_an_address_is_read_as_it_is_pasted(typed, expected):
    assert split_address(typed) == expected


@on_sqlite
def test_the_page_opens_no_connection_to_an_address_from_the_request(session, researcher):
    open_study(session)
    page = researcher.get("/admin/studies/words/progress").follow("Ready to launch?")
    assert "passed Test answer" in page.text and "failed Consent" in page.text
    assert "passed Links" in page.text

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        elsewhere = f"http://127.0.0.1:{listener.getsockname()[1]}"
        referrer = {"Referer": f"{elsewhere}/lab/admin/studies/words/progress"}
        text = researcher.client.get(page.url, headers=referrer).text
        assert f"begins its links with http://localhost/, not {elsewhere}/lab/" in text
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_every_text_that_is_still_in_english_is_named():
    matches = {name: Match(name, {}) for name in ("regular", "irregular")} | {"name": Match("", {})}
    finding = check_language(fit_template("wug", "T", "de", bundled_study("wug").items, matches))
    assert finding.outcome == "failed" and "Consent" not in finding.message
    assert finding.message.count("the prompt of") == finding.message.count("instructions of") == 2
    assert "label" not in finding.message
    assert check_language(bundled_study("wug")).outcome == "passed"
    assert check_language(small_definition(language="es")).outcome == "passed"  # it has “No”
    without_catalogue = check_language(small_definition(language="fa", texts={"next": "ادامه"}))
    assert "Consent button" in without_catalogue.message
    assert "Button to go on" not in without_catalogue.message
