"""Running a study in a lab or in the field: a QR code for phones, and a shared computer."""

import segno
from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import study_link
from wordlikeness.admin.views.account.sign_in import end_session
from wordlikeness.db.tables import Study

pages = Blueprint("in_person", __name__, url_prefix="/studies/<slug>/in-person")


@pages.get("")
def index(study: Study) -> ResponseReturnValue:
    link = study_link(study)
    code = segno.make_qr(link, error="m").svg_data_uri(scale=8, light="white")
    return render_template("admin/recruit/in_person.html", link=link, code=code)


@pages.post("")
def share_computer(study: Study) -> ResponseReturnValue:
    end_session()  # or participants could open the dashboard
    return redirect(url_for("shared_computer.next_participant", slug=study.slug), 303)
