import pytest

from tests.actors import Person, open_study, small_definition
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.models.errors import UserError
from wordlikeness.participants.entry import start_preview
from wordlikeness.results.rows import list_rows
from wordlikeness.studies.editing import revise_study


def test_lists_are_rebuilt_until_someone_takes_part(app, session):
    study = open_study(session)
    start_preview(session, study)
    revise_study(session, study, small_definition("pairs"))
    assert len(list_rows(session, study).rows) == 6


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"seed": 2}, "lists"),
        ({"scale": {"points": 7}}, "scale"),
        ({"items": [{"name": "a"}, {"name": "b"}]}, "items"),
        ({"practice": [["wug"]]}, "practice"),
    ],
)
def test_what_participants_have_seen_is_frozen(app, session, change, part):
    study = open_study(session)
    Person(app).consent()
    session.rollback()
    with pytest.raises(UserError, match=part):
        revise_study(session, study, small_definition(**change))
    assert definition_of(study) == small_definition()


def test_transcriptions_and_attributes_can_be_added_later(app, session):
    study = open_study(session)
    Person(app).start()
    session.rollback()
    before = list_rows(session, study)
    items = [
        {"name": item.name, "attributes": {"onset": item.name[:2]}}
        for item in small_definition().items
    ]
    revise_study(session, study, small_definition(items=items))
    assert definition_of(study).attribute_names == ("onset",)
    assert list_rows(session, study) == before
