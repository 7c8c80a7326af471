import threading

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from tests.actors import PASSWORD, PROFICIENCY, Browser, Person, open_study
from wordlikeness import create_app
from wordlikeness.db.backup import back_up, restore
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Base, Participant, Recording, Response
from wordlikeness.settings import Settings


def contents(session):
    session.rollback()
    return {
        table.name: session.execute(table.select().order_by(*table.primary_key)).all()
        for table in Base.metadata.sorted_tables
        if table.name != "sign_in"
    }


@pytest.fixture(params=["sqlite", "postgresql"])
def new_home(request, tmp_path):
    url = "" if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()
    app = create_app(Settings(tmp_path / "new", url))
    with Session(app.extensions["engine"]) as session:
        yield app, session
    app.extensions["engine"].dispose()


def test_a_running_study_moves_whole_to_either_database(
    app, session, researcher, command, new_home, tmp_path
):
    study = open_study(session, participants=3, background=[PROFICIENCY])
    with writing(session):
        session.add(
            Recording(
                study_id=study.id, name="ı.wav", media_type="audio/wav", content=bytes(range(256))
            )
        )
    Person(app).start().finish()
    half_way = Person(app).start()
    half_way.send(1, "4")
    assert "responses: 5" in command("backup", tmp_path / "copy").stderr

    new_app, new_session = new_home
    restore(new_session, tmp_path / "copy", False, tmp_path)
    assert contents(new_session) == contents(session)
    half_way.client = new_app.test_client()
    assert half_way.finish().code and Person(new_app).start().finish().code
    signed_in = Browser(new_app).get("/sign-in").press("Sign in", name="first", password=PASSWORD)
    assert "3 of 3" in signed_in.text


def test_a_backup_taken_while_people_answer_is_one_moment(app, session, tmp_path):
    open_study(session, participants=500)
    stop = threading.Event()

    def answer():
        while not stop.is_set():
            Person(app).start().finish()

    thread = threading.Thread(target=answer)
    thread.start()
    try:
        for number in range(4):
            back_up(app.extensions["engine"], tmp_path / f"copy{number}")
    finally:
        stop.set()
        thread.join()
    for number in range(4):
        copy = create_app(Settings(tmp_path, f"sqlite:///{tmp_path}/copy{number}"))
        with Session(copy.extensions["engine"]) as restored:
            responses = len(restored.scalars(select(Response)).all())
            assert responses == sum(restored.scalars(select(Participant.answered)))
    assert responses > 0


def test_nothing_is_overwritten_by_accident(app, session, settings, command, tmp_path):
    open_study(session)
    command("backup", tmp_path / "copy")
    assert "exists already" in command("backup", tmp_path / "copy").stderr
    Person(app).start().finish()
    before = contents(session)
    session.rollback()
    (tmp_path / "cut").write_bytes((tmp_path / "copy").read_bytes()[:20_000])
    (tmp_path / "empty").touch()
    for arguments, cause in [
        (["copy"], "--replace"),
        (["cut", "--replace"], "damaged"),
        (["empty", "--replace"], "not a Wordlikeness backup"),
    ]:
        result = command("restore", tmp_path / arguments[0], *arguments[1:])
        assert result.exit_code == 1 and cause in result.stderr
    assert contents(session) == before
    session.rollback()

    assert "responses: 0" in command("restore", tmp_path / "copy", "--replace").stderr
    [kept] = settings.data_folder.glob("before-restore-*")
    kept = kept.rename(tmp_path / "kept")
    command("restore", kept, "--replace")
    assert contents(session) == before
