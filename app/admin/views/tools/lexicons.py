"""Uploading a lexicon and a chart, and seeing how they were read."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.fields import segment_map, typed
from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.admin.uploads import (
    UPLOAD,
    discard,
    keep,
    optional_file,
    posted_file,
    stored_upload,
)
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.web.database import db

pages = Blueprint("lexicons", __name__, url_prefix="/lexicons")

LEXICON = "/<int(max=999999999):lexicon_id>"


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    from wordlikeness.modelling.lexicons import lexicons_of

    if request.method == "POST":
        with problems_shown():
            lexicon, chart = posted_file("lexicon"), optional_file("chart")
            url = url_for(".check", upload_id=keep(lexicon), chart=chart and keep(chart))
            return redirect(url, 303)
    return render_template("admin/tools/lexicons.html", lexicons=lexicons_of(db(), g.researcher))


@pages.route(f"/new/{UPLOAD}", methods=["GET", "POST"])
def check(upload_id: int) -> ResponseReturnValue:
    """Show how the files are read, and ask what unknown segments stand for."""
    from wordlikeness.modelling.lexicons import store_lexicon
    from wordlikeness.readers.language import read_language
    from wordlikeness.readers.segments import UnmappedSegments

    chart_id = request.args.get("chart", type=int)
    lexicon, chart = stored_upload(upload_id), stored_upload(chart_id) if chart_id else None
    number = next((kind for kind in ("frequency", "count") if kind == typed("number")), None)
    options = {"mapping": segment_map(), "number": number}
    language, unknown, known = None, [], []
    with problems_shown():
        try:
            language = read_language(lexicon, chart, **options)  # type: ignore[arg-type]
        except UnmappedSegments as error:
            unknown, known = error.unknown, error.inventory
    if language and "save" in request.form:
        stored = store_lexicon(db(), g.researcher, typed("name")[:100], lexicon, chart, options)
        discard(upload_id, chart_id)
        message = "The lexicon is saved. Choose it in a study under Models, or in the calculator."
        return redirect_with_message(message, url_for(".show", lexicon_id=stored.id))
    return render_template(
        "admin/tools/lexicon_check.html",
        name=lexicon.name,
        language=language,
        unknown=unknown,
        known=known,
        **options,
    )


@pages.get("/english")
@pages.get(LEXICON)
def show(lexicon_id: int | None = None) -> ResponseReturnValue:
    from wordlikeness.modelling.lexicons import language_of

    stored = None if lexicon_id is None else _own(lexicon_id)
    return render_template("admin/tools/lexicon.html", stored=stored, language=language_of(stored))


@pages.post(f"{LEXICON}/delete")
def delete(lexicon_id: int) -> ResponseReturnValue:
    from wordlikeness.modelling.lexicons import delete_lexicon

    delete_lexicon(db(), _own(lexicon_id))
    return redirect_with_message("The lexicon is deleted.", url_for(".index"))


def _own(lexicon_id: int) -> StoredLexicon:
    stored = db().get(StoredLexicon, lexicon_id)
    if stored is None or stored.owner_id != g.researcher.id:
        abort(404, "There is no such lexicon among yours.")
    return stored
