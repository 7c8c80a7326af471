"""The study's public link: consent, or the way back in for someone who has begun."""

from urllib.parse import urlencode

from flask import Blueprint, abort, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants import entry
from wordlikeness.participants.allocation import next_slot
from wordlikeness.participants.visit import token_for, visit_with
from wordlikeness.studies.manage import SLUG
from wordlikeness.survey.rendering import ending_page, keep_forms_when_unavailable, render
from wordlikeness.web.database import db

pages = Blueprint("entry", __name__, url_prefix="/s/<slug>")
keep_forms_when_unavailable(pages)

# Only a convenience: it leads someone who reopens the study's link back to their own.
COOKIE = "personal-link"
COOKIE_SECONDS = 7 * 24 * 3600


@pages.get("", strict_slashes=False)
def welcome(slug: str) -> ResponseReturnValue:
    study, definition = _study(slug)
    recruit = entry.recruit_in(definition, request.args)
    if known := entry.returning(db(), study, recruit):
        return redirect(_personal_url(known))
    if entry.lacks_id(definition, request.args):
        return ending_page(definition, "id_missing", None), 400
    if not recruit and "afresh" not in request.args:
        visit = visit_with(db(), request.cookies.get(COOKIE, ""))
        if visit and visit.participant.study_id == study.id:
            return render("resume", definition, link=_personal_url(visit.participant))
    if isinstance(refusal := next_slot(db(), study), str):
        return ending_page(definition, refusal, recruit)
    # Back must bring up this very form, with its link, rather than a new one. So it may be
    # cached, and it posts to another address: a browser forgets a page that it has posted to.
    page = render(
        "consent",
        definition,
        action=f"?{_query(recruit)}&_",
        link=entry.new_link(),
        wording=entry.consent_fingerprint(definition),
    )
    return page, {"Cache-Control": "private, no-cache"}


@pages.post("", strict_slashes=False)
def consent(slug: str) -> ResponseReturnValue:
    study, definition = _study(slug)
    recruit = entry.recruit_in(definition, request.args)
    if entry.lacks_id(definition, request.args):
        return ending_page(definition, "id_missing", None), 400
    if request.form.get("consent") == "no":
        if study.state == "open":
            entry.count_decline(db(), study)
        return redirect(f"{url_for('.declined', slug=slug)}?{_query(recruit)}", 303)
    if request.form.get("consent") != "yes":
        return ending_page(definition, "refused", None), 400
    link = request.form.get("link", "")
    link = link if entry.LINK.fullmatch(link) else entry.new_link()
    admitted = entry.admit(db(), study, link, recruit, request.form.get("wording", ""))
    if isinstance(admitted, str):
        return ending_page(definition, admitted, recruit)
    if admitted.link != link:  # this recruiter's ID has been here before
        return redirect(_personal_url(admitted), 303)
    response = make_response(redirect(url_for("survey.show", token=link), 303))
    response.set_cookie(
        COOKIE,
        link,
        max_age=COOKIE_SECONDS,
        path=url_for(".welcome", slug=slug).rstrip("/"),
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


@pages.get("/declined")
def declined(slug: str) -> ResponseReturnValue:
    _, definition = _study(slug)
    return ending_page(definition, "declined", entry.recruit_in(definition, request.args))


def _study(slug: str) -> tuple[Study, StudyDefinition]:
    surveys = select(Study).where(Study.source.in_(["survey", "demonstration"]))
    study = db().scalar(surveys.where(Study.slug == slug)) if SLUG.fullmatch(slug) else None
    if study is None:
        abort(404, "There is no study at this address. Please check the link.")
    g.definition = definition_of(study)
    return study, g.definition


def _personal_url(participant: Participant) -> str:
    return url_for("survey.show", token=token_for(participant, request.cookies.get(COOKIE)))


def _query(recruit: entry.Recruit | None) -> str:
    return urlencode({recruit.recruiter.parameter: recruit.id} if recruit else {})
