import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy.orm import Session

from tests.actors import Person, open_study, small_definition
from tests.needs import on_sqlite
from wordlikeness.accounts import first_researcher
from wordlikeness.db import kept_backups
from wordlikeness.db.backup import UNFINISHED, count_missing_answers
from wordlikeness.db.kept_backups import KeptBackup, choose_surplus, keep_backups, list_backups
from wordlikeness.models.errors import UserError
from wordlikeness.studies.erasure import erase_participant
from wordlikeness.studies.manage import create_study, delete_study, set_state


@pytest.fixture
def later(session, settings):
    """Makes every file so much older, does the chore, and returns what is kept."""

    def run(**time):
        for path in [each.path for each in list_backups(settings)] + [
            *settings.data_folder.glob("backups/kept-since")
        ]:
            touched = path.stat().st_mtime - timedelta(**time).total_seconds()
            os.utime(path, (touched, touched))
        for each in list_backups(settings):
            old, new = (
                f"{t:%Y%m%d-%H%M%S}" for t in (each.made_at, each.made_at - timedelta(**time))
            )
            each.path.rename(each.path.with_name(each.path.name.replace(old, new)))
        session.rollback()
        keep_backups(session, settings)
        return list_backups(settings)

    return run


def test_backups_begin_at_the_opening_and_follow_changes(app, session, later):
    study = create_study(session, "words", small_definition(), first_researcher(session))
    assert later() == []
    set_state(session, study, "open")
    assert len(later()) == 1
    assert len(later(minutes=16)) == 1
    person = Person(app).start()
    assert len(later(minutes=14)) == 1
    assert len(later(minutes=2)) == 2
    person.finish()
    set_state(session, study, "closed")
    newest, before, _ = later(minutes=16)
    assert [count_missing_answers(session, each.path) for each in (newest, before)] == [0, 4]


@pytest.mark.parametrize("removed", ["person", "study"])
@on_sqlite
def test_what_is_erased_is_in_no_copy_after_thirty_days(
    app, session, settings, command, later, removed
):
    study = open_study(session, recruiters=[{"name": "Panel", "parameter": "id"}])
    person = Person(app, query="?id=a-private-id").start().finish()
    [first] = later()
    kept_backups.back_up_now(session, settings)
    command("restore", first.path, "--replace")
    shutil.copy(
        first.path,
        settings.data_folder / f"wordlikeness.sqlite.before-upgrade-{first.made_at:%Y%m%d-%H%M%S}",
    )
    set_state(session, study, "closed")
    if removed == "person":
        erase_participant(session, person.row(session))
    else:
        delete_study(session, study)

    def holding(backups):
        return {each.kind for each in backups if b"a-private-id" in each.path.read_bytes()}

    assert holding(later(days=29)) == {"automatic", "manual", "before-restore", "before-upgrade"}
    assert holding(later(days=1, minutes=1)) == set()
    assert len(later(days=400)) == 1  # the one that equals the database


@on_sqlite
def test_an_old_releases_copy_gets_its_thirty_days(session, settings, later):
    (settings.data_folder / "before-restore-20200101-120000-000000.sqlite").touch()
    (settings.data_folder / "mine-20200101-120000.sqlite").touch()
    assert len(later()) == len(later(days=29)) == 1
    assert later(days=2) == []
    assert (settings.data_folder / "mine-20200101-120000.sqlite").exists()


def test_servers_that_share_a_folder_make_one_backup(app, session, settings):
    open_study(session)
    leftover = settings.data_folder / "backups" / f"{UNFINISHED}killed"
    leftover.mkdir(parents=True)

    def chore(_):
        with Session(app.extensions["engine"]) as own:
            keep_backups(own, settings)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(chore, range(3)))
    assert len(list_backups(settings)) == 1 and not leftover.exists()


@on_sqlite
def test_backups_never_fill_the_disk(app, session, settings, later, monkeypatch):
    open_study(session, participants=9)
    for _ in range(3):
        Person(app).start()
        kept = later(minutes=16)
    Person(app).start()
    usage = shutil.disk_usage(settings.data_folder)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1_000_000))
    with pytest.raises(UserError, match="Make room"):
        later(minutes=16)
    assert len(list_backups(settings)) == 3

    just_short = kept_backups.SPARE_BYTES + 3 * kept[0].size // 2
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=just_short))
    assert [each.state for each in later()][1:] == [each.state for each in kept[:2]]


@given(st.sets(st.integers(0, 24 * 40), min_size=1, max_size=300))
def test_rotation_keeps_the_latest_and_the_last_of_each_day(hours):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    kept = []
    for hour in sorted(hours):
        at = start + timedelta(hours=hour)
        kept.insert(0, KeptBackup(Path(str(hour)), "automatic", at, at, "", 1))
        kept = [each for each in kept if each not in choose_surplus(kept)]
    days = sorted({hour // 24 for hour in hours})[-14:]
    expected = {*sorted(hours)[-8:], *(max(h for h in hours if h // 24 == day) for day in days)}
    assert {int(each.path.name) for each in kept} == expected
