"""Uploading a lexicon and a chart, and seeing how they were read."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.chart import ChartForm
from wordlikeness.admin.forms.cooccurrence import CooccurrenceForm
from wordlikeness.admin.forms.lexicon_choice import READY, choose_lexicon
from wordlikeness.admin.forms.lexicons import (
    LexiconFilesForm,
    LexiconReadingForm,
    ReadyLanguageForm,
)
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import csv_download, redirect_with_message
from wordlikeness.admin.uploads import (
    UPLOAD,
    discard_uploads,
    keep_table,
    keep_upload,
    optional_file,
    posted_file,
    stored_upload,
)
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.modelling.lexicons import (
    delete_lexicon,
    language_of,
    lexicons_of,
    store_lexicon,
    store_with_chart,
    tabulate_chart,
    tabulate_words,
)
from wordlikeness.models.cooccurrence import COLUMNS, count_pairs
from wordlikeness.readers.headwords import UncoveredWords
from wordlikeness.readers.language import read_language
from wordlikeness.readers.lexicon import lexicon_sheet
from wordlikeness.readers.segments import UnmappedSegments
from wordlikeness.web.database import db

pages = Blueprint("lexicons", __name__, url_prefix="/lexicons")

LEXICON = "/<id:lexicon_id>"
SAVED = "The lexicon is saved. Choose it in a study under Models, or in the calculator."


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = LexiconFilesForm()
    if form.validate_on_submit():
        with form.errors_shown(form.lexicon):
            lexicon, chart = posted_file("lexicon"), optional_file("chart")
            lexicon_sheet(*lexicon)  # what is no table is refused here, where another can be chosen
            orthography = optional_file("orthography")
            url = url_for(
                ".check",
                chart=chart and keep_table(chart),
                orthography=orthography and keep_table(orthography),
                language=form.language.data or None,
                upload_id=keep_upload(lexicon),
            )
            return redirect(url, 303)
    return render_template(
        "admin/tools/lexicons.html",
        form=form,
        ready=ReadyLanguageForm(formdata=None),
        lexicons=lexicons_of(db(), g.researcher),
    )


@pages.post("/ready")
def add_ready() -> ResponseReturnValue:
    stored = choose_lexicon(f"{READY}{ReadyLanguageForm().ready.data}")
    return redirect(url_for(".show", lexicon_id=stored and stored.id), 303)


@pages.route(f"/new/{UPLOAD}", methods=["GET", "POST"])
@once
def check(upload_id: int) -> ResponseReturnValue:
    """Show how the files are read, and ask what unknown segments stand for."""
    chart_id, rules_id = (request.args.get(name, type=int) for name in ("chart", "orthography"))
    chart, rules = (stored_upload(number) if number else None for number in (chart_id, rules_id))
    lexicon = stored_upload(upload_id)
    form = LexiconReadingForm(lexicon, chart)
    options = form.options
    options["language"] = request.args.get("language")
    language, unknown, known, uncovered = None, [], [], False
    with form.errors_shown():
        try:
            language = read_language(lexicon, chart, orthography_file=rules, **options)
        except UnmappedSegments as error:
            unknown, known = error.unknown, error.inventory
        except UncoveredWords as error:
            uncovered = error.are_few
            raise
    if language and form.save.data and form.validate():
        stored = store_lexicon(db(), g.researcher, form.name.data, lexicon, chart, options, rules)
        discard_uploads(upload_id, chart_id, rules_id)
        return redirect_with_message(SAVED, url_for(".show", lexicon_id=stored.id))
    return render_template(
        "admin/tools/lexicon_check.html",
        form=form,
        language=language,
        unknown=unknown,
        known=known,
        uncovered=uncovered,
    )


@pages.get("/english")
@pages.get(LEXICON)
def show(lexicon_id: int | None = None) -> ResponseReturnValue:
    stored = _find_lexicon(lexicon_id)
    language = language_of(stored)
    form = CooccurrenceForm(language)
    return render_template(
        "admin/tools/lexicon.html", stored=stored, language=language, form=form, pairs=form.count()
    )


@pages.get("/english/observed-expected.csv")
@pages.get(f"{LEXICON}/observed-expected.csv")
def cooccurrence(lexicon_id: int | None = None) -> ResponseReturnValue:
    language = language_of(_find_lexicon(lexicon_id))
    pairs = count_pairs(language, **CooccurrenceForm(language).choices)
    return csv_download("observed-expected", COLUMNS, pairs.rows())


@pages.get("/english/<any(chart, words):name>.csv")
@pages.get(f"{LEXICON}/<any(chart, words):name>.csv")
def table(name: str, lexicon_id: int | None = None) -> ResponseReturnValue:
    language = language_of(_find_lexicon(lexicon_id))
    if name == "words":
        return csv_download(name, *tabulate_words(language))
    if language.chart is None:
        abort(404, "This lexicon has no feature chart.")
    return csv_download(name, *tabulate_chart(language.chart))


@pages.route(f"{LEXICON}/chart", methods=["GET", "POST"])
@once
def correct_chart(lexicon_id: int) -> ResponseReturnValue:
    stored = _load_own_lexicon(lexicon_id)
    form = ChartForm(language_of(stored).chart, stored.name)
    if form.validate_on_submit():
        with form.errors_shown():
            copy = store_with_chart(db(), g.researcher, stored, form.name.data, form.read_file())
            return redirect_with_message(SAVED, url_for(".show", lexicon_id=copy.id))
    return render_template("admin/tools/chart.html", stored=stored, form=form)


@pages.post(f"{LEXICON}/delete")
def delete(lexicon_id: int) -> ResponseReturnValue:
    delete_lexicon(db(), _load_own_lexicon(lexicon_id))
    return redirect_with_message("The lexicon is deleted.", url_for(".index"))


def _find_lexicon(lexicon_id: int | None) -> StoredLexicon | None:
    """None stands for the bundled one."""
    return None if lexicon_id is None else _load_own_lexicon(lexicon_id)


def _load_own_lexicon(lexicon_id: int) -> StoredLexicon:
    stored = db().get(StoredLexicon, lexicon_id)
    if stored is None or stored.owner_id != g.researcher.id:
        abort(404, "There is no such lexicon among yours.")
    return stored
