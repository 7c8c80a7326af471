"""Headings, menus and progress bars speak the researcher's language."""

from tests.actors import Person, open_study, upload
from tests.app.export.test_archive import STUDY, files_of
from tests.needs import on_sqlite
from wordlikeness.results.conditions import list_condition_columns
from wordlikeness.results.judgements import judgements_of

pytestmark = on_sqlite


def test_a_heading_keeps_its_number_sign(researcher):
    items = upload("Item #,word\n1,blick\n2,frop")
    page = researcher.get("/admin/new").press("Read the items", items=items).page
    assert "Item #" in [cell.text.strip() for cell in page.select("thead th")]
    researcher.press("Make the study", title="Words")
    page = researcher.get(f"{STUDY}/items").page
    assert [cell.text.strip() for cell in page.select("thead th")][-1] == "item #"


def test_a_job_is_labelled_with_its_models_title(session, researcher):
    open_study(session)
    labels = [job.text for job in researcher.get(f"{STUDY}/predictions").page.select(".job strong")]
    assert any(label.startswith("Featural trigram model") for label in labels), labels


def test_the_version_of_a_question_is_no_condition(app, session):
    study = open_study(session, participants=4)
    for _ in range(2):
        Person(app).start().finish()
    judgements = judgements_of(session, study)
    judgements.participants[["background_version", "after_version", "age"]] = [[1] * 3, [2] * 3]
    names = list_condition_columns(judgements)
    assert "age" in names and not {"background_version", "after_version"} & set(names)


def test_the_methods_say_that_groups_had_their_own_items(app, session, researcher):
    items = [{"name": f"w{n}", "attributes": {"voicing": "ab"[n % 2]}} for n in range(4)]
    blocks = [{"name": "test", "task": "likert", "only": {"voicing": "{group}"}}]
    open_study(session, items=items, groups=["a", "b"], blocks=blocks)
    Person(app).start().finish()
    assert "depended on the group (a: 2; b: 2)" in files_of(researcher)["methods.md"]
