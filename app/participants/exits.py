"""How each ending leads back to the recruiter."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from wordlikeness.db.tables import Participant
from wordlikeness.design.definition import Ending, Recruiter, StudyDefinition
from wordlikeness.models.errors import UserError

PROLIFIC_HOME = "https://app.prolific.com/"
PROLIFIC_EXIT = f"{PROLIFIC_HOME}submissions/complete?cc="
SONA_CREDIT_PATH = "/services/SonaAPI.svc/WebstudyCredit"


@dataclass(frozen=True)
class Exit:
    url: str = ""
    code: str = ""
    completed: bool = False
    credit_follows: bool = False  # this server asks SONA for it


def find_exit(
    recruiter: Recruiter | None, recruiter_id: str, ending: Ending, own_code: str = ""
) -> Exit:
    """The recruiter's URL or code for this ending. For the owed, our own code stands in."""
    completed = ending == "completed"
    target = ""
    if recruiter and ending not in find_endings_like_completion(recruiter):
        target = recruiter.exits.get(ending, "")
    credit_follows = completed and is_server_side(target)
    if is_server_side(target):
        # Its token would let anyone grant credit. They get the way back to SONA, and no more.
        site = re.match(r"https?://[\w.:-]+/", target, re.IGNORECASE)
        target = site[0] if site else ""
    if recruiter and recruiter.is_prolific and not target:
        # Prolific holds a submission with a code that it does not know for the researcher's review.
        owed = own_code and ending in ("completed", "screened_out")
        target = PROLIFIC_EXIT + own_code if owed else PROLIFIC_HOME
    fallback = own_code if completed else ""
    if not _is_url(target):
        return Exit("", target or fallback, completed, credit_follows)
    if "cloudresearch.com" in target.lower():
        fallback = ""  # Connect has a box for a code too, and ours would be a wrong one there
    safe_id = quote(recruiter_id, safe="")
    # SONA's URL is pasted with a stand-in for the survey code; other services' use {id}.
    url = re.sub(r"(?<=[?&]survey_code=)[^&#]*", safe_id, target.replace("{id}", safe_id))
    return Exit(url, code_in(url) or fallback, completed, credit_follows)


def find_own_exit(participant: Participant, definition: StudyDefinition, recruiter_id: str) -> Exit:
    """The exit of someone whose visit has ended. Withdrawing takes away none that was earned."""
    if participant.withdrawal == "returned":
        return Exit()
    ending: Ending = "declined" if participant.withdrawal else "full"
    if participant.finished_at:
        ending = "completed"
    elif participant.turned_away:
        ending = participant.turned_away
    recruiter = definition.recruiter_named(participant.recruiter)
    return find_exit(recruiter, recruiter_id, ending, participant.code)


def is_server_side(target: str) -> bool:
    """Whether an exit is SONA's URL for the server to call, which no participant may see."""
    return "sonaapi.svc" in target.lower()


def code_in(target: str) -> str:
    """The code that an exit is, or that Prolific's URL holds; "" for any other URL."""
    if not _is_url(target):
        return target
    found = re.search(r"[?&]cc=(\w+)", target)
    return found[1] if found else ""


def refuse_shared_exits(new: StudyDefinition, old: StudyDefinition | None = None) -> None:
    """A recruiter that is stored already is let be: `find_exit` withholds what it would share."""
    for recruiter in new.recruiters:
        shared = find_endings_like_completion(recruiter)
        if shared and not (old and recruiter in old.recruiters):
            raise UserError(
                f"Only those who finish may get the completion code or URL, but {recruiter.name} "
                f"has it for “{shared[0]}” too. Give that ending its own, or none."
            )


def remove_exits(definition: StudyDefinition) -> StudyDefinition:
    """For a copy: codes and credit links belong to one study at the service, in a text too."""
    targets = [target for each in definition.recruiters for target in each.exits.values()]
    texts = definition.texts.model_dump()
    for secret in filter(None, [*targets, *map(code_in, targets)]):
        pattern = re.compile(rf"(?<!\w){re.escape(secret)}(?!\w)")
        texts = {name: pattern.sub("[removed]", text) for name, text in texts.items()}
    recruiters = tuple(each.model_copy(update={"exits": {}}) for each in definition.recruiters)
    return definition.model_copy(
        update={"recruiters": recruiters, "texts": definition.texts.model_copy(update=texts)}
    )


def find_endings_like_completion(recruiter: Recruiter) -> list[Ending]:
    # SONA's stand-in for the survey code is replaced, so it makes no difference.
    meanings = {
        ending: re.sub(r"survey_code=[^&#]*", "", code_in(target) or target).strip().lower()
        for ending, target in recruiter.exits.items()
    }
    completion = meanings.pop("completed", None)
    return [ending for ending, meaning in meanings.items() if meaning == completion]


def _is_url(target: str) -> bool:
    return bool(re.match(r"https?://", target, re.IGNORECASE))
