import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select
from sqlalchemy.orm import Session

from tests.actors import PASSWORD, PROFICIENCY, Browser, Person, Researcher, small_definition
from tests.needs import on_sqlite
from tests.stand_ins import TOKEN
from wordlikeness import accounts
from wordlikeness.db.backup import back_up, restore
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import BonusPayment, ProlificStudy, Study
from wordlikeness.models.errors import UserError
from wordlikeness.participants.lifecycle import overrule
from wordlikeness.recruiting import outside
from wordlikeness.recruiting.payment import list_payments
from wordlikeness.recruiting.prolific import api, paying
from wordlikeness.recruiting.prolific.money import read_money, write_units
from wordlikeness.recruiting.prolific.statuses import keep_in_step
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.manage import create_study, delete_study, set_state
from wordlikeness.studies.pilots import set_pilot_aside

STUDY = "/admin/studies/words"


class Lab:
    """A study of two places, with its draft at Prolific."""

    def __init__(self, app, session, researcher, prolific):
        self.app, self.session, self.me, self.prolific = app, session, researcher, prolific
        definition = small_definition(
            background=[PROFICIENCY | {"otherwise": "screen_out"}],
            texts={"consent": "The phonology lab invites you to judge some words."},
        )
        self.study = create_study(session, "words", definition, accounts.first_researcher(session))
        researcher.get(f"{STUDY}/prolific").press("Connect", api_token=f" {TOKEN}\n")
        researcher.press("Make the draft", reward="1,50", minutes="10", devices=["desktop"])

    def publish(self, *finishers):
        self.me.get(f"{STUDY}/prolific/publish").press("Publish for £4.40")
        return [self.take_part(name) for name in finishers]

    def take_part(self, name):
        person = Person(self.app, query=f"?PROLIFIC_PID={name}").start().finish()
        person.submission = self.prolific.submit(self.prolific.study, name, person.code)
        return person

    def wait(self, minutes=2):
        """Let time pass, and do what the job worker would."""
        with writing(self.session):
            for table, column in [
                (ProlificStudy, "checked_at"),
                (ProlificStudy, "record_from"),
                (BonusPayment, "changed_at"),
            ]:
                for row in self.session.scalars(select(table)):
                    if then := getattr(row, column):
                        setattr(row, column, then - timedelta(minutes=minutes))
        keep_in_step(self.session)

    def states(self):
        self.session.rollback()
        return self.prolific.study["status"], self.study.state

    def ask_bonus(self, **typed):
        page = self.me.get(f"{STUDY}/recruiters").follow("Pay a bonus")
        return page.press("See the sum", **{"amount": "0.75"} | typed)

    def paid(self):
        self.prolific.settle()
        return sorted(self.prolific.paid)


@pytest.fixture
def lab(app, session, researcher, prolific):
    return Lab(app, session, researcher, prolific)


def test_from_a_design_to_paid_participants(lab, prolific):
    draft = prolific.study
    assert (draft["reward"], draft["total_available_places"]) == (150, 2)
    assert draft["external_study_url"].endswith("/s/words?PROLIFIC_PID={{%PROLIFIC_PID%}}")
    assert {c["code_type"]: c["actions"][0]["action"] for c in draft["completion_codes"]} == {
        "COMPLETED": "MANUALLY_REVIEW",
        "NO_CONSENT": "REQUEST_RETURN",
        "FIXED_SCREENOUT": "FIXED_SCREEN_OUT_PAYMENT",
        "INCOMPATIBLE_DEVICE": "REQUEST_RETURN",
        "OTHER": "REQUEST_RETURN",
    }
    assert lab.states() == ("UNPUBLISHED", "draft")
    lab.publish()
    decliner = Person(lab.app, query="?PROLIFIC_PID=no").press("I do not agree")
    assert decliner.code == prolific.code("NO_CONSENT") and lab.states() == ("ACTIVE", "open")
    assert lab.take_part("a").code == lab.take_part("b").code == prolific.code()
    prolific.submit(draft, "cheat", prolific.code())
    lab.me.get(f"{STUDY}/recruiters").follow("Approve at Prolific")
    form = lab.me.form("Approve and pay £3.00")
    prolific.fail("/bulk-approve/", 502, after_effect=True)
    assert "approval: 2" in lab.me.post(*form).text
    lab.me.post(*form)
    assert lab.paid() == [("a", 150), ("b", 150)]
    lab.wait()
    assert lab.me.get(f"{STUDY}/recruiters").text.count("paid already") == 2


@on_sqlite
def test_publishing_happens_once_at_the_cost_shown(lab, prolific):
    form = lab.me.form("Publish for £4.40")
    prolific.study["reward"] = 300
    assert "have changed" in lab.me.post(*form).text
    prolific.study["reward"], prolific.balance = 150, 399
    assert "Insufficient funds" in lab.me.post(*form).text
    assert lab.states() == ("UNPUBLISHED", "draft")
    prolific.balance = 1000
    prolific.fail("/transition/", 504, after_effect=True)
    assert "is published" in lab.me.post(*form).text and "is published" in lab.me.post(*form).text
    assert (prolific.balance, lab.states()) == (600, ("ACTIVE", "open"))


@on_sqlite
def test_the_two_states_stay_in_step_and_a_stop_cuts_nobody_off(lab, prolific):
    lab.publish()
    lab.me.press("Pause")
    assert lab.states() == ("PAUSED", "paused")
    prolific.study["status"] = "ACTIVE"  # resumed on Prolific's own page
    lab.wait()
    assert lab.states() == ("ACTIVE", "open")
    set_state(lab.session, lab.study, "paused")
    lab.wait()
    assert lab.states() == ("PAUSED", "paused")
    lab.me.get(f"{STUDY}/prolific").press("Resume")
    slow = Person(lab.app, query="?PROLIFIC_PID=slow").start()
    lab.me.press("Stop recruiting")
    lab.wait()
    assert lab.states() == ("COMPLETED", "paused") and slow.finish().code == prolific.code()
    lab.wait()
    assert lab.states() == ("COMPLETED", "closed")


@pytest.mark.parametrize("gives_links", [True, False])
def test_a_return_on_a_later_page_frees_its_list(lab, prolific, gives_links):
    prolific.gives_links = gives_links
    for number in range(198):
        prolific.submit(prolific.study, f"other{number}", status="RETURNED")
    _, returner = lab.publish("a", "b")
    returner.submission["status"] = "RETURNED"
    prolific.fail("/submissions/", 429, times=4)
    lab.wait()
    assert lab.take_part("c").row(lab.session).list_number == returner.row(lab.session).list_number
    prolific.fail("/submissions/", 503, times=5)
    lab.wait()
    assert "last check at Prolific failed" in lab.me.get(f"{STUDY}/recruiters").text


@on_sqlite
def test_an_exclusion_is_offered_one_further_place(lab, prolific):
    first, _ = lab.publish("a", "b")
    prolific.study["status"] = "AWAITING REVIEW"
    set_state(lab.session, lab.study, "closed")
    assert "Add 1" not in lab.me.press("Check now").text
    overrule(lab.session, first.row(lab.session), "exclude")
    assert "restarts the study" in lab.me.get(f"{STUDY}/prolific").press("Add 1 place").text
    form = lab.me.form("Add for £2.00")
    assert "Add 1" not in lab.me.post(*form).text
    assert "Nothing more was spent" in lab.me.post(*form).text
    assert (prolific.study["total_available_places"], lab.states()) == (3, ("ACTIVE", "open"))


@on_sqlite
def test_screen_outs_that_run_out_can_be_raised(lab, prolific):
    lab.publish()
    for name in "xy":
        prolific.submit(prolific.study, name, status="SCREENED OUT")
    lab.me.press("Check now").press("Add 2 screen-outs").press("Add for £0.40")
    assert prolific.study["completion_codes"][2]["actions"][0]["slots"] == 4


@on_sqlite
def test_someone_in_two_studies_at_prolific_is_approved_in_one(lab, prolific):
    [person] = lab.publish("a")
    person.submission["status"] = "APPROVED"
    lab.me.press("Stop recruiting").follow("make another study at Prolific")
    lab.me.press("Make the draft", devices=["desktop"])
    prolific.submit(prolific.study, "a", person.code)
    assert len(prolific.studies) == 2
    assert "Nobody who has finished" in lab.me.get(f"{STUDY}/recruiters/approve").text


@on_sqlite
def test_a_draft_whose_reply_was_lost_can_be_linked(lab, prolific):
    lab.me.get(f"{STUDY}/prolific").press("Discard the draft").follow("Describe the study")
    assert "not pence" in lab.me.press("Make the draft", reward="150", devices=["mobile"]).text
    prolific.fail("/studies/", 500, after_effect=True)
    assert "link it below" in lab.me.press("Make the draft", reward="1.50", devices=["mobile"]).text
    address = f"https://prolific.example/researcher/workspaces/studies/{prolific.study['id']}?a"
    assert "is linked" in lab.me.press("Link it", prolific_study=address).text
    assert lab.publish("a")[0].code == prolific.code() and len(prolific.studies) == 2


def test_a_double_click_and_a_second_tab_pay_one_bonus(lab):
    lab.publish("a", "b")
    forms = [lab.ask_bonus().form("Pay £2.00") for _ in range(2)]
    assert lab.paid() == []

    def pay(form):
        with Session(lab.app.extensions["engine"]) as session:
            owner, study = accounts.first_researcher(session), session.scalar(select(Study))
            try:
                return paying.pay_bonus(session, owner, study, form[1]["payment"][0])
            except UserError:
                return "refused"

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pay, forms * 2)).count("refused") == 3
    assert "had a bonus already" in lab.ask_bonus().text
    assert lab.paid() == [("a", 75), ("b", 75)]
    lab.ask_bonus(group="named", people="p001, a", further="y", amount="3").press("Pay £4.00")
    assert lab.paid() == [("a", 75), ("a", 300), ("b", 75)]


@on_sqlite
@pytest.mark.parametrize("fault", ["5xx", "time-out", "killed"])
def test_a_bonus_that_took_effect_unseen_is_not_sent_again(lab, prolific, monkeypatch, fault):
    lab.publish("a")
    form, send = lab.ask_bonus().form("Pay £1.00"), api.Prolific.send

    def die_after_paying(self, method, path, **options):
        reply = send(self, method, path, **options)
        if path.endswith("/pay/"):
            raise SystemExit
        return reply

    with monkeypatch.context() as patch:
        if fault == "killed":
            patch.setattr(api.Prolific, "send", die_after_paying)
            with pytest.raises(SystemExit):
                lab.me.post(*form)
        else:
            patch.setattr(outside, "TIMEOUT_SECONDS", 2)
            prolific.fail("/pay/", 502, after_effect=True, delay=3 if fault == "time-out" else 0)
            assert "may have been paid" in lab.me.post(*form).text
            assert "Nothing was" not in lab.me.text
    assert "not sent again" in lab.me.post(*form).text
    assert "is unclear" in lab.ask_bonus(group="named", people="a", further="y").text
    assert "does not list" in lab.me.get(f"{STUDY}/recruiters").press("Check at Prolific").text
    assert lab.paid() == [("a", 75)]
    lab.wait(61)
    lab.me.get(f"{STUDY}/recruiters").press("My Prolific account shows no such payment")
    assert "has paid those" in lab.me.text and "had a bonus" in lab.ask_bonus().text


@on_sqlite
@pytest.mark.parametrize("status", [400, 503])
def test_a_bonus_that_had_no_effect_can_be_paid_anew(lab, prolific, status):
    lab.publish("a")
    prolific.fail("/pay/", status)
    lab.ask_bonus().press("Pay £1.00")
    if status == 503:
        assert "no such payment" not in lab.me.get(f"{STUDY}/recruiters").text
        lab.wait(61)
        lab.me.get(f"{STUDY}/recruiters").press("My Prolific account shows no such payment")
    lab.ask_bonus().press("Pay £1.00")
    assert lab.paid() == [("a", 75)]


def test_a_restored_backup_has_no_token_and_pays_no_bonus_again(lab, tmp_path):
    lab.publish("a")
    url, fields = lab.ask_bonus().form("Pay £1.00")
    back_up(lab.app.extensions["engine"], tmp_path / "backup")
    held = (tmp_path / "backup").read_bytes()
    assert not any(text.encode() in held for text in (TOKEN, "Lilliputian", "203.0.113.77"))
    lab.me.post(url, fields)
    restore(lab.session, tmp_path / "backup", True, tmp_path)
    lab.me = Browser(lab.app).get("/sign-in").press("Sign in", name="first", password=PASSWORD)
    lab.me.get(f"{STUDY}/prolific").press("Connect", api_token=TOKEN)
    fields["csrf_token"] = lab.me.page.select_one("[name=csrf_token]")["value"]
    assert "can be paid in 60 min" in lab.me.post(url, fields).text
    assert "can be paid in 60 min" in lab.ask_bonus().text
    assert lab.paid() == [("a", 75)]
    lab.wait(61)
    assert "out of date" in lab.me.post(url, fields).text
    assert "had a bonus already" in lab.ask_bonus().text


@on_sqlite
def test_a_colleague_cannot_spend(lab, prolific):
    lab.publish("a")
    fields = lab.ask_bonus().form("Pay £1.00")[1] | {"number": 1, "terms": "x", "amount": "1"}
    colleague = Researcher(lab.app, "second")
    lab.me.get(f"{STUDY}/sharing").press("Share", colleague="second")
    fields["csrf_token"] = colleague.page.select_one("[name=csrf_token]")["value"]
    prolific.calls.clear()
    paths = [f"prolific/{end}" for end in ("publish", "places", "resume", "stop", "link")]
    for path in [*paths, "recruiters/approve", "recruiters/bonus", "recruiters/bonus/pay"]:
        colleague.post(f"{STUDY}/{path}", fields | {"prolific_study": "abc"})
        assert "Only first can" in colleague.text, path
    assert "Paste your API token" in colleague.get(f"{STUDY}/prolific/draft").text
    assert "Only the study's owner" in colleague.post(f"{STUDY}/prolific/take-over", fields).text
    assert prolific.calls == []
    with writing(lab.session):  # as if the colleague had made the draft
        link = lab.session.scalar(select(ProlificStudy))
        link.researcher = accounts.known_researcher(lab.session, "second")
    lab.me.get(f"{STUDY}/prolific").press("Take it over").press("Pause")
    assert lab.states() == ("PAUSED", "paused")


@on_sqlite
def test_a_study_that_is_live_at_prolific_is_not_forgotten(lab, prolific):
    prolific.study["status"] = "ACTIVE"
    assert "no longer a draft" in lab.me.get(f"{STUDY}/prolific").press("Discard the draft").text
    set_state(lab.session, lab.study, "closed")
    with pytest.raises(UserError, match="still sending"):
        delete_study(lab.session, lab.study)


@on_sqlite
def test_the_token_is_in_no_page_or_log(lab, prolific, caplog):
    caplog.set_level(logging.DEBUG)
    lab.publish("a")
    prolific.fail("/submissions/", 403, times=2, body={"detail": f"Token {TOKEN} may not"})
    lab.wait()
    seen = lab.me.get(f"{STUDY}/prolific").response.text + lab.me.press("Check now").response.text
    assert seen.count("Token [token] may not") == 2
    lab.me.get(f"{STUDY}/prolific").press("Replace the token", api_token=f"{TOKEN}-mistyped")
    assert "does not accept" in lab.me.text
    seen += lab.me.response.text
    url, form = f"http://localhost{STUDY}/prolific", {"api_token": TOKEN}
    signed_out = Browser(lab.app).client
    seen += signed_out.post(url, data=form, headers={"Referer": url}, follow_redirects=True).text
    assert TOKEN not in seen + caplog.text and "Lilliputian" not in caplog.text


def test_without_a_stand_in_the_tests_have_no_address():
    with pytest.raises(UserError, match="WORDLIKENESS_PROLIFIC_API"):
        api.find_api_root()


@given(st.integers(1, 9_999_999))
def test_money_survives_being_written_in_pounds(cents):
    assert read_money(write_units(cents)) == cents


def test_money_as_typed():
    assert [read_money(t) for t in ("30", "£1.5", "0,07", ".29")] == [3000, 150, 7, 29]
    for typed in ("", "0", "-1", "1,000", "1.505", "1e3", "nan", "75p"):
        with pytest.raises(UserError):
            read_money(typed)


@on_sqlite
def test_a_pilots_own_pages_lead_to_where_it_is_paid(lab):
    lab.publish("a")
    set_pilot_aside(lab.session, lab.study)
    assert "Pay people" in lab.me.get(f"{STUDY}-pilot/prolific").text
    lab.me.get(f"{STUDY}-pilot/recruiters").follow("Approve at Prolific")
    lab.me.press("Approve and pay £1.50")
    assert lab.paid() == [("a", 150)]


def test_the_front_page_asks_for_payment_until_it_is_made(lab):
    lab.publish("a", "b")
    lab.wait()
    assert "Awaiting approval at Prolific: 2." in lab.me.get(STUDY).text
    lab.me.follow("Pay people").follow("Approve at Prolific").press("Approve and pay £3.00")
    assert lab.paid() == [("a", 150), ("b", 150)]
    lab.wait()
    assert lab.me.get(STUDY).follow("See the results").status == 200


def test_someone_who_finished_late_is_owed_until_they_have_the_reward(lab):
    def read_list():
        return [(row["pay"], row["bonuses"]) for row in lab.me.csv(f"{STUDY}/export/payment.csv")]

    lab.publish("a", "b")[1].submission["status"] = "TIMED-OUT"
    lab.ask_bonus(amount="3").press("Pay £8.00")  # for everyone, so it is not the reward
    assert read_list() == [("yes", "3.00"), ("check: finished but timed out", "3.00")]
    lab.me.get(f"{STUDY}/recruiters").press("Pay them by bonus")
    assert "had a bonus already" in lab.me.text
    lab.me.press("See the sum", further="y").press("Pay £2.00")
    assert "£4.50" in lab.me.text and "after timing out" not in lab.me.text
    assert read_list() == [("yes", "3.00"), ("paid already", "4.50")]
    assert lab.paid() == [("a", 300), ("b", 150), ("b", 300)]


def test_a_screened_out_person_is_owed_until_their_bonus_is_sent(lab, prolific):
    def read_advice():
        lab.wait()
        return [payment.advice for payment in list_payments(lab.session, lab.study)]

    lab.publish()
    submissions = []
    for name in "ab":
        person = Person(lab.app, query=f"?PROLIFIC_PID={name}").consent()
        person.press("Continue", proficiency="low")
        submissions.append(prolific.submit(prolific.study, name, person.code))
    assert read_advice() == ["yes: screen-out payment"] * 2
    lab.ask_bonus(group="named", people="a").press("Pay £1.00")
    assert read_advice() == ["paid by bonus: ask them to return it", "yes: screen-out payment"]
    for submission in submissions:
        submission["status"] = "RETURNED"
    assert read_advice() == ["paid already", "check: screened out and returned, with no bonus"]
    prolific.fail("/pay/", 502, after_effect=True)
    lab.ask_bonus(group="screened_out").press("Pay £1.00")
    assert read_advice() == ["paid already", "check: their bonus is unclear"]
    assert lab.paid() == [("a", 75), ("b", 75)]


@on_sqlite
@pytest.mark.parametrize("texts", [{}, {"consent": "Write to [your name]."}])
def test_nothing_is_published_with_placeholder_consent(lab, texts):
    form = lab.me.form("Publish for £4.40")
    change_study(lab.session, lab.study, texts=texts)
    assert "Nothing was published. The consent text" in lab.me.post(*form).text
    assert lab.states() == ("UNPUBLISHED", "draft")
