"""What once stalled a rush, without the rush: counted, not timed."""

import resource

import pytest
from sqlalchemy import event, insert, select, text

from tests.actors import open_study
from tests.needs import needs_linux, on_sqlite
from tests.remote import RemotePerson
from tests.server import Server
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Participant, Slot
from wordlikeness.participants.allocation import choose_slot
from wordlikeness.participants.entry import new_link

on_postgresql = pytest.mark.parametrize("settings", ["postgresql"], indirect=True)


def count_rows_handled(plan):
    rows = plan["Actual Rows"] + sum(n for key, n in plan.items() if key.startswith("Rows Removed"))
    return rows * plan["Actual Loops"] + sum(map(count_rows_handled, plan.get("Plans", ())))


@on_postgresql
def test_choosing_a_slot_does_not_compare_every_slot_with_everyone(session):
    at_work, asked = 400, []
    study = open_study(session, participants=at_work + 1)
    with writing(session):
        *held, free = session.scalars(select(Slot.id).order_by(Slot.number))
        people = [{"slot_id": slot, "link": new_link(), "resume_link": new_link()} for slot in held]
        session.execute(insert(Participant).values(study_id=study.id, code=""), people)
    connection = session.connection()
    event.listen(connection, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
    assert choose_slot(session, study)[0] == free
    query, parameters = asked[-1]
    explained = connection.exec_driver_sql(f"EXPLAIN (ANALYZE, FORMAT JSON) {query}", parameters)
    assert count_rows_handled(explained.scalar()[0]["Plan"]) < 10 * at_work


@on_postgresql
def test_no_plan_is_kept_from_when_the_tables_were_small(session):
    for _ in range(20):
        session.execute(select(Participant.id).filter_by(link="x"))
    assert session.scalar(text("SELECT count(*) FROM pg_prepared_statements")) == 0


@on_sqlite
@needs_linux
def test_more_people_keep_their_connections_than_a_process_has_files_by_default(settings):
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    if before[1] < 4096:
        pytest.skip("too few files may be open")
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, before[1]))
        with Server(settings) as server:
            resource.setrlimit(resource.RLIMIT_NOFILE, (4096, before[1]))
            people = [RemotePerson(server.port) for _ in range(2100)]
            for person in people:
                assert person.request("/healthz") == 200 and not person.response.will_close
            for person in people:
                person.connection.close()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
