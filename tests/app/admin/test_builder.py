"""Building a study in the dashboard."""

from tests.actors import Person, upload
from tests.needs import on_sqlite
from tests.samples import ITEMS
from wordlikeness.design.study_file import read_study_file

pytestmark = on_sqlite

STUDY = "/admin/studies/words"


def new_study(researcher, items=ITEMS, **fields):
    researcher.get("/admin/new").press("Read the items", items_text=items)
    return researcher.press("Make the study", **{"title": "Words"} | fields)


def definition(researcher, study=STUDY):
    return read_study_file(researcher.get(f"{study}/export/study.toml").response.data, "")


def test_a_bare_list_keeps_its_first_word(researcher):
    new_study(researcher, "blick\nbnick\nlbick")
    assert list(definition(researcher).items_by_name) == ["blick", "bnick", "lbick"]


def test_a_mistake_keeps_what_was_typed_and_saves_nothing(researcher):
    new_study(researcher, title="Kept", short_name="no spaces")
    assert (
        researcher.status == 400 and researcher.page.select_one("[name=title]")["value"] == "Kept"
    )
    assert "no studies yet" in researcher.get("/admin/").text


def test_saving_each_page_as_it_is_changes_nothing(researcher):
    researcher.get("/admin/").press("Set it up")
    study = "/admin/studies/daland2011-pairs"
    before = definition(researcher, study)
    for page in ("design", "extras", "background", "texts"):
        assert "Saved." in researcher.get(f"{study}/{page}").press("Save").text
    assert definition(researcher, study) == before


def test_a_latin_square_with_checks_and_rules_runs_and_reloads(app, researcher):
    new_study(researcher)
    design = {"kind": "latin_square", "set_column": "onset", "condition_column": "tail"}
    researcher.get(f"{STUDY}/design").press("Save", **design, orders=1, points=3, participants=3)
    assert "3 lists of 8 main trials" in researcher.text
    assert definition(researcher).blocks[0].task.labels == {1: "very bad", 3: "very good"}
    check = {"check-0": "Choose 2.", "stimuli-0": "wug", "accept-0": "2"}
    researcher.get(f"{STUDY}/extras").press("Save", practice="tob", fillers="dax\nfep", **check)
    researcher.get(f"{STUDY}/background").press("Save", failed_checks=1)
    researcher.get(f"{STUDY}/progress").press("Open the study")
    for answer in (2, 3):
        Person(app).start().finish(lambda *_, answer=answer: answer)
    people = researcher.csv(f"{STUDY}/export/participants.csv")
    assert [(p["status"], p["answered"]) for p in people] == [("counted", "12"), ("excluded", "12")]

    saved = researcher.get(f"{STUDY}/export/study.toml").response.data
    researcher.get("/admin/new").press("Load the study", study=upload(saved, "again.toml"))
    again = "/admin/studies/again"
    assert definition(researcher, again) == definition(researcher)
    assert researcher.csv(f"{again}/export/lists.csv") == researcher.csv(
        f"{STUDY}/export/lists.csv"
    )


def test_prolifics_export_says_whom_to_pay_and_reopens_a_list(app, researcher):
    new_study(researcher, "blick\nbnick")
    researcher.get(f"{STUDY}/design").press("Save", participants=2)
    researcher.get(f"{STUDY}/recruiters").follow("Add Prolific").press("Save", completed="C0DE")
    researcher.get(f"{STUDY}/progress").press("Open the study")
    for person in "ab":
        Person(app, query=f"?PROLIFIC_PID={person}").start().finish()
    assert "all the participants it needs" in Person(app, query="?PROLIFIC_PID=c").text
    export = (
        "Submission id,Participant id,Status\n1,a,AWAITING REVIEW\n2,b,RETURNED\n3,z,APPROVED\n"
    )
    researcher.get(f"{STUDY}/recruiters").press("Read the export", export=upload(export))
    assert "never came here: z" in researcher.text
    pay = researcher.csv(f"{STUDY}/export/payment.csv")
    assert [(row["recruiter_id"], row["pay"]) for row in pay] == [("a", "yes"), ("b", "no")]
    assert Person(app, query="?PROLIFIC_PID=c").start().finish().code
