import shutil
import sqlite3

import pytest
from sqlalchemy import inspect, text

from tests.actors import Person, open_study
from tests.needs import on_sqlite
from wordlikeness.db.engine import writing
from wordlikeness.db.migrate import MIGRATIONS, migrate

# On SQLite this drops and recreates the table, which is what endangers the responses.
REBUILD = """
    with op.batch_alter_table("participant", recreate="auto") as participant:
        participant.add_column(sa.Column("added", sa.Text()))
        participant.alter_column("code", nullable=True)
"""


@pytest.fixture
def next_release(tmp_path):
    def with_migration(body):
        scripts = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
        head = max(file.name[:4] for file in (scripts / "versions").glob("*.py"))
        (scripts / "versions" / "next.py").write_text(
            "import sqlalchemy as sa\nfrom alembic import op\n"
            f"revision, down_revision = 'next', '{head}'\ndef upgrade():{body}"
        )
        return scripts

    return with_migration


@pytest.fixture
def filled(app, session):
    open_study(session)
    Person(app).start().finish()
    session.close()
    return app.extensions["engine"]


def has_added_column(engine):
    return "added" in [column["name"] for column in inspect(engine).get_columns("participant")]


def test_a_migration_keeps_every_answer(filled, session, next_release):
    migrate(filled, next_release(REBUILD))
    assert has_added_column(filled)
    assert session.scalar(text("SELECT count(*) FROM response")) == 4
    with writing(session):  # foreign keys are in force again
        session.execute(text("DELETE FROM participant"))
    assert session.scalar(text("SELECT count(*) FROM response")) == 0


def test_a_migration_that_fails_changes_nothing(filled, next_release):
    with pytest.raises(ZeroDivisionError):
        migrate(filled, next_release(REBUILD + "    1 / 0"))
    assert not has_added_column(filled)


@on_sqlite
def test_on_sqlite_a_backup_comes_first(filled, settings, next_release):
    migrate(filled, next_release("\n    op.execute('DELETE FROM response')"))
    [backup] = settings.data_folder.glob("*.before-upgrade-*")
    assert sqlite3.connect(backup).execute("SELECT count(*) FROM response").fetchone() == (4,)


@on_sqlite
def test_that_backup_is_listed_and_restores_but_holds_no_token(
    researcher, filled, session, settings, next_release
):
    with writing(session):
        session.execute(text("INSERT INTO prolific_token VALUES (1, 'a-secret-token', '', 'GBP')"))
    migrate(filled, next_release("\n    op.execute('DELETE FROM response')"))
    copy = researcher.get("/admin/backups").follow("Download").response.data
    assert copy.startswith(b"SQLite") and b"a-secret-token" not in copy
    researcher.get("/admin/backups").follow("Restore or delete").press("Restore", confirmed="y")
    assert session.scalar(text("SELECT count(*) FROM response")) == 4


def test_a_newer_database_is_refused_untouched(filled, settings, session, command, next_release):
    migrate(filled, next_release(REBUILD))
    files = {file: file.read_bytes() for file in settings.data_folder.glob("*.sqlite")}
    result = command("study", "create", "more", "--from", "daland2011-likert")
    assert result.exit_code == 1 and "newer release" in result.stderr
    assert session.scalar(text("SELECT count(*) FROM study")) == 1
    assert all(file.read_bytes() == content for file, content in files.items())
