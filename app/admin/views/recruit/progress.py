"""Opening and closing a study, previewing it, and watching its lists fill."""

from flask import Blueprint, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.previews import PreviewForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.stored_studies import main_study_of
from wordlikeness.db.tables import Study, StudyState
from wordlikeness.participants import progress
from wordlikeness.studies.hearing import find_sound_trouble
from wordlikeness.studies.manage import set_state
from wordlikeness.studies.previews import preview_part, preview_study
from wordlikeness.web.database import db

pages = Blueprint("progress", __name__, url_prefix="/studies/<slug>")


@pages.get("/progress")
def index(study: Study) -> ResponseReturnValue:
    return _draw_progress(study, PreviewForm(g.definition))


def _draw_progress(study: Study, form: PreviewForm) -> str:
    return render_template(
        "admin/recruit/progress.html",
        form=form,
        places=progress.count_places(db(), study),
        trouble=find_sound_trouble(db(), study),
        lists=progress.list_progress(db(), study),
        main_study=main_study_of(db(), study),
        statuses=progress.count_statuses(db(), study),
    )


@pages.post("/state/<any(open, paused, closed):state>")
def change_state(study: Study, state: StudyState) -> ResponseReturnValue:
    set_state(db(), study, state)
    return redirect_with_message(f"The study is {state}.", url_for(".index"))


@pages.post("/preview")
def preview(study: Study) -> ResponseReturnValue:
    link = preview_study(db(), study, g.researcher).link
    return redirect(url_for("survey.show", token=link), 303)


@pages.post("/preview/part")
def jump(study: Study) -> ResponseReturnValue:
    form = PreviewForm(g.definition)
    if form.validate():
        with form.errors_shown():
            start = (form.block.data, form.group.data, form.list_number.data)
            link = preview_part(db(), study, g.researcher, *start).link
            return redirect(url_for("survey.show", token=link), 303)
    return _draw_progress(study, form)
