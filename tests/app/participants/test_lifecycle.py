"""The state machine, under random orders of events, against a record that the test keeps itself."""

import itertools
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from tests.actors import PROFICIENCY, open_study
from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Slot
from wordlikeness.participants import answers, background, entry, lifecycle, recruits
from wordlikeness.participants.allocation import hand_out_list
from wordlikeness.participants.answers import Answer, Submission, read_responses
from wordlikeness.participants.exits import find_own_exit
from wordlikeness.participants.visit import find_visit, make_limited_token
from wordlikeness.recruiting.payment import list_payments
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.erasure import erase_participant
from wordlikeness.studies.manage import set_state

TRIALS = (1, 2)
PROLIFIC = {"name": "Prolific", "parameter": "PROLIFIC_PID", "exits": {"completed": "DONE"}}
EVENTS = ["arrive", "complete", "answer"] * 3 + ["offline", "reconnect", "second_device"] * 2
EVENTS += ["screen_out", "start", "read", "press_finish", "idle", "withdraw", "erase", "exclude"]
EVENTS += ["include", "paused", "closed", "open", "open", "add_place"]
EVENTS += ["last_questions"] * 3
NOTICED = {"name": "noticed", "label": "Notice anything?", "when": "after"}
slugs = (f"study{number}" for number in itertools.count())


@dataclass
class Human:
    id: int
    tokens: list
    saved: dict = field(default_factory=dict)
    queue: list = field(default_factory=list)
    did_task: bool = False
    finished: int = 0  # the moment
    screened_out: bool = False
    gone: str = ""
    excluded: bool = False


class World:
    def __init__(self, session, layout, asks_after):
        self.asks_after = asks_after
        self.session, self.humans, self.clock, self.state = session, [], 0, "open"
        self.study = open_study(
            session,
            slug=next(slugs),
            items=[{"name": "blick"}, {"name": "bnick"}],
            design={"kind": "every_item", "orders": 1},
            participants=2,
            groups=["a", "b"] if asks_after else [],
            layout=layout,
            recruiters=[PROLIFIC],
            background=[PROFICIENCY | {"otherwise": "screen_out"}, *[NOTICED][:asks_after]],
        )

    def happen(self, event, who, choice):
        self.clock += 1
        if event in ("open", "paused", "closed"):
            set_state(self.session, self.study, event)
            self.state = event
        elif event == "add_place":
            wanted = definition_of(self.study).participants
            change_study(self.session, self.study, participants=wanted + 1)
        elif event in ("arrive", "read", "screen_out"):
            self.arrive(event)
        elif self.humans and (human := self.humans[who % len(self.humans)]).gone != "erased":
            getattr(self, event)(human, choice)

    def arrive(self, event):
        recruit = recruits.Recruit(definition_of(self.study).recruiters[0], f"id{self.clock}")
        [row] = entry.admit(self.session, self.study.id, [entry.Arrival(entry.new_link(), recruit)])
        if isinstance(row, str):
            return
        assert self.state == "open"
        human = Human(row.id, [row.link], screened_out=event == "screen_out")
        self.humans.append(human)
        level = "low" if human.screened_out else "native"
        background.record_background(self.session, row, {"proficiency": level})
        if event == "arrive":
            self.start(human, 0)

    def row(self, human):
        return self.session.get(Participant, human.id)

    def send(self, human, token, answer, sequence, queued=False):
        submissions = [Submission(token, [answer], sequence, queued)]
        outcomes = answers.save_ordinary_answers(self.session, submissions)
        if outcomes == ["left"]:
            outcomes = answers.save_answers(self.session, self.study.id, submissions)
        if outcomes == ["saved"]:
            human.saved[answer.trial_number] = answer.answer
            if len(human.saved) == len(TRIALS):
                human.did_task = True
                if not self.asks_after:
                    human.finished = human.finished or self.clock
        elif self.row(human).trials and not human.gone and answer.trial_number not in human.saved:
            assert self.state == "closed" and not queued, "a first answer was turned down"

    def start(self, human, _):
        if find_visit(self.session, human.tokens[0]).step == "instructions":
            assert hand_out_list(self.session, self.row(human)) != "closed"

    def answer(self, human, choice):
        token = human.tokens[choice % len(human.tokens)]
        self.send(human, token, Answer(TRIALS[choice // 2 % 2], str(choice + 1)), self.clock)

    def complete(self, human, choice):
        for number in TRIALS:
            self.send(human, human.tokens[-1], Answer(number, str(choice + 1)), self.clock)

    def last_questions(self, human, choice):
        replies = background.LastReplies(human.id, {"noticed": str(choice)})
        background.record_last_questions(self.session, self.study.id, [replies])
        if human.did_task and not human.gone:
            human.finished = human.finished or self.clock

    def offline(self, human, choice):
        answer = Answer(TRIALS[choice % 2], str(choice + 1))
        human.queue.append((human.tokens[-1], answer, self.clock))

    def reconnect(self, human, _):
        while human.queue:
            self.send(human, *human.queue.pop(0), queued=True)

    def second_device(self, human, _):
        human.tokens.append(make_limited_token(self.row(human)))

    def press_finish(self, human, _):
        lifecycle.end_revision(self.session, self.row(human))

    def idle(self, human, _):
        with writing(self.session):
            self.row(human).active_at -= timedelta(minutes=31)

    def withdraw(self, human, _):
        lifecycle.withdraw(self.session, self.row(human), "withdrew")
        human.gone = "withdrew"

    def erase(self, human, _):
        erase_participant(self.session, self.row(human))
        human.gone, human.saved = "erased", {}

    def exclude(self, human, _):
        lifecycle.overrule(self.session, self.row(human), "exclude")
        human.excluded = True

    def include(self, human, _):
        lifecycle.overrule(self.session, self.row(human), None)
        human.excluded = False

    def check(self):
        self.session.rollback()
        slots = self.session.scalars(select(Slot).filter_by(study_id=self.study.id)).all()
        advice = {p.person.id: p.advice for p in list_payments(self.session, self.study)}
        rows = {human.id: self.row(human) for human in self.humans}
        for human in self.humans:
            row = rows[human.id]
            stored = {n: r.answer for n, r in read_responses(self.session, row).items()}
            assert stored == human.saved
            way_out = find_own_exit(row, definition_of(self.study), "id")
            owed = bool(human.finished or human.screened_out)
            assert advice[human.id].startswith("yes") == owed
            assert (way_out.code == "DONE") == bool(human.finished)
            assert way_out.code or not owed
            if human.did_task and not human.finished and not human.gone:
                assert advice[human.id] == "check: did the task but not the last questions"
                assert lifecycle.find_step(row, definition_of(self.study), "other") == "questions"
        usable = [h for h in self.humans if h.finished and not h.gone and not h.excluded]
        places, first = Counter(slot.list_number for slot in slots), []
        for human in sorted(usable, key=lambda human: human.finished):
            places[rows[human.id].list_number] -= 1
            if places[rows[human.id].list_number] >= 0:
                first.append(human)
        counted = [row for row in rows.values() if row.counted]
        assert {row.id for row in counted} == {human.id for human in first}
        assert Counter(row.slot_id for row in counted) == {s.id: 1 for s in slots if s.filled}


def story(*events):
    return [(name, int(who or 0), 0) for name, _, who in (e.partition(" ") for e in events)]


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["page", "trial"])
@pytest.mark.parametrize("asks_after", [False, True], ids=["plain", "groups-and-questions"])
@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.sampled_from(EVENTS), st.integers(0, 4), st.integers(0, 3)),
        min_size=15,
        max_size=30,
    )
)
# A pauses, D leaves, a replacement takes A's place and finishes, then A finishes.
@example(story("arrive", "arrive", "idle 0", "arrive", "idle 1", "complete 2", "complete 0"))
@example(story("arrive", "arrive", "arrive", "complete 0", "complete 1", "complete 2", "add_place"))
@example(story("read", "paused", "start", "offline", "closed", "reconnect", "complete", "erase"))
# A leaves at the last questions and is replaced, but comes back to a closed study.
@example(
    story(
        *("arrive", "arrive", "complete 0", "idle 0", "arrive", "complete 2", "last_questions 2"),
        *("closed", "last_questions 0", "last_questions 1"),
    )
)
def test_three_things_hold_after_any_order_of_events(session, layout, asks_after, events):
    world = World(session, layout, asks_after)
    for event in events:
        world.happen(*event)
        world.check()
