import pytest
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tests.actors import PASSWORD, Person, Researcher, open_study, upload
from tests.needs import on_sqlite
from wordlikeness import create_app
from wordlikeness.db.kept_backups import list_backups
from wordlikeness.db.tables import Response, Study
from wordlikeness.settings import Settings
from wordlikeness.studies.manage import set_state
from wordlikeness.studies.pilots import set_pilot_aside


def count_answers(session):
    session.rollback()
    count = session.scalar(select(func.count()).select_from(Response))
    session.rollback()
    return count


def test_a_restore_says_what_it_takes_away_and_can_be_undone(app, session, settings, researcher):
    open_study(session, participants=5)
    early = Person(app).start()
    early.send(1, "4")
    researcher.get("/admin/backups").press("Back up now")
    late = Person(app).start().finish()
    assert "lacks 4 answers" in researcher.follow("Restore or delete").text
    assert "Tick this" in researcher.press("Restore").text

    early.send(2, "5")
    assert "now lacks 5" in researcher.press("Restore", confirmed="y").text
    assert count_answers(session) == 6
    assert "the backup lacks: 5" in researcher.press("Restore", confirmed="y").text
    assert count_answers(session) == 1
    assert late.send(1, "1") == 404 and early.get(early.link).status == 200

    researcher.press("Sign in", name="first", password=PASSWORD)
    assert [each.kind for each in list_backups(settings)] == ["before-restore", "manual"]
    assert "has every answer" in researcher.follow("Restore or delete").text
    researcher.press("Restore", confirmed="y")
    assert count_answers(session) == 6 and late.get(late.link).code


@on_sqlite
@pytest.mark.parametrize("state", ["open", "paused"])
def test_a_restore_reopens_no_study_and_undoes_no_withdrawal(app, session, researcher, state):
    study = open_study(session)
    person = Person(app).start().finish()
    set_state(session, study, state)
    researcher.get("/admin/backups").press("Back up now")
    person.post(f"{person.link}/withdraw", {})
    set_state(session, study, "closed")
    researcher.follow("Restore or delete").press("Restore", confirmed="y")
    assert person.row(session).withdrawal == "withdrew"
    assert session.scalar(select(Study.state)) == "closed"


@on_sqlite
def test_a_download_moves_a_study_to_another_server(app, session, researcher, tmp_path):
    open_study(session)
    Person(app).start().finish()
    file = researcher.get("/admin/backups").press("Back up now").follow("Download").response.data
    other = create_app(Settings(tmp_path / "other"))
    there = Researcher(other, "someone").get("/admin/backups")
    assert (
        "cut.sqlite is not a" in there.press("Upload", file=upload(file[:9000], "cut.sqlite")).text
    )
    there.press("Upload", file=upload(file)).press("Restore", confirmed="y")
    assert "words was open in the backup, and is paused" in there.text
    assert "uploaded" in there.press("Sign in", name="first", password=PASSWORD).text
    with Session(other.extensions["engine"]) as moved:
        assert count_answers(moved) == 4
    assert create_app(Settings(tmp_path / "other")).secret_key == other.secret_key


@on_sqlite
def test_backups_are_the_first_accounts_alone(app, settings, researcher):
    researcher.get("/admin/").follow("Backups").press("Back up now")
    [backup] = list_backups(settings)
    colleague, url = Researcher(app, "second"), f"/admin/backups/{backup.path.name}"
    assert "Backups" not in colleague.text
    token = colleague.get("/admin/account").page.select_one("[name=csrf_token]")["value"]
    for path in ("/admin/backups", url, f"{url}/restore"):
        assert colleague.get(path).status == 403
    for path in ("/admin/backups", "/admin/backups/new", f"{url}/restore", f"{url}/delete"):
        assert colleague.post(path, {"csrf_token": token}).status == 403
    assert researcher.get("/admin/backups/wordlikeness.sqlite").status == 404
    researcher.get(f"{url}/restore").press("Delete this backup")
    assert list_backups(settings) == []


def test_a_restore_that_brings_a_pilot_back_says_so_and_stops_collecting(app, session, researcher):
    study = open_study(session)
    open_study(session, slug="other")
    Person(app).start().finish()
    researcher.get("/admin/backups").press("Back up now")
    set_pilot_aside(session, study)
    set_state(session, study, "open")
    researcher.follow("Restore or delete").press("Restore", confirmed="y")
    assert "before the pilot of words was set aside" in researcher.text
    session.rollback()
    states = dict(session.execute(select(Study.slug, Study.state)).all())
    assert states == {"words": "paused", "other": "open"}
