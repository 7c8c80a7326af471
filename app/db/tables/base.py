"""What every table shares. Times are UTC."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column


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


def part_of(table: str, **options: Any) -> Any:
    """A reference to the row without which this one means nothing."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)
