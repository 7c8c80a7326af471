"""The second schema."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _request_jobs()
    _record_sign_ins()


def _request_jobs() -> None:
    # These jobs name functions that have moved, and their results have changed since. A job holds
    # nothing of its own: each is asked for anew by the page that shows it.
    op.execute("DELETE FROM job")
    for queue_table in ("huey_task", "huey_schedule", "huey_kv", "huey_counter"):
        op.execute(f"DROP TABLE IF EXISTS {queue_table}")
    op.add_column("job", sa.Column("slow", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "job_request",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("study_id", sa.Integer(), sa.ForeignKey("study.id", ondelete="CASCADE")),
        sa.Column(
            "calculation_id", sa.Integer(), sa.ForeignKey("calculation.id", ondelete="CASCADE")
        ),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column(
            "key",
            sa.Text(),
            sa.ForeignKey("job.key", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("cancelled", sa.Boolean(), nullable=False),
        sa.UniqueConstraint("study_id", "purpose"),
        sa.UniqueConstraint("calculation_id", "purpose"),
    )


def _record_sign_ins() -> None:
    op.create_table(
        "sign_in",
        sa.Column("key_hash", sa.Text(), primary_key=True),
        sa.Column(
            "researcher_id",
            sa.Integer(),
            sa.ForeignKey("researcher.id", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
    )
    with op.batch_alter_table("researcher") as researcher:
        researcher.drop_constraint("uq_researcher_sign_in_key", type_="unique")
        researcher.drop_column("sign_in_key")
