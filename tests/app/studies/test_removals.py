from datetime import timedelta

import pytest

from tests.actors import Person, open_study, rows_of, upload
from tests.needs import on_sqlite
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Participant, Study, Upload
from wordlikeness.db.uploads import erase_abandoned_uploads
from wordlikeness.studies.erasure import erase_participant, erase_recruiter_ids
from wordlikeness.studies.manage import delete_study, set_state
from wordlikeness.studies.uploaded import erase_uploaded_participant

LAB = [{"name": "Lab", "parameter": "id"}]


@pytest.fixture
def restore(session, command, tmp_path):
    def run(name):
        session.close()
        result = command("restore", tmp_path / name, "--replace")
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return run


def analysed(command, slug="words"):
    return {row["participant"] for row in rows_of(command("study", "responses", slug).stdout)}


def stored_bytes(settings):
    return b"".join(file.read_bytes() for file in settings.data_folder.glob("wordlikeness.sqlite*"))


def test_no_restore_brings_back_a_withdrawal_or_erasure(app, session, command, restore, tmp_path):
    open_study(session, participants=6, recruiters=LAB)
    command("backup", tmp_path / "before-anyone")
    people = [Person(app, query=f"?id=person{n}").start().finish() for n in range(3)]
    command("backup", tmp_path / "three")
    people[0].post(f"{people[0].link}/withdraw", {})
    erase_participant(session, people[1].row(session))

    assert "made again: 2" in restore("three")
    assert analysed(command) == {"P003"}
    assert not session.query(Participant).filter_by(recruiter_id="person1").count()

    # By way of a backup that does not have them. The newcomer is not mistaken for one of them.
    restore("before-anyone")
    Person(app, query="?id=newcomer").start().finish()
    assert analysed(command) == {"P004"}
    restore("three")
    assert analysed(command) == {"P003"}


def test_a_deleted_study_returns_without_what_was_erased(app, session, command, restore, tmp_path):
    study = open_study(session, recruiters=LAB)
    first, _ = (Person(app, query=f"?id=person{n}").start().finish() for n in range(2))
    command("backup", tmp_path / "copy")
    first.post(f"{first.link}/withdraw", {})
    set_state(session, study, "closed")
    erase_recruiter_ids(session, study)
    delete_study(session, study)
    restore("copy")
    assert analysed(command) == {"P002"}
    assert {person.recruiter_id for person in session.query(Participant)} == {None}


@on_sqlite
def test_an_uploaded_person_stays_erased(session, settings, command, restore, tmp_path):
    rows = [f"{who},{item},3" for who in ("first-id", "second-id") for item in ("blick", "bnick")]
    (tmp_path / "in.csv").write_text("\n".join(["participant,item,rating", *rows]))
    command("study", "import", "theirs", tmp_path / "in.csv")
    command("backup", tmp_path / "copy")
    erase_uploaded_participant(session, session.query(Study).one(), "P001")
    restore("copy")
    assert analysed(command, "theirs") == {"P002"} and b"first-id" not in stored_bytes(settings)


@on_sqlite
def test_a_deleted_study_leaves_no_trace_in_the_files(app, session, settings):
    study = open_study(session, recruiters=LAB, background=[{"name": "own", "label": "Say"}])
    Person(app, query="?id=their-own-id").consent().press("Continue", own="their own words")
    assert b"their-own-id" in stored_bytes(settings)
    set_state(session, study, "closed")
    delete_study(session, study)
    assert b"their-own-id" not in stored_bytes(settings)
    assert b"their own words" not in stored_bytes(settings)


@on_sqlite
def test_an_abandoned_upload_enters_no_backup_and_is_erased(
    session, settings, researcher, command, tmp_path
):
    file = upload("item,mail\nblick,someone@lab.example\nbnick,someone@lab.example\n")
    researcher.get("/admin/new").press("Read the items", items=file)
    command("backup", tmp_path / "copy")
    assert b"someone@" not in (tmp_path / "copy").read_bytes()
    erase_abandoned_uploads(session)
    with writing(session):
        session.query(Upload).one().created_at -= timedelta(hours=7)
    erase_abandoned_uploads(session)
    assert b"someone@" not in stored_bytes(settings)
