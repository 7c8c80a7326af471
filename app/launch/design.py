"""Checks of a study's definition: its consent text, its language and its exits."""

from wordlikeness.design.consent import find_consent_fault
from wordlikeness.design.definition import Ending, StudyDefinition
from wordlikeness.design.english_texts import find_english_texts
from wordlikeness.design.translations import name_language
from wordlikeness.launch.findings import Finding
from wordlikeness.participants.exits import find_endings_like_completion

MOST_NAMED = 8
_ENDINGS: dict[Ending, str] = {
    "completed": "finish",
    "declined": "decline",
    "screened_out": "are screened out",
    "sound_failed": "fail the sound check",
    "full": "find the study full",
}


def check_consent(definition: StudyDefinition) -> Finding:
    if fault := find_consent_fault(definition.texts.consent):
        return Finding("Consent", "failed", fault)
    return Finding("Consent", "passed", "The consent text is your own.")


def check_language(definition: StudyDefinition) -> Finding:
    """A lone word, such as “No”, may be right in the study's language too."""
    english, language = find_english_texts(definition), name_language(definition.language)
    if not english:
        return Finding("Language", "passed", "The ready-made texts are in the study's language.")
    places = list(english)
    more = f"; and {len(places) - MOST_NAMED:,} more" if places[MOST_NAMED:] else ""
    return Finding(
        "Language",
        "failed" if any(" " in text for text in english.values()) else "note",
        f"The study is in {language}, but these are still in English: "
        f"{'; '.join(places[:MOST_NAMED])}{more}. Write your own under Design.",
    )


def check_exits(definition: StudyDefinition) -> Finding:
    """Prolific expects a code for every ending. Other services may have one for finishers only."""
    if not definition.recruiters:
        return Finding("Exits", "passed", "There is no recruiter. Finishers get a random code.")
    gaps, serious = [], False
    for recruiter in definition.recruiters:
        shared = find_endings_like_completion(recruiter)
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
