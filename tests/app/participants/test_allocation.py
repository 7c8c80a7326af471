import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from tests.actors import PROFICIENCY, Person, open_study, small_definition
from wordlikeness.db.tables import Participant
from wordlikeness.design.study_file import bundled_study
from wordlikeness.participants import allocation
from wordlikeness.participants.entry import start_preview
from wordlikeness.participants.lifecycle import overrule, withdraw
from wordlikeness.participants.progress import count_places, count_statuses, list_progress
from wordlikeness.participants.standing import status_of
from wordlikeness.recruiting.payment import list_payments
from wordlikeness.results.rows import response_rows
from wordlikeness.studies.editing import revise_study


def list_of(person, session):
    return person.row(session).list_number


@pytest.mark.slow
def test_the_round_robin_completes_itself_whatever_people_do(app, session):
    definition = bundled_study("daland2011-pairs")
    study = open_study(session, definition)
    rng, late, fates = random.Random(5), [], Counter()
    while "all the participants it needs" not in (person := Person(app)).text:
        fate = rng.choice(["finish"] * 4 + ["drop", "late", "low", "withdraw", "excluded later"])
        fates[fate] += 1
        person.start("intermediate" if fate == "low" else "native")
        if fate in ("drop", "late"):
            person.send(1, "left")
            person.idle(session, 31)
            late += [person] * (fate == "late")
        else:
            person.finish()
        if fate == "withdraw":
            person.follow("Withdraw from the study").press("Withdraw from the study")
        if fate == "excluded later":
            overrule(session, person.row(session), "exclude")
        if late and rng.random() < 0.1:
            assert late.pop().finish().code
    for person in late:
        assert person.finish().code

    session.rollback()
    assert len(fates) == 6
    statuses = count_statuses(session, study)
    assert statuses["counted"] == 48 and statuses["surplus"] > 0
    assert statuses["excluded"] == fates["low"] + fates["excluded later"]
    rows = response_rows(session, study).rows
    assert len({row[0] for row in rows}) == 48
    every_pair = combinations([item.name for item in definition.items], 2)
    assert Counter(frozenset(row[3:5]) for row in rows) == Counter(map(frozenset, every_pair))


def test_a_first_rush_gets_every_list_equally(app, session, monkeypatch):
    note = allocation._note_list_lengths

    def linger_and_note(*arguments):
        time.sleep(0.02)  # without a lock, others would now choose the same
        note(*arguments)

    def start(participant_ids):  # as each of several processes would
        with Session(session.get_bind()) as own:
            allocation.hand_out_lists(own, study_id, list(map(allocation.Start, participant_ids)))

    monkeypatch.setattr(allocation, "_note_list_lengths", linger_and_note)
    study_id = open_study(session, participants=24, design={"kind": "every_item", "orders": 4}).id
    ids = [Person(app).consent().row(session).id for _ in range(24)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(start, [ids[first::8] for first in range(8)]))
    session.rollback()
    rows = session.scalars(select(Participant)).all()
    assert len({row.slot_id for row in rows} - {None}) == 24
    assert Counter(row.list_number for row in rows) == {1: 6, 2: 6, 3: 6, 4: 6}


def test_two_who_finish_a_slot_at_once_are_one_counted_and_the_rest_surplus(app, session):
    study = open_study(session, participants=1, layout="page")
    people = [Person(app).start() for _ in range(5)]
    with ThreadPoolExecutor(5) as pool:
        assert all(person.code for person in pool.map(Person.finish, people))
    assert count_statuses(session, study) == {"counted": 1, "surplus": 4}


def test_a_list_is_held_for_ten_minutes_and_for_thirty_after_an_answer(app, session):
    study = open_study(session)

    def held():
        return sum(progress.held for progress in list_progress(session, study))

    silent, slow = Person(app).start(), Person(app).start()
    slow.send(1, "3")
    silent.idle(session, 9), slow.idle(session, 29)
    assert held() == 2
    silent.idle(session, 2)
    assert held() == 1
    assert list_of(Person(app).start(), session) == list_of(silent, session)
    slow.idle(session, 2)
    assert held() == 1


def test_when_all_are_held_the_longest_idle_goes_out_again_up_to_a_cap(app, session):
    open_study(session)
    first, second = Person(app).start(), Person(app).start()
    second.idle(session, 5)
    assert list_of(Person(app).start(), session) == list_of(second, session)
    assert list_of(Person(app).start(), session) == list_of(first, session)
    waiting = Person(app).consent()
    for _ in range(3):
        Person(app).start()
    assert "try again in a few minutes" in Person(app).text
    assert "try again in a few minutes" in waiting.press("Start").text
    first.finish()
    assert list_of(waiting.follow("Try again").press("Start"), session) == list_of(second, session)


def test_a_surplus_finisher_takes_the_place_of_one_excluded_later(app, session):
    study = open_study(session, participants=1)
    slow, quick = Person(app).start(), Person(app).start()
    quick.finish(), slow.finish()

    def statuses():
        return status_of(quick.row(session)), status_of(slow.row(session))

    assert statuses() == ("counted", "surplus")
    assert [payment.advice for payment in list_payments(session, study)] == ["yes", "yes"]
    overrule(session, quick.row(session), "exclude")
    assert statuses() == ("excluded", "counted")
    overrule(session, quick.row(session), None)
    assert statuses() == ("counted", "surplus")
    withdraw(session, quick.row(session), "returned")
    assert statuses() == ("returned", "counted")
    assert {row[0] for row in response_rows(session, study, everyone=True).rows} == {"P001"}


def test_an_unusable_finisher_is_paid_and_the_list_reopens(app, session):
    study = open_study(session, participants=1, background=[PROFICIENCY])
    person = Person(app).start("low").finish()
    assert person.code and list_payments(session, study)[0].advice == "yes"
    assert person.row(session).broken_rule == "proficiency is “low”"
    assert count_places(session, study) == (0, 1)
    Person(app).start().finish()
    assert "all the participants it needs" in Person(app).text


def test_more_participants_can_be_asked_for(app, session):
    study = open_study(session)
    for _ in range(2):
        Person(app).start().finish()
    revise_study(session, study, small_definition(participants=4))
    assert {list_of(Person(app).start().finish(), session) for _ in range(2)} == {1, 2}
    assert count_places(session, study) == (4, 4)


def test_a_preview_takes_no_list_and_enters_no_analysis(app, session):
    study = open_study(session, participants=1)
    link = start_preview(session, study).link
    previewer = Person(app).get(f"/p/{link}").start().finish()
    assert previewer.code == "PREVIEW"
    session.rollback()
    assert count_places(session, study) == (0, 1)
    assert not response_rows(session, study, everyone=True).rows
    assert not count_statuses(session, study)
