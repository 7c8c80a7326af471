"""Studies with blocks, from the study file to the responses."""

from collections import Counter

import pytest

from tests.actors import Person, Researcher, open_study, rows_of, small_definition
from tests.app.design.test_blocks import STUDIES, example
from tests.needs import on_sqlite
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.design.study_file import changed_definition
from wordlikeness.models.errors import UserError
from wordlikeness.results.rows import took_part
from wordlikeness.results.wordings import changed_wordings
from wordlikeness.studies.editing import change_study, revise_study
from wordlikeness.survey.typography import prompt_direction, render_prompt

# Each example's participants, its trials in a list and those analysed, and its answers' columns.
EXAMPLES = {
    "slider": (6, 4, 4, {"rating"}),
    "magnitude": (4, 6, 4, {"rating"}),
    "wug": (4, 6, 6, {"typed", "chosen"}),
    "artificial-grammar": (8, 10, 4, {"chosen"}),
    "syllable-count": (4, 6, 4, {"chosen", "correct"}),
}


def responses(command, *options, slug="words"):
    return rows_of(command("study", "responses", slug, *options).stdout)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_taken_and_simulated(app, command, name):
    people, trials, analysed, columns = EXAMPLES[name]
    file = STUDIES / f"{name}.toml"
    assert command("study", "create", "words", "--from", file, "--open").exit_code == 0
    assert Person(app).start().finish().code
    lists = rows_of(command("study", "lists", "words").stdout)
    assert set(Counter(row["list"] for row in lists).values()) == {trials}
    rows = responses(command)
    assert len(rows) == analysed
    assert columns == {c for row in rows for c in columns if row[c]}
    place = ("list", "position", "item", "group", "block")
    assert {tuple(map(r.get, place)) for r in rows} <= {tuple(map(r.get, place)) for r in lists}
    command("study", "create", "made-up", "--from", file)
    assert command("study", "simulate", "made-up").exit_code == 0
    assert len(responses(command, slug="made-up")) == people * analysed


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("name", EXAMPLES)
def test_no_page_of_the_dashboard_fails_on_an_example(app, session, name):
    researcher = Researcher(app)
    study = open_study(session, example(name))
    Person(app).start().finish()
    pages = "items recordings design extras background texts progress participants participants/1"
    for page in pages.split():
        assert researcher.get(f"/admin/studies/words/{page}").status == 200, page
    for page in ("scores", "regressions", "figures", "export"):
        assert researcher.get(f"/admin/studies/words/{page}").status in (200, 400), page
    for page in ("design", "extras", "background", "texts"):
        assert "Saved." in researcher.get(f"/admin/studies/words/{page}").press("Save").text
    session.rollback()
    assert definition_of(study) == example(name)


@on_sqlite
def test_groups_stay_balanced_when_people_drop_out(app, session, command):
    open_study(session, example("artificial-grammar"))
    for _ in range(3):
        Person(app).start().idle(session, 600)
    for _ in range(8):
        person = Person(app).start()
        assert "Read each word aloud." in person.text
        assert person.finish().code
    rows = responses(command)
    assert Counter(row["group"] for row in rows) == {"voiced": 16, "voiceless": 16}
    assert set(Counter(row["list"] for row in rows).values()) == {8}


@on_sqlite
def test_what_was_seen_and_typed_comes_back(app, session, command):
    open_study(session, example("wug"))
    person = Person(app).start()
    assert "Yesterday" in person.text and "____." in person.text and "{" not in person.text
    assert person.send(1, "regular", **{"trial-4": "regular"}) == 400  # two blocks at once
    assert person.send(4, "splung") == 400
    assert [person.send(n, text) for n, text in enumerate(["missed", "=1+1", "ʃ"], 1)] == [204] * 3
    shown = [button["value"] for button in person.get(person.link).page.select(".answers button")]
    person.finish()
    typed = [row["typed"] for row in responses(command, "--block", "production")]
    assert typed == ["missed", "'=1+1", "ʃ"]
    assert responses(command, "--block", "choice")[0]["options"] == "|".join(shown)
    assert "“production”, “choice”" in command("study", "scores", "words").output


@on_sqlite
def test_keys_deadlines_and_accuracy(app, session, command):
    definition = changed_definition(example("syllable-count"), {"rules": {"accuracy": 0.6}})
    open_study(session, definition)
    person = Person(app).start()
    assert person.send(1, "", **{"missed-1": "yes"}) == 400  # the practice has no deadline
    assert person.send(3, "", **{"missed-3": "yes"}) == 204
    person.send(4, "one", **{"milliseconds-4": "700", "time-problem-4": "hidden"})
    person.send(5, "one", **{"milliseconds-5": "800"})
    person.finish(lambda number, answers: "one")
    missed, *rest = responses(command, "--all")
    assert (missed["chosen"], missed["correct"], missed["missed"]) == ("", "", "1")
    assert [(row["milliseconds"], row["time_problem"]) for row in rest] == [
        ("", "hidden"),
        ("800", ""),
        ("", "untimed"),
    ]
    right = [row["item"] in ("bnif", "lbif") for row in rest]
    assert [row["correct"] == "1" for row in rest] == right
    assert person.row(session).broken_rule == f"was right on {sum(right)} of 4 trials"


@on_sqlite
def test_magnitudes_are_scored_as_log_ratios_and_a_typo_loses_no_answer(app, session, command):
    open_study(session, changed_definition(example("magnitude"), {"layout": "page"}))
    person = Person(app).start().pass_instructions()
    person.press("Continue", **{"trial-1": "5", "trial-2": "lots"})
    assert person.status == 400
    assert person.get(person.link).page.select_one("[name=trial-1]")["value"] == "5"
    assert "Please answer" in person.press("Continue").text
    assert "Please answer" not in person.press("Continue", **{"trial-2": "7"}).text
    person.finish(lambda number, answers: "200")
    scores = rows_of(command("study", "scores", "words", "--block", "test").stdout)
    assert [float(row["score"]) for row in scores] == pytest.approx([0.693147] * 4)


@on_sqlite
def test_after_the_first_consent_wording_is_versioned_and_the_rest_frozen(app, session):
    study = open_study(session, example("wug"))
    Person(app).start().finish()
    for changes in ({"repeat": 2}, {"correct": "{regular}"}, {"only": {"name": ["Kim", "Lee"]}}):
        with pytest.raises(UserError, match="cannot change"):
            revise_study(session, study, changed_definition(example("wug"), changes, "production"))
    revise_study(session, study, example("wug", "sounds better", "sounds worse"))
    change_study(session, study, items=example("wug", '"gled"', '"glid"').items)
    changed = {str(w.part): w.text for w in changed_wordings(session, study, took_part(study))}
    assert study.version == 3 and changed.keys() == {"prompt choice", "item gleed"}
    assert "irregular = gled" in changed["item gleed"]


@on_sqlite
def test_questions_of_every_kind(app, session):
    questions = [
        {"name": "age", "label": "Age", "kind": "number", "minimum": 18},
        {"name": "speaks", "label": "Speaks", "kind": "several", "options": {"a": "A", "b": "B"}},
        {"name": "later", "label": "Later", "when": "after"},
    ]
    open_study(session, small_definition(background=questions))
    person = Person(app).consent()
    assert "Later" not in person.text
    assert person.press("Continue", age="17", speaks=["b", "a"]).status == 400
    person.press("Continue", age="18,5")
    assert person.row(session).background == {"age": "18.5", "speaks": "a|b"}


def test_a_frame_without_words_runs_as_what_is_filled_in():
    values = {"name": "Kim", "item": "plom"}
    assert prompt_direction("{name} {item}?", values, "rtl") == "ltr"
    assert prompt_direction("{name} אמר {item}?", values, "rtl") == "rtl"


def test_what_is_filled_in_stays_text():
    filled = render_prompt("un**{item}** ___ <{x}>___", {"item": "*a* <b>", "x": "{item}"}, "ltr")
    assert filled == "un<strong>*a* &lt;b&gt;</strong> ___ &lt;{item}&gt;___"
