"""Prolific and SONA, as presets of the one kind of recruiter."""

import re
from collections.abc import Mapping
from typing import Any

from wordlikeness.design.definition import Recruiter
from wordlikeness.models.errors import UserError

PROLIFIC_EXIT = "https://app.prolific.com/submissions/complete?cc="
# Each service's ID parameter, and what the service replaces with the ID in a study's link.
PRESETS = {
    "Prolific": ("PROLIFIC_PID", "{{%PROLIFIC_PID%}}"),
    "SONA": ("survey_code", "%SURVEY_CODE%"),
}


def recruiter_fields(name: str, parameter: str, typed_exits: Mapping[str, str]) -> dict[str, Any]:
    """A recruiter as a definition holds it, from the codes or URLs that a researcher pasted."""
    exits = {ending: target.strip() for ending, target in typed_exits.items() if target.strip()}
    if name == "Prolific":
        if "completed" not in exits:
            raise UserError("Paste the completion code that Prolific gives you.")
        exits = {e: PROLIFIC_EXIT + t if t.isalnum() else t for e, t in exits.items()}
    if name == "SONA" and not re.match(r"https?://.*[?&]survey_code=", exits.get("completed", "")):
        raise UserError(
            "Paste SONA's client-side completion URL whole: it begins with https:// and has "
            "survey_code= in it."
        )
    if list(exits.values()).count(exits.get("completed", "")) > 1:
        raise UserError("Only those who finish may get the completion code or URL.")
    parameter = PRESETS[name][0] if name in PRESETS else parameter.strip()
    return {"name": name.strip(), "parameter": parameter, "exits": exits}


def link_for(recruiter: Recruiter, study_link: str) -> str:
    """The link to give the service. Others add the parameter themselves, or have a stand-in."""
    _, placeholder = PRESETS.get(recruiter.name, ("", "ID"))
    return f"{study_link}?{recruiter.parameter}={placeholder}"
