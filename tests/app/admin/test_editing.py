"""A form saves what it says, and overwrites no change that it has not shown."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest

from tests.actors import PROFICIENCY, Browser, Person, Researcher, open_study
from tests.needs import on_sqlite
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.studies import editing

STUDY = "/admin/studies/words"
AGE = {"name": "age", "label": "How old are you?"}


def tab(researcher, page):
    """Another window on one of the study's pages."""
    other = Browser(researcher.app)
    other.client._cookies = dict(researcher.client._cookies)
    return other.get(f"{STUDY}/{page}")


def stored(session, study):
    session.rollback()
    return definition_of(study)


@on_sqlite
@pytest.mark.parametrize(
    ("page", "first", "second"),
    [
        ("texts", {"text-consent": "New consent"}, {"text-debriefing": "New debriefing"}),
        ("design", {"label-1": "awful"}, {"orders": "3"}),
        ("extras", {"practice": "wug"}, {"fillers": "tob"}),
        ("background", {"question-0": "How well?"}, {"otherwise-0": "screen_out"}),
        ("background", {"required-0": []}, {"failed_checks": "2"}),
    ],
)
def test_changes_to_different_fields_are_both_kept(researcher, session, page, first, second):
    open_study(session, background=[PROFICIENCY])
    one, two = tab(researcher, page), tab(researcher, page)
    assert "Saved." in one.press("Save", **first).text
    assert "Saved." in two.press("Save", **second).text
    _, shown = two.form("Save")
    for name, value in (first | second).items():
        assert [text.strip() for text in shown.get(name, [])] == ([value] if value else [])


@on_sqlite
def test_a_clash_shows_the_other_value_and_keeps_what_was_typed(researcher, session):
    study = open_study(session)
    one, two = tab(researcher, "texts"), tab(researcher, "texts")
    one.press("Save", **{"text-consent": "Theirs", "title": "Their title"})
    two.press("Save", **{"text-consent": "Mine", "text-question": "My question"})
    assert two.status == 400 and "“Theirs”" in two.page.select_one("#text-consent-error").text
    assert stored(session, study).texts.consent == "Theirs"
    assert stored(session, study).texts.question != "My question"
    two.press("Save")
    saved = stored(session, study)
    assert (saved.title, saved.texts.consent, saved.texts.question) == (
        "Their title",
        "Mine",
        "My question",
    )


@on_sqlite
def test_a_form_sent_twice_is_no_clash(researcher, session):
    open_study(session)
    url, fields = tab(researcher, "texts").form("Save")
    for _ in range(2):
        assert "Saved." in researcher.post(url, fields | {"title": "Twice"}).text


@on_sqlite
def test_an_edit_does_not_land_on_the_question_that_took_its_row(researcher, session):
    study = open_study(session, background=[PROFICIENCY, AGE])
    one, two = tab(researcher, "background"), tab(researcher, "background")
    one.press("Save", **{"question-0": ""})
    assert two.press("Save", **{"required-0": []}).status == 400
    assert [(q.name, q.required) for q in stored(session, study).background] == [("age", True)]


def test_saves_at_the_same_moment_are_both_kept(researcher, session, monkeypatch):
    study = open_study(session)
    together, columns, met = Barrier(2, timeout=30), editing.definition_columns, []

    def meet_before_writing(definition):
        met.append(definition)
        if len(met) <= 2:
            together.wait()
        return columns(definition)

    monkeypatch.setattr(editing, "definition_columns", meet_before_writing)
    saves = [(tab(researcher, "texts"), {f"text-{n}": n}) for n in ("consent", "debriefing")]
    with ThreadPoolExecutor() as pool:
        pages = list(pool.map(lambda save: save[0].press("Save", **save[1]), saves))
    assert [page.status for page in pages] == [200, 200]
    texts = stored(session, study).texts
    assert (texts.consent, texts.debriefing) == ("consent", "debriefing")


@on_sqlite
def test_a_longer_scale_keeps_every_label(researcher, session):
    study = open_study(session, scale={"labels": {1: "bad", 6: "good"}})
    tab(researcher, "design").press("Save", points=7, **{"label-7": "perfect"})
    assert stored(session, study).blocks[0].task.labels == {1: "bad", 6: "good", 7: "perfect"}
    assert "point 8 has no label" in tab(researcher, "design").press("Save", points=8).text
    assert stored(session, study).blocks[0].task.labels == {1: "bad", 6: "good", 7: "perfect"}


@on_sqlite
def test_a_save_keeps_what_its_form_cannot_show(researcher, session):
    design = {"kind": "subsets", "trials": 2, "lists": 4}
    study = open_study(session, design=design, rules={"same_answer_share": 0.855})
    before = stored(session, study)
    for page in ("design", "background"):
        assert "Saved." in tab(researcher, page).press("Save").text
    assert stored(session, study) == before


@on_sqlite
@pytest.mark.parametrize(
    ("page", "typed", "marked"),
    [
        ("extras", {"stimuli-0": "wug", "accept-0": "2"}, "check-0"),
        ("background", {"name-0": "age"}, "question-0"),
        (
            "background",
            {"question-0": "Q", "name-0": "q", "options-0": "a = A\na = B"},
            "options-0",
        ),
        ("design", {"orders": "many"}, "orders"),
    ],
)
def test_a_half_filled_form_is_refused_at_its_field(researcher, session, page, typed, marked):
    open_study(session)
    refused = tab(researcher, page).press("Save", **typed)
    assert refused.status == 400 and refused.page.select_one(f"#{marked}-error")
    assert all(refused.form("Save")[1][name][0].strip() == value for name, value in typed.items())


@on_sqlite
def test_a_page_opened_before_the_first_consent_can_still_be_saved(app, researcher, session):
    study = open_study(session)
    one, two = tab(researcher, "design"), tab(researcher, "design")
    Person(app).consent()
    assert "Saved." in one.press("Save", participants=5).text
    assert "scale cannot change" in two.press("Save", points=5).text
    assert (stored(session, study).participants, stored(session, study).blocks[0].task.points) == (
        5,
        6,
    )


def test_a_preview_outlives_a_save(app, researcher, session):
    open_study(session)
    preview = tab(researcher, "progress").press("Preview the survey")
    preview.press("I agree to take part").press("Start").press("1")
    tab(researcher, "texts").press("Save", **{"text-question": "Is it good?"})
    assert "2 of 4 Is it good?" in preview.get(preview.url).text
    tab(researcher, "extras").press("Save", fillers="wug")
    assert "1 of 5" in preview.get(preview.url).press("Start").text


def test_a_colleagues_previews_end_with_the_sharing(app, researcher, session):
    open_study(session)
    colleague = Researcher(app, "second")
    tab(researcher, "sharing").press("Share", colleague="second")
    mine, theirs = (
        tab(who, "progress").press("Preview the survey") for who in (researcher, colleague)
    )
    theirs.press("I agree to take part").press("Start").press("1")
    tab(researcher, "sharing").press("Stop sharing")
    assert (mine.get(mine.url).status, theirs.get(theirs.url).status) == (200, 404)


@on_sqlite
def test_random_saves_from_old_pages_lose_no_change(researcher, session):
    """Against a plain model: a save fails just if one of its fields was changed behind its back."""
    study, rng = open_study(session), Random(1)
    truth = {
        name: getattr(stored(session, study).texts, name) for name in ("agree", "next", "play")
    }
    pages = [(tab(researcher, "texts"), dict(truth)) for _ in range(3)]
    outcomes = set()
    for turn in range(25):
        page, shown = pages.pop(rng.randrange(3))
        typed = dict.fromkeys(rng.sample(sorted(truth), rng.randint(1, 2)), f"text {turn}")
        clash = any(shown[name] != truth[name] for name in typed)
        page.press("Save", **{f"text-{name}": text for name, text in typed.items()})
        assert page.status == (400 if clash else 200)
        truth |= {} if clash else typed
        assert stored(session, study).texts.model_dump(include=set(truth)) == truth
        outcomes.add(clash)
        pages.append((page.get(page.url), dict(truth)))
    assert outcomes == {True, False}
