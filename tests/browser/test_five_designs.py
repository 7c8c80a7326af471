"""Five published designs: built from a spreadsheet, taken on a phone, and analysed."""

import re
from math import log
from random import Random

import pytest
from playwright.sync_api import expect

from tests.actors import Person, rows_of
from tests.browser.test_whole_studies import file, go
from tests.browsing import PHONE, assert_accessible, create_first_account, press
from tests.samples import workbook

WORDS = ["blick", "bnorf", "lbeeg", "plome", "dwaz", "rtush"]


class Study:
    """The researcher's side is `desk`, and the participant's is `phone`."""

    def __init__(self, site, desk, phone):
        self.site, self.desk, self.phone, self.trials = site, desk, phone, 0
        self.sample = desk.frame_locator("iframe").locator("main")

    def build(self, design, slug, rows):
        desk, self.slug = self.desk, slug
        self.url = f"{self.site.url}/admin/studies/{slug}"
        desk.goto(f"{self.site.url}/admin/new")
        desk.get_by_role("radio", name=design).check()
        desk.get_by_label("Items", exact=True).set_input_files(file("words.xlsx", workbook(rows)))
        press(desk, "Read the items")
        desk.get_by_label("Title").fill(slug)

    def make(self):
        press(self.desk, "Make the study")
        expect(self.desk.get_by_role("status")).to_contain_text("The study is made.")

    def save(self):
        with self.desk.expect_navigation():
            press(self.desk, "Save")
        expect(self.desk.get_by_role("status")).to_contain_text("Saved.")

    def begin(self):
        go(self.desk, "Recruit")
        press(self.desk, "Open the study")
        self.phone.goto(self.desk.locator("a.link").inner_text())
        press(self.phone, "I agree to take part")
        press(self.phone, "Start")

    def next_block(self, instructions):
        expect(self.phone.get_by_text(instructions)).to_be_visible()
        press(self.phone, "Continue")

    def meet(self, count, words=WORDS):
        """Yields the word on the screen and the answer's controls, for each of the next trials."""
        for _ in range(count):
            self.trials += 1
            controls = self.phone.locator(f"[name=trial-{self.trials}]")
            expect(controls.first).to_be_enabled()
            word = self.phone.wait_for_function(
                "words => words.find(word => document.body.innerText.includes(word))",
                arg=list(words),
            )
            assert self.phone.evaluate("document.documentElement.scrollWidth") <= 360
            yield word.json_value(), controls

    def write(self, field, text):
        field.fill(str(text))
        press(self.phone, "Continue")

    def end(self):
        expect(self.phone.locator("#code")).to_be_visible()

    def table(self, path):
        return rows_of(self.desk.request.get(f"{self.url}/{path}").text())

    def scores(self, block=""):
        self.desk.goto(f"{self.url}/scores?block={block}")
        link = self.desk.locator(".downloads a", has_text="CSV").first.get_attribute("href")
        rows = rows_of(self.desk.request.get(self.site.url + link).text())
        return {row["item"]: float(row["score"]) for row in rows if row["score"]}

    def regress(self, app, block=""):
        """With seven more people, who answer at random. Returns the page's text."""
        for person in range(7):
            random = Random(person)
            Person(app, self.slug).start().finish(lambda _, answers, r=random: r.choice(answers))
        self.desk.goto(f"{self.url}/regressions?block={block}")
        expect(self.desk.get_by_role("region", name="Coefficients 1")).to_be_visible()
        text = self.desk.locator("main").inner_text()
        assert "8 participants" in text
        return text


@pytest.fixture
def study(server, new_page):
    desk = new_page()
    create_first_account(desk, server)
    return Study(server, desk, new_page(**PHONE))


def choose(controls, label):
    controls.filter(has_text=re.compile(rf"\b{label}\b")).tap()


def test_a_slider(study, app):
    rows = [[word, "yes" if n % 2 else "no"] for n, word in enumerate(WORDS)]
    study.build("Continuous rating", "slider", [["Word", "Harmonic"], *rows])
    study.make()
    study.desk.get_by_label("Labels").fill("0 = hiç olmaz\n100 = çok uygun")
    expect(study.sample).to_contain_text("çok uygun")
    study.save()
    study.begin()
    expect(study.phone.get_by_text("çok uygun")).to_be_visible()
    given = {}
    for word, _ in study.meet(4):
        given[word] = 10 + 15 * WORDS.index(word)
        study.phone.get_by_role("slider").fill(str(given[word]))
        press(study.phone, "Continue")
    study.end()
    assert study.scores() == given
    assert "Linear" in study.regress(app)


def test_magnitude_estimation(study, app):
    rows = [[word, "test" if n else "practice", "ab"[n % 2]] for n, word in enumerate(WORDS)]
    study.build("Magnitude estimation", "magnitude", [["item", "phase", "kind"], *rows])
    study.make()
    go(study.desk, "test")
    study.desk.get_by_label("Its number").fill("50")
    study.save()
    study.begin()
    given = {}
    for instructions, count in [("First, some practice.", 1), ("main task begins", 5)]:
        study.next_block(instructions)
        for word, field in study.meet(count):
            given[word] = 20 * WORDS.index(word) + 0.5
            study.write(field, str(given[word]).replace(".", ","))
    study.end()
    expected = {word: log(given[word] / 50) for word in WORDS[1:]}
    assert study.scores() == pytest.approx(expected, abs=1e-4)
    assert "Linear" in study.regress(app)


def test_a_wug_test(study, app):
    verbs = WORDS[:4]
    rows = [[verb, f"{verb}ed", f"{verb}t", "ab"[n % 2]] for n, verb in enumerate(verbs)]
    study.build("Wug test", "wug", [["verb", "weak", "strong", "class"], *rows])
    study.desk.get_by_label("Your column for “regular”").select_option("weak")
    study.desk.get_by_label("Your column for “irregular”").select_option("strong")
    study.make()
    expect(study.sample).to_contain_text("likes to blick")
    study.begin()
    study.next_block("fills the gap")
    for verb, field in study.meet(4):
        study.write(field, f"{verb}ɪd")
    study.next_block("choose between two forms")
    for verb, buttons in study.meet(4):
        choose(buttons, f"{verb}t" if verb == "blick" else f"{verb}ed")
    study.end()
    typed = {row["item"]: row["typed"] for row in study.table("export/responses.csv")[:4]}
    assert typed == {verb: f"{verb}ɪd" for verb in verbs}
    study.desk.goto(f"{study.url}/scores?block=production")
    expect(study.desk.get_by_role("region", name="Forms")).to_contain_text("blickɪd")
    assert study.scores("choice") == {verb: verb != "blick" for verb in verbs}
    assert "Logistic" in study.regress(app, "choice")


def test_an_artificial_grammar(study, app):
    training = {"bamu": "L1", "dilo": "L1", "pamu": "L2", "tilo": "L2"}
    rows = [[word, "learn", language] for word, language in training.items()]
    rows += [[word, "judge", f"L{1 + n % 2}"] for n, word in enumerate(WORDS[:4])]
    study.build("Artificial grammar", "grammar", [["item", "stage", "pattern"], *rows])
    for label, option in [
        ("column for “part”", "stage"),
        ("value for “training”", "learn"),
        ("value for “test”", "judge"),
        ("column for the groups", "pattern"),
        ("value for group 1", "L1"),
        ("value for group 2", "L2"),
    ]:
        study.desk.get_by_label(label).select_option(option)
    study.make()
    study.desk.get_by_label("Times that each item comes").fill("2")
    study.save()
    study.begin()
    study.next_block("Read each one aloud.")
    met = []
    for word, button in study.meet(4, training):
        met.append(training[word])
        button.tap()
    study.next_block("some new words")
    for word, buttons in study.meet(4):
        choose(buttons, "Yes" if word.startswith("b") else "No")
    study.phone.get_by_label("Did you notice a pattern?").fill("Voicing")
    study.phone.locator("form button[type=submit]").tap()
    study.end()
    assert [row["group"] for row in study.table("export/responses.csv")] == met == met[:1] * 4
    assert "Voicing" in study.table("export/free-text.csv")[0].values()
    assert study.scores() == {word: word.startswith("b") for word in WORDS[:4]}
    assert "Logistic" in study.regress(app)


def test_a_syllable_count(study, app):
    rows = [[word, "test" if n else "practice", 1 + n % 2] for n, word in enumerate(WORDS)]
    study.build("Syllable count", "count", [["item", "part", "count"], *rows])
    study.make()
    go(study.desk, "test")
    study.desk.get_by_label("Fixation cross").fill("50")
    study.desk.get_by_label("Deadline").fill("60000")
    study.save()
    study.begin()
    for instructions, count in [("First, some practice.", 1), ("main task begins", 5)]:
        study.next_block(instructions)
        for _, buttons in study.meet(count):
            choose(buttons, "One")
        if count == 1:
            expect(study.phone.locator("#message")).to_have_text("Correct.")
            press(study.phone, "Continue")
    study.end()
    assert study.scores() == {word: n % 2 == 0 for n, word in enumerate(WORDS) if n}
    responses = study.table("export/responses.csv")
    assert all(float(row["milliseconds"]) > 0 and not row["time_problem"] for row in responses)
    assert "Logistic" in study.regress(app)


def test_the_form_and_its_sample_follow_the_task(study):
    desk = study.desk
    study.build("Your own", "own", [["item", "past"], ["drit", "drat"], ["neep", "nept"]])
    study.make()
    go(desk, "Design")
    task = desk.get_by_label("Task", exact=True)
    task.select_option("pairs")
    expect(desk.get_by_label("Every pair")).to_be_checked()
    expect(desk.get_by_label("Points")).to_be_hidden()
    expect(study.sample.get_by_role("button")).to_have_text(["drit", "neep"])
    task.select_option("yes_no")
    desk.get_by_label("Prompt").fill("Is this good: ")
    press(desk, "{past}")
    expect(study.sample).to_contain_text("Is this good: drat")
    press(desk, "Another item")
    expect(study.sample).to_contain_text("Is this good: nept")
    assert_accessible(desk)
    study.save()
    with desk.expect_popup() as preview:
        press(desk, "Try the saved block")
    expect(preview.value.get_by_text(re.compile("Is this good: (drat|nept)"))).to_be_visible()
