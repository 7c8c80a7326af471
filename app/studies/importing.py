"""Studies whose judgements were collected elsewhere."""

import math
from collections.abc import Mapping, Sequence

from sqlalchemy.orm import Session

from wordlikeness.csv_text import csv_text
from wordlikeness.db.tables import Researcher, Source, Study
from wordlikeness.design.definition import Item
from wordlikeness.design.drafts import draft_definition
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import numbers_by_item, read_items
from wordlikeness.readers.responses import Responses
from wordlikeness.readers.table import Table
from wordlikeness.studies.manage import create_study, free_slug


def import_scores(
    session: Session,
    owner: Researcher,
    title: str,
    table: Table,
    columns: Mapping[str, str],
    score_column: str,
) -> Study:
    if score_column in columns.values():
        raise UserError("Choose a column of its own for the scores.")
    items = read_items(table, columns, leave_out=[score_column])
    scores = numbers_by_item(table, columns["item"], score_column, items)
    rows = [(i.name, x) for i, x in zip(items, scores, strict=True) if not math.isnan(x)]
    return _create(
        session, owner, title, items, "likert", "scores", csv_text(["item", "score"], rows)
    )


def import_responses(
    session: Session, owner: Researcher, title: str, responses: Responses, items: Sequence[Item]
) -> Study:
    frame = responses.frame
    task = "likert" if "rating" in frame else "pairs"
    text = csv_text(frame.columns, frame.itertuples(index=False, name=None))
    return _create(session, owner, title, items, task, "responses", text)


def _create(
    session: Session,
    owner: Researcher,
    title: str,
    items: Sequence[Item],
    task: str,
    source: Source,
    imported: str,
) -> Study:
    definition = draft_definition(title, items, task)
    return create_study(session, free_slug(session, title), definition, owner, source, imported)
