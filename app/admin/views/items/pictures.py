"""Pictures for trials and texts: uploaded together, and matched by file name."""

from flask import Blueprint, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.pictures import PicturesForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.tables import Study
from wordlikeness.studies.picture_edits import store_pictures
from wordlikeness.studies.pictures import PICTURE_TYPE, match_pictures, pictures_of
from wordlikeness.web.database import db

pages = Blueprint("pictures", __name__, url_prefix="/studies/<slug>/pictures")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    form = PicturesForm()
    if form.validate_on_submit():
        with form.errors_shown(form.files):
            store_pictures(db(), study, [(file.filename, file.read()) for file in form.files.data])
            return redirect_with_message("Saved.", url_for(".index"))
    return render_template(
        "admin/items/pictures.html",
        form=form,
        stored=pictures_of(db(), study),
        matched=match_pictures(db(), study, g.definition),
    )


@pages.get("/file")
def view(study: Study) -> ResponseReturnValue:
    picture = pictures_of(db(), study).get(request.args.get("name", "")) or abort(404)
    return picture.content, {"Content-Type": PICTURE_TYPE}
