"""What release 0.1.0 stored opens whole, and collection goes on in it."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tests.actors import Browser, Person, quick, rows_of, run_jobs
from tests.needs import ROOT, on_sqlite
from wordlikeness import create_app
from wordlikeness.db.tables import Base, Job, Participant

RELEASE = ROOT / "tests" / "data" / "releases" / "0.1.0"


def stored(query):
    with closing(
        sqlite3.connect(f"{(RELEASE / 'backup.sqlite').as_uri()}?immutable=1", uri=True)
    ) as file:
        return file.execute(query).fetchall()


@pytest.fixture
def upgraded(settings, command):
    """The working database is upgraded where it lies; PostgreSQL gets it by a restore."""
    if settings.database_url:
        assert command("restore", RELEASE / "backup.sqlite").exit_code == 0
    else:
        settings.data_folder.mkdir()
        shutil.copy(RELEASE / "backup.sqlite", settings.data_folder / "wordlikeness.sqlite")
    app = create_app(settings)
    app.testing = True
    with Session(app.extensions["engine"]) as session:
        yield app, session
    app.extensions["engine"].dispose()


def test_every_row_and_number_is_as_it_was(upgraded, command):
    _, session = upgraded
    for name, table in Base.metadata.tables.items():
        if name != "job" and stored(f"SELECT 1 FROM sqlite_master WHERE name = '{name}'"):
            [(count,)] = stored(f'SELECT count(*) FROM "{name}"')
            assert session.scalar(select(func.count()).select_from(table)) == count, name
    for file in RELEASE.glob("*.csv"):
        slug, table, _ = file.name.split(".")
        now = rows_of(command("study", table, slug).stdout)
        for before, after in zip(rows_of(file.read_text()), now, strict=True):
            for column, cell in before.items():
                same = after[column] == cell or float(after[column]) == pytest.approx(float(cell))
                assert same, (file.name, column)


def test_collection_and_analysis_go_on(upgraded, command):
    app, session = upgraded
    [(link, number)] = stored("SELECT link, number FROM participant WHERE finished_at IS NULL")
    half_way = Person(app, "ratings")
    half_way.link = f"/p/{link}"
    assert half_way.finish().code
    newcomer = Person(app, "ratings", f"?PROLIFIC_PID={'f' * 24}").consent()
    assert newcomer.press("Continue", native="yes").press("Start").finish().code
    assert newcomer.row(session).number == 6
    assert session.scalars(select(Participant).filter_by(link=link)).one().finished_at
    assert f"P{number:03}," in command("study", "responses", "ratings", "--all").stdout

    researcher = Browser(app).get("/sign-in")
    researcher.press("Sign in", name="release", password="a stored password")
    for slug in ("ratings", "choices", "listening", "paper"):
        for page in ("items", "design", "texts", "progress", "participants", "scores", "export"):
            assert researcher.get(f"/admin/studies/{slug}/{page}").status == 200, (slug, page)
    assert researcher.get("/admin/lexicons/1").status == 200
    researcher.get("/admin/studies/paper/regressions")
    run_jobs(app, quick)
    assert "Estimate" in researcher.get("/admin/studies/paper/regressions").text
    session.rollback()
    assert not session.scalars(select(Job).filter_by(state="failed")).all()


@on_sqlite
@pytest.mark.parametrize("name", ["ratings", "choices"])
def test_a_study_file_gives_the_lists_that_it_gave(command, name):
    assert command("study", "create", name, "--from", RELEASE / f"{name}.toml").exit_code == 0
    before = rows_of((RELEASE / f"{name}.lists.csv").read_text())
    after = rows_of(command("study", "lists", name).stdout)
    assert [{column: row[column] for column in before[0]} for row in after] == before
