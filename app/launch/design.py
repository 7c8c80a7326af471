"""Checks of a study's definition: its consent text and its exits."""

import re

from wordlikeness.design.definition import Ending, StudyDefinition
from wordlikeness.design.texts import is_default
from wordlikeness.launch.findings import Finding
from wordlikeness.participants.exits import endings_that_share_completion

# Not any brackets: a phonologist's consent text may well have [blɪk], or a Markdown link.
_BLANK = re.compile(
    r"[\[<{][^\[\]<>{}@/\n]{0,40}\b(?i:your|insert|name|e-?mail|contact|institution|university"
    r"|number|amount)\b[^\[\]<>{}@/\n]{0,40}[\]>}](?![(\[:])"
    r"|\b(?:TODO|TBD|XXX+)\b|(?i:lorem ipsum)"
)
_ENDINGS: dict[Ending, str] = {
    "completed": "finish",
    "declined": "decline",
    "screened_out": "are screened out",
    "sound_failed": "fail the sound check",
    "full": "find the study full",
}


def check_consent(definition: StudyDefinition) -> Finding:
    consent = definition.texts.consent
    if is_default("consent", consent):
        return Finding(
            "Consent",
            "failed",
            "The consent text is still the placeholder, which names no researcher and no contact. "
            "Put the text that your ethics board approved under Design, Texts.",
        )
    if blank := _BLANK.search(consent):
        advice = "Fill it in under Design, Texts."
        return Finding("Consent", "failed", f"The consent text still has “{blank[0]}”. {advice}")
    return Finding("Consent", "passed", "The consent text is your own.")


def check_exits(definition: StudyDefinition) -> Finding:
    """Prolific expects a code for every ending. Other services may have one for finishers only."""
    if not definition.recruiters:
        return Finding("Exits", "passed", "There is no recruiter. Finishers get a random code.")
    gaps, serious = [], False
    for recruiter in definition.recruiters:
        shared = endings_that_share_completion(recruiter)
        missing = [
            ending
            for ending in _list_endings(definition)
            if ending not in recruiter.exits or ending in shared
        ]
        if missing:
            who = ", or ".join(_ENDINGS[ending] for ending in missing)
            gaps.append(f"{recruiter.name} has no exit for those who {who}.")
            serious |= recruiter.is_prolific or "completed" in missing
    if not gaps:
        return Finding("Exits", "passed", "Every ending leads back to the recruiter.")
    advice = "Give each its own code or URL under Recruiters and payment"
    if serious:
        return Finding("Exits", "failed", f"{' '.join(gaps)} {advice}.")
    return Finding("Exits", "note", f"{' '.join(gaps)} {advice}, if the service has one.")


def _list_endings(definition: StudyDefinition) -> list[Ending]:
    possible = {
        "screened_out": any(
            each.accept and each.otherwise == "screen_out" for each in definition.background
        ),
        "sound_failed": definition.audio is not None,
    }
    return [ending for ending in _ENDINGS if possible.get(ending, True)]
