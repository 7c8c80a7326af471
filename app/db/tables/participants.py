"""Places, the people in them, and their answers."""

from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, Text, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wordlikeness.db.tables.base import Base, now, part_of
from wordlikeness.db.tables.studies import Study

TimeProblem = Literal["untimed", "hidden", "reloaded"]  # untimed: there was no JavaScript


class Slot(Base):
    """A place for one usable participant."""

    __tablename__ = "slot"
    __table_args__ = (
        UniqueConstraint("study_id", "number"),
        Index(None, "study_id", "filled", "number"),
    )
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = part_of("study")
    number: Mapped[int]  # the order of handing out
    list_number: Mapped[int]
    # Whether someone is counted in it, so that allocation need not look at the finished.
    filled: Mapped[bool] = mapped_column(default=False)


class Consent(Base):
    """Each wording that the consent page has had."""

    __tablename__ = "consent"
    __table_args__ = (UniqueConstraint("study_id", "fingerprint"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = part_of("study")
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
    study_id: Mapped[int] = part_of("study")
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

    participant_id: Mapped[int] = part_of("participant", primary_key=True)
    researcher_id: Mapped[int] = part_of("researcher")


class Removal(Base):
    """A withdrawal or an erasure, kept apart from its study so that no restore undoes it."""

    __tablename__ = "removal"

    study_created_at: Mapped[datetime] = mapped_column(primary_key=True)  # IDs are reused
    who: Mapped[str] = mapped_column(primary_key=True)  # a number, or an uploaded person's label
    how: Mapped[str] = mapped_column(primary_key=True)


class Response(Base):
    __tablename__ = "response"
    __table_args__ = ({"sqlite_with_rowid": False},)
    participant_id: Mapped[int] = part_of("participant", primary_key=True)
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
    participant_id: Mapped[int] = part_of("participant", primary_key=True)
    trial_number: Mapped[int] = mapped_column(primary_key=True)
    started: Mapped[int]
    heard: Mapped[int]  # to the end
    failed: Mapped[int]
