from tests.actors import Person, small_definition
from tests.app.survey.test_media import open_with_media, picture, upload
from wordlikeness.results.judgements import judgements_of
from wordlikeness.studies.manage import delete_study, set_state
from wordlikeness.studies.pictures import pictures_of
from wordlikeness.studies.pilots import set_pilot_aside
from wordlikeness.studies.seeing import list_replaced_pictures


def test_answers_to_a_replaced_picture_leave_the_results(app, session, researcher):
    study = open_with_media(session, small_definition(picture="{item}", participants=3))
    first = pictures_of(session, study)["blick"].content

    def replace(colour):
        page = researcher.get("/admin/studies/words/pictures")
        return page.press("Save", files=[upload(picture(colour), "blick.png")]).text

    def count_answers(study):
        session.rollback()
        return judgements_of(session, study).responses["item"].value_counts().to_dict()

    Person(app).start().finish()
    assert "Earlier answers to “blick” leave the results" in replace("red")
    assert "Earlier answers" not in replace("red")
    Person(app).start().finish()
    replace("yellow")
    Person(app).start().finish()
    assert count_answers(study) == {"blick": 1, "bnick": 3, "lbick": 3, "plom": 3}
    assert researcher.client.get(researcher.page.select_one("th a")["href"]).data == first
    researcher.press("Count them")
    assert count_answers(study)["blick"] == 2

    pilot = set_pilot_aside(session, study)
    assert count_answers(pilot)["blick"] == 2 and not list_replaced_pictures(session, study)
    set_state(session, pilot, "closed")
    delete_study(session, study)


def test_a_picture_finds_its_word_whatever_its_capitals(session, researcher):
    study = open_with_media(session, small_definition(picture="{item}"))
    page = researcher.get("/admin/studies/words/pictures")
    page.press("Save", files=[upload(picture("red"), "Blick.PNG")])
    assert "Stored Blick.PNG as blick.PNG" in page.text
    session.rollback()
    assert list(pictures_of(session, study)) == ["blick", "bnick", "lbick", "plom"]
