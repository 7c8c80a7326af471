"""Prolific, SONA and CloudResearch Connect, as presets of the one kind of recruiter."""

import re
from collections.abc import Mapping

from wordlikeness.design.definition import Ending, Recruiter
from wordlikeness.models.errors import UserError
from wordlikeness.participants.exits import (
    PROLIFIC_EXIT,
    find_endings_like_completion,
    is_server_side,
)
from wordlikeness.recruiting.sona import read_credit_url

CONNECT = "CloudResearch Connect"

# Each service's ID parameter, and what the service replaces with the ID in a study's link.
PRESETS = {
    "Prolific": ("PROLIFIC_PID", "{{%PROLIFIC_PID%}}"),
    "SONA": ("survey_code", "%SURVEY_CODE%"),
    CONNECT: ("participantId", ""),  # it adds the parameter itself
}


def make_recruiter(
    name: str, parameter: str, typed_exits: Mapping[Ending, str], stored: Recruiter | None
) -> Recruiter:
    """A recruiter, not yet checked, from the codes or URLs that a researcher pasted."""
    exits = {ending: target for ending, target in typed_exits.items() if target}
    if name in PRESETS:
        parameter = stored.parameter if stored else PRESETS[name][0]
    recruiter = Recruiter.model_construct(name=name, parameter=parameter, exits=exits)
    if not recruiter.is_prolific:
        return recruiter
    links = {e: PROLIFIC_EXIT + t if t.isalnum() else t for e, t in exits.items()}
    return recruiter.model_copy(update={"exits": links})


def find_problems(recruiter: Recruiter) -> list[tuple[str, str]]:
    """What is wrong with a recruiter as typed: the field, and the message."""
    problems: list[tuple[str, str]] = [
        (ending, "Only those who finish may get the completion code or URL.")
        for ending in find_endings_like_completion(recruiter)
    ]
    completed = recruiter.exits.get("completed", "")
    if not recruiter.name:
        problems.append(("name", "Give the service a name."))
    if not recruiter.parameter:
        problems.append(("parameter", "Name the parameter."))
    if recruiter.is_prolific and not completed:
        problems.append(("completed", "Paste the completion code that Prolific gives you."))
    if recruiter.name == CONNECT and not completed:
        problems.append(("completed", "Paste the redirect URL or the code that Connect gives you."))
    problems += [
        (ending, "A server-side URL is only for those who finish.")
        for ending, target in recruiter.exits.items()
        if ending != "completed" and is_server_side(target)
    ]
    if is_server_side(completed):
        try:
            read_credit_url(completed)
        except UserError as error:
            problems.append(("completed", str(error)))
    elif recruiter.name == "SONA" and not re.match(r"https?://.*[?&]survey_code=", completed):
        advice = "Paste SONA's completion URL whole: it has survey_code= in it."
        problems.append(("completed", advice))
    return problems


def make_recruiter_link(recruiter: Recruiter, study_link: str) -> str:
    """The link to give the service. Others add the parameter themselves, or have a stand-in."""
    _, placeholder = PRESETS.get(recruiter.name, ("", "ID"))
    return f"{study_link}?{recruiter.parameter}={placeholder}" if placeholder else study_link
