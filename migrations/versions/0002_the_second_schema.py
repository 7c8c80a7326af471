"""The second schema."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _request_jobs()
    _record_sign_ins()
    _keep_recipes()
    _forget_untouched_learner_settings()
    _record_playback()
    _decode_recordings()
    _describe_uploads()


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


def _record_playback() -> None:
    for column in (
        sa.Column("version", sa.Integer(), nullable=False, server_default="1"),
        sa.Column("seconds", sa.Double()),
        sa.Column("loudness", sa.Double()),
        sa.Column("levelled", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("fingerprint", sa.Text()),
        sa.Column("problem", sa.Text()),
    ):
        op.add_column("recording", column)
    op.add_column("response", sa.Column("recordings", sa.Text()))
    recording = sa.ForeignKey("recording.id", ondelete="CASCADE")
    op.create_table(
        "replaced_recording",
        sa.Column("recording_id", sa.Integer(), recording, primary_key=True),
        sa.Column("version", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("media_type", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("replaced_at", sa.DateTime(), nullable=False),
        sa.Column("answers_count", sa.Boolean(), nullable=False),
    )
    participant = sa.ForeignKey("participant.id", ondelete="CASCADE")
    op.create_table(
        "playback",
        sa.Column("participant_id", sa.Integer(), participant, primary_key=True),
        sa.Column("trial_number", sa.Integer(), primary_key=True),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("started", "heard", "failed")),
    )


def _decode_recordings() -> None:
    """Give each stored file the form that an upload now gets, or note why it has none."""
    names = ("id", "media_type", "seconds", "loudness", "fingerprint", "problem")
    table = sa.table("recording", sa.column("content", sa.LargeBinary()), *map(sa.column, names))
    connection = op.get_bind()
    for found in connection.scalars(sa.select(table.c.id)).all():
        # Imported here: a server that has nothing to convert loads no av.
        from wordlikeness.readers import sound

        this = table.c.id == found
        try:
            decoded = sound.read_sound(connection.scalar(sa.select(table.c.content).where(this)))
        except sound.TooLong:
            continue  # it was allowed, and is served as it was
        except sound.UserError as error:
            connection.execute(table.update().where(this).values(problem=str(error)))
            continue
        content = sound.write_wav(decoded)
        converted = {
            "content": content,
            "media_type": "audio/wav",
            "seconds": decoded.seconds,
            "loudness": decoded.loudness,
            "fingerprint": hashlib.sha256(content).hexdigest(),
        }
        connection.execute(table.update().where(this).values(converted))


def _describe_uploads() -> None:
    op.add_column("study", sa.Column("import_details", sa.JSON()))
