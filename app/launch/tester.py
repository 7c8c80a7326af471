"""A test participant: a preview, so it takes no place and enters no result. It is deleted after."""

from collections.abc import Iterator
from random import Random

import httpx
from sqlalchemy import delete
from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import definition_of, trials_of
from wordlikeness.db.tables import Participant, Study
from wordlikeness.design.tasks.base import Impression
from wordlikeness.launch.findings import Finding
from wordlikeness.models.errors import UserError
from wordlikeness.participants.allocation import hand_out_list
from wordlikeness.participants.answers import read_responses
from wordlikeness.participants.entry import start_preview
from wordlikeness.studies.recordings import (
    find_doubtful,
    recording_ids,
    recordings_of,
    require_media,
)

RECORDINGS_FETCHED = 10
_SEE_LOG = "Look at the server's log, and check that any proxy passes /p/ on"


def check_as_participant(session: Session, study: Study, client: httpx.Client) -> Iterator[Finding]:
    """Fetch recordings and send an answer through the server, as a participant's page does."""
    tester = start_preview(session, study)
    link = tester.link
    try:
        hand_out_list(session, tester)
        if definition_of(study).audio:
            yield _check_recordings(session, tester, client)
        yield _check_answer(session, tester, client)
    finally:
        with writing(session):
            session.execute(delete(Participant).filter_by(link=link))


def _check_answer(session: Session, tester: Participant, client: httpx.Client) -> Finding:
    trial = trials_of(session, tester.study, tester.list_number or 1)[0]
    task = definition_of(tester.study).block_named(trial.block).task
    answer = task.simulate(Impression([0] * len(trial.stimuli), 0, trial.stimuli, None, Random(1)))
    response = client.post(
        f"p/{tester.link}/answers",
        data={"trial-1": answer, "plays-1": "1"},
        headers={"X-Requested-With": "fetch"},
    )
    session.rollback()  # to see what the server has written
    if response.status_code == 204 and read_responses(session, tester):
        return Finding("Test answer", "passed", "It was stored, and has been removed again.")
    problem = f"It was not stored: the server answered {response.status_code}."
    return Finding("Test answer", "failed", f"{problem} {_SEE_LOG}, and that the disk has room.")


def _check_recordings(session: Session, tester: Participant, client: httpx.Client) -> Finding:
    study, definition = tester.study, definition_of(tester.study)
    try:
        require_media(session, study, definition)
    except UserError as error:
        return Finding("Recordings", "failed", f"{error} Upload it under Items, Recordings.")
    stored = recordings_of(session, study)
    matched = recording_ids(session, study, definition)
    used = [stored[each] for each in set(matched.values()) if each]
    if broken := next((recording for recording in used if recording.problem), None):
        problem = f"{broken.name} cannot be played: {broken.problem}."
        return Finding("Recordings", "failed", f"{problem} Replace it under Items, Recordings.")
    listed = trials_of(session, study, tester.list_number or 1)
    trials = [each for each in listed if definition.block_named(each.block).audio]
    trials = trials[:RECORDINGS_FETCHED]
    for trial in trials:
        response = client.get(f"p/{tester.link}/recording/{trial.number}/0")
        is_sound = response.headers.get("Content-Type", "").startswith("audio/")
        if not (response.status_code == 200 and is_sound and response.content):
            problem = f"That of “{trial.first}” does not load (status {response.status_code})."
            return Finding("Recordings", "failed", f"{problem} {_SEE_LOG}.")
    loaded = f"All {len(used):,} are stored, and the {len(trials)} that were tried load."
    doubts = find_doubtful(matched, stored)
    return Finding("Recordings", "note" if doubts else "passed", " ".join([loaded, *doubts[:3]]))
