"""One block's settings, with its balance report and a sample trial."""

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.editing import edit_block, make_block_form
from wordlikeness.admin.forms.design.lists import ListsForm
from wordlikeness.admin.sample_trial import draw_problems, draw_sample
from wordlikeness.db.tables import Study
from wordlikeness.design.mistakes import DefinitionError
from wordlikeness.studies.balance import report_balance
from wordlikeness.web.database import db

pages = Blueprint("design", __name__, url_prefix="/studies/<slug>/design")


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    block = make_block_form(ListsForm, g.definition).block
    report = report_balance(db(), study, block.name)
    sample = draw_sample(g.definition, block.name)
    return edit_block(study, ListsForm, "design/lists", report=report, sample=sample)


@pages.post("/sample")
def sample(study: Study) -> ResponseReturnValue:
    """A trial as it would be if the form were saved. Nothing is."""
    form = make_block_form(ListsForm, g.definition)
    if not form.validate():
        return draw_problems(f"{f.label.text}: {error}" for f in form for error in f.errors)
    try:
        revised = form.revise()
    except DefinitionError as error:
        return draw_problems(map(form.explain, error.mistakes))
    return draw_sample(revised, form.block_name, request.args.get("turn", 0, int))
