"""A study's rules for leaving people out: background, same answers, checks, accuracy and pace."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of, read_lists
from wordlikeness.db.tables import Participant, Response, StoredTrial, Study
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.design.definition import Question, StudyDefinition
from wordlikeness.design.parts import MISSED, UNHEARD
from wordlikeness.design.presentation import Trial, find_right_answer

Answered = Sequence[tuple[Trial, str]]

# How each kind of rule words its reason, which is all that is stored of it.
KINDS_OF_RULE = {
    "a background answer": r" is “",
    "trials that could not be played": r"could not play \d+ of",
    "giving the same answer too often": r"answered (the same|“.*”) on \d+ of",
    "too few right answers": r"was right on \d+ of",
    "failed attention checks": r"failed \d+ of \d+ attention",
    "answering too fast": r"took [\d.]+ seconds a trial",
}


def list_kinds_of_rule(broken_rule: str) -> list[str]:
    """What someone was left out for, without their own answers or figures."""
    return [kind for kind, wording in KINDS_OF_RULE.items() if re.search(wording, broken_rule)]


def find_unaccepted(definition: StudyDefinition, background: Mapping[str, str]) -> list[Question]:
    """The background questions whose answers the study does not accept."""
    return [
        question
        for question in definition.background
        if (question.when == "before" or question.name in background)
        and not question.accepts(background.get(question.name, ""))
    ]


def word_background_reason(question: Question, background: Mapping[str, str]) -> str:
    return f"{question.name} is “{background.get(question.name) or 'not given'}”"


def apply_rules(
    session: Session, participants: Sequence[Participant], definition: StudyDefinition
) -> None:
    """Record which of their study's rules, if any, these finished participants have broken."""
    given = select(Response.participant_id, Response.trial_number, Response.answer).where(
        Response.participant_id.in_([each.id for each in participants])
    )
    answers = {(who, number): answer for who, number, answer in session.execute(given)}
    numbers = {each.list_number for each in participants if each.list_number}
    lists = read_lists(session, participants[0].study, numbers)
    for participant in participants:
        assert participant.list_number
        trials = enumerate(lists[participant.list_number], 1)
        answered = [(trial, answers[participant.id, number]) for number, trial in trials]
        asked = definition_as_asked(session, participant)
        reasons = _list_broken_rules(definition, asked, participant, answered)
        participant.broken_rule = "; ".join(reasons) or None


def _list_broken_rules(
    definition: StudyDefinition,
    asked: StudyDefinition,
    participant: Participant,
    answered: Answered,
) -> list[str]:
    assert participant.started_at and participant.finished_at
    rules, background = definition.rules, participant.background or {}
    reasons = [word_background_reason(q, background) for q in find_unaccepted(asked, background)]

    main = [(trial, answer) for trial, answer in answered if trial.kind == "main"]
    with_media = {block.name for block in definition.blocks if block.audio or block.picture}
    sounded = [answer for trial, answer in main if trial.block in with_media]
    if 2 * sounded.count(UNHEARD) > len(sounded):
        reasons.append(f"could not play {sounded.count(UNHEARD)} of {len(sounded)} trials")
    else:
        heard = [(trial, answer) for trial, answer in main if answer != UNHEARD]
        reasons += [*_same_answer_reasons(definition, heard), *_accuracy_reasons(definition, heard)]

    checks = [_fails(definition, *pair) for pair in answered if pair[0].kind == "check"]
    if 0 < rules.limit_failed_checks(len(checks)) <= sum(checks):
        reasons.append(f"failed {sum(checks)} of {len(checks)} attention checks")

    ended_at = participant.task_ended_at or participant.finished_at
    pace = (ended_at - participant.started_at).total_seconds() / len(answered)
    if rules.seconds_per_trial and pace < rules.seconds_per_trial:
        reasons.append(f"took {pace:.2f} seconds a trial")
    return reasons


def _same_answer_reasons(definition: StudyDefinition, main: Answered) -> Iterator[str]:
    rules = definition.rules
    for block in definition.analysed_blocks:
        given = Counter(a for trial, a in main if trial.block == block.name and a != MISSED)
        if not given or not rules.same_answer_share:
            continue
        answer = given.most_common(1)[0][0]
        if rules.same_answer:
            answer = block.task.read_key(rules.same_answer, ()) or ""
        if given[answer] / given.total() > rules.same_answer_share:
            # The reason is published, and free text is not.
            what = "the same" if block.task.is_free_text else f"“{answer}”"
            where = f" in the block “{block.name}”" if definition.names_blocks else ""
            yield f"answered {what} on {given[answer]} of {given.total()} trials{where}"


def _accuracy_reasons(definition: StudyDefinition, main: Answered) -> Iterator[str]:
    """A missed deadline counts as wrong."""
    if not definition.rules.accuracy:
        return
    tasks = {block.name: block.task for block in definition.accuracy_blocks}
    right = [
        tasks[trial.block].is_right(answer, find_right_answer(definition, trial) or "")
        for trial, answer in main
        if trial.block in tasks
    ]
    if right and sum(right) / len(right) < definition.rules.accuracy:
        yield f"was right on {sum(right)} of {len(right)} trials"


def count_failed_checks(session: Session, study: Study) -> dict[int, int]:
    """By participant id, for everyone who has answered an attention check."""
    definition = definition_of(study)
    if not definition.checks:
        return {}
    on_their_list = and_(
        StoredTrial.study_id == Participant.study_id,
        StoredTrial.list_number == Participant.list_number,
    )
    their_answer = and_(
        Response.participant_id == Participant.id, Response.trial_number == StoredTrial.number
    )
    failed: Counter[int] = Counter()
    for participant_id, trial, answer in session.execute(
        select(Participant.id, StoredTrial, Response.answer)
        .select_from(Participant)
        .join(StoredTrial, on_their_list)
        .join(Response, their_answer)
        .where(Participant.study_id == study.id, StoredTrial.check_index.is_not(None))
    ):
        failed[participant_id] += _fails(definition, trial.planned, answer)
    return dict(failed)


def _fails(definition: StudyDefinition, trial: Trial, answer: str) -> bool:
    assert trial.check is not None
    block = definition.block_named(trial.block)
    accepted = block.checks[trial.check].accept
    return answer != UNHEARD and not block.judge(answer, accepted, trial.stimuli)
