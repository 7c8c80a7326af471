"""Uploading a lexicon and a chart, and seeing how they were read."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.lexicons import LexiconFilesForm, LexiconReadingForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.uploads import (
    UPLOAD,
    discard,
    keep,
    keep_table,
    optional_file,
    posted_file,
    stored_upload,
)
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.modelling.lexicons import delete_lexicon, language_of, lexicons_of, store_lexicon
from wordlikeness.readers.language import read_language
from wordlikeness.readers.lexicon import lexicon_sheet
from wordlikeness.readers.segments import UnmappedSegments
from wordlikeness.web.database import db

pages = Blueprint("lexicons", __name__, url_prefix="/lexicons")

LEXICON = "/<int(max=999999999):lexicon_id>"


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = LexiconFilesForm()
    if form.validate_on_submit():
        with form.errors_shown(form.lexicon):
            lexicon, chart = posted_file("lexicon"), optional_file("chart")
            lexicon_sheet(*lexicon)  # what is no table is refused here, where another can be chosen
            url = url_for(".check", upload_id=keep(lexicon), chart=chart and keep_table(chart))
            return redirect(url, 303)
    lexicons = lexicons_of(db(), g.researcher)
    return render_template("admin/tools/lexicons.html", form=form, lexicons=lexicons)


@pages.route(f"/new/{UPLOAD}", methods=["GET", "POST"])
@once
def check(upload_id: int) -> ResponseReturnValue:
    """Show how the files are read, and ask what unknown segments stand for."""
    chart_id = request.args.get("chart", type=int)
    lexicon, chart = stored_upload(upload_id), stored_upload(chart_id) if chart_id else None
    form = LexiconReadingForm(lexicon, chart)
    options = form.options
    language, unknown, known = None, [], []
    with form.errors_shown():
        try:
            language = read_language(lexicon, chart, **options)
        except UnmappedSegments as error:
            unknown, known = error.unknown, error.inventory
    if language and form.save.data and form.validate():
        stored = store_lexicon(db(), g.researcher, form.name.data, lexicon, chart, options)
        discard(upload_id, chart_id)
        message = "The lexicon is saved. Choose it in a study under Models, or in the calculator."
        return redirect_with_message(message, url_for(".show", lexicon_id=stored.id))
    return render_template(
        "admin/tools/lexicon_check.html",
        form=form,
        language=language,
        unknown=unknown,
        known=known,
    )


@pages.get("/english")
@pages.get(LEXICON)
def show(lexicon_id: int | None = None) -> ResponseReturnValue:
    stored = None if lexicon_id is None else _own_lexicon(lexicon_id)
    return render_template("admin/tools/lexicon.html", stored=stored, language=language_of(stored))


@pages.post(f"{LEXICON}/delete")
def delete(lexicon_id: int) -> ResponseReturnValue:
    delete_lexicon(db(), _own_lexicon(lexicon_id))
    return redirect_with_message("The lexicon is deleted.", url_for(".index"))


def _own_lexicon(lexicon_id: int) -> StoredLexicon:
    stored = db().get(StoredLexicon, lexicon_id)
    if stored is None or stored.owner_id != g.researcher.id:
        abort(404, "There is no such lexicon among yours.")
    return stored
