"""Studies whose judgements were collected elsewhere."""

import math
from collections.abc import Collection, Mapping
from dataclasses import asdict

from sqlalchemy.orm import Session

from wordlikeness.csv_text import csv_text
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Researcher, Study
from wordlikeness.design.drafts import draft_definition
from wordlikeness.design.tasks import TASKS
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import in_notation, read_items
from wordlikeness.readers.missing_codes import numbers_without_codes
from wordlikeness.readers.responses import TRIAL_COLUMNS, Responses
from wordlikeness.readers.table import Table
from wordlikeness.studies.manage import create_study, free_slug
from wordlikeness.studies.uploaded import (
    Details,
    guess_private_attributes,
    label_participants,
    overrule_privacy,
)

SAME_ID = "has the same recruiter's ID as"


def import_scores(
    session: Session,
    owner: Researcher,
    title: str,
    table: Table,
    columns: Mapping[str, str],
    score_column: str,
    missing: Collection[float] | None = None,
    notation: str | None = None,
) -> tuple[Study, list[str]]:
    """The new study, and notes on its scores. The `missing` codes are guessed unless given."""
    if score_column in columns.values():
        raise UserError("Choose a column of its own for the scores.")
    items = in_notation(read_items(table, columns, leave_out=[score_column]), notation)
    scores, notes = numbers_without_codes(table, score_column, missing)
    rows = [(i.name, x) for i, x in zip(items, scores, strict=True) if not math.isnan(x)]
    if not rows:
        raise UserError(f"{table.name}, column “{score_column}”: it has no scores.")
    definition, stored = draft_definition(title, items, "likert"), csv_text(["item", "score"], rows)
    study = create_study(session, free_slug(session, title), definition, owner, "scores", stored)
    return study, notes


def import_responses(
    session: Session,
    owner: Researcher,
    title: str,
    responses: Responses,
    privacy: Mapping[str, bool],
    slug: str | None = None,
) -> Study:
    """`privacy` says of any column whether it is private. For the rest, the guess holds."""
    labels = label_participants(responses.participants["participant"])
    attempts = {labels[person]: labels[kept] for person, kept in responses.second_attempts.items()}
    details = Details(
        ids={label: person for person, label in labels.items()},
        excluded=explain_second_attempts(attempts),
        levels={column.name: column.level for column in responses.other_columns},
        private=overrule_privacy(guess_private_columns(responses), privacy),
    )
    cells = list_own_cells(responses)
    cells["participant"] = [labels[person] for person in cells["participant"]]
    cells |= {c.name: c.cells for c in responses.other_columns if c.level != "item"}
    stored = csv_text(cells, zip(*cells.values(), strict=True))
    settings = TASKS[responses.task].draft_for_options(responses.options)
    definition = draft_definition(title, responses.items, responses.task, **settings)
    slug = slug or free_slug(session, title)
    with writing(session):
        study = create_study(session, slug, definition, owner, "responses", stored)
        study.import_details = asdict(details)
    return study


def guess_private_columns(responses: Responses) -> dict[str, str]:
    """For each further column of the responses and of their items, why it seems private, or ""."""
    own = {c.name: c.private for c in responses.other_columns if c.name != "transcription"}
    names = dict.fromkeys(n for item in responses.items for n in item.attributes if n not in own)
    return guess_private_attributes(responses.items, names, "responses") | own


def list_own_cells(responses: Responses) -> dict[str, list[str]]:
    """Who answered what, as it is stored."""
    roles = TRIAL_COLUMNS[responses.task]
    return {role: list(map(_format_cell, responses.frame[role])) for role in roles}


def explain_second_attempts(attempts: Mapping[str, str]) -> dict[str, str]:
    return {label: f"{SAME_ID} {kept}" for label, kept in attempts.items()}


def _format_cell(cell: str | float) -> str:
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")
