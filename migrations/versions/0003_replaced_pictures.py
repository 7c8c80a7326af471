"""Pictures that were replaced while their study ran."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "replaced_picture",
        sa.Column("study_id", sa.Integer(), primary_key=True),
        sa.Column("version", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("answers_count", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["study_id", "version"],
            ["past_version.study_id", "past_version.number"],
            ondelete="CASCADE",
            onupdate="CASCADE",
        ),
    )
