"""The second schema."""

import hashlib
import tomllib
from collections import Counter
from typing import Any

import sqlalchemy as sa
from alembic import op

from wordlikeness.models.errors import UserError

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _request_jobs()
    _record_sign_ins()
    _record_removals()
    _keep_recipes()
    _keep_orthographies()
    _keep_notes_on_reading()
    _move_learner_settings()
    _record_playback()
    _decode_recordings()
    _describe_uploads()
    _extend_participants()
    _keep_attention_checks_off()
    _finish_the_fully_answered()
    _seat_surplus_finishers()
    _record_versions()
    _record_pilots_and_previews()
    _record_sent_forms()
    _record_blocks()
    _record_prolific()
    _record_sona_credits()
    _record_coding()
    _keep_plans()
    _keep_pictures()
    _record_last_questions()
    _index_the_unfinished()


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


def _keep_orthographies() -> None:
    op.add_column("lexicon", sa.Column("orthography_name", sa.Text()))
    op.add_column("lexicon", sa.Column("orthography_file", sa.LargeBinary()))


def _keep_recipes() -> None:
    op.add_column("calculation", sa.Column("recipe", sa.JSON()))


def _keep_notes_on_reading() -> None:
    op.add_column("calculation", sa.Column("notes", sa.Text()))


def _move_learner_settings() -> None:
    # They join the other families' settings.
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
            learner, constraints = options.pop("learner", {}), options.pop("constraints", [])
            chosen = {} if learner == untouched else learner
            if constraints:
                chosen["constraints"] = constraints
            if chosen:
                options["settings"] = options.get("settings", {}) | {"hw": chosen}
            op.execute(table.update().where(table.c.id == row_id).values(model_options=options))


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
        except UserError as error:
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


def _extend_participants() -> None:
    op.add_column("participant", sa.Column("id_digest", sa.Text()))
    op.add_column("participant", sa.Column("revising_visit", sa.Text()))
    op.add_column("participant", sa.Column("cut_off", sa.Boolean()))
    op.create_index("ix_participant_id_digest", "participant", ["id_digest"])
    op.execute("UPDATE participant SET slot_id = NULL WHERE withdrawal = 'erased'")
    op.execute(
        "UPDATE participant SET recruiter_status = "
        "replace(replace(recruiter_status, '-', ' '), 'TIMED OUT', 'TIMED-OUT')"
    )


def _run(statement: str, **values: Any) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _keep_attention_checks_off() -> None:
    # No rule used to mean no exclusion. Where people have finished under that, an upgrade must not
    # change who is analysed.
    for study_id, text in _run(
        "SELECT id, study_file FROM study WHERE id IN (SELECT study_id FROM participant "
        "WHERE number IS NOT NULL AND trials > 0 AND answered = trials)"
    ).all():
        fields = tomllib.loads(text)
        if not fields.get("checks") or "failed_checks" in fields.get("rules", {}):
            continue
        rule = "\n[rules]\nfailed_checks = 0\n"
        changed = text.replace("\n[rules]\n", rule, 1) if "rules" in fields else text + rule
        _run(
            "UPDATE study SET study_file = :text, fingerprint = :fingerprint WHERE id = :id",
            text=changed,
            fingerprint=hashlib.sha256(changed.encode()).hexdigest(),
            id=study_id,
        )


def _finish_the_fully_answered() -> None:
    # They finished at their last answer, and are judged by the rules as they stood in schema 0001.
    waiting = sa.text(
        "SELECT participant.id, study_file, background, started_at, active_at FROM participant "
        "JOIN study ON study.id = study_id WHERE number IS NOT NULL AND finished_at IS NULL "
        "AND trials > 0 AND answered = trials"
    ).columns(background=sa.JSON(), started_at=sa.DateTime(), active_at=sa.DateTime())
    for person in op.get_bind().execute(waiting).all():
        answers = _run(
            "SELECT kind, check_index, answer FROM participant p "
            "JOIN trial t ON t.study_id = p.study_id AND t.list_number = p.list_number "
            "JOIN response r ON r.participant_id = p.id AND r.trial_number = t.number "
            "WHERE p.id = :id",
            id=person.id,
        ).all()
        _run(
            "UPDATE participant SET finished_at = active_at, broken_rule = :rule WHERE id = :id",
            rule="; ".join(_find_broken_rules(person, answers)) or None,
            id=person.id,
        )


def _find_broken_rules(person: Any, answers: Any) -> list[str]:
    study = tomllib.loads(person.study_file)
    rules, checks, given = study.get("rules", {}), study.get("checks", []), person.background or {}
    reasons = [
        f"{question['name']} is “{given.get(question['name']) or 'not given'}”"
        for question in study.get("background", [])
        if question.get("accept") and given.get(question["name"]) not in question["accept"]
    ]
    main = Counter(row.answer for row in answers if row.kind == "main")
    answer = rules.get("same_answer") or main.most_common(1)[0][0]
    if main[answer] / main.total() > rules.get("same_answer_share", 1):
        reasons.append(f"answered “{answer}” on {main[answer]} of {main.total()} trials")
    failed = sum(
        row.answer not in checks[row.check_index]["accept"]
        for row in answers
        if row.kind == "check"
    )
    if 0 < rules.get("failed_checks", 0) <= failed:
        reasons.append(f"failed {failed} of {len(checks)} attention checks")
    pace = (person.active_at - person.started_at).total_seconds() / len(answers)
    if pace < rules.get("seconds_per_trial", 0):
        reasons.append(f"took {pace:.2f} seconds a trial")
    return reasons


def _seat_surplus_finishers() -> None:
    for person in _run(
        "SELECT id, study_id, list_number, slot_id FROM participant "
        "WHERE slot_id IS NOT NULL AND finished_at IS NOT NULL AND NOT counted "
        "AND withdrawal IS NULL "
        "AND (verdict = 'include' OR (verdict IS NULL AND broken_rule IS NULL)) "
        "ORDER BY finished_at, id"
    ).all():
        slot = _run(
            "SELECT id FROM slot WHERE study_id = :study_id AND list_number = :list_number "
            "AND NOT filled ORDER BY id <> :slot_id, number LIMIT 1",
            **person._asdict(),
        ).scalar()
        if slot is not None:
            _run("UPDATE slot SET filled = true WHERE id = :slot", slot=slot)
            seat = "UPDATE participant SET slot_id = :slot, counted = true WHERE id = :id"
            _run(seat, slot=slot, id=person.id)


def _record_versions() -> None:
    # Earlier wordings were not kept, so the one that stands now is version 1 for everybody.
    for table, column in [
        ("study", "version"),
        ("response", "version"),
        ("participant", "background_version"),
        ("participant", "instructions_version"),
    ]:
        op.add_column(table, sa.Column(column, sa.Integer(), nullable=False, server_default="1"))
    op.create_table(
        "past_version",
        _reference("study_id", "study", primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("study_file", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("replaced_at", sa.DateTime(), nullable=False),
    )


def _record_pilots_and_previews() -> None:
    op.create_table(
        "pilot",
        _reference("study_id", "study", primary_key=True),
        _reference("main_study_id", "study", index=True),
    )
    op.create_table(
        "preview",
        _reference("participant_id", "participant", primary_key=True),
        _reference("researcher_id", "researcher"),
    )


def _record_blocks() -> None:
    for name, default in [("block", "main"), ("group", ""), ("options", "")]:
        op.add_column("trial", sa.Column(name, sa.Text(), nullable=False, server_default=default))
    op.add_column("response", sa.Column("time_problem", sa.Text()))


def _record_sent_forms() -> None:
    op.create_table(
        "sent_form",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("sent_at", sa.DateTime(), nullable=False),
        sa.Column("led_to", sa.Text()),
        sa.Column("message", sa.Text(), nullable=False),
    )


def _record_prolific() -> None:
    op.create_table(
        "prolific_token",
        _reference("researcher_id", "researcher", primary_key=True),
        *_required(sa.Text(), "token", "email", "currency"),
    )
    op.create_table(
        "prolific_study",
        sa.Column("id", sa.Text(), primary_key=True),
        _reference("study_id", "study", index=True),
        _reference("researcher_id", "researcher"),
        *_required(sa.Text(), "workspace", "currency", "status", "problem"),
        *_required(sa.Integer(), "reward", "places", "places_taken", "unsettled"),
        *_required(sa.DateTime(), "created_at", "checked_at"),
        sa.Column("screen_outs_left", sa.Integer()),
        sa.Column("closing", sa.Boolean(), nullable=False),
        sa.Column("record_from", sa.DateTime()),
    )
    at_prolific = sa.ForeignKey("prolific_study.id", ondelete="CASCADE")
    op.create_table(
        "bonus_payment",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("prolific_study_id", sa.Text(), at_prolific, nullable=False, index=True),
        sa.Column("state", sa.Text(), nullable=False),
        *_required(sa.Integer(), "each", "total"),
        sa.Column("earlier", sa.JSON(), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
    )


def _record_sona_credits() -> None:
    op.create_table(
        "sona_credit",
        _reference("participant_id", "participant", primary_key=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("problem", sa.Text(), nullable=False),
    )


def _keep_plans() -> None:
    op.create_table(
        "plan",
        sa.Column("id", sa.Integer(), primary_key=True),
        _reference("study_id", "study", index=True),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        *_required(sa.Text(), "document", "study_file"),
        *_required(sa.Integer(), "participants", "begun"),
        sa.Column("regressions", sa.JSON(), nullable=False),
        sa.Column("begun_were_pilot", sa.Boolean(), nullable=False),
    )


def _record_coding() -> None:
    op.add_column("study", sa.Column("coding", sa.JSON()))


def _keep_pictures() -> None:
    op.create_table(
        "picture",
        _reference("study_id", "study", primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        *_required(sa.LargeBinary(), "content"),
        *_required(sa.Integer(), "width", "height"),
    )


def _record_last_questions() -> None:
    op.add_column("participant", sa.Column("after_version", sa.Integer()))
    op.add_column("participant", sa.Column("task_ended_at", sa.DateTime()))


def _required(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _reference(name: str, table: str, **options: bool) -> sa.Column[int]:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), parent, nullable=False, **options)  # type: ignore[arg-type]


def _record_removals() -> None:
    op.create_table(
        "removal",
        sa.Column("study_created_at", sa.DateTime(), primary_key=True),
        sa.Column("who", sa.Text(), primary_key=True),
        sa.Column("how", sa.Text(), primary_key=True),
    )


def _index_the_unfinished() -> None:
    unfinished = sa.text("finished_at IS NULL")
    op.create_index(
        "ix_participant_unfinished",
        "participant",
        ["study_id", "finished_at"],
        sqlite_where=unfinished,
        postgresql_where=unfinished,
    )
