"""The second schema."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _request_jobs()
    _record_sign_ins()
    _keep_recipes()
    _forget_untouched_learner_settings()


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


def _keep_recipes() -> None:
    op.add_column("calculation", sa.Column("recipe", sa.JSON()))


def _forget_untouched_learner_settings() -> None:
    # Saving a lexicon also saved the learner's folded-away fields as they stood. Those follow the
    # defaults from now on. Whoever changed one of them saw the rest, so then all of them stay.
    untouched = {
        "size": 400,
        "longest": 3,
        "accuracy": [0.001, 0.01, 0.1, 0.2, 0.3],
        "complements": False,
        "variance": 1.0,
        "generality": "segments",
    }
    for name in ("study", "calculation"):
        table = sa.table(name, sa.column("id"), sa.column("model_options", sa.JSON()))
        for row_id, options in op.get_bind().execute(sa.select(table)).all():
            if options.get("learner") == untouched:
                changed = table.update().where(table.c.id == row_id)
                op.execute(changed.values(model_options=options | {"learner": {}}))
