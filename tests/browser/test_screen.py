"""What a participant sees and presses: taps, narrow screens, directions and the player."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tests.actors import open_study, small_definition
from tests.browser.test_survey import rate, saved, start, stored
from tests.browsing import PHONE, assert_accessible, press
from tests.sounds import tone, wav
from wordlikeness import accounts
from wordlikeness.db.tables import Participant, Playback, Response
from wordlikeness.participants.sound_check import draw_beep_count
from wordlikeness.studies.manage import create_study, set_state
from wordlikeness.studies.recording_edits import decode_files, store_recordings

LONG_WORDS = [{"name": name} for name in ("shthokkithmeffle", "MWOMMAWUMMOWMAMM", "ba", "ik")]
# The words that lie on more than one line, or outside their box.
BROKEN_WORDS = """() => {
  const broken = [];
  for (const box of document.querySelectorAll(".line, .answers > *, .scale-key")) {
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentElement.offsetWidth <= 1) continue;
      for (const word of text.data.matchAll(/\\S+/g)) {
        const range = new Range(), outer = box.getBoundingClientRect();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        const [first, ...rest] = range.getClientRects();
        if (rest.length || first.left < outer.left - 1 || first.right > outer.right + 1)
          broken.push(word[0]);
      }
    }
  }
  return broken;
}"""
# Presses 300 ms apart by the page's own clock, which a busy machine does not stretch.
THREE_PRESSES = """async () => {
  const press = () => dispatchEvent(new KeyboardEvent("keydown", {code: "Digit3", key: "3"}));
  for (let n = 0; n < 3; n++) { press(); await new Promise((go) => setTimeout(go, 300)); }
}"""
ANSWER_AT_ONCE = """() => new Promise((done) => {
  const button = document.querySelector("button[value='5']");
  const answer = () => button.disabled ? setTimeout(answer) : done(button.click());
  answer();
})"""


def open_audio_study(session, seconds=1, **changes):
    definition = small_definition(audio={"plays": 2}, **changes)
    study = create_study(session, "words", definition, accounts.first_researcher(session))
    files = [(f"{item.name}.wav", wav(tone(seconds))) for item in definition.items]
    store_recordings(session, study, decode_files(files))
    set_state(session, study, "open")


def reach_sound_check(page, server):
    page.goto(f"{server.url}/s/words")
    press(page, "I agree to take part")
    page.wait_for_selector(".play[data-state]")


def pass_sound_check(page, session):
    session.rollback()
    page.locator(
        f"[name=beeps][value='{draw_beep_count(session.scalar(select(Participant)))}']"
    ).check()
    press(page, "Continue")
    press(page, "Start")
    page.wait_for_selector("#task .play[data-state]")


def test_repeated_presses_answer_one_trial_and_a_quick_answer_is_taken(server, session, new_page):
    open_study(session)
    page = new_page(**PHONE)
    start(page, server)
    expect(page.locator("#prompt")).to_be_focused()
    page.evaluate(THREE_PRESSES)
    page.evaluate(ANSWER_AT_ONCE)
    expect(page.locator("#position")).to_have_text("3 of 4")
    page.locator("button[value='2']").focus()
    page.keyboard.down("Enter")
    expect(page.locator("#position")).to_have_text("4 of 4")
    page.locator("button[value='2']").focus()
    page.keyboard.down("Enter")  # still held
    page.keyboard.up("Enter")
    saved(page)
    assert stored(session) == {1: "3", 2: "5", 3: "2"}
    assert session.scalar(select(Response.milliseconds).filter_by(trial_number=2)) < 450


@pytest.mark.parametrize("layout", ["page", "trial"])
def test_no_word_breaks_on_a_phone(server, session, new_page, layout):
    cases = {"pairs": {"task": "pairs"}}
    for points in (2, 6, 7, 11):
        labels = {1: "completely unacceptable", points: "completely acceptable"}
        cases[f"of-{points}"] = {"scale": {"points": points, "labels": labels}}
    for slug, changes in cases.items():
        items = LONG_WORDS if layout == "page" else LONG_WORDS[:2]
        open_study(session, slug=slug, layout=layout, items=items, **changes)
        page = new_page(**PHONE)
        start(page, server, slug)
        page.wait_for_selector(".stimulus[style]")
        for width in (1280, 390, 320):
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate(BROKEN_WORDS) == [], (slug, width)
        if slug in ("pairs", "of-11"):
            assert_accessible(page)


def test_english_reads_rightly_in_a_right_to_left_study(server, session, new_page):
    open_study(
        session, direction="rtl", language="yi", texts={"question": "Prolific שואל: זו מילה?"}
    )
    page = new_page()
    start(page, server)
    rate(page, 1, 1)
    expect(page.locator("#position")).to_have_text("2 of 4")
    for selector in ("#position", "h1 bdi", ".keys", ".saving"):
        expect(page.locator(selector)).to_have_css("direction", "ltr")
    expect(page.locator(".question")).to_have_css("direction", "rtl")


def test_the_player_shows_its_state_and_a_reload_gives_no_play_back(server, session, new_page):
    open_audio_study(session, seconds=2)
    page = new_page()
    reach_sound_check(page, server)
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_have_text("Press Play first.")
    press(page, "Play")
    expect(page.locator("[name=beeps][value='1']")).to_be_enabled()
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_have_text("Please answer this question.")
    held = []
    page.route("**/recording/1/0", lambda route: held.append(route))
    pass_sound_check(page, session)
    press(page, "Play")
    expect(page.locator(".play")).to_have_text("Loading…")
    held[0].continue_()
    expect(page.locator(".play")).to_have_text("Playing…")
    expect(page.locator(".plays-left")).to_have_text("Plays left: 1")
    page.unroute("**/recording/1/0")
    with page.expect_response(lambda reply: "started=2" in (reply.request.post_data or "")):
        press(page, "Play")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator(".plays-left")).to_have_text("No plays left")
    expect(page.locator(".play")).to_be_disabled()
    assert_accessible(page)
    rate(page, 1, 4)
    saved(page)
    session.rollback()
    answer = session.scalar(select(Response))
    assert (answer.answer, answer.milliseconds) == ("4", None)


@pytest.mark.parametrize("layout", ["page", "trial"])
def test_a_recording_that_will_not_play_traps_nobody(server, session, new_page, layout):
    open_audio_study(session, seconds=0.2, layout=layout)
    page = new_page(**PHONE)
    page.route("**/recording/2/0", lambda route: route.fulfill(body="no sound"))
    reach_sound_check(page, server)
    press(page, "Play")
    pass_sound_check(page, session)
    for number in (1, 2, 3, 4):
        box = page.locator(f"[data-number='{number}']" if layout == "page" else "#task")
        if (number, layout) == (4, "page"):
            press(page, "Finish")
            expect(page.get_by_role("alert")).to_be_in_viewport()
            expect(page.locator(".gap")).to_have_count(1)
        box.get_by_role("button", name="Play", exact=True).click()
        if number == 2:
            expect(box.get_by_role("alert")).to_contain_text("could not be played")
            assert_accessible(page)
            press(page, "Go on without this recording")
        else:
            rate(page, number, number)
    if layout == "page":
        press(page, "Finish")
    expect(page.locator("#code")).to_be_visible()
    assert stored(session) == {1: "1", 2: "unheard", 3: "3", 4: "4"}
    assert session.scalars(select(Playback.trial_number).filter_by(failed=1)).all() == [2]
    assert session.scalar(select(Response.recordings).filter_by(trial_number=3)) == "1"


def test_a_sound_check_that_will_not_play_has_a_way_out(server, session, new_page):
    open_audio_study(session)
    page = new_page()
    page.route("**/beeps*", lambda route: route.abort())
    reach_sound_check(page, server)
    press(page, "Play")
    press(page, "I cannot play sound here")
    expect(page.locator("main")).to_contain_text("This study needs working sound.")
