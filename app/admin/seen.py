"""Which results a researcher has read since signing in. A study's next step goes on from there."""

from flask import session

from wordlikeness.db.tables import Study
from wordlikeness.launch.next_step import read_situation
from wordlikeness.web.database import db

MOST_REMEMBERED = 12  # they travel in a cookie


def list_seen(study: Study) -> list[str]:
    return [page for slug, page in session.get("seen", []) if slug == study.slug]


def mark_seen(study: Study, page: str) -> None:
    """A look at the results while answers are still coming in does not count."""
    if page not in list_seen(study) and read_situation(db(), study).has_ended:
        session["seen"] = [*session.get("seen", []), (study.slug, page)][-MOST_REMEMBERED:]
