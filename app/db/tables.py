"""Every table. Times are UTC. Changing one needs a migration: see docs/architecture.md."""

from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    ForeignKey,
    Index,
    MetaData,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from wordlikeness.design.blocks import MAIN
from wordlikeness.design.parts import KEY_SEPARATOR
from wordlikeness.design.presentation import Trial

# Where a study's judgements come from: real people here, simulated ones, or an uploaded file.
# An `unfinished` one is still being written, and nobody sees it: see `studies.pieces`.
Source = Literal["survey", "demonstration", "responses", "scores", "unfinished"]
StudyState = Literal["draft", "open", "paused", "closed"]
TimeProblem = Literal["untimed", "hidden", "reloaded"]  # untimed: there was no JavaScript
JobState = Literal["waiting", "running", "done", "failed"]


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


class Base(DeclarativeBase):
    # Named constraints, so that a later migration can refer to them on either database.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {str: Text, dict[str, Any]: JSON, dict[str, str]: JSON}  # noqa: RUF012


def _part_of(table: str, **options: Any) -> Any:
    """A reference to the row without which this one means nothing."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class Secret(Base):
    __tablename__ = "secret"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Researcher(Base):
    """An account. Until its one-time link has been used it has no name and no password."""

    __tablename__ = "researcher"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str | None] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    link_hash: Mapped[str | None] = mapped_column(unique=True)
    link_expires_at: Mapped[datetime | None]


class SignIn(Base):
    """One browser's sign-in. Its cookie is worth nothing once this row is gone."""

    __tablename__ = "sign_in"

    key_hash: Mapped[str] = mapped_column(primary_key=True)
    researcher_id: Mapped[int] = _part_of("researcher")
    expires_at: Mapped[datetime]


class SignInAttempt(Base):
    __tablename__ = "sign_in_attempt"
    id: Mapped[int] = mapped_column(primary_key=True)
    name_hash: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now, index=True)


class StoredLexicon(Base):
    """A researcher's lexicon and feature chart, as the files that were uploaded."""

    __tablename__ = "lexicon"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("researcher.id"))
    name: Mapped[str]
    lexicon_file: Mapped[bytes] = mapped_column(deferred=True)  # empty for a ready language
    chart_name: Mapped[str | None]
    chart_file: Mapped[bytes | None] = mapped_column(deferred=True)
    orthography_name: Mapped[str | None]
    orthography_file: Mapped[bytes | None] = mapped_column(deferred=True)
    options: Mapped[dict[str, Any]] = mapped_column(default=dict)  # how to read them
    fingerprint: Mapped[str]  # of the files and the options
    created_at: Mapped[datetime] = mapped_column(default=now)


class Upload(Base):
    """A file kept between two steps of a form."""

    __tablename__ = "upload"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = _part_of("researcher")
    name: Mapped[str]
    content: Mapped[bytes] = mapped_column(deferred=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Study(Base):
    __tablename__ = "study"
    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("researcher.id"))
    source: Mapped[Source] = mapped_column(Text, default="survey")
    state: Mapped[StudyState] = mapped_column(Text, default="draft")
    title: Mapped[str]  # the study file's, repeated so that listing studies parses none
    study_file: Mapped[str] = mapped_column(deferred=True)
    fingerprint: Mapped[str]  # of the study file
    version: Mapped[int] = mapped_column(default=1)  # of the wording; see `PastVersion`
    created_at: Mapped[datetime] = mapped_column(default=now)
    participants_numbered: Mapped[int] = mapped_column(default=0)  # a number is never reused
    declined: Mapped[int] = mapped_column(default=0)  # all that is kept of those who decline
    include_surplus: Mapped[bool] = mapped_column(default=False)
    # For the sources `responses` and `scores`: the tidy table, as CSV.
    imported: Mapped[str | None] = mapped_column(deferred=True)
    # Their people and private columns: see `studies.uploaded.Details`.
    import_details: Mapped[dict[str, Any] | None] = mapped_column(
        JSON(none_as_null=True), deferred=True
    )
    lexicon_id: Mapped[int | None] = mapped_column(ForeignKey("lexicon.id"))  # None: English
    model_options: Mapped[dict[str, Any]] = mapped_column(default=dict)
    outside_predictions: Mapped[str | None] = mapped_column(deferred=True)  # as CSV
    # The categories of typed answers, and which are released: see `studies.coding.Coding`.
    coding: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)

    owner: Mapped[Researcher] = relationship()
    lexicon: Mapped[StoredLexicon | None] = relationship()


class PastVersion(Base):
    """A study's definition as it last stood, before a wording that people had seen was changed."""

    __tablename__ = "past_version"

    study_id: Mapped[int] = _part_of("study", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    study_file: Mapped[str] = mapped_column(deferred=True)
    fingerprint: Mapped[str]
    replaced_at: Mapped[datetime] = mapped_column(default=now)


class Pilot(Base):
    """Marks a study as the pilot of another: it holds the participants who were set aside."""

    __tablename__ = "pilot"

    study_id: Mapped[int] = _part_of("study", primary_key=True)
    main_study_id: Mapped[int] = _part_of("study", index=True)


class SentForm(Base):
    """A form that makes something, and where it led, so that sending it again makes no second."""

    __tablename__ = "sent_form"

    key: Mapped[str] = mapped_column(primary_key=True)
    sent_at: Mapped[datetime] = mapped_column(default=now)
    led_to: Mapped[str | None]  # None while it is being dealt with
    message: Mapped[str] = mapped_column(default="")


class Calculation(Base):
    """Words that a researcher gave the calculator."""

    __tablename__ = "calculation"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = _part_of("researcher")
    name: Mapped[str]
    items: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
    lexicon_id: Mapped[int | None] = _part_of("lexicon")  # None: English
    model_options: Mapped[dict[str, Any]] = mapped_column(default=dict)
    recipe: Mapped[dict[str, Any] | None] = mapped_column(JSON, deferred=True)  # of the workshop
    notes: Mapped[str | None]  # on how the words were read
    created_at: Mapped[datetime] = mapped_column(default=now)

    lexicon: Mapped[StoredLexicon | None] = relationship()


class Share(Base):
    __tablename__ = "share"
    study_id: Mapped[int] = _part_of("study", primary_key=True)
    researcher_id: Mapped[int] = _part_of("researcher", primary_key=True)


class Recording(Base):
    __tablename__ = "recording"
    __table_args__ = (UniqueConstraint("study_id", "name"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _part_of("study")
    name: Mapped[str]  # the file's, in NFC
    media_type: Mapped[str]
    content: Mapped[bytes] = mapped_column(deferred=True)
    version: Mapped[int] = mapped_column(default=1)  # rises when it is replaced in a running study
    seconds: Mapped[float | None]
    loudness: Mapped[float | None]  # None: silent
    levelled: Mapped[bool] = mapped_column(default=False)
    fingerprint: Mapped[str | None]  # of the sound as uploaded, before any levelling
    problem: Mapped[str | None]  # why a file that was stored without being decoded is not served


class ReplacedRecording(Base):
    """A version of a recording that participants may have heard."""

    __tablename__ = "replaced_recording"
    recording_id: Mapped[int] = _part_of("recording", primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    media_type: Mapped[str]
    content: Mapped[bytes] = mapped_column(deferred=True)
    replaced_at: Mapped[datetime] = mapped_column(default=now)
    answers_count: Mapped[bool] = mapped_column(default=False)  # whether they enter the results


class Picture(Base):
    """As it is served: see `readers.picture`."""

    __tablename__ = "picture"
    study_id: Mapped[int] = _part_of("study", primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)  # the file's, in NFC, without its ending
    content: Mapped[bytes] = mapped_column(deferred=True)
    width: Mapped[int]
    height: Mapped[int]


class StoredTrial(Base):
    """Lists are stored, so that an upgrade never changes a running study."""

    __tablename__ = "trial"
    study_id: Mapped[int] = _part_of("study", primary_key=True)
    list_number: Mapped[int] = mapped_column(primary_key=True)  # from 1
    number: Mapped[int] = mapped_column(primary_key=True)  # from 1, practice included
    position: Mapped[int]  # from 1, among the list's practice trials or among its others
    kind: Mapped[Literal["practice", "main", "filler", "check"]] = mapped_column(Text)
    first: Mapped[str]  # the only stimulus, or the left one
    second: Mapped[str | None]
    check_index: Mapped[int | None]  # among its block's checks
    block: Mapped[str] = mapped_column(default=MAIN)
    group: Mapped[str] = mapped_column(default="")  # that of its list
    options: Mapped[str] = mapped_column(default="")  # if shuffled, their keys as shown: "b|a"

    @property
    def stimuli(self) -> tuple[str, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def planned(self) -> Trial:
        options = tuple(self.options.split(KEY_SEPARATOR)) if self.options else ()
        return Trial(self.kind, self.stimuli, self.check_index, self.block, self.group, options)


class Slot(Base):
    """A place for one usable participant."""

    __tablename__ = "slot"
    __table_args__ = (
        UniqueConstraint("study_id", "number"),
        Index(None, "study_id", "filled", "number"),
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _part_of("study")
    number: Mapped[int]  # the order of handing out
    list_number: Mapped[int]
    # Whether someone is counted in it, so that allocation need not look at the finished.
    filled: Mapped[bool] = mapped_column(default=False)


class Consent(Base):
    """Each wording that the consent page has had."""

    __tablename__ = "consent"
    __table_args__ = (UniqueConstraint("study_id", "fingerprint"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _part_of("study")
    fingerprint: Mapped[str]
    text: Mapped[str]


class Participant(Base):
    __tablename__ = "participant"
    __table_args__ = (
        UniqueConstraint("study_id", "number"),
        UniqueConstraint("study_id", "recruiter", "recruiter_id"),
        # The database itself refuses a second counted participant in a slot.
        Index(
            "ix_participant_one_counted",
            "slot_id",
            unique=True,
            sqlite_where=text("counted = 1"),
            postgresql_where=text("counted"),
        ),
        Index("ix_participant_answered", "study_id", "answered"),
        # So that allocation need not look at the finished.
        Index(
            "ix_participant_unfinished",
            "study_id",
            "finished_at",
            sqlite_where=text("finished_at IS NULL"),
            postgresql_where=text("finished_at IS NULL"),
        ),
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _part_of("study")
    number: Mapped[int | None]  # None: a preview
    link: Mapped[str] = mapped_column(unique=True)
    resume_link: Mapped[str] = mapped_column(unique=True)
    code: Mapped[str]
    recruiter: Mapped[str | None]
    recruiter_id: Mapped[str | None]
    id_digest: Mapped[str | None] = mapped_column(index=True)  # of an ID that was erased
    recruiter_status: Mapped[str | None]  # from the recruiter's export
    consent_id: Mapped[int | None] = mapped_column(ForeignKey("consent.id"), index=True)
    background: Mapped[dict[str, str] | None] = mapped_column(JSON(none_as_null=True))
    # The study's version on the pages where the background was given and the task was started.
    background_version: Mapped[int] = mapped_column(default=1)
    instructions_version: Mapped[int] = mapped_column(default=1)
    after_version: Mapped[int | None]  # and where the questions after the task were answered
    sound_attempts: Mapped[int] = mapped_column(default=0)
    sound_passed: Mapped[bool] = mapped_column(default=False)
    turned_away: Mapped[Literal["screened_out", "sound_failed"] | None] = mapped_column(Text)

    slot_id: Mapped[int | None] = mapped_column(ForeignKey("slot.id"), index=True)
    list_number: Mapped[int | None]
    trials: Mapped[int] = mapped_column(default=0)  # the length of the list
    answered: Mapped[int] = mapped_column(default=0)

    arrived_at: Mapped[datetime] = mapped_column(default=now)
    started_at: Mapped[datetime | None]  # when the list was handed out
    active_at: Mapped[datetime] = mapped_column(default=now)
    task_ended_at: Mapped[datetime | None]  # the last trial's answer, if questions follow it
    finished_at: Mapped[datetime | None]  # when the last answer was stored
    revising_visit: Mapped[str | None]  # on one page, the visit that may change answers till Finish
    cut_off: Mapped[bool | None]  # at work when the study was closed
    withdrawal: Mapped[Literal["withdrew", "returned", "erased"] | None] = mapped_column(Text)

    broken_rule: Mapped[str | None]  # why the study's rules exclude this person
    verdict: Mapped[Literal["include", "exclude"] | None] = mapped_column(Text)  # overrules them
    verdict_reason: Mapped[str | None]
    counted: Mapped[bool] = mapped_column(default=False)

    study: Mapped[Study] = relationship()
    consent: Mapped[Consent | None] = relationship()


class Preview(Base):
    """Whose preview a participant is."""

    __tablename__ = "preview"

    participant_id: Mapped[int] = _part_of("participant", primary_key=True)
    researcher_id: Mapped[int] = _part_of("researcher")


class Removal(Base):
    """A withdrawal or an erasure, kept apart from its study so that no restore undoes it."""

    __tablename__ = "removal"

    study_created_at: Mapped[datetime] = mapped_column(primary_key=True)  # IDs are reused
    who: Mapped[str] = mapped_column(primary_key=True)  # a number, or an uploaded person's label
    how: Mapped[str] = mapped_column(primary_key=True)


class Response(Base):
    __tablename__ = "response"
    __table_args__ = ({"sqlite_with_rowid": False},)
    participant_id: Mapped[int] = _part_of("participant", primary_key=True)
    trial_number: Mapped[int] = mapped_column(primary_key=True)
    answer: Mapped[str]  # as its task stores it, or else `UNHEARD` or `MISSED`
    version: Mapped[int] = mapped_column(default=1)  # of the study, on the page that was answered
    milliseconds: Mapped[int | None]
    time_problem: Mapped[TimeProblem | None] = mapped_column(Text)  # why its time is not usable
    plays: Mapped[int | None]
    recordings: Mapped[str | None]  # the version heard of each stimulus, as in "1 2"
    sequence: Mapped[int] = mapped_column(BigInteger)  # the later of two answers has the higher
    visit: Mapped[str]  # empty if given through the personal link


class Playback(Base):
    """How often a participant played a trial's recordings, whether or not they have answered."""

    __tablename__ = "playback"
    participant_id: Mapped[int] = _part_of("participant", primary_key=True)
    trial_number: Mapped[int] = mapped_column(primary_key=True)
    started: Mapped[int]
    heard: Mapped[int]  # to the end
    failed: Mapped[int]


class ProlificToken(Base):
    """It can spend all that its account holds, so it is in no backup and only its owner uses it."""

    __tablename__ = "prolific_token"
    researcher_id: Mapped[int] = _part_of("researcher", primary_key=True)
    token: Mapped[str]
    email: Mapped[str]
    currency: Mapped[str]


class ProlificStudy(Base):
    """A study at Prolific that sends people to one of ours, as it was last seen."""

    __tablename__ = "prolific_study"
    id: Mapped[str] = mapped_column(primary_key=True)  # Prolific's
    study_id: Mapped[int] = _part_of("study", index=True)
    researcher_id: Mapped[int] = _part_of("researcher")  # whose token runs it
    created_at: Mapped[datetime] = mapped_column(default=now)
    workspace: Mapped[str] = mapped_column(default="")
    currency: Mapped[str]
    status: Mapped[str] = mapped_column(default="UNPUBLISHED")
    reward: Mapped[int] = mapped_column(default=0)  # in cents or pence
    places: Mapped[int] = mapped_column(default=0)
    places_taken: Mapped[int] = mapped_column(default=0)
    unsettled: Mapped[int] = mapped_column(default=0)  # submissions under way or awaiting review
    screen_outs_left: Mapped[int | None]  # None: Prolific does not pay them itself
    closing: Mapped[bool] = mapped_column(default=False)  # ours closes when the last has finished
    # Set when bonuses may have been sent that this database does not know of, as after a restore.
    record_from: Mapped[datetime | None]
    checked_at: Mapped[datetime] = mapped_column(default=now)
    problem: Mapped[str] = mapped_column(default="")  # why the last check failed

    study: Mapped[Study] = relationship()
    researcher: Mapped[Researcher] = relationship()


class BonusPayment(Base):
    """One batch of bonuses. It is marked `unclear` before it is sent, and is sent at most once."""

    __tablename__ = "bonus_payment"
    id: Mapped[str] = mapped_column(primary_key=True)  # Prolific's
    prolific_study_id: Mapped[str] = _part_of("prolific_study", index=True)
    state: Mapped[Literal["quoted", "unclear", "sent", "not sent"]] = mapped_column(Text)
    each: Mapped[int]  # in cents or pence
    total: Mapped[int]  # with fees and VAT
    # By participant's row: how many bonuses they had had before this one.
    earlier: Mapped[dict[str, Any]]
    changed_at: Mapped[datetime] = mapped_column(default=now)

    prolific_study: Mapped[ProlificStudy] = relationship()


class SonaCredit(Base):
    """The attempts to have SONA credit a finisher."""

    __tablename__ = "sona_credit"
    participant_id: Mapped[int] = _part_of("participant", primary_key=True)
    attempts: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime | None]  # None: granted, or given up
    problem: Mapped[str] = mapped_column(default="")


class Regression(Base):
    """A regression that a researcher asked for. Its result is a job's."""

    __tablename__ = "regression"
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _part_of("study", index=True)
    specification: Mapped[dict[str, Any]]


class Plan(Base):
    """What a researcher undertook to do, as registered. A later plan is a further row."""

    __tablename__ = "plan"
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _part_of("study", index=True)
    made_at: Mapped[datetime]
    document: Mapped[str] = mapped_column(deferred=True)  # the download, which never changes
    study_file: Mapped[str] = mapped_column(deferred=True)
    participants: Mapped[int]
    regressions: Mapped[list[dict[str, Any]]] = mapped_column(JSON)  # their specifications
    begun: Mapped[int]  # how many had begun the task by then
    begun_were_pilot: Mapped[bool] = mapped_column(default=False)  # and were later set aside


class Job(Base):
    """Background work and its result. It runs only while a `JobRequest` wants it."""

    __tablename__ = "job"
    key: Mapped[str] = mapped_column(primary_key=True)  # of all that the result is computed from
    function: Mapped[str]
    arguments: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    # Set if the result rests on participants' answers, so that a withdrawal can remove it.
    study_id: Mapped[int | None] = _part_of("study", index=True)
    slow: Mapped[bool] = mapped_column(default=False)  # it may take more than a few seconds
    state: Mapped[JobState] = mapped_column(Text, default="waiting", index=True)
    progress: Mapped[float] = mapped_column(default=0.0)
    message: Mapped[str] = mapped_column(default="")
    attempts: Mapped[int] = mapped_column(default=0)
    run: Mapped[str | None]  # names the run under way; any other run's word is ignored
    heartbeat_at: Mapped[datetime] = mapped_column(default=now)
    result: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)


class JobRequest(Base):
    """A study's or a calculation's wish for a job's result. Several can share one job."""

    __tablename__ = "job_request"
    __table_args__ = (
        UniqueConstraint("study_id", "purpose"),
        UniqueConstraint("calculation_id", "purpose"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int | None] = _part_of("study")
    calculation_id: Mapped[int | None] = _part_of("calculation")
    purpose: Mapped[str]  # a new request for it takes the place of the last
    key: Mapped[str] = mapped_column(ForeignKey("job.key", ondelete="CASCADE"), index=True)
    cancelled: Mapped[bool] = mapped_column(default=False)

    job: Mapped[Job] = relationship(lazy="joined", innerjoin=True)

    @property
    def state(self) -> JobState | Literal["cancelled"]:
        return "cancelled" if self.cancelled and self.job.state != "done" else self.job.state

    @property
    def under_way(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def result(self) -> dict[str, Any] | None:
        return self.job.result
