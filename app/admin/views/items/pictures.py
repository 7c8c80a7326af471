"""Pictures for trials and texts: uploaded together, and matched by file name."""

from flask import Blueprint, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.pictures import PicturesForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.tables import ReplacedPicture, Study
from wordlikeness.design.media import PICTURE_ENDINGS
from wordlikeness.design.parts import quote_names
from wordlikeness.studies.file_names import match_file_names
from wordlikeness.studies.picture_edits import set_answers_counted, store_pictures
from wordlikeness.studies.pictures import PICTURE_TYPE, match_pictures, pictures_of
from wordlikeness.studies.seeing import find_answers_to_replaced, list_replaced_pictures
from wordlikeness.web.database import db

pages = Blueprint("pictures", __name__, url_prefix="/studies/<slug>/pictures")
REPLACED = "/replaced/<int(max=99999):version>"


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    form = PicturesForm()
    if form.validate_on_submit():
        with form.errors_shown(form.files):
            chosen, wanted = form.files.data, match_pictures(db(), study, g.definition)
            names = match_file_names([file.filename for file in chosen], wanted, PICTURE_ENDINGS)
            files = [(names.renamed.get(f.filename, f.filename), f.read()) for f in chosen]
            message = " ".join(["Saved.", *names.remarks])
            if replaced := store_pictures(db(), study, files):
                message += f" Earlier answers to {quote_names(replaced)} leave the results."
            return redirect_with_message(message, url_for(".index"))
    return render_template(
        "admin/items/pictures.html",
        form=form,
        stored=pictures_of(db(), study),
        matched=match_pictures(db(), study, g.definition),
        replaced=find_answers_to_replaced(db(), study),
    )


@pages.get("/file")
def view(study: Study) -> ResponseReturnValue:
    picture = pictures_of(db(), study).get(request.args.get("name", "")) or abort(404)
    return picture.content, {"Content-Type": PICTURE_TYPE}


@pages.get(REPLACED)
def view_replaced(study: Study, version: int) -> ResponseReturnValue:
    return _load_replaced(study, version).content, {"Content-Type": PICTURE_TYPE}


@pages.post(f"{REPLACED}/<any(count, omit):decision>")
def decide_on_answers(study: Study, version: int, decision: str) -> ResponseReturnValue:
    set_answers_counted(db(), _load_replaced(study, version), counted=decision == "count")
    outcome = "count in" if decision == "count" else "are left out of"
    return redirect_with_message(f"Those answers {outcome} the results.", url_for(".index"))


def _load_replaced(study: Study, version: int) -> ReplacedPicture:
    wanted = (version, request.args.get("name"))
    replaced = list_replaced_pictures(db(), study)
    return next((old for old in replaced if (old.version, old.name) == wanted), None) or abort(404)
