"""What is known of Prolific's studies and payments, and of SONA's credits."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from wordlikeness.db.tables.accounts import Researcher
from wordlikeness.db.tables.base import Base, now, part_of
from wordlikeness.db.tables.studies import Study


class ProlificToken(Base):
    """It can spend all that its account holds, so it is in no backup and only its owner uses it."""

    __tablename__ = "prolific_token"
    researcher_id: Mapped[int] = part_of("researcher", primary_key=True)
    token: Mapped[str]
    email: Mapped[str]
    currency: Mapped[str]


class ProlificStudy(Base):
    """A study at Prolific that sends people to one of ours, as it was last seen."""

    __tablename__ = "prolific_study"
    id: Mapped[str] = mapped_column(primary_key=True)  # Prolific's
    study_id: Mapped[int] = part_of("study", index=True)
    researcher_id: Mapped[int] = part_of("researcher")  # whose token runs it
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
    prolific_study_id: Mapped[str] = part_of("prolific_study", index=True)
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
    participant_id: Mapped[int] = part_of("participant", primary_key=True)
    attempts: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime | None]  # None: granted, or given up
    problem: Mapped[str] = mapped_column(default="")
