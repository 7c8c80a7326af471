"""A personal link. It always shows the step that the stored answers have led to."""

from io import BytesIO

from flask import Blueprint, abort, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.db.tables import Recording, StoredTrial
from wordlikeness.participants import answers, entry, sound_check, standing
from wordlikeness.participants.allocation import hand_out_list
from wordlikeness.participants.exits import exit_for
from wordlikeness.participants.visit import Visit, visit_with
from wordlikeness.studies.recordings import recording_ids
from wordlikeness.survey.rendering import ending_page, keep_forms_when_unavailable, render
from wordlikeness.survey.task_page import task_context
from wordlikeness.web.database import db

pages = Blueprint("survey", __name__, url_prefix="/p/<token>")
keep_forms_when_unavailable(pages)


@pages.get("")
def show(token: str) -> ResponseReturnValue:
    visit = _visit(token)
    participant, definition, recruit = visit.participant, visit.definition, _recruit(visit)
    match visit.step:
        case "consent":
            return render("consent", definition, wording=entry.consent_fingerprint(definition))
        case "background":
            return render("background", definition, given={}, errors={})
        case "sound":
            return render("sound", definition, choices=sound_check.CHOICES)
        case "instructions":
            return render("instructions", definition)
        case "task":
            return render(f"task_{definition.layout}", definition, **task_context(db(), visit))
        case "completed":
            recruiter = recruit.recruiter if recruit else None
            way_out = exit_for(
                recruiter, participant.recruiter_id or "", "completed", participant.code
            )
            return render("completed", definition, exit=way_out)
        case ending:
            return ending_page(definition, ending, recruit)


@pages.post("")
def advance(token: str) -> ResponseReturnValue:
    """The steps before the task. A form from a step already passed changes nothing."""
    visit, form = _visit(token), request.form
    participant, definition = visit.participant, visit.definition
    match visit.step if form.get("_step") == visit.step else None:
        case "consent" if form.get("consent") == "yes":
            entry.record_consent(db(), participant, participant.study, form.get("wording", ""))
        case "consent":
            return ending_page(definition, "declined", _recruit(visit))
        case "background":
            given = entry.background_in(definition, form)
            if errors := entry.background_errors(definition, given):
                return render("background", definition, given=given, errors=errors), 400
            entry.record_background(db(), participant, given)
        case "sound" if form.get("beeps"):
            sound_check.record_sound_check(db(), participant, form["attempt"], form["beeps"])
        case "instructions":
            if refusal := hand_out_list(db(), participant):
                return ending_page(definition, refusal, _recruit(visit))
    return redirect(url_for(".show", token=token), 303)


@pages.post("/answers")
def answer(token: str) -> ResponseReturnValue:
    """Takes the page's script (204 means committed) and the plain form alike."""
    visit, form = _visit(token), request.form
    from_script = request.headers.get("X-Requested-With") == "fetch"
    if visit.step != "task":
        return ("", 409) if from_script else redirect(url_for(".show", token=token), 303)
    sequence = answers.whole_number(form.get("sequence")) or answers.sequence_now()
    try:
        given = answers.answers_in(form.items(multi=True), form)
        complete = answers.save_answers(db(), visit, given, sequence)
    except answers.Refused:
        back = url_for(".show", token=token)
        return ending_page(visit.definition, "refused", None, back=back), 400
    one_page = visit.definition.layout == "page"
    if complete and not (one_page and from_script):  # on one page, only Finish finishes
        answers.finish(db(), visit)
    if from_script:
        return "", 204
    return redirect(url_for(".show", token=token, gaps=(one_page and not complete) or None), 303)


@pages.route("/withdraw", methods=["GET", "POST"])
def withdraw(token: str) -> ResponseReturnValue:
    visit = _visit(token)
    if visit.name:
        abort(403, "Withdrawing needs the personal link that you were first given.")
    if request.method == "POST" and not visit.participant.withdrawal:
        standing.withdraw(db(), visit.participant, "withdrew")
    if visit.participant.withdrawal:
        return redirect(url_for(".show", token=token), 303)
    return render("withdraw", visit.definition)


@pages.get("/beeps")
def beeps(token: str) -> ResponseReturnValue:
    count = sound_check.beep_count(_visit(token).participant)
    return sound_check.beeps(count), {"Content-Type": "audio/wav"}


@pages.get("/recording/<int(max=9999):number>/<int(max=1):side>")
def recording(token: str, number: int, side: int) -> ResponseReturnValue:
    """Addressed by its place in the list, so the URL says nothing about the item."""
    visit = _visit(token)
    participant = visit.participant
    if visit.step != "task":
        abort(404)
    trial = db().get(StoredTrial, (participant.study_id, participant.list_number, number))
    if trial is None or side >= len(trial.stimuli):
        abort(404)
    found = recording_ids(db(), participant.study, visit.definition)[trial.stimuli[side]]
    stored = db().get_one(Recording, found or abort(404))
    response = send_file(BytesIO(stored.content), stored.media_type)
    response.headers["Cache-Control"] = "private, max-age=3600"
    return response


def _visit(token: str) -> Visit:
    visit = visit_with(db(), token)
    if visit is None:
        abort(404, "This personal link is not known here. Please check that it is complete.")
    g.visit, g.definition, g.token = visit, visit.definition, token
    return visit


def _recruit(visit: Visit) -> entry.Recruit | None:
    participant = visit.participant
    for recruiter in visit.definition.recruiters:
        if recruiter.name == participant.recruiter:
            return entry.Recruit(recruiter, participant.recruiter_id or "")
    return None
