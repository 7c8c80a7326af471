"""Background work."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wordlikeness.db.tables.base import Base, now, part_of

JobState = Literal["waiting", "running", "done", "failed"]


class Job(Base):
    """Background work and its result. It runs only while a `JobRequest` wants it."""

    __tablename__ = "job"
    key: Mapped[str] = mapped_column(primary_key=True)  # of all that the result is computed from
    function: Mapped[str]
    arguments: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    # Set if the result rests on participants' answers, so that a withdrawal can remove it.
    study_id: Mapped[int | None] = part_of("study", index=True)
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
    study_id: Mapped[int | None] = part_of("study")
    calculation_id: Mapped[int | None] = part_of("calculation")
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
