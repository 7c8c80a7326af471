"""What is done to a study as a whole: sharing, copying, erasing its IDs and deleting it."""

from flask import Blueprint, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.db.tables import Study
from wordlikeness.models.errors import UserError
from wordlikeness.studies import erasure, manage, sharing
from wordlikeness.web.database import db

pages = Blueprint("sharing", __name__, url_prefix="/studies/<slug>/sharing")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    if request.method == "POST":
        _owner_only(study)
        with problems_shown():
            sharing.share_study(db(), study, request.form["colleague"])
            return redirect_with_message("The study is shared.", url_for(".index"))
    return render_template(
        "admin/export/sharing.html", colleagues=sharing.colleagues_in(db(), study)
    )


@pages.post("/remove/<int(max=999999999):researcher_id>")
def remove(study: Study, researcher_id: int) -> ResponseReturnValue:
    _owner_only(study)
    sharing.stop_sharing(db(), study, researcher_id)
    return redirect_with_message("The study is no longer shared with them.", url_for(".index"))


@pages.post("/copy")
def copy(study: Study) -> ResponseReturnValue:
    slug = manage.copy_study(db(), study, g.researcher).slug
    return redirect_with_message(
        "This is the copy. It has no participants.", url_for("admin.studies.show", slug=slug)
    )


@pages.post("/erase-ids")
def erase_ids(study: Study) -> ResponseReturnValue:
    if "sure" not in request.form:
        raise UserError("Tick the box to confirm: erasing cannot be undone.")
    erasure.erase_recruiter_ids(db(), study)
    return redirect_with_message(
        "Recruiter IDs and completion codes are erased.", url_for(".index")
    )


@pages.post("/delete")
def delete(study: Study) -> ResponseReturnValue:
    _owner_only(study)
    if request.form.get("short_name", "").strip() != study.slug:
        raise UserError(f"To delete the study, type its short name, {study.slug}.")
    manage.delete_study(db(), study)
    return redirect_with_message("The study is deleted.", url_for("admin.studies.index"))


def _owner_only(study: Study) -> None:
    if study.owner_id != g.researcher.id:
        abort(403, "Only the study's owner can do this.")
