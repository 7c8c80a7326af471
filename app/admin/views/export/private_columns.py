"""Which columns of an uploaded study are held back from results and downloads."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.uploaded import PrivacyForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.tables import Study
from wordlikeness.studies.uploaded import UploadedData, set_privacy
from wordlikeness.web.database import db

pages = Blueprint("private_columns", __name__, url_prefix="/studies/<slug>/private-columns")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    form = PrivacyForm()
    if form.validate_on_submit():
        with form.errors_shown():
            set_privacy(db(), study, form.privacy)
            return redirect_with_message("The private columns are saved.", url_for(".index"))
    form.offer_columns(UploadedData(study).reasons)
    return render_template("admin/export/private_columns.html", form=form)
