import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from tests.actors import Person, rows_of, small_definition, upload
from tests.needs import SHARED_DATA, needs_shared, on_sqlite
from tests.sounds import encoded, samples_in, tone, wav
from wordlikeness import accounts
from wordlikeness.db.engine import writing
from wordlikeness.db.migrate import open_database
from wordlikeness.db.stored_studies import definition_of, trials_of
from wordlikeness.db.tables import Recording
from wordlikeness.export.methods import draft_methods
from wordlikeness.modelling.predictions import Predictions
from wordlikeness.participants.sound_check import draw_beep_count
from wordlikeness.results.judgements import judgements_of
from wordlikeness.settings import Settings
from wordlikeness.studies.manage import copy_study, create_study, set_state
from wordlikeness.studies.pilots import set_pilot_aside
from wordlikeness.studies.recordings import recordings_of

PAGE = "/admin/studies/words/recordings"
WORDS = ("blick", "bnick", "lbick", "plom")


@pytest.fixture
def study(researcher, session):
    definition = small_definition(participants=4)
    return create_study(session, "words", definition, accounts.first_researcher(session))


@pytest.fixture
def running(researcher, session, study):
    save(researcher, {f"{word}.wav": wav() for word in WORDS})
    set_state(session, study, "open")
    return study


def save(researcher, files, **typed):
    files = [upload(content, name) for name, content in files.items()]
    return researcher.get(PAGE).press("Save", files=files, **typed)


def stored(session, study):
    session.rollback()
    return {found.name: found for found in recordings_of(session, study).values()}


def listener(app, session):
    """At the task. `trial` gives each word's number in their list."""
    person = Person(app).consent()
    person.press("Continue", beeps=draw_beep_count(person.row(session))).press("Start")
    row = person.row(session)
    person.trial = {t.first: t.number for t in trials_of(session, row.study, row.list_number)}
    return person


def rate(person, rating, words=WORDS, version=None):
    for number in map(person.trial.get, words):
        named = {f"recordings-{number}": version} if version else {}
        assert person.send(number, rating, **{f"plays-{number}": "1"}, **named) == 204


def fetch(person, word):
    return person.client.get(f"{person.link}/recording/{person.trial[word]}/0")


def scores(session, study):
    session.rollback()
    table = judgements_of(session, study).score_table()
    return {row.item: (row.n, row.score) for row in table.itertuples()}


def methods(session, study):
    nothing = Predictions(pd.DataFrame({"item": []}))
    return draft_methods(session, study, [judgements_of(session, study)], nothing, [])


@on_sqlite
def test_a_refused_save_changes_nothing(researcher, session, study):
    assert "Choose the recordings" in save(researcher, {}).text
    faulty = {"blick.wav": wav(), "bnick.wav": wav()[:-900], "lbick.mp3": b"", "plom.wav": b"text"}
    save(researcher, faulty, plays="3")
    for fault in ("bnick.wav: it is cut short", "lbick.mp3: it is empty", "plom.wav: it is not a"):
        assert fault in researcher.text
    assert researcher.page.select_one("[name=plays]")["value"] == "3"
    assert "between 1 and 20" in save(researcher, {"blick.wav": wav()}, plays="0").text
    set_state(session, study, "open")
    assert "Missing: 3" in save(researcher, {"blick.wav": wav()}).text
    assert not stored(session, study) and definition_of(study).audio is None


def test_recordings_are_measured_levelled_and_copied(researcher, session, study):
    loud = encoded(tone(1), "flac", "flac")
    save(researcher, {"blick.wav": wav(tone(amplitude=0.05)), "plom.flac": loud})
    assert "blick.wav 0.50 -29.0" in researcher.text.replace("−", "-")
    assert "The loudest is 20.0 dB above" in researcher.text
    assert "equally loud" in researcher.press("Level the recordings").text
    session.rollback()
    copy = copy_study(session, study, study.owner)
    assert [found.seconds for found in stored(session, copy).values()] == [0.5, 1]
    for found in stored(session, copy).values():
        level = 10 * np.log10(np.mean(samples_in(found.content) ** 2))
        assert level == pytest.approx(-23, abs=0.01) and b"secret" not in found.content


def test_an_unheard_trial_costs_no_pay_enters_no_score_and_is_shown(
    app, researcher, session, running
):
    rate(listener(app, session), "2")
    person = listener(app, session)
    assert person.send(person.trial["plom"], "6") == 400
    assert person.send(person.trial["plom"], "unheard") == 204
    rate(person, "4", WORDS[:3])
    assert person.get(person.link).code and person.row(session).counted
    assert scores(session, running)["plom"] == (1, 2)
    assert scores(session, running)["blick"] == (2, 3)
    assert "A recording failed on 1 trial," in methods(session, running)
    progress = researcher.get("/admin/studies/words/progress").text
    assert "failed to play for 1 participant" in progress and "plom" in progress


def test_a_replacement_keeps_the_old_answers_apart(app, researcher, session, running, command):
    rate(listener(app, session), "1")
    late = listener(app, session)
    assert scores(session, running)["plom"] == (1, 1)
    files = {"blick.wav": wav(), "plom.flac": encoded(tone(1), "flac", "flac")}
    assert "Replaced: plom.flac." in save(researcher, files).text
    rate(late, "2", version="1")  # the page had fetched the old one
    new = listener(app, session)
    assert len(samples_in(fetch(new, "plom").data)) == 16_000
    assert fetch(new, "plom").headers["X-Recording-Version"] == "2"
    rate(new, "6")
    assert scores(session, running)["plom"] == (1, 6)
    assert scores(session, running)["blick"] == (3, 3)
    assert "1 recording had to be replaced" in methods(session, running)

    researcher.get(PAGE).press("Count them")
    assert scores(session, running)["plom"] == (3, 3)
    rows = rows_of(command("study", "responses", "words").stdout)
    assert [row["recording_version"] for row in rows if row["item"] == "plom"] == ["1", "1", "2"]
    assert len(samples_in(researcher.get(PAGE).follow("plom.wav").response.data)) == 8000
    assert "cannot" in save(researcher, {"blick.wav": wav(tone(2))}, plays="5").text
    assert stored(session, running)["blick.wav"].version == 1


def test_a_pilot_takes_its_replaced_recordings_along(app, researcher, session, running):
    for rating in "12":
        rate(listener(app, session), rating)
    save(researcher, {"plom.wav": wav(tone(1))})
    assert researcher.get("/admin/studies/words/scores").status == 200  # plom has no answer now
    pilot = set_pilot_aside(session, running)
    assert scores(session, pilot)["plom"][0] == 0 and scores(session, pilot)["blick"] == (2, 1.5)
    assert "Replaced recordings" not in researcher.get(PAGE).text


@on_sqlite
def test_a_broken_recording_is_not_served_and_can_be_replaced(app, researcher, session, running):
    person = listener(app, session)
    with writing(session):
        session.execute(update(Recording).filter_by(name="plom.wav").values(problem="it is empty"))
    assert fetch(person, "plom").status_code == 404
    assert "plom.wav : it is empty" in researcher.get("/admin/studies/words/progress").text
    assert "cannot be played" not in save(researcher, {"plom.wav": wav(tone(1))}).text
    assert fetch(person, "plom").status_code == 200


@on_sqlite
def test_plays_are_counted_on_the_server_and_never_fall(app, session, running):
    person = listener(app, session)
    for counts in ({"started": 2, "heard": 1}, {"started": 1, "heard": "x"}):
        assert person.client.post(f"{person.link}/playback/1", data=counts).status_code == 204
    assert person.client.post(f"{person.link}/playback/99").status_code == 404
    assert '{"failed": 0, "heard": 1, "started": 2}' in person.get(person.link).response.text


@needs_shared
def test_the_upgrade_converts_what_it_can_and_marks_the_rest(tmp_path):
    database = tmp_path / "wordlikeness.sqlite"
    shutil.copyfile(SHARED_DATA.parent / "releases" / "0.1.0" / "backup.sqlite", database)
    with closing(sqlite3.connect(database)) as old, old:
        for found, content in [(1, wav()), (2, wav()[:500])]:
            old.execute("UPDATE recording SET content = ? WHERE id = ?", (content, found))
    engine = open_database(Settings(tmp_path))
    with Session(engine) as session:
        whole, cut = session.scalars(select(Recording).order_by(Recording.id))
        assert samples_in(whole.content) == pytest.approx(tone(), abs=1e-4)
        assert (whole.seconds, whole.problem) == (0.5, None)
        assert "cut short" in cut.problem and cut.content == wav()[:500]
    engine.dispose()


@on_sqlite
def test_a_replacement_with_a_capital_replaces(app, researcher, session, running):
    rate(listener(app, session), "3")
    save(researcher, {"Blick (1).wav": wav(tone(0.4)), "blik.wav": wav()})
    assert "Stored Blick (1).wav as blick.wav" in researcher.text
    assert "Nothing in the study calls for “blik.wav”" in researcher.text
    assert stored(session, running)["blick.wav"].version == 2


@on_sqlite
def test_a_sound_used_twice_and_a_short_one_are_pointed_out(researcher, study):
    save(researcher, {f"{w}.wav": wav(tone(1, hertz=300 + 20 * n)) for n, w in enumerate(WORDS)})
    assert "Listen to these" not in researcher.text
    save(researcher, {"bnick.wav": wav(tone(1, hertz=300)), "plom.wav": wav(tone(0.4))})
    assert "“blick.wav”, “bnick.wav” are the same sound" in researcher.text
    assert "perhaps cut short: “plom.wav”." in researcher.text
