"""A long write lets answers through, and nobody sees it until it is whole."""

from contextlib import suppress
from datetime import timedelta

import pytest
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tests.actors import Person, small_definition
from wordlikeness import accounts
from wordlikeness.db.stored_studies import definition_of, stored_lists, studies_of, study_named
from wordlikeness.db.tables import Participant, Response, Slot, StoredTrial, Study
from wordlikeness.design.lists import build_lists
from wordlikeness.models.errors import UserError
from wordlikeness.studies import lists, pieces, simulation
from wordlikeness.studies.editing import StudyChanged, change_study
from wordlikeness.studies.manage import create_study, delete_study, set_state

DEFINITION = small_definition(participants=6)


@pytest.fixture
def between_pieces(monkeypatch, session):
    """Makes pieces small, and runs a function after each, in a session of its own."""
    for module in (pieces, lists, simulation):
        monkeypatch.setattr(module, "PIECE_ROWS", 3)

    def arrange(function, times=1):
        left = [function] * times

        def run(_hidden):
            if left:
                with Session(session.get_bind()) as other:
                    left.pop()(other)

        monkeypatch.setattr(pieces.HiddenStudy, "let_others_write", run)
        return left

    return arrange


def create(session, slug="words"):
    return create_study(session, slug, DEFINITION, accounts.first_researcher(session))


def count(session, *tables):
    session.rollback()
    return [session.scalar(select(func.count()).select_from(table)) for table in tables]


def test_a_study_is_not_seen_until_it_is_whole(session, between_pieces):
    def look(other):
        assert count(other, StoredTrial) == [3]
        assert not other.scalars(studies_of(accounts.first_researcher(other))).all()
        with pytest.raises(UserError, match="Studies here: none"):
            study_named(other, "words")

    left = between_pieces(look)
    assert create(session) is study_named(session, "words")
    assert not left and count(session, Study, Slot) == [1, 6]


def test_a_name_taken_meanwhile_leaves_nothing_behind(session, between_pieces):
    between_pieces(create)
    with pytest.raises(UserError, match="already a study"):
        create(session)
    assert count(session, Study) == [1]
    assert set(session.scalars(select(StoredTrial.study_id))) == {study_named(session, "words").id}


def test_only_an_abandoned_write_is_erased_and_it_cannot_go_on(
    session, between_pieces, monkeypatch
):
    between_pieces(pieces.erase_abandoned_studies)
    create(session)
    before = count(session, Study, StoredTrial)
    monkeypatch.setattr(pieces, "ABANDONED_AFTER", timedelta(seconds=-1))
    between_pieces(pieces.erase_abandoned_studies)
    with pytest.raises(UserError, match="interrupted"):
        create(session, "second")
    assert count(session, Study, StoredTrial) == before


def test_simulated_people_appear_all_at_once_each_in_a_slot_of_their_list(session, between_pieces):
    def look(other):
        draft = study_named(other, "words")
        assert count(other, Response) > [0] and draft.source == "survey"
        assert not other.scalars(select(Participant).filter_by(study_id=draft.id)).all()

    study = create(session)
    left = between_pieces(look, times=6)
    simulation.simulate(session, study)
    seated = select(Participant.number, Slot.number).join(Slot).where(Slot.study_id == study.id)
    seated = seated.where(Slot.filled, Slot.list_number == Participant.list_number)
    assert sorted(session.execute(seated)) == [(number, number) for number in range(1, 7)]
    assert not left and study.participants_numbered == 6
    assert count(session, Study, Response) == [1, 24]


@pytest.mark.parametrize("change", ["opened", "edited"])
def test_a_study_that_changes_meanwhile_gets_no_simulated_people(session, between_pieces, change):
    def interfere(other):
        study = study_named(other, "words")
        if change == "opened":
            set_state(other, study, "open")
        else:
            change_study(other, study, participants=2)

    study = create(session)
    between_pieces(interfere)
    with pytest.raises(UserError, match=r"never opened|was changed"):
        simulation.simulate(session, study)
    assert count(session, Study, Participant, Response) == [1, 0, 0] and study.source == "survey"


def test_new_lists_appear_all_at_once_with_their_definition(session, between_pieces):
    def look(other):
        same = study_named(other, "words")
        assert (definition_of(same), stored_lists(other, same)) == before

    study = create(session)
    before = definition_of(study), stored_lists(session, study)
    left = between_pieces(look)
    change_study(session, study, items=[{"name": name} for name in ("ba", "di", "gu")])
    assert not left and stored_lists(session, study) == build_lists(definition_of(study))
    assert count(session, Study, StoredTrial) == [1, 3 * len(stored_lists(session, study))]


def test_a_first_consent_during_a_redesign_keeps_the_old_lists(app, session, between_pieces):
    study = create(session)
    set_state(session, study, "open")
    before = stored_lists(session, study)
    between_pieces(lambda _other: Person(app).consent())
    with pytest.raises(StudyChanged):
        change_study(session, study, items=[{"name": name} for name in ("ba", "di", "gu")])
    assert count(session, Study) == [1] and stored_lists(session, study) == before


def test_lists_that_stay_the_same_are_not_written_again(session, between_pieces):
    study = create(session)
    left = between_pieces(lambda _other: None)
    noted = [item.model_dump() | {"attributes": {"note": "x"}} for item in DEFINITION.items]
    change_study(session, study, items=noted)
    assert left and definition_of(study).items[0].attributes == {"note": "x"}
    assert count(session, Slot) == [6]


@pytest.mark.parametrize("killed", [False, True])
def test_a_deleted_study_is_gone_before_its_rows_are(
    app, session, between_pieces, monkeypatch, killed
):
    def look(other):
        assert count(other, Response) == [1]
        assert not other.scalars(studies_of(accounts.first_researcher(other))).all()
        assert person.get(person.link).status == person.get("/s/words").status == 404
        assert person.send(1, "2") == 404
        if killed:
            raise SystemExit

    study = create(session)
    set_state(session, study, "open")
    person = Person(app).start().finish()
    set_state(session, study, "closed")
    left = between_pieces(look)
    with suppress(SystemExit):
        delete_study(session, study)
    if killed:
        monkeypatch.setattr(pieces, "ABANDONED_AFTER", timedelta(seconds=-1))
        pieces.erase_abandoned_studies(session)
    assert not left and count(session, Study, Participant, Response, Slot, StoredTrial) == [0] * 5
