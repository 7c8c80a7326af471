"""Who saw which wording, in a study that was edited after people had begun."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, and_, select
from sqlalchemy.orm import Session

from wordlikeness.analysis.phrases import counted
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Consent, Participant, Response, StoredTrial, Study
from wordlikeness.db.versions import definitions_of
from wordlikeness.design.definition import Block
from wordlikeness.design.wording import Part, wording_of
from wordlikeness.participants.standing import label_of

CONSENT, INSTRUCTIONS, QUESTION = (Part("text", n) for n in ("consent", "instructions", "question"))
MOST_PARTS_NAMED = 3


@dataclass
class Wording:
    part: Part
    text: str
    versions: list[int] = field(default_factory=list)  # those that had it
    participants: list[str] = field(default_factory=list)  # the labels of those who answered it


@dataclass(frozen=True)
class Rewording:
    """A block whose answers were not all given to the same question, instructions and items."""

    column: str  # of the responses, which holds their versions
    alike: list[tuple[int, ...]]  # the versions of each wording, the earliest first
    answers: list[int]  # to each wording
    parts: list[Part]  # those that differ

    def find(self, version: int) -> tuple[int, ...]:
        """The versions that have the wording of this one. Empty if nobody answered it."""
        return next((versions for versions in self.alike if version in versions), ())

    def describe(self, kept: tuple[int, ...]) -> str:
        """What changed, and whether all the versions are pooled or only some are `kept`."""
        changed = ", ".join(map(str, self.parts[:MOST_PARTS_NAMED]))
        if more := len(self.parts[MOST_PARTS_NAMED:]):
            changed += f" and {more:,} more"
        shares = " and ".join(
            f"{counted(answers, 'answer')} to version {' or '.join(map(str, versions))}"
            for versions, answers in zip(self.alike, self.answers, strict=True)
            if versions == kept or not kept
        )
        use = "have only" if kept else "pool"
        return f"The study was reworded while it ran ({changed}). These results {use} {shares}."


def find_rewording(
    session: Session, study: Study, block: Block, column: str, answers: Mapping[int, int]
) -> Rewording | None:
    """`answers` counts the block's in each version. None if they all had one wording."""
    parts = [
        Part("prompt", block.name) if block.prompt else QUESTION,
        INSTRUCTIONS,
        Part("instructions", block.name),
        *(Part("item", item.name) for item in definition_of(study).items_in(block)),
    ]
    definitions, by_texts = definitions_of(session, study), defaultdict(list)
    for version in sorted(answers):
        wording = wording_of(definitions[version])
        # An empty prompt leaves the study's question in its place.
        asked = wording[Part("prompt", block.name)] or wording[QUESTION]
        by_texts[asked, *(wording[part] for part in parts[1:])].append(version)
    if len(by_texts) < 2:
        return None
    return Rewording(
        column,
        [tuple(versions) for versions in by_texts.values()],
        [sum(answers[version] for version in versions) for versions in by_texts.values()],
        [part for part, *texts in zip(parts, *by_texts, strict=True) if len(set(texts)) > 1],
    )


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
    for part, version, person in _list_parts_answered(session, who, edited):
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


def _list_parts_answered(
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
