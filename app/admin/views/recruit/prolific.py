"""Running a study at Prolific. Its page shows one next step: token, draft, publish, watch."""

from typing import Literal

from flask import Blueprint, g, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.prolific import DraftForm, LinkForm, PurchaseForm, TokenForm
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import redirect_with_message, study_link
from wordlikeness.db.stored_studies import main_study_of
from wordlikeness.db.tables import Study
from wordlikeness.launch.design import check_consent
from wordlikeness.participants.progress import count_places
from wordlikeness.recruiting.prolific import drafts, running, statuses, tokens
from wordlikeness.recruiting.prolific.money import show_money
from wordlikeness.web.database import db

pages = Blueprint("prolific", __name__, url_prefix="/studies/<slug>/prolific")
pages.add_app_template_filter(show_money, "money")

# By each button: Prolific's word for it, and ours for its outcome.
TRANSITIONS: dict[str, tuple[Literal["PAUSE", "START", "STOP"], str]] = {
    "pause": ("PAUSE", "paused"),
    "resume": ("START", "running again"),
    "stop": ("STOP", "stopped"),
}


@pages.route("", methods=["GET", "POST"])
def index(study: Study) -> ResponseReturnValue:
    """It calls Prolific only to try a token, so it opens while Prolific is down."""
    if main := main_study_of(db(), study):
        message = f"A pilot is followed and paid here, with {main.slug}."
        return redirect_with_message(message, url_for(".index", slug=main.slug))
    form = TokenForm()
    if form.validate_on_submit():
        with form.errors_shown(form.api_token):
            tokens.store_token(db(), g.researcher, form.api_token.data)
            onward = ".index" if statuses.find_link(db(), study) else ".draft"
            return redirect_with_message("Prolific is connected.", url_for(onward))
    link = statuses.find_link(db(), study)
    return render_template(
        "admin/recruit/prolific.html",
        form=form,
        account=tokens.describe_account(db(), g.researcher),
        link=link,
        ended=link and link.status in statuses.ENDED,
        missing=running.count_missing_places(db(), link) if link else 0,
        places=count_places(db(), study),
    )


@pages.post("/forget-token")
def forget_token(study: Study) -> ResponseReturnValue:
    tokens.forget_token(db(), g.researcher)
    return redirect_with_message("Your token is erased from this server.", url_for(".index"))


@pages.route("/draft", methods=["GET", "POST"])
@once
def draft(study: Study) -> ResponseReturnValue:
    counted, wanted = count_places(db(), study)
    screens = any(question.otherwise == "screen_out" for question in g.definition.background)
    form = DraftForm(
        drafts.list_projects(db(), g.researcher),
        name=study.title,
        description="You will judge some made-up words.",
        places=max(1, wanted - counted),
        minutes=drafts.guess_minutes(db(), study),
        devices=["desktop", "tablet", "mobile"],
        screen_out_reward="0.15" if screens else "",
        screen_out_places=wanted,
    )
    address = study_link(study)
    if form.validate_on_submit():
        with form.errors_shown():
            drafts.create_draft(db(), g.researcher, study, form.make_draft(address))
            message = "The draft is at Prolific, with a code for every ending."
            return redirect_with_message(message, url_for(".buy", what="publish"))
    return render_template(
        "admin/recruit/prolific_draft.html",
        form=form,
        link_form=LinkForm(),
        address=address,
        reachable=drafts.is_reachable_from_prolific(address),
        screens=screens,
    )


@pages.post("/link")
def link_existing(study: Study) -> ResponseReturnValue:
    drafts.link_study(db(), g.researcher, study, LinkForm().prolific_study.data)
    return redirect_with_message("The study at Prolific is linked.", url_for(".index"))


@pages.post("/take-over")
def take_over(study: Study) -> ResponseReturnValue:
    drafts.take_over(db(), g.researcher, study)
    return redirect_with_message("Your token now runs this study.", url_for(".index"))


@pages.post("/discard")
def discard(study: Study) -> ResponseReturnValue:
    drafts.discard_draft(db(), g.researcher, study)
    message = "The draft is forgotten here. Delete it at Prolific too."
    return redirect_with_message(message, url_for(".index"))


@pages.route("/<any(publish, places, 'screen-outs'):what>", methods=["GET", "POST"])
def buy(study: Study, what: running.Purchase) -> ResponseReturnValue:
    form = PurchaseForm(number=1)
    number = form.number.data if form.validate_on_submit() else 1
    if form.terms.data and not form.errors:
        running.make_purchase(db(), g.researcher, study, what, number, form.terms.data)
        message = "The study is published." if what == "publish" else f"The {what} are added."
        return redirect_with_message(message, url_for(".index"))
    return render_template(
        "admin/recruit/prolific_cost.html",
        what=what,
        quote=running.quote_purchase(db(), g.researcher, study, what, number),
        link=statuses.require_link(db(), study),
        consent=check_consent(g.definition),
    )


@pages.post("/<any(pause, resume, stop):action>")
def change_state(study: Study, action: str) -> ResponseReturnValue:
    transition, outcome = TRANSITIONS[action]
    running.change_state(db(), g.researcher, study, transition)
    message = f"The study is {outcome} at Prolific, and {study.state} here."
    return redirect_with_message(message, url_for(".index"))


@pages.post("/refresh")
def refresh(study: Study) -> ResponseReturnValue:
    statuses.refresh_as(db(), g.researcher, study)
    return redirect_with_message("The statuses are up to date.", url_for(".index"))
