"""Blocks, groups and every task's settings, set in the dashboard's forms."""

from typing import Literal

import pytest
from bs4 import BeautifulSoup
from pydantic import Field

from tests.actors import Person, open_study
from tests.app.admin.test_builder import STUDY, definition, new_study
from tests.app.admin.test_editing import tab
from tests.needs import on_sqlite
from wordlikeness.admin.forms.design.task_settings import list_settings
from wordlikeness.design.study_file import BUNDLED, bundled_study, changed_definition
from wordlikeness.design.tasks import TASKS, Task

pytestmark = on_sqlite

ITEMS = """item,part,voicing,key
bamu,training,voiced,yes
dilo,training,voiced,yes
pamu,training,voiceless,no
tilo,training,voiceless,no
gona,test,voiced,yes
kona,test,voiceless,no
"""


def save(researcher, page, **typed):
    researcher.get(f"{STUDY}/{page}").press("Save", **typed)
    assert researcher.status == 200, researcher.page.select_one(".problem").text


def names(researcher):
    return [block.name for block in definition(researcher).blocks]


def test_a_design_with_groups_is_built_from_nothing(researcher):
    new_study(researcher, ITEMS)
    save(
        researcher, "blocks", groups="voiced, voiceless", new_name="train", **{"name-main": "test"}
    )
    researcher.press("Move up: train")
    only = {"only-part": "training", "only-voicing": "{group}"}
    save(researcher, "design?block=train", task="exposure", repeat=3, instructions="Read.", **only)
    assert researcher.url.endswith("block=train")
    assert "Block “train”, group “voiced”: Each item is presented" in researcher.text
    test = {"task": "yes_no", "correct": "{key}", "feedback": "y", "deadline_ms": 900}
    save(researcher, "design?block=test", **test, **{"only-part": "test"})
    save(
        researcher,
        "extras?block=test",
        **{"check-0": "Say no.", "stimuli-0": "x", "accept-0": "No"},
    )
    age = {"question-0": "Age?", "name-0": "age", "answer-0": "number", "minimum-0": 18}
    save(researcher, "background", accuracy_percent=60, **age, **{"when-0": "after"})

    built = definition(researcher)
    train, test = built.blocks
    assert (train.task.name, train.repeat, train.instructions) == ("exposure", 3, "Read.")
    assert [item.name for item in built.items_in(train, "voiceless")] == ["pamu", "tilo"]
    assert (test.correct, test.feedback, test.timing.deadline_ms) == ("{key}", True, 900)
    assert (test.prompt, len(test.checks), train.checks) == ("Could this be a word?", 1, ())
    [question] = built.background
    assert (question.kind, question.when, question.minimum) == ("number", "after", 18)
    assert built.rules.accuracy == 0.6
    assert "voiceless : 0 of 10 counted" in researcher.get(f"{STUDY}/progress").text


def test_renamed_groups_take_their_items_from_the_column_that_has_their_names(researcher):
    new_study(researcher, ITEMS)
    save(researcher, "blocks", groups="voiced, voiceless")
    save(researcher, "design", **{"only-voicing": "{group}"})
    save(researcher, "blocks", groups="no, yes")
    assert "the column “key” now gives each group its items" in researcher.text
    assert definition(researcher).blocks[0].only == {"key": ("{group}",)}
    assert researcher.get(f"{STUDY}/blocks").press("Save", groups="a, b").status == 400


def test_usable_answers_may_be_typed_as_shown_or_in_another_case(researcher):
    new_study(researcher, ITEMS)
    asked = {"question-0": "Turkish?", "name-0": "turkish", "options-0": "Yes\nNo\nbit = A little"}
    save(researcher, "background", **asked, **{"accept-0": "no\na little"})
    assert definition(researcher).background[0].accept == ("No", "bit")


def test_blocks_are_copied_counterbalanced_renamed_and_removed(researcher):
    new_study(researcher, ITEMS)
    save(researcher, "design", correct="3")
    for name in "bc":
        save(researcher, "blocks", new_name=name, new_from="main")
    save(researcher, "background", accuracy_percent=50, accuracy_blocks=["b", "c"])
    places = {"place-main": "moves", "place-b": "moves", "place-c": "follows"}
    save(researcher, "blocks", **places, **{"name-b": "second"})
    assert definition(researcher).counterbalance == (("main",), ("second", "c"))
    save(researcher, "blocks", **{"remove-c": "y"})
    assert names(researcher) == ["main", "second"]
    assert definition(researcher).rules.accuracy_blocks == ("second",)


@pytest.mark.parametrize(
    ("task", "typed", "expected"),
    [
        ("slider", {"maximum": 10, "labels": "0=no\n10 = yes"}, {"labels": {0: "no", 10: "yes"}}),
        ("magnitude", {"reference": "poik", "value": "2.5"}, {"reference": "poik", "value": 2.5}),
        (
            "choice",
            {"options": "{part}\nb = {voicing}", "shuffle": "y"},
            {"options": {"part": "{part}", "b": "{voicing}"}, "shuffle": True},
        ),
        ("typed", {"letters": "ʃ  tʃ"}, {"letters": ("ʃ", "tʃ"), "max_length": 100}),
        ("pairs", {}, {}),
    ],
)
def test_a_task_gets_the_settings_that_were_typed(researcher, task, typed, expected):
    new_study(researcher, ITEMS)
    save(researcher, "design", task=task, **{f"{task}-{key}": text for key, text in typed.items()})
    stored = definition(researcher).blocks[0].task
    assert type(stored) is TASKS[task] and stored.model_dump(include=set(expected)) == expected


def test_a_new_tasks_controls_follow_from_its_fields(app):
    class Stars(Task):
        name = "stars"
        most_stars: int = Field(default=3, ge=2, le=5)
        shape: Literal["star", "heart"] = Field(default="star", title="Drawn as")
        halves: bool = False

    drawn = [(s.name, s.label, s.make_field().field_class.__name__) for s in list_settings(Stars)]
    assert drawn == [
        ("stars-most_stars", "Most stars", "SelectField"),
        ("stars-shape", "Drawn as", "SelectField"),
        ("stars-halves", "Halves", "BooleanField"),
    ]


SQUARE = {"kind": "latin_square", "set_column": "item set", "condition_column": "voicing"}


def test_bad_input_is_refused_beside_its_field_and_nothing_typed_is_lost(researcher):
    sets = ["item set", *"aabbcd"]
    new_study(researcher, "\n".join(map(",".join, zip(ITEMS.split(), sets, strict=True))))
    save(researcher, "blocks", new_name="b")
    before = definition(researcher)
    test_items = {"only-part": "test"}
    for page, typed, marked, said in [
        ("design", {"prompt": "Is {word} good?"}, "prompt", "“b”: {word} is not known"),
        ("design", {"only-item": "gona", "only-key": "no"}, "only-2", "“b”: the filter leaves no"),
        ("design", SQUARE | test_items, "kind", "no item in “voiceless” (see row 5)"),
        ("design", {"task": "yes_no", "correct": "{part}"}, "correct", "“b”: row 1 (“bamu”) has"),
        ("design", {"task": "choice", "choice-options": "a\n{b}"}, "choice-options", "{b} is not"),
        ("design", {"task": "choice", "choice-options": "a\na"}, "choice-options", "Two lines"),
        ("design", {"task": "magnitude"}, "magnitude-reference", "Is missing"),
        ("design", {"feedback": "y"}, "feedback", "needs a right answer"),
        ("design", {"deadline_ms": "9999999"}, "deadline_ms", "600000"),
        ("design", {"deadline_ms": "3"}, "deadline_ms", "a second is 1000"),
        ("extras", {"check-0": "C", "stimuli-0": "x", "accept-0": "9"}, "accept-0", "“9” is not"),
        ("blocks", {"new_name": "b"}, "new_name", "“b” is repeated"),
        ("blocks", {"place-b": "moves"}, "place-1", "one more block"),
        ("blocks", {"place-b": "follows"}, "place-1", "does not move"),
        ("background", {"accuracy_percent": "50"}, "accuracy_percent", "a right answer"),
    ]:  # fmt: skip
        researcher.get(f"{STUDY}/{page}?block=b").press("Save", **typed)
        error = researcher.page.select_one(f"#{marked}-error")
        assert researcher.status == 400 and error and said in error.text, (typed, researcher.text)
        assert all(fold.has_attr("open") for fold in error.find_parents("details"))
        kept = researcher.form("Save")[1]
        assert {name: kept[name][0].strip() for name in typed} == typed
    assert definition(researcher) == before


@pytest.mark.parametrize("name", list(BUNDLED)[2:])
def test_saving_a_page_unchanged_changes_nothing_before_or_after_the_start(
    app, researcher, session, name
):
    study = changed_definition(bundled_study(name), {"participants": 4 + 2 * (name == "slider")})
    open_study(session, study)
    for _ in ("draft", "frozen"):
        for page in ("blocks", "background", *(f"design?block={b.name}" for b in study.blocks)):
            save(researcher, page)
        assert definition(researcher) == study
        Person(app).consent()


def test_a_running_study_shows_what_is_frozen_and_can_be_reworded(app, researcher, session):
    open_study(session, bundled_study("syllable-count"))
    Person(app).consent()
    page = researcher.get(f"{STUDY}/design").page
    free = page.select(".builder :is(input, select, textarea):not([disabled])")
    assert {control["name"] for control in free} == {
        *("prompt", "instructions", "unanalysed", "participants", "require_javascript")
    }
    assert "version 2" in researcher.press("Save", prompt="Count them.").text
    assert "cannot change" in researcher.press("Save", correct="one").text
    assert definition(researcher).blocks[0].feedback


def test_an_edit_stays_with_its_block_and_removes_nothing_unseen(researcher, session):
    open_study(session, bundled_study("wug"))
    mover, editor, remover = (tab(researcher, page) for page in ("blocks", "design", "blocks"))
    mover.press("Move down: production")
    assert editor.press("Save", repeat=2).status == 200
    assert [(b.name, b.repeat) for b in definition(researcher).blocks] == [
        ("choice", 1),
        ("production", 2),
    ]
    assert "has changed this block" in remover.press("Save", **{"remove-production": "y"}).text
    remover.press("Save")
    assert names(researcher) == ["choice"]


@pytest.mark.parametrize("page", ["design", "extras"])
@pytest.mark.parametrize("change", [{"name-test": "exam"}, {"remove-test": "y"}])
def test_what_was_typed_for_a_block_that_is_gone_is_kept(researcher, session, page, change):
    open_study(session, bundled_study("artificial-grammar"))
    editor = tab(researcher, f"{page}?block=test")
    save(researcher, "blocks", **change)
    before = definition(researcher)
    field = {"design": "instructions", "extras": "fillers"}[page]
    assert "“test” has been renamed or removed" in editor.press("Save", **{field: "zzz"}).text
    assert editor.form("Save")[1][field][0].strip() == "zzz"
    assert definition(researcher) == before
    editor.press("Save")
    assert "zzz" in str(getattr(definition(researcher).blocks[-1], field))
    assert "no block “test”" in researcher.get(f"{STUDY}/{page}?block=test").text
    assert researcher.form("Save")


def test_the_recordings_page_leaves_each_blocks_own_audio_alone(researcher, session):
    new_study(researcher, ITEMS)
    save(researcher, "design", audio="y")
    save(researcher, "blocks", new_name="b", new_from="main")
    early = tab(researcher, "recordings")
    save(researcher, "design?block=b", plays=5)
    save(researcher, "recordings")
    assert "Nothing was saved" in early.press("Save", plays=3).text
    assert [block.audio.plays for block in definition(researcher).blocks] == [2, 5]
    assert early.press("Save").status == 200


def test_a_setting_for_a_task_that_was_replaced_meanwhile_is_a_clash(researcher):
    new_study(researcher, ITEMS)
    one, two = tab(researcher, "design"), tab(researcher, "design")
    one.press("Save", task="yes_no")
    assert (
        "Yes or no" in two.press("Save", **{"label-2": "poor"}).page.select_one("#task-error").text
    )
    two.press("Save")
    assert definition(researcher).blocks[0].task.labels[2] == "poor"


def test_the_sample_follows_the_form_and_saves_nothing(researcher, session):
    open_study(session, bundled_study("wug"))
    frame = researcher.get(f"{STUDY}/design?block=choice").page.iframe
    assert "splung" in BeautifulSoup(frame["srcdoc"], "html.parser").text
    fields = researcher.form("Save")[1]
    sample = researcher.post(f"{frame['data-sample']}&turn=1", fields | {"prompt": "<i>{name}?"})
    assert "<i>Lee?" in sample.text and "gled" in sample.text
    assert "{x} is not known" in sample.post(frame["data-sample"], fields | {"prompt": "{x}"}).text
    assert definition(researcher) == bundled_study("wug")


def test_a_preview_jumps_to_a_block_a_group_or_a_list(researcher, session):
    open_study(session, bundled_study("artificial-grammar"))
    first = {row["list"]: row for row in researcher.csv(f"{STUDY}/export/lists.csv")[::-1]}

    def jump(**start):
        page = researcher.get(f"{STUDY}/progress").press("Preview from there", **start)
        return page.press("Continue") if page.status == 200 else page

    assert "be a word of this language?" in jump(block="test").text
    for number, row in first.items():
        assert jump(list=number).page.select_one(".stimulus").text == row["item"]
    assert jump(group="voiceless").page.select_one(".stimulus").text[0] in "ptf"
    assert "is for the group “voiced”" in jump(group="voiceless", list=1).text
    assert "no list 9" in jump(list=9).text
    assert "0 of 40 participants" in researcher.get(f"{STUDY}/progress").text
