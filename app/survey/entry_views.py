"""The study's public link: consent, or the way back in for someone who has begun."""

from urllib.parse import urlencode

from flask import Blueprint, abort, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.texts import NO_STUDY
from wordlikeness.participants import entry, recruits
from wordlikeness.participants.allocation import find_refusal
from wordlikeness.participants.exits import find_own_exit
from wordlikeness.participants.standing import has_ended
from wordlikeness.participants.visit import choose_token, find_visit, make_browser_token
from wordlikeness.studies.manage import SLUG
from wordlikeness.survey.crowding import remember_study, write_in_group
from wordlikeness.survey.rendering import (
    COOKIE,
    ENDED,
    keep_forms_when_unavailable,
    render,
    render_ending,
    render_refusal,
    set_browser_cookie,
)
from wordlikeness.web.database import db

pages = Blueprint("entry", __name__, url_prefix="/s/<slug>")
keep_forms_when_unavailable(pages)


@pages.get("", strict_slashes=False)
def welcome(slug: str) -> ResponseReturnValue:
    study, definition = _load_study(slug)
    recruit = recruits.read_recruit(definition, request.args)
    if known := recruits.find_by_id(db(), study, recruit):
        return redirect(_url_for_recruit(known))
    if recruit and (erased := recruits.find_erased(db(), study, recruit)):
        return render_ending(definition, "erased", find_own_exit(erased, definition, recruit.id))
    if recruits.lacks_id(definition, request.args):
        return render_ending(definition, "id_missing"), 400
    if not recruit and "afresh" not in request.args and (page := _resume_page(study, definition)):
        return page
    if refusal := find_refusal(db(), study):
        return render_refusal(definition, refusal, recruit)
    # Back must bring up this very form, with its link, rather than a new one. So it may be
    # cached, and it posts to another address: a browser forgets a page that it has posted to.
    page = render(
        "consent",
        definition,
        action=f"?{_query_for(recruit)}&{'afresh' if 'afresh' in request.args else '_'}",
        link=entry.new_link(),
        wording=entry.consent_fingerprint(definition),
    )
    return page, {"Cache-Control": "private, no-cache"}


@pages.post("", strict_slashes=False)
def consent(slug: str) -> ResponseReturnValue:
    study, definition = _load_study(slug)
    recruit = recruits.read_recruit(definition, request.args)
    if recruits.lacks_id(definition, request.args):
        return render_ending(definition, "id_missing"), 400
    link = request.form.get("link", "")
    if request.form.get("consent") == "no":
        return _decline(study, definition, recruit, link)
    if request.form.get("consent") != "yes":
        return render_ending(definition, "refused"), 400
    welcome_url = f"{url_for('.welcome', slug=slug)}?{_query_for(recruit)}"
    if recruits.find_erased(db(), study, recruit):
        return redirect(welcome_url, 303)
    link = link if entry.LINK.fullmatch(link) else entry.new_link()
    arrival = entry.Arrival(link, recruit, request.form.get("wording", ""))
    admitted = write_in_group("admitting", entry.admit, study.id, arrival)
    if isinstance(admitted, str):
        return render_refusal(definition, admitted, recruit)
    if admitted.link != link or admitted.answered or has_ended(admitted):
        # The ID has been here before, or the form is an old one that anyone may reach by Back.
        return redirect(welcome_url, 303)
    response = make_response(redirect(url_for("survey.show", token=link), 303))
    return set_browser_cookie(response, slug, make_browser_token(admitted))


@pages.get("/declined")
def declined(slug: str) -> ResponseReturnValue:
    study, definition = _load_study(slug)
    recruit = recruits.read_recruit(definition, request.args)
    if known := recruits.find_by_id(db(), study, recruit):
        return render_ending(definition, "agreed_before", link=_url_for_recruit(known))
    return render_refusal(definition, "declined", recruit)


def _decline(
    study: Study, definition: StudyDefinition, recruit: recruits.Recruit | None, link: str
) -> ResponseReturnValue:
    """They may have agreed in another tab. An ID alone erases nothing, since it can be guessed."""
    cookie = request.cookies.get(COOKIE)
    known = recruits.find_by_id(db(), study, recruit) or entry.find_by_link(db(), study, link)
    proven = known is None or known.link == link or cookie == make_browser_token(known)
    if proven and entry.decline(db(), study, known):
        if recruit is None and "afresh" not in request.args and _last_in_this_browser(study):
            return render_ending(
                definition, "agreed_before", link=url_for(".welcome", slug=study.slug)
            )
    elif recruit is None:
        return render_ending(definition, "agreed_before")
    return redirect(f"{url_for('.declined', slug=study.slug)}?{_query_for(recruit)}", 303)


def _resume_page(study: Study, definition: StudyDefinition) -> str | None:
    """The next person at this browser may go on with a survey, but gets no code or withdrawal."""
    last = _last_in_this_browser(study)
    # Someone whose Finish did not arrive has yet to see their code.
    if last and (not has_ended(last) or last.revising_visit is not None):
        return render(
            "resume", definition, link=url_for("survey.show", token=make_browser_token(last))
        )
    if last or request.cookies.get(COOKIE) == ENDED:
        return render("resume", definition, link=None)
    return None


def _last_in_this_browser(study: Study) -> Participant | None:
    visit = find_visit(db(), request.cookies.get(COOKIE, ""))
    return visit.participant if visit and visit.participant.study_id == study.id else None


def _load_study(slug: str) -> tuple[Study, StudyDefinition]:
    study = entry.find_survey(db(), slug) if SLUG.fullmatch(slug) else None
    if study is None:
        abort(404, NO_STUDY)
    g.definition = definition_of(study)
    remember_study(study, g.definition)
    return study, g.definition


def _url_for_recruit(participant: Participant) -> str:
    return url_for("survey.show", token=choose_token(participant, request.cookies.get(COOKIE)))


def _query_for(recruit: recruits.Recruit | None) -> str:
    return urlencode({recruit.recruiter.parameter: recruit.id} if recruit else {})
