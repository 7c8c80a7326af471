"""What an upgrade does for the participants that release 0.1.0 stored."""

import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic import command
from sqlalchemy.orm import Session

from tests.needs import SHARED_DATA, needs_shared
from wordlikeness.db.engine import connect
from wordlikeness.db.migrate import alembic_config, open_database
from wordlikeness.db.stored_studies import definition_of, study_named
from wordlikeness.participants.progress import list_participants, list_progress
from wordlikeness.participants.standing import status_of

pytestmark = needs_shared

# In `ratings`, P001 to P004 (rows 21 to 24) are counted; P002 and P004 failed the attention check.
# P002, P003 and the unfinished P005 have the three slots of list 1.
NEVER_PRESSED_FINISH = """
    UPDATE participant SET finished_at = NULL, counted = 0 WHERE id = 21;
    UPDATE slot SET filled = 0 WHERE id = 1;"""
SURPLUS_BESIDE_AN_EMPTY_PLACE = """
    UPDATE participant SET slot_id = 2, counted = 0 WHERE id = 23;
    UPDATE slot SET filled = 0 WHERE id = 3;"""
TOO_FAST = """
    UPDATE study SET study_file = study_file || char(10) || '[rules]' || char(10)
        || 'seconds_per_trial = 60.0' || char(10) WHERE slug = 'ratings';"""


def upgraded(settings, tmp_path, script):
    """The stored database, changed by `script`, on the test's kind of database."""
    stored = shutil.copyfile(SHARED_DATA.parent / "releases/0.1.0/backup.sqlite", tmp_path / "old")
    with closing(sqlite3.connect(stored)) as old:
        old.executescript(script)
    engine, source = connect(settings), sa.create_engine(f"sqlite:///{stored}")
    with engine.begin() as new, source.connect() as old:
        command.upgrade(alembic_config(new), "0001")
        tables = sa.MetaData()
        tables.reflect(new)
        for table in tables.sorted_tables:
            if table.name != "alembic_version" and (rows := old.execute(table.select()).all()):
                new.execute(table.insert(), [row._asdict() for row in rows])
    engine.dispose(), source.dispose()
    return open_database(settings)


@pytest.mark.parametrize(
    ("script", "first", "counted"),
    [
        (NEVER_PRESSED_FINISH + SURPLUS_BESIDE_AN_EMPTY_PLACE, "counted", [2, 2]),
        (NEVER_PRESSED_FINISH + TOO_FAST, "excluded", [2, 1]),
    ],
    ids=["usable", "too fast"],
)
def test_finishers_are_counted_and_nobody_is_newly_excluded(
    settings, tmp_path, script, first, counted
):
    engine = upgraded(settings, tmp_path, script)
    with Session(engine) as session:
        study = study_named(session, "ratings")
        statuses = [status_of(person) for person in list_participants(session, study)]
        assert statuses[:4] == [first, "counted", "counted", "counted"]
        assert [progress.counted for progress in list_progress(session, study)] == counted
        assert definition_of(study).failed_checks_limit == 0
    engine.dispose()
