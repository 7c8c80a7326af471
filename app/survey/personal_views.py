"""A personal link. It always shows the step that the stored answers have led to."""

from typing import Any

from flask import Blueprint, abort, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.db.versions import version_shown
from wordlikeness.design.definition import UNHEARD
from wordlikeness.design.questions import When
from wordlikeness.design.texts import UNKNOWN_LINK
from wordlikeness.participants import (
    answers,
    background,
    entry,
    headphones,
    lifecycle,
    recruits,
    sound_check,
)
from wordlikeness.participants.allocation import Start, hand_out_lists
from wordlikeness.participants.exits import find_own_exit
from wordlikeness.participants.shown_trials import find_shown_block, judge_answered_trial
from wordlikeness.participants.visit import Visit, find_visit
from wordlikeness.survey.answer_fields import read_submission, read_whole_number
from wordlikeness.survey.crowding import stand_in_line, write_in_group
from wordlikeness.survey.rendering import (
    ENDED,
    keep_forms_when_unavailable,
    render,
    render_ending,
    render_refusal,
    set_browser_cookie,
)
from wordlikeness.survey.task_page import build_task_context, word_correction
from wordlikeness.web.database import db

pages = Blueprint("survey", __name__, url_prefix="/p/<token>")
keep_forms_when_unavailable(pages)

_TONE_FIELDS = [f"tone-{number}" for number in range(1, headphones.ROUNDS + 1)]


@pages.get("")
def show(token: str) -> ResponseReturnValue:
    visit = current_visit(token)
    participant, definition = visit.participant, visit.definition
    g.feedback = _word_feedback(visit, read_whole_number(request.args.get("after")))
    match visit.step:
        case "consent":
            return render("consent", definition, wording=entry.consent_fingerprint(definition))
        case "background" | "questions":
            return render(
                "background", definition, when=_find_question_page(visit), given={}, errors={}
            )
        case "sound":
            return _sound_check_page(visit)
        case "instructions":
            return render("instructions", definition)
        case "task":
            return _task_page(visit)
    way_out = find_own_exit(participant, definition, participant.recruiter_id or "")
    if visit.step == "closed":
        return render_ending(definition, "closed", way_out, resend=participant.trials > 0)
    if visit.step == "completed":
        page = make_response(render("completed", definition, exit=way_out))
    else:
        page = render_ending(definition, visit.step, way_out)
    if participant.number is None:
        return page
    return set_browser_cookie(page, participant.study.slug, ENDED)


@pages.post("")
def advance(token: str) -> ResponseReturnValue:
    """The steps around the task. A form from a step already passed changes nothing."""
    visit, form = current_visit(token), request.form
    participant, definition = visit.participant, visit.definition
    version = version_shown(participant.study, form.get("_version"))
    match visit.step if form.get("_step") == visit.step else None:
        case "consent" if form.get("consent") == "yes":
            entry.record_consent(db(), participant, participant.study, form.get("wording", ""))
        case "consent":
            recruit = _recruit_of(visit)
            if participant.number is None or entry.decline(db(), participant.study, participant):
                del g.visit  # nothing is left to link to
                return render_refusal(definition, "declined", recruit)
        case "background" | "questions":
            when = _find_question_page(visit)
            posted = form.to_dict(flat=False)
            given, errors = background.read_background(definition, posted, when)
            if errors:
                return render("background", definition, when=when, given=posted, errors=errors), 400
            if when == "before":
                background.record_background(db(), participant, given, version)
            else:
                replies = background.LastReplies(participant.id, given, version)
                record = background.record_last_questions
                write_in_group("finishing", record, participant.study_id, replies)
        case "sound" if form.get("beeps") or form.get("tone-1"):
            heard = form.getlist("beeps") or [form.get(name, "") for name in _TONE_FIELDS]
            sound_check.record_sound_check(db(), participant, form["attempt"], heard)
        case "instructions":
            start = Start(participant.id, version)
            if refusal := write_in_group("admitting", hand_out_lists, participant.study_id, start):
                return render_refusal(definition, refusal, _recruit_of(visit))
        case "task":  # a block's instructions have been read
            return redirect(url_for(".show", token=token, block=form.get("block")), 303)
    return redirect(url_for(".show", token=token), 303)


@pages.get("/answers")
def return_to_task(token: str) -> ResponseReturnValue:
    """A refused form leaves this address in the tab, and a browser may open it again."""
    return redirect(url_for(".show", token=token), 303)


@pages.post("/answers")
def answer(token: str) -> ResponseReturnValue:
    """Takes the plain form and the script, for which 204 means stored and 409 not stored."""
    from_script = request.headers.get("X-Requested-With") == "fetch"
    submission = read_submission(token, request.form, request.args, from_script)
    if not from_script:
        visit = _visit_in_turn(token)
        if visit.definition.require_javascript and _is_at_single_trials(visit):
            back = url_for(".show", token=token)
            return render_ending(visit.definition, "script_required", back=back), 400
    outcome = write_in_group("answering", answers.save_ordinary_answers, submission)
    while outcome == "left":
        study_id = _visit_in_turn(token).participant.study_id
        outcome = write_in_group("finishing", answers.save_answers, study_id, submission)
    if from_script and outcome != "impossible":
        return "", 204 if outcome == "saved" else 409
    visit = _visit_in_turn(token)
    if outcome == "impossible":
        return render_ending(visit.definition, "refused", back=url_for(".show", token=token)), 400
    return _lead_on(token, visit, submission.answers, outcome == "saved")


def _visit_in_turn(token: str) -> Visit:
    stand_in_line("working")
    return current_visit(token)


def _lead_on(
    token: str, visit: Visit, given: list[answers.Answer], saved: bool
) -> ResponseReturnValue:
    """From a plain form to the next page, which is told what to point out."""
    if visit.participant.revising_visit == visit.name:
        lifecycle.end_revision(db(), visit.participant)
    flags: dict[str, Any] = {"unsaved": not saved or None}
    if saved and given and any(block.feedback for block in visit.definition.blocks):
        flags["after"] = given[0].trial_number
    if visit.step == "task" and any(block.layout == "page" for block in visit.definition.blocks):
        block = find_shown_block(db(), visit).block
        if block.layout == "page" and request.args.get("block", block.name) == block.name:
            flags["gaps"] = True
    return redirect(url_for(".show", token=token, **flags), 303)


@pages.route("/withdraw", methods=["GET", "POST"])
def withdraw(token: str) -> ResponseReturnValue:
    visit = current_visit(token)
    if visit.name:
        abort(403, visit.definition.texts.link_needed)
    if request.method == "POST" and not visit.participant.withdrawal:
        lifecycle.withdraw(db(), visit.participant, "withdrew")
    if visit.participant.withdrawal:
        return redirect(url_for(".show", token=token), 303)
    return render("withdraw", visit.definition)


def _task_page(visit: Visit) -> str:
    """One block at a time. Its instructions show until they are passed or a trial is answered."""
    sequence = answers.sequence_now()  # taken first: any answer after this outranks the page
    shown, definition = find_shown_block(db(), visit), visit.definition
    block = shown.block
    passed = shown.begun or request.args.get("block") == block.name or "gaps" in request.args
    if block.instructions and not passed:
        return render("block_instructions", definition, block=block)
    context = build_task_context(definition, shown)
    return render(f"task_{block.layout}", definition, sequence=sequence, **context)


def _sound_check_page(visit: Visit) -> str:
    """Each round has a field, and the address of its sound."""
    whose: dict[str, Any] = {"token": g.token, "attempt": visit.participant.sound_attempts}
    rounds, choices = [("beeps", url_for("sounds.beeps", **whose))], sound_check.CHOICES
    if visit.definition.headphone_check:
        numbered = enumerate(_TONE_FIELDS, 1)
        rounds = [(name, url_for("sounds.tones", number=n, **whose)) for n, name in numbered]
        choices = range(1, 4)
    return render("sound", visit.definition, rounds=rounds, choices=choices, unheard=UNHEARD)


def _word_feedback(visit: Visit, number: int | None) -> str:
    """Without JavaScript, feedback on a trial stands over the next page."""
    if not number or not (judged := judge_answered_trial(db(), visit, number)):
        return ""
    if judged.is_right:
        return visit.definition.texts.right
    return word_correction(visit.definition, judged.block, judged.trial)


def _find_question_page(visit: Visit) -> When:
    return "after" if visit.step == "questions" else "before"


def _is_at_single_trials(visit: Visit) -> bool:
    if visit.step != "task":
        return False
    shown = find_shown_block(db(), visit)
    name = request.args.get("block", shown.block.name)  # a page's Continue comes after its answers
    return bool(shown.trials) and shown.block.layout == "trial" and name == shown.block.name


def current_visit(token: str) -> Visit:
    """Whoever is behind this link, made known to the templates too."""
    visit = find_visit(db(), token)
    if visit is None:
        abort(404, UNKNOWN_LINK)
    g.visit, g.definition, g.token = visit, visit.definition, token
    return visit


def _recruit_of(visit: Visit) -> recruits.Recruit | None:
    recruiter = visit.definition.recruiter_named(visit.participant.recruiter)
    return recruits.Recruit(recruiter, visit.participant.recruiter_id or "") if recruiter else None
