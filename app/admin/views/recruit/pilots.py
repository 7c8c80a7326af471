"""Second thoughts: setting a pilot aside, and the versions that corrections have made."""

from flask import Blueprint, abort, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.studies import PilotForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import download, redirect_with_message
from wordlikeness.db.stored_studies import is_frozen, main_study_of, pilots_of
from wordlikeness.db.tables import PastVersion, Study
from wordlikeness.db.versions import definitions_of, past_versions
from wordlikeness.design.wording import reworded_parts
from wordlikeness.participants.progress import list_participants
from wordlikeness.results.rows import took_part
from wordlikeness.results.wordings import changed_wordings
from wordlikeness.studies.pilots import set_pilot_aside
from wordlikeness.web.database import db

pages = Blueprint("pilots", __name__, url_prefix="/studies/<slug>/versions")


@pages.route("", methods=["GET", "POST"])
@once
def index(study: Study) -> ResponseReturnValue:
    form = PilotForm()
    if form.validate_on_submit():
        with form.errors_shown():
            pilot = set_pilot_aside(db(), study)
            return redirect_with_message(
                f"The pilot is set aside as {pilot.slug}. This study is a draft again: correct "
                "anything, then open it at the same link.",
                url_for(".index"),
            )
    definitions = definitions_of(db(), study)
    return render_template(
        "admin/recruit/pilots.html",
        form=form,
        frozen=is_frozen(db(), study),
        main_study=main_study_of(db(), study),
        pilots=[(pilot, len(list_participants(db(), pilot))) for pilot in pilots_of(db(), study)],
        versions=[
            (past, reworded_parts(definitions[past.number], definitions[past.number + 1]))
            for past in past_versions(db(), study)
        ],
        wordings=changed_wordings(db(), study, took_part(study)),
    )


@pages.get("/<id:number>.toml")
def study_file(study: Study, number: int) -> ResponseReturnValue:
    version = db().get(PastVersion, (study.id, number)) or abort(404)
    return download(f"version-{number}.toml", version.study_file, "application/toml")
