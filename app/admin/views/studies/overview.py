"""The list of one's studies, the ways to start another, and each study's front page."""

from flask import Blueprint, abort, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.seen import list_seen
from wordlikeness.db.stored_studies import main_study_of, studies_of
from wordlikeness.db.tables import Study
from wordlikeness.design.study_file import BUNDLED, bundled_study
from wordlikeness.launch.next_step import choose_next_step, read_situation
from wordlikeness.participants.progress import count_places, count_statuses
from wordlikeness.studies.manage import create_study, free_slug
from wordlikeness.studies.simulation import simulate
from wordlikeness.web.database import db

pages = Blueprint("studies", __name__)


@pages.get("/")
def index() -> ResponseReturnValue:
    studies = db().scalars(studies_of(g.researcher).order_by(Study.id.desc())).all()
    return render_template(
        "admin/studies/overview.html",
        studies=[(study, count_places(db(), study)) for study in studies],
    )


@pages.get("/studies/<slug>")
def show(study: Study) -> ResponseReturnValue:
    """The study's front page: where it stands, and the one next step."""
    return render_template(
        "admin/studies/front_page.html",
        step=choose_next_step(read_situation(db(), study, list_seen(study))),
        places=count_places(db(), study),
        statuses=count_statuses(db(), study),
        main_study=main_study_of(db(), study),
    )


@pages.post("/paper/<name>")
@once
def replicate(name: str) -> ResponseReturnValue:
    study = _make_bundled(name, name)
    message = "The study is ready. Read its consent text, then open it."
    return redirect_with_message(message, url_for(".show", slug=study.slug))


@pages.post("/paper/<name>/demonstration")
@once
def demonstrate(name: str) -> ResponseReturnValue:
    study = _make_bundled(name, f"demo-{name.removeprefix('daland2011-')}")
    simulate(db(), study)
    return redirect(url_for("admin.scores.index", slug=study.slug), 303)


def _make_bundled(name: str, slug: str) -> Study:
    if name not in BUNDLED:
        abort(404)
    return create_study(db(), free_slug(db(), slug), bundled_study(name), g.researcher)
