"""A study, its versions, lists and media, and the analyses asked of it."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wordlikeness.db.tables.accounts import Researcher
from wordlikeness.db.tables.base import Base, now, part_of
from wordlikeness.db.tables.modelling import StoredLexicon
from wordlikeness.design.blocks import MAIN
from wordlikeness.design.parts import KEY_SEPARATOR
from wordlikeness.design.presentation import Trial

# Where a study's judgements come from: real people here, simulated ones, or an uploaded file.
# An `unfinished` one is being written or deleted, and nobody sees it: see `studies.pieces`.
Source = Literal["survey", "demonstration", "responses", "scores", "unfinished"]
StudyState = Literal["draft", "open", "paused", "closed"]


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

    study_id: Mapped[int] = part_of("study", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    study_file: Mapped[str] = mapped_column(deferred=True)
    fingerprint: Mapped[str]
    replaced_at: Mapped[datetime] = mapped_column(default=now)


class Pilot(Base):
    """Marks a study as the pilot of another: it holds the participants who were set aside."""

    __tablename__ = "pilot"

    study_id: Mapped[int] = part_of("study", primary_key=True)
    main_study_id: Mapped[int] = part_of("study", index=True)


class Share(Base):
    __tablename__ = "share"
    study_id: Mapped[int] = part_of("study", primary_key=True)
    researcher_id: Mapped[int] = part_of("researcher", primary_key=True)


class Recording(Base):
    __tablename__ = "recording"
    __table_args__ = (UniqueConstraint("study_id", "name"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = part_of("study")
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
    recording_id: Mapped[int] = part_of("recording", primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    media_type: Mapped[str]
    content: Mapped[bytes] = mapped_column(deferred=True)
    replaced_at: Mapped[datetime] = mapped_column(default=now)
    answers_count: Mapped[bool] = mapped_column(default=False)  # whether they enter the results


class Picture(Base):
    """As it is served: see `readers.picture`."""

    __tablename__ = "picture"
    study_id: Mapped[int] = part_of("study", primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)  # the file's, in NFC, without its ending
    content: Mapped[bytes] = mapped_column(deferred=True)
    width: Mapped[int]
    height: Mapped[int]


class StoredTrial(Base):
    """Lists are stored, so that an upgrade never changes a running study."""

    __tablename__ = "trial"
    study_id: Mapped[int] = part_of("study", primary_key=True)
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
        cells = (self.first, self.second, self.check_index, self.block, self.group, self.options)
        return plan_trial(self.kind, *cells)


def plan_trial(
    kind: Literal["practice", "main", "filler", "check"],
    first: str,
    second: str | None,
    check_index: int | None,
    block: str,
    group: str,
    options: str,
) -> Trial:
    """The trial that these cells of a `StoredTrial` stand for."""
    stimuli = (first,) if second is None else (first, second)
    keys = tuple(options.split(KEY_SEPARATOR)) if options else ()
    return Trial(kind, stimuli, check_index, block, group, keys)


class Regression(Base):
    """A regression that a researcher asked for. Its result is a job's."""

    __tablename__ = "regression"
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = part_of("study", index=True)
    specification: Mapped[dict[str, Any]]


class Plan(Base):
    """What a researcher undertook to do, as registered. A later plan is a further row."""

    __tablename__ = "plan"
    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = part_of("study", index=True)
    made_at: Mapped[datetime]
    document: Mapped[str] = mapped_column(deferred=True)  # the download, which never changes
    study_file: Mapped[str] = mapped_column(deferred=True)
    participants: Mapped[int]
    regressions: Mapped[list[dict[str, Any]]] = mapped_column(JSON)  # their specifications
    begun: Mapped[int]  # how many had begun the task by then
    begun_were_pilot: Mapped[bool] = mapped_column(default=False)  # and were later set aside
