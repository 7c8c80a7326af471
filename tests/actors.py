"""People who use the app as a browser without JavaScript would, and small studies for them."""

import csv
import io
from datetime import timedelta
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from sqlalchemy import select
from sqlalchemy.orm import Session

from tests.samples import CHART, LEXICON
from wordlikeness import accounts
from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of, study_named
from wordlikeness.db.tables import Job, Participant
from wordlikeness.design.study_file import checked_definition
from wordlikeness.design.texts import ENGLISH_TEXTS
from wordlikeness.jobs.queue import WANTED
from wordlikeness.jobs.run import Run
from wordlikeness.studies.manage import create_study, set_state

PASSWORD = "a long enough password"
PROFICIENCY = {
    "name": "proficiency",
    "label": "How well do you speak it?",
    "options": {"native": "Natively", "low": "A little"},
    "accept": ["native"],
}


def small_definition(task="likert", **changes):
    """Four items, and two lists in either task."""
    words = {"blick": "B L IH1 K", "bnick": "B N IH1 K", "lbick": "L B IH1 K", "plom": "P L AA1 M"}
    fields = {
        "title": "Made-up words",
        "task": task,
        "items": [{"name": name, "transcription": sounds} for name, sounds in words.items()],
        "design": {"kind": "every_pair"}
        if task == "pairs"
        else {"kind": "every_item", "orders": 2},
    }
    return checked_definition(fields | changes)


def open_study(session, definition=None, slug="words", **changes):
    definition = definition or small_definition(**changes)
    study = create_study(session, slug, definition, accounts.first_researcher(session))
    set_state(session, study, "open")
    return study


def run_jobs(app, wanted=lambda job: True):
    """Do what the job worker would, here and now."""
    engine = app.extensions["engine"]
    with Session(engine) as session:
        waiting = session.scalars(select(Job).where(Job.state == "waiting", WANTED))
        keys = [job.key for job in waiting if wanted(job)]
    for key in keys:
        Run(engine, key).execute()


def quick(job):
    """On the English lexicon, the learner and the trigram would take minutes."""
    return "fit_job" in job.function or "bigram:syl" in job.arguments.get("models", ())


def upload(content, name="file.csv"):
    return io.BytesIO(content if isinstance(content, bytes) else content.encode()), name


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


class Browser:
    def __init__(self, app, cookies=True):
        self.app, self.client = app, app.test_client(use_cookies=cookies)

    def get(self, url):
        return self._arrive(self.client.get(url, follow_redirects=True))

    def post(self, url, fields):
        return self._arrive(self.client.post(url, data=fields, follow_redirects=True))

    def form(self, label):
        """The URL and fields that pressing the button with this label would send."""
        button = self._button(label)
        form, fields = button.find_parent("form"), {}
        for control in [*form.select("input[name], select[name], textarea[name]"), button]:
            if control.name == "select":
                value = (control.select_one("[selected]") or control.option)["value"]
            elif control.name == "textarea":
                value = control.text.removeprefix("\n")
            else:
                value = control.get("value", "")
            unticked = control.get("type") in ("radio", "checkbox") and not control.has_attr(
                "checked"
            )
            sent = control.get("name") and not control.has_attr("disabled")
            if sent and not unticked and control.get("type") != "file":
                fields.setdefault(control["name"], []).append(value)
        return urljoin(self.url, button.get("formaction") or form.get("action", "")), fields

    def press(self, label, /, **typed):
        """Files are given as (BytesIO, name)."""
        url, fields = self.form(label)
        if self._button(label).find_parent("form").get("method") != "post":
            return self._arrive(self.client.get(url.partition("?")[0], query_string=fields | typed))
        return self.post(url, fields | typed)

    def follow(self, label):
        link = next(a for a in self.page.select("a") if a.text.strip() == label)
        return self.get(urljoin(self.url, link["href"]))

    def _button(self, label):
        for button in self.page.select("form button"):
            if label in (button.text.strip(), button.get("aria-label")):
                return button
        raise AssertionError(f"no button “{label}” in: {self.text}")

    def _arrive(self, response):
        self.response, self.status, self.url = response, response.status_code, response.request.url
        self._html = response.text if response.mimetype == "text/html" else ""
        self._page = None
        return self

    @property
    def page(self):
        if self._page is None:  # many pages are never looked at
            self._page = BeautifulSoup(self._html, "html.parser")
        return self._page

    @property
    def text(self):
        return " ".join(self.page.get_text(" ").split())


class Researcher(Browser):
    """Signed in: as the first account, or as an invited colleague."""

    def __init__(self, app, name="first"):
        super().__init__(app)
        with Session(app.extensions["engine"]) as session:
            token = accounts.first_account_link(session)
            token = token or accounts.new_link(session, accounts.Researcher())
        self.get(f"/join/{token}").press("Create the account", name=name, password=PASSWORD)

    def add_toy_lexicon(self):
        """Returns what the menus of lexicons call it."""
        files = {"lexicon": upload(LEXICON, "toy.csv"), "chart": upload(CHART, "chart.csv")}
        self.get("/admin/lexicons").press("Read the files", **files).press("Save the lexicon")
        return self.url.rpartition("/")[2]

    def csv(self, url):
        assert self.get(url).status == 200, self.text
        return rows_of(self.response.text)


class Person(Browser):
    """A participant, with no cookies unless asked. Knows buttons by their English defaults too."""

    def __init__(self, app, slug="words", query="", cookies=False):
        super().__init__(app, cookies)
        self.slug = slug
        self.get(f"/s/{slug}{query}")

    def follow(self, label):
        return super().follow(self._as_shown(label))

    def _button(self, label):
        return super()._button(self._as_shown(label))

    def _as_shown(self, label):
        shown = {control.text.strip() for control in self.page.select("a, button")}
        names = [name for name, english in ENGLISH_TEXTS.items() if english == label]
        if label in shown or not names:
            return label
        with Session(self.app.extensions["engine"]) as session:
            return getattr(definition_of(study_named(session, self.slug)).texts, names[0])

    def consent(self):
        self.press("I agree to take part")
        self.link = self.response.request.path
        return self

    def start(self, proficiency="native"):
        self.consent()
        if self.page.select_one("[name=proficiency]"):
            self.press("Continue", proficiency=proficiency)
        return self.press("Start")

    def send(self, number, answer, **more):
        """Save one answer as the page's script does, and return the status."""
        return self.client.post(
            f"{self.link}/answers",
            data={f"trial-{number}": answer, **more},
            headers={"X-Requested-With": "fetch"},
        ).status_code

    def finish(self, choose=lambda number, answers: answers[number % len(answers)]):
        """Answer whatever is left, by the plain forms of either layout, and any last questions."""
        self.get(self.link)
        while form := self.pass_instructions().page.select_one("form#task"):
            choices = {}
            for control in form.select("[name^=trial-]"):
                is_field = control.get("type") in ("text", "number")
                values = ["1", "2", "3"] if is_field else [control["value"]]
                choices.setdefault(control["name"], []).extend(values)
            given = {name: choose(int(name[6:]), values) for name, values in choices.items()}
            assert self.post(form["action"], given).status == 200, self.text
        if self.page.select_one("[name=_step][value=questions]"):
            fields = self.page.select("form input:not([type=hidden])")
            self.press("Finish", **{f["name"]: f["value"] or "20" for f in fields})
        return self

    def pass_instructions(self):
        """Go past a block's instructions, if they show."""
        return self.press("Continue") if self.page.select_one("form [name=block]") else self

    @property
    def code(self):
        shown = self.page.select_one("#code")
        return shown and shown.text

    def row(self, session):
        session.rollback()
        link = self.link.rpartition("/")[2]
        return session.scalars(select(Participant).where(Participant.link == link)).one()

    def idle(self, session, minutes):
        with writing(session):
            link = self.link.rpartition("/")[2]
            row = session.scalars(select(Participant).where(Participant.link == link)).one()
            row.active_at -= timedelta(minutes=minutes)
        return self
