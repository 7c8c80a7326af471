"""Restoring a backup under a running server."""

import os
from pathlib import Path

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from wordlikeness.db.backup import count_missing_answers, lock_all_tables
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Secret, Study
from wordlikeness.models.errors import UserError
from wordlikeness.studies.removals import restore_backup


def restore_while_serving(
    session: Session, file: Path, answers_given_up: int, safe_folder: Path
) -> str:
    """Restore, unless it takes away more answers than the researcher has agreed to give up."""
    with writing(session):
        lock_all_tables(session)
        if (missing := count_missing_answers(session, file)) > answers_given_up:
            raise UserError(
                f"Nothing was restored: answers are still arriving, and the backup now lacks "
                f"{missing:,}. Pause the study and let people finish, or confirm again."
            )
        cookie_key = session.get_one(Secret, "cookies").value
        states = dict(session.execute(select(Study.slug, Study.state)).all())
        summary = restore_backup(session, file, True, safe_folder)
        # The running processes have this key, and one that starts later must find the same.
        session.merge(Secret(name="cookies", value=cookie_key))
        # A study that has stopped since must not take people again unasked.
        running = select(Study.slug, Study.state).where(Study.state.in_(["open", "paused"]))
        for slug, restored in session.execute(running).all():
            state = "closed" if states.get(slug) == "closed" else "paused"
            if states.get(slug) != "open" and state != restored:
                session.execute(update(Study).filter_by(slug=slug).values(state=state))
                summary += f" {slug} was {restored} in the backup, and is {state}."
    # The dashboard knows backups by name, not by folder.
    return summary.replace(str(file), file.name).replace(f"{safe_folder}{os.sep}", "")
