"""What is done to a study as a whole: sharing, copying, erasing its IDs and deleting it."""

from flask import Blueprint, abort, g, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.base import ErasureForm, Form
from wordlikeness.admin.forms.studies import DeleteStudyForm, ShareForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.stored_studies import main_study_of
from wordlikeness.db.tables import Study
from wordlikeness.studies import erasure, manage, sharing
from wordlikeness.web.database import db

pages = Blueprint("sharing", __name__, url_prefix="/studies/<slug>/sharing")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    form = ShareForm()
    if form.is_submitted():
        _require_owner(study)
    if form.validate_on_submit():
        with form.errors_shown(form.colleague):
            sharing.share_study(db(), study, form.colleague.data)
            return redirect_with_message("The study is shared.", url_for(".index"))
    return _draw_page(study, share=form)


@pages.post("/remove/<id:researcher_id>")
def remove(study: Study, researcher_id: int) -> ResponseReturnValue:
    _require_owner(study)
    sharing.stop_sharing(db(), study, researcher_id)
    return redirect_with_message("The study is no longer shared with them.", url_for(".index"))


@pages.post("/copy")
@once
def copy(study: Study) -> ResponseReturnValue:
    slug = manage.copy_study(db(), study, g.researcher).slug
    return redirect_with_message(
        "This is the copy. It has no participants.", url_for("admin.studies.show", slug=slug)
    )


@pages.post("/erase-ids")
def erase_ids(study: Study) -> ResponseReturnValue:
    form = ErasureForm()
    if form.validate():
        with form.errors_shown():
            erasure.erase_recruiter_ids(db(), study)
            message = "Recruiter IDs and completion codes are erased."
            return redirect_with_message(message, url_for(".index"))
    return _draw_page(study, erase=form)


@pages.post("/delete")
def delete(study: Study) -> ResponseReturnValue:
    _require_owner(study)
    form = DeleteStudyForm(study.slug)
    if form.validate():
        with form.errors_shown():
            manage.delete_study(db(), study)
            return redirect_with_message("The study is deleted.", url_for("admin.studies.index"))
    return _draw_page(study, delete=form)


def _draw_page(study: Study, **sent: Form) -> ResponseReturnValue:
    forms = {"share": ShareForm(), "erase": ErasureForm(), "delete": DeleteStudyForm(study.slug)}
    return render_template(
        "admin/export/sharing.html",
        colleagues=sharing.colleagues_in(db(), study),
        main_study=main_study_of(db(), study),
        **(forms | sent),
    )


def _require_owner(study: Study) -> None:
    if study.owner_id != g.researcher.id:
        abort(403, "Only the study's owner can do this.")
