"""Pictures that participants may have seen, and that are no longer shown."""

from sqlalchemy import ForeignKeyConstraint
from sqlalchemy.orm import Mapped, mapped_column

from wordlikeness.db.tables.base import Base


class ReplacedPicture(Base):
    """It belongs to the study's last version that showed it, and moves to a pilot with that."""

    __tablename__ = "replaced_picture"
    __table_args__ = (
        ForeignKeyConstraint(
            ["study_id", "version"],
            ["past_version.study_id", "past_version.number"],
            ondelete="CASCADE",
            onupdate="CASCADE",
        ),
    )
    study_id: Mapped[int] = mapped_column(primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes] = mapped_column(deferred=True)
    answers_count: Mapped[bool] = mapped_column(default=False)  # whether they enter the results
