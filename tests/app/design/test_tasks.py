"""One contract for every task, and each one's own reading of answers."""

from random import Random

import pytest

from tests.actors import Person, open_study, rows_of, small_definition
from tests.needs import on_sqlite
from wordlikeness.design.parts import MISSED, UNHEARD
from wordlikeness.design.questions import Question
from wordlikeness.design.study_file import read_study_file, write_study_file
from wordlikeness.design.tasks import TASKS, measure_of
from wordlikeness.design.tasks.base import Impression

NEEDED = {"magnitude": {"reference": "poik"}, "choice": {"options": {"a": "{item}s", "b": "B"}}}


def definition_for(name, **changes):
    task = TASKS[name]
    settings = {task.settings_key: NEEDED[name]} if name in NEEDED else {}
    return small_definition(name, design={"kind": task.designs[0]}, **settings, **changes)


@pytest.mark.parametrize("name", TASKS)
def test_a_task_keeps_the_contract(name):
    definition = definition_for(name)
    task = definition.blocks[0].task
    assert read_study_file(write_study_file(definition).encode(), "f") == definition
    assert task.name == name and task.title and task.describe_procedure()
    assert bool(task.column) == bool(task.describe_column()) == (task.measure != "none")
    assert task.reworded(str) == task
    stimuli = ["blick", "plom"][: len(task.stimulus_columns)]
    if task.column:
        assert measure_of([*task.stimulus_columns, task.column]) == task.measure
    for posted in ("", " ", "\0", "9" * 2000):
        assert task.read_answer(posted) is None
    for posted in (MISSED, UNHEARD):
        assert task.read_answer(posted) not in (MISSED, UNHEARD)
    random, given = Random(1), set()
    for goodness in range(-40, 41):
        own = [goodness / 8, 0][: len(stimuli)]
        posted = task.simulate(Impression(own, 0, stimuli, None, random))
        stored = task.read_answer(posted)
        assert stored and task.is_right(stored, task.read_key(posted, stimuli))
        assert not task.answers or stored in task.answers
        exported = task.export_answer(stored, stimuli)
        assert isinstance(exported, str) != (task.measure == "rating")
        assert not task.bounds or task.bounds[0] <= exported <= task.bounds[1]
        given.add(stored)
    assert (len(given) > 1) == bool(task.column)


@on_sqlite
@pytest.mark.parametrize("layout", ["trial", "page"])
@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_taken_by_plain_forms_and_exported(app, session, command, name, layout):
    open_study(session, definition_for(name, layout=layout))
    person = Person(app).start().finish()
    assert person.code
    rows, task = rows_of(command("study", "responses", "words").stdout), TASKS[name]
    assert len(rows) == (person.row(session).trials if task.column else 0)
    assert all(row[column] for row in rows for column in (*task.stimulus_columns, task.column))


@pytest.mark.parametrize(
    ("name", "posted", "exported"),
    [
        ("slider", " 07 ", 7),
        ("slider", "٥٠", 50),
        *(("slider", posted, None) for posted in ("101", "-1", "1.5", "nan", "1e1")),
        ("magnitude", "12,5", 12.5),
        ("magnitude", "200", 200),
        *(("magnitude", posted, None) for posted in ("0", "-3", "inf", "1,000", "1.2.3")),
        ("typed", "  spe\u0301  lung ", "sp\xe9 lung"),
        ("typed", "missed", "missed"),
        ("choice", "B", None),
    ],
)
def test_an_answer_is_read_as_it_was_meant(name, posted, exported):
    task = definition_for(name).blocks[0].task
    stored = task.read_answer(posted)
    assert (stored and task.export_answer(stored, ["blick"])) == exported


@pytest.mark.parametrize("typed", ["1,000", "2.500"])
def test_a_thousand_is_never_stored_as_one(typed):
    question = Question(name="hours", label="Hours of practice", kind="number")
    assert question.read_answer([typed]) is None and question.read_answer(["2,5"]) == "2.5"
    assert TASKS["slider"](maximum=5000).read_answer(typed) is None
