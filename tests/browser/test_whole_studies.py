"""From the dashboard, through a participant's browser, and back to the results."""

import io
import wave
from collections import Counter

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from tests.actors import rows_of
from tests.browsing import PHONE, assert_accessible, create_first_account, press
from tests.samples import workbook
from wordlikeness.db.tables import Participant
from wordlikeness.participants.sound_check import draw_beep_count


@pytest.fixture
def desk(server, new_page):
    page = new_page()
    create_first_account(page, server)
    return page


def go(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def downloaded(page, label):
    go(page, "Publish")
    with page.expect_download() as download:
        go(page, label)
    return rows_of(download.value.path().read_text())


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def build(desk, rows, task, language="en"):
    go(desk, "Studies")
    press(desk, "New study")
    desk.get_by_label("Items", exact=True).set_input_files(file("words.xlsx", workbook(rows)))
    press(desk, "Read the items")
    desk.get_by_label("Title").fill("Words")
    desk.get_by_label("Language code").fill(language)
    desk.get_by_label(task).check()
    assert_accessible(desk)
    press(desk, "Make the study")


def recruit(desk, service, completed):
    """Opens the study, and gives the link that the service is to send people to."""
    go(desk, "Recruit", "Recruiters and payment")
    press(desk, f"Add {service}")
    desk.get_by_label("Completed").fill(completed)
    press(desk, "Save")
    link = desk.locator("code.link").last.inner_text()
    assert_accessible(desk)
    go(desk, "Progress")
    press(desk, "Open the study")
    expect(desk.get_by_role("status")).to_have_text("The study is open.")
    return link


@pytest.mark.parametrize(("task", "card"), [("pairs", 0), ("likert", 1)])
def test_the_papers_survey_gives_exactly_its_answers(server, desk, new_page, task, card):
    desk.get_by_role("button", name="Set it up").nth(card).click()
    press(desk, "Open the study")
    phone = new_page(**PHONE)
    phone.goto(desk.locator("a.link").inner_text())
    press(phone, "I agree to take part")
    phone.locator("[value=native]").check()
    press(phone, "Continue")
    press(phone, "Start")
    phone.wait_for_selector("#task")
    phone.wait_for_load_state()
    given = phone.locator("fieldset").evaluate_all(
        """trials => trials.map((trial, n) => {
            const choices = trial.querySelectorAll("input");
            const choice = (n * n + (n >> 2)) % choices.length;
            choices[choice].click();
            const words = [...trial.querySelectorAll(".stimulus")];
            return [words.map((word) => word.textContent.toLowerCase()), choice];
        })"""
    )[6:]
    press(phone, "Finish")
    expect(phone.locator("#code")).to_be_visible()

    responses = downloaded(desk, "Responses")
    scores = {row["item"]: row for row in downloaded(desk, "Scores")}
    if task == "likert":
        expected = {words[0]: choice + 1 for words, choice in given}
        assert [(row["item"], int(row["rating"])) for row in responses] == list(expected.items())
        assert {item: float(row["score"]) for item, row in scores.items()} == expected
    else:
        assert [[row["left"], row["right"], row["chosen"]] for row in responses] == [
            [*words, words[choice]] for words, choice in given
        ]
        wins = Counter(words[choice] for words, choice in given)
        met = Counter(word for words, _ in given for word in words)
        shares = {
            item: float(row.get("proportion_won") or row["score"]) for item, row in scores.items()
        }
        assert shares == {item: wins[item] / met[item] for item in met}
    assert len(responses) == (96 if task == "likert" else 95) and len(scores) == 96


def test_a_right_to_left_likert_study_from_prolific(desk, new_page):
    build(desk, [["מילים"], [], ["Item", "Class"], ["פלג", "a"], ["לפג", "b"]], "Likert", "he")
    go(desk, "Design", "Texts")
    for label, text in [("Consent button", "מסכים"), ("Button after the instructions", "התחל")]:
        desk.get_by_label(label).fill(text)
    press(desk, "Save")
    link = recruit(desk, "Prolific", "C0DE")

    phone = new_page(**PHONE)
    phone.goto(link.replace("{{%PROLIFIC_PID%}}", "5f3a9"))
    press(phone, "מסכים")
    press(phone, "התחל")
    expect(phone.locator("html[dir=rtl][lang=he] #task")).to_be_visible()
    assert_accessible(phone)
    lowest, highest = (phone.locator(f"button[value='{point}']").bounding_box() for point in (1, 6))
    assert lowest["x"] > highest["x"]
    given = {}
    for number, point in [(1, "6"), (2, "2")]:
        button = phone.locator(f"[name=trial-{number}][value='{point}']")
        expect(button).to_be_enabled()
        given[phone.locator(".stimulus").inner_text()] = point
        button.click()
    exit_link = phone.get_by_role("button", name="חזרה לאתר גיוס המשתתפים")
    expect(exit_link).to_have_attribute(
        "href", "https://app.prolific.com/submissions/complete?cc=C0DE"
    )
    assert {row["item"]: row["rating"] for row in downloaded(desk, "Responses")} == given
    assert given.keys() == {"פלג", "לפג"}
    assert [(r["recruiter_id"], r["pay"]) for r in downloaded(desk, "Payment list")] == [
        ("5f3a9", "yes")
    ]


def recording(frames):
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * frames))
    return buffer.getvalue()


def test_an_audio_head_to_head_study_from_sona(server, session, desk, new_page):
    sounds = {name: recording(3000 + n) for n, name in enumerate(["blick", "bnick", "pʰa"])}
    build(desk, [["item"], *([name] for name in sounds)], "Head to head")
    go(desk, "Recordings")
    desk.locator("[type=file]").set_input_files([file(f"{n}.wav", s) for n, s in sounds.items()])
    press(desk, "Save")
    expect(desk.get_by_role("heading", level=2)).to_have_text("3 of 3 words have a recording")
    assert_accessible(desk)
    credit = f"{server.url}/healthz?credit_token=t&survey_code="  # a stand-in for SONA
    link = recruit(desk, "SONA", credit + "XXXX")

    page, fetched = new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(link.replace("%SURVEY_CODE%", "54321"))
    press(page, "I agree to take part")
    page.wait_for_url("**/p/*")
    page.wait_for_load_state()
    press(page, "Play")
    session.rollback()
    page.locator(
        f"[name=beeps][value='{draw_beep_count(session.scalar(select(Participant)))}']"
    ).check()
    press(page, "Continue")
    press(page, "Start")
    page.wait_for_selector("#task")
    assert_accessible(page)
    assert not any(name in page.content() + "".join(fetched) for name in sounds)
    heard = []
    for number in (1, 2, 3):
        second = page.locator(f"[name=trial-{number}][value=right]")
        expect(second).to_be_disabled()
        for _ in range(2 if number == 1 else 1):
            press(page, "Play")
            expect(second).to_be_disabled()
            expect(second).to_be_enabled()
        expect(page.locator(".play")).to_have_attribute("aria-disabled", str(number == 1).lower())
        heard.append(page.request.get(f"{page.url}/recording/{number}/1").body())
        second.click()
    press(page, "Return to the recruiting site")
    page.wait_for_url(credit + "54321")
    responses = downloaded(desk, "Responses")
    assert [sounds[row["chosen"]] for row in responses] == heard
    assert [row["plays"] for row in responses] == ["2", "1", "1"]
