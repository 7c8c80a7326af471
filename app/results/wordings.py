"""Who saw which wording, in a study that was edited after people had begun."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Consent, Participant, Response, StoredTrial, Study
from wordlikeness.db.versions import definitions_of
from wordlikeness.design.wording import Part, wording_of
from wordlikeness.participants.standing import label_of

CONSENT, INSTRUCTIONS, QUESTION = (Part("text", n) for n in ("consent", "instructions", "question"))


@dataclass
class Wording:
    part: Part
    text: str
    versions: list[int] = field(default_factory=list)  # those that had it
    participants: list[str] = field(default_factory=list)  # the labels of those who answered it


def changed_wordings(session: Session, study: Study, who: ColumnElement[bool]) -> list[Wording]:
    """Each wording that `who` answered, of every part where that was not always the present one.

    The parts are those that people answer: the consent, the instructions, the question, each
    block's instructions and prompt, the background questions and the items. Someone who reloaded
    a page can be under two wordings.
    """
    versions = {n: wording_of(found) for n, found in definitions_of(session, study).items()}
    present = versions[study.version]
    edited = {part for v in versions.values() for part in v if v[part] != present.get(part)}
    seen: dict[tuple[Part, str], set[int]] = defaultdict(set)
    consents = select(Participant.id, Consent.text).join(Participant.consent).where(who)
    for person, text in session.execute(consents.order_by(Consent.id)):
        seen[CONSENT, text].add(person)
    for part, version, person in _sightings(session, who, edited):
        seen[part, versions[version][part]].add(person)

    changed = {part for part, text in seen if text != present.get(part)}
    if not changed:
        return []
    people = session.scalars(select(Participant).where(who)).all()
    labels = {person.id: (person.number, label_of(person)) for person in people}
    wordings = [
        Wording(
            part,
            text,
            [number for number, version in versions.items() if version.get(part) == text],
            [label for _, label in sorted(labels[person] for person in saw_it)],
        )
        for (part, text), saw_it in seen.items()
        if part in changed
    ]
    order = {part: place for place, part in enumerate(present)}
    return sorted(wordings, key=lambda wording: (order.get(wording.part, -1), wording.versions))


def _sightings(
    session: Session, who: ColumnElement[bool], parts: set[Part]
) -> Iterator[tuple[Part, int, int]]:
    """Which of `parts` was answered, in which version, by which participant."""
    if not parts:
        return
    questions = [part for part in parts if part.kind == "background"]
    for person in session.scalars(select(Participant).where(who)):
        if person.list_number is not None and INSTRUCTIONS in parts:
            yield INSTRUCTIONS, person.instructions_version, person.id
        for part in questions:
            if part.name in (person.background or {}):
                last = {each.name for each in definition_of(person.study).questions("after")}
                version = person.after_version if part.name in last else None
                yield part, version or person.background_version, person.id
    answers = select(Response.version, Participant.id).join(Participant).where(who)
    if QUESTION in parts:
        for version, participant_id in session.execute(answers.distinct()):
            yield QUESTION, version, participant_id
    its_trial = and_(
        StoredTrial.study_id == Participant.study_id,
        StoredTrial.list_number == Participant.list_number,
        StoredTrial.number == Response.trial_number,
    )
    for part in parts:
        if part.kind in ("prompt", "instructions"):
            in_block = answers.join(StoredTrial, its_trial).where(StoredTrial.block == part.name)
            for version, participant_id in session.execute(in_block.distinct()):
                yield part, version, participant_id
    if items := {part.name for part in parts if part.kind == "item"}:
        trials = answers.add_columns(StoredTrial.first, StoredTrial.second)
        for version, participant_id, *stimuli in session.execute(
            trials.join(StoredTrial, its_trial)
        ):
            for name in items.intersection(stimuli):
                yield Part("item", name), version, participant_id
