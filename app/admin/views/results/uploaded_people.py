"""The people in an uploaded study: who they were in the file, and excluding or erasing one."""

from collections import Counter

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.base import ErasureForm
from wordlikeness.admin.forms.imports import MoreResponsesForm
from wordlikeness.admin.forms.recruit import ExclusionForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import csv_download, redirect_with_message
from wordlikeness.admin.uploads import UPLOAD
from wordlikeness.admin.views.studies.imports import keep_responses, show_response_steps
from wordlikeness.csv_text import spreadsheet_safe
from wordlikeness.db.tables import Study
from wordlikeness.readers.doubtful_people import CHECKS_FAILED
from wordlikeness.readers.numbers import is_number
from wordlikeness.studies.uploaded import UploadedData, erase_uploaded_participant, set_exclusion
from wordlikeness.web.database import db

MOST_COLUMNS = 12

pages = Blueprint("uploaded_people", __name__, url_prefix="/studies/<slug>/people")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    form = MoreResponsesForm()
    if form.validate_on_submit():
        with form.errors_shown(form.responses):
            return redirect(url_for(".add", upload_id=keep_responses()), 303)
    data = UploadedData(study)
    answered = Counter(row[0] for row in data.trials.rows)
    background = data.background(with_private=True)
    labels = background.pop("participant")
    # What tells people apart: a recruiter's ID to search for, an age, a failed check.
    telling = [name for name, cells in background.items() if len(set(cells)) > 1]
    telling.sort(key=lambda name: name != CHECKS_FAILED)
    about = {n: dict(zip(labels, background[n], strict=True)) for n in telling[:MOST_COLUMNS]}
    people = [
        (
            label,
            own,
            data.status_of(label),
            answered[label],
            *(cells.get(label, "") for cells in about.values()),
        )
        for label, own in data.details.ids.items()
    ]
    return render_template(
        "admin/results/uploaded_people.html", people=people, about=list(about), form=form
    )


@pages.route(f"/add/{UPLOAD}", methods=["GET", "POST"])
@once
def add(study: Study, upload_id: int) -> ResponseReturnValue:
    return show_response_steps(upload_id, study)


@pages.get("/private.csv")
def private_table(study: Study) -> ResponseReturnValue:
    columns, rows = UploadedData(study).response_rows(everyone=True, with_private=True)
    safe = ([cell if is_number(cell) else spreadsheet_safe(cell) for cell in row] for row in rows)
    return csv_download("private", columns, safe)


@pages.get("/<label>")
def show(
    study: Study,
    label: str,
    exclusion: ExclusionForm | None = None,
    erasure: ErasureForm | None = None,
) -> ResponseReturnValue:
    data = UploadedData(study)
    if label not in data.details.ids:
        abort(404, "There is no such participant in this study.")
    return render_template(
        "admin/results/uploaded_person.html",
        data=data,
        label=label,
        trials=[row[1:] for row in data.trials.rows if row[0] == label],
        exclusion=exclusion or ExclusionForm(),
        erasure=erasure or ErasureForm(),
    )


@pages.post("/<label>/exclude")
def exclude(study: Study, label: str) -> ResponseReturnValue:
    if not (form := ExclusionForm()).validate():
        return show(study, label, exclusion=form)
    set_exclusion(db(), study, label, form.reason.data)
    return redirect_with_message(f"{label} is excluded.", url_for(".show", label=label))


@pages.post("/<label>/include")
def include(study: Study, label: str) -> ResponseReturnValue:
    set_exclusion(db(), study, label, None)
    return redirect_with_message(f"{label} is counted.", url_for(".show", label=label))


@pages.post("/<label>/erase")
def erase(study: Study, label: str) -> ResponseReturnValue:
    if not (form := ErasureForm()).validate():
        return show(study, label, erasure=form)
    erase_uploaded_participant(db(), study, label)
    return redirect_with_message(f"{label} is erased.", url_for(".index"))
