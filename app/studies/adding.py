"""Adding later participants to a study whose responses were uploaded."""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy.orm import Session

from wordlikeness.analysis.phrases import counted
from wordlikeness.csv_text import Rows
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Study
from wordlikeness.models.errors import UserError
from wordlikeness.readers.doubtful_people import find_second_attempts
from wordlikeness.readers.responses import Responses
from wordlikeness.studies.importing import explain_second_attempts, list_own_cells
from wordlikeness.studies.uploaded import UploadedData, lock_data, overrule_privacy, store_data


def guess_added_privacy(data: UploadedData, responses: Responses) -> dict[str, str]:
    """Why each added column is private, or "". Nobody has yet read what the new people typed."""
    return {
        column.name: data.reasons.get(column.name) or column.private
        for column in responses.other_columns
        if column.name != "transcription" and data.levels.get(column.name) != "item"
    }


def add_responses(
    session: Session, study: Study, responses: Responses, privacy: Mapping[str, bool]
) -> str:
    """Says who was added. Those who are there already keep their labels and their standing."""
    with writing(session):
        data = lock_data(session, study)
        _check_task(data, responses)
        details, (columns, rows) = data.details, data.trials
        newcomers = _find_newcomers(data, responses)
        last = max((int(label.lstrip("Psimulated")) for label in details.ids), default=0)
        labels = {person: f"P{number:03}" for number, person in enumerate(newcomers, last + 1)}

        reasons = overrule_privacy(guess_added_privacy(data, responses), privacy)
        further = [column for column in responses.other_columns if column.name in reasons]
        added = list_own_cells(responses) | {column.name: column.cells for column in further}
        places = [place for place, person in enumerate(added["participant"]) if person in labels]
        added["participant"] = [labels.get(person, "") for person in added["participant"]]
        stored = {name: [row[place] for row in rows] for place, name in enumerate(columns)}
        cells = {
            name: stored.get(name, [""] * len(rows))
            + [added[name][place] if name in added else "" for place in places]
            for name in stored | added
        }
        levels = dict(details.levels)
        for column in further:
            stays = column.level == levels.get(column.name, "participant") == "participant"
            levels[column.name] = "participant" if stays else "trial"

        attempts = find_second_attempts(cells["participant"], cells, earlier=details.ids)
        # What the researcher has decided about earlier people stands.
        new = {a: b for a, b in attempts.items() if not {a, b} <= details.ids.keys()}
        details = replace(
            details,
            ids=details.ids | {label: person for person, label in labels.items()},
            excluded=explain_second_attempts(new) | details.excluded,
            levels=levels,
            private=details.private | reasons,
        )
        trials = Rows(list(cells), list(zip(*cells.values(), strict=True)))
        store_data(session, data, details, trials)
    sentences = [f"Added {counted(len(labels), 'participant')}."]
    if known := len(responses.participants) - len(labels):
        sentences.append(f"Already here or erased, and left as they were: {known:,}.")
    if new:
        sentences.append(f"Excluded as further attempts: {', '.join(new)}.")
    return " ".join(sentences)


def _check_task(data: UploadedData, responses: Responses) -> None:
    task = data.definition.blocks[0].task
    if responses.task != task.name or not set(responses.options) <= set(task.answers):
        raise UserError(
            "These answers are of another kind than the study's. Check the columns that were "
            "taken, or upload them as a study of their own."
        )


def _find_newcomers(data: UploadedData, responses: Responses) -> list[str]:
    """A whole folder may be sent again. A submission's number or file does not say who it is."""
    stored = data.digest_everyone().values()
    by_id = dict(stored)
    sent = data.digest_people(zip(*list_own_cells(responses).values(), strict=True))
    if not responses.has_ids:
        known = {answers for _, answers in stored}
        newcomers = [person for person, answers in sent.items() if answers not in known]
    elif changed := [p for p, own in sent.items() if by_id.get(data.digest(p), own) != own]:
        raise UserError(
            f"The study has other answers under the same ID: {', '.join(changed[:5])}. If these "
            "are the same people, choose the columns and the scale as before. If not, change "
            "their IDs in the file."
        )
    else:
        newcomers = [person for person in sent if data.digest(person) not in by_id]
    if not newcomers:
        raise UserError("Everyone in this file is in the study already, or was erased from it.")
    return newcomers
