"""Each task's controls, and a trial's timing and media, in Chromium."""

import itertools
import os
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tests.actors import small_definition
from tests.app.survey.test_media import ABX
from tests.browser.test_survey import start
from tests.browsing import PHONE, assert_accessible, press
from tests.pictures import open_with_media
from wordlikeness.db.tables import Participant, Response
from wordlikeness.design.tasks.magnitude import Magnitude
from wordlikeness.participants.sound_check import draw_beep_count

ITEMS = [{"name": name, "attributes": {"past": f"<b>{name}t"}} for name in ("blick", "plom")]
NARROW = PHONE | {"viewport": {"width": 320, "height": 700}}
TASKS = {
    "slider": {"slider": {"labels": {0: "רע מאוד", 100: "טוב מאוד"}, "lowest": "right"}},
    "magnitude": {"magnitude": {"reference": "poik"}},
    "typed": {"typed": {"letters": list("þðæøåçñüéè")}, "prompt": "Say **{item}**: ____"},
    "choice": {"choice": {"options": {"a": "{past}", "b": "{item}ed", "c": "neither"}}},
    "yes_no": {"picture": "{item}"},
    "exposure": {},
}
STORED = {"slider": "25", "magnitude": "2.5", "typed": "text:aþb", "choice": "b"}
STORED |= {"yes_no": "no", "exposure": "seen"}
RECORD_PHASES = """() => {
  const form = document.getElementById("task");
  window.phases = [];
  const note = () => phases.at(-1) === form.dataset.phase || phases.push(form.dataset.phase);
  new MutationObserver(note).observe(form, { attributeFilter: ["data-phase"] });
}"""


@pytest.fixture
def site(server, session):
    return SimpleNamespace(url=server.url, session=session)


def open_task(site, **changes):
    definition = small_definition(**{"items": ITEMS, "layout": "trial"} | changes)
    open_with_media(site.session, definition, "words")
    return "words"


def newest(site):
    site.session.rollback()
    return site.session.scalars(select(Participant).order_by(Participant.id.desc())).first()


def responses(site, page):
    expect(page.locator("#code")).to_be_visible()
    theirs = select(Response).filter_by(participant_id=newest(site).id)
    return site.session.scalars(theirs.order_by(Response.trial_number)).all()


def await_trial(page, number):
    page.wait_for_selector(f"[data-phase=shown] [name=trial-{number}]", state="attached")


def look(page, name):
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def tap_answer(task, box):
    if task == "slider":
        slider = box.get_by_role("slider")
        expect(slider).to_have_class("slider untouched")
        size = slider.bounding_box()
        slider.tap(position={"x": 14 + 0.75 * (size["width"] - 28), "y": size["height"] / 2})
    elif task == "magnitude":
        box.get_by_role("textbox").fill("2,5")
    elif task == "typed":
        box.get_by_role("textbox").fill("ab")
        box.get_by_role("textbox").evaluate("field => field.setSelectionRange(1, 1)")
        box.get_by_role("button", name="þ").tap()
    elif task != "exposure":
        box.locator(f"[value={STORED[task]}]").tap()


@pytest.mark.parametrize("layout", ["trial", "page"])
@pytest.mark.parametrize("task", TASKS)
def test_a_task_by_touch_right_to_left_on_the_narrowest_phone(site, new_page, task, layout):
    page, requests = new_page(**NARROW), []
    page.on("requestfinished", requests.append)
    start(page, site, open_task(site, task=task, layout=layout, direction="rtl", **TASKS[task]))
    for number in (1, 2):
        if layout == "trial":
            await_trial(page, number)
        box = page.locator(f"[data-number='{number}']" if layout == "page" else "#task")
        if number == 2:
            assert_accessible(page)
            assert not page.locator(".option b").count()
            look(page, f"{task}-{layout}")
            assert sum(max(each.sizes()["responseBodySize"], 0) for each in requests) < 50_000
        tap_answer(task, box)
        if layout == "trial" and task not in ("choice", "yes_no"):
            press(page, "Continue")
    if layout == "page":
        press(page, "Finish")
    given = responses(site, page)
    assert [each.answer for each in given] == [STORED[task]] * 2
    assert all(bool(each.milliseconds) == (layout == "trial") for each in given)


def test_an_untouched_slider_is_no_answer_and_keys_move_it(site, new_page):
    page = new_page()
    page.route("**/answers", lambda route: route.abort())
    start(page, site, open_task(site, task="slider"))
    await_trial(page, 1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Choose a place on the line.")
    for key in ("ArrowRight", "ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    await_trial(page, 2)
    page.get_by_role("slider").click()  # on the unseen handle
    look(page, "slider-wide")
    page.keyboard.press("Enter")
    expect(page.locator(".saving")).to_contain_text("Saving is delayed")
    page.unroute("**/answers")
    assert [each.answer for each in responses(site, page)] == ["52", "50"]


def test_a_tap_on_the_sliders_middle_is_taken_and_each_label_has_its_place(site, new_page):
    page = new_page(**NARROW)
    labels = {0: "very bad", 25: "poor", 100: "very good"}
    start(page, site, open_task(site, task="slider", slider={"labels": labels, "lowest": "right"}))
    for number in (1, 2):
        await_trial(page, number)
        line, tick = page.get_by_role("slider").bounding_box(), page.locator(".ticks b").nth(1)
        middle = tick.bounding_box()["x"] + tick.bounding_box()["width"] / 2
        if number == 1:
            press(page, "Continue")
            page.get_by_role("slider").tap()
            expect(page.get_by_role("alert")).to_be_hidden(timeout=5000)
        else:
            page.touchscreen.tap(middle, line["y"] + line["height"] / 2)
        look(page, f"slider-ticks{number}")
        press(page, "Continue")
    assert [each.answer for each in responses(site, page)] == ["50", "25"]


def test_the_page_takes_the_magnitudes_that_the_server_takes(site, new_page):
    page = new_page()
    start(page, site, open_task(site, task="magnitude", layout="page", **TASKS["magnitude"]))
    texts = ["".join(each) for n in range(1, 6) for each in itertools.product("01.,- ", repeat=n)]
    texts += ["0.00009", "0,0001", "٢٫٥", "٠", "1e3", "250.500", "2.505"]
    field = page.get_by_role("textbox").first
    check = "(field, texts) => texts.filter(text => (field.value = text, field.validity.valid))"
    assert field.evaluate(check, texts) == list(filter(Magnitude(reference="a").read_answer, texts))
    field.fill("1,000")
    press(page, "Finish")
    expect(page.get_by_role("alert")).to_contain_text("Please enter a number.")


@pytest.mark.parametrize("task", ["slider", "magnitude", "typed"])
def test_a_timed_block_runs_untimed_without_javascript(site, new_page, task):
    page = new_page(java_script_enabled=False)
    start(page, site, open_task(site, task=task, timing={"deadline_ms": 1}, **TASKS[task]))
    for number in (1, 2):
        page.locator(f"[name=trial-{number}]").fill("25")
        page.keyboard.press("Enter")
    assert [(r.answer[-2:], r.time_problem) for r in responses(site, page)] == [
        ("25", "untimed")
    ] * 2


def test_a_study_that_requires_javascript_takes_no_consent_without(site, new_page):
    slug = open_task(site, require_javascript=True)
    for scripts in (True, False):
        page = new_page(java_script_enabled=scripts)
        page.goto(f"{site.url}/s/{slug}")
        expect(page.get_by_role("button", name="I agree to take part")).to_have_count(int(scripts))


def test_fixation_display_time_a_missed_deadline_and_a_break(site, new_page):
    timing = {"fixation_ms": 200, "show_ms": 100, "deadline_ms": 1500, "break_every": 1}
    page = new_page()
    start(page, site, open_task(site, task="yes_no", timing=timing))
    page.evaluate(RECORD_PHASES)
    press(page, "Continue")
    expect(page.locator("#message")).to_have_text("Take a short break if you like.")
    assert page.evaluate("phases")[-4:] == ["fixation", "shown", "masked", "blank"]
    press(page, "Continue")
    given = responses(site, page)
    assert [(each.answer, each.milliseconds) for each in given] == [("missed", None)] * 2


def test_exposure_goes_on_by_time(site, new_page):
    page = new_page()
    start(page, site, open_task(site, task="exposure", timing={"show_ms": 200, "gap_ms": 50}))
    press(page, "Continue")
    assert [(r.answer, r.milliseconds > 180) for r in responses(site, page)] == [("seen", True)] * 2


def test_feedback_and_the_times_that_cannot_be_used(site, new_page):
    page = new_page(**NARROW)
    items = [*ITEMS, {"name": "dwaz", "attributes": {"past": "x"}}]
    start(page, site, open_task(site, task="yes_no", items=items, correct="yes", feedback=True))
    await_trial(page, 1)
    page.reload()
    for number, key, said in [
        (1, "1", "Correct."),
        (2, "2", "is: \u2068Yes"),
        (3, "1", "Correct."),
    ]:
        await_trial(page, number)
        if number == 2:
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        page.keyboard.press(key)
        expect(page.locator("#message")).to_contain_text(said)
        look(page, f"feedback-{number}")
        press(page, "Continue")
    assert [each.time_problem for each in responses(site, page)] == ["reloaded", "hidden", None]


def test_abx_plays_by_itself_and_a_failed_picture_can_be_passed(site, new_page):
    page = new_page(**PHONE)
    page.route("**/picture/2", lambda route: route.abort())
    page.goto(
        f"{site.url}/s/{open_task(site, picture='{item}', timing={'fixation_ms': 200}, **ABX)}"
    )
    press(page, "I agree to take part")
    press(page, "Play")
    page.locator(f"[name=beeps][value='{draw_beep_count(newest(site))}']").check()
    for label in ("Continue", "Start", "Continue"):
        press(page, label)
    expect(page.locator(".plays-left")).to_have_text("No plays left")
    look(page, "abx")
    page.locator("[name=trial-1][value=b]").tap()
    press(page, "Go on without this picture")
    heard, passed = responses(site, page)
    assert (heard.answer, heard.plays, heard.recordings) == ("b", 1, "1 1 1")
    assert heard.milliseconds is not None and passed.answer == "unheard"


def test_the_headphone_check_wants_every_round(site, new_page):
    page = new_page(**NARROW)
    page.goto(f"{site.url}/s/{open_task(site, audio=True, headphone_check=True)}")
    press(page, "I agree to take part")
    page.locator(".play[data-state]").first.click()
    page.locator("[name=tone-1]").first.check()
    press(page, "Continue")
    expect(page.locator(".play").nth(1)).to_be_focused()
    assert_accessible(page)
    look(page, "headphones")
