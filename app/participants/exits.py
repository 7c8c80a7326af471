"""How each ending leads back to the recruiter."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from wordlikeness.design.definition import Ending, Recruiter


@dataclass(frozen=True)
class Exit:
    url: str = ""
    code: str = ""


def exit_for(
    recruiter: Recruiter | None, recruiter_id: str, ending: Ending, own_code: str = ""
) -> Exit:
    """The recruiter's URL or code for this ending. Only completion falls back on our own code."""
    target = recruiter.exits.get(ending, "") if recruiter else ""
    fallback = own_code if ending == "completed" else ""
    if not re.match(r"https?://", target, re.IGNORECASE):
        return Exit(code=target or fallback)
    safe_id = quote(recruiter_id, safe="")
    # SONA's URL is pasted with a stand-in for the survey code; other services' use {id}.
    url = re.sub(r"(?<=[?&]survey_code=)[^&#]*", safe_id, target.replace("{id}", safe_id))
    # Prolific's URL holds the code, which people can type in if the link fails.
    code = re.search(r"[?&]cc=(\w+)", url)
    return Exit(url, code[1] if code else fallback)
