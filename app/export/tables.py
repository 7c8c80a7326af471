"""The tables that may be published: no identifiers, clock times or unreleased text, and no
answer of anyone who withdrew, was turned away or did not finish.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import pandas as pd
from sqlalchemy.orm import Session

from wordlikeness.analysis.scores.shares import count_forms
from wordlikeness.csv_text import Rows, RowStream, frame_of, spreadsheet_safe
from wordlikeness.db.tables import Study
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.export.typed import ReleasedText
from wordlikeness.export.wordings import wording_rows
from wordlikeness.modelling.setup import Modelling
from wordlikeness.modelling.transcriptions import tabulate_transcriptions
from wordlikeness.participants.progress import list_participants
from wordlikeness.participants.rules import find_unaccepted
from wordlikeness.participants.standing import exclusion_of, label_of
from wordlikeness.readers.items import items_frame
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.rows import (
    participant_rows,
    response_rows,
    stream_lists,
    stream_responses,
)


def collect_public_tables(
    session: Session,
    study: Study,
    blocks: Sequence[Judgements],
    predictions: pd.DataFrame,
    escape: Callable[[str], str] = spreadsheet_safe,
) -> dict[str, Rows | RowStream]:
    """`escape` keeps a participant's text from being taken for a formula.

    Read the streams before anything is written, which would end this moment of the database.
    """
    tables: dict[str, Rows | RowStream] = {}
    judgements, published = blocks[0], None
    if study.imported is None:
        release, finishers = ReleasedText(study, escape), _find_finishers(session, study)
        responses = release.mask_responses(stream_responses(session, study, verbatim=True))
        if any(block.task.is_free_text for block in judgements.definition.blocks):
            published = responses.collect()  # its forms are counted too
        tables["responses"] = published or responses
        every = stream_responses(session, study, everyone=True, every_trial=True, verbatim=True)
        tables["allresponses"] = release.mask_responses(_keep_people(every, finishers))
        people = _keep_people(participant_rows(session, study), finishers).collect()
        tables["participants"] = release.add_answers(session, people)
        tables["lists"] = stream_lists(session, study)
        if (wordings := wording_rows(session, study, finishers)).rows:
            tables["wordings"] = wordings
    elif judgements.responses is not None:
        tables["responses"] = published = response_rows(session, study)
        counted = set(judgements.responses["participant"])
        tables["participants"] = _keep_people(participant_rows(session, study), counted).collect()
    items = items_frame(judgements.definition.items)
    tables["items"] = Rows(list(items), list(items.itertuples(index=False)))
    tables |= _collect_scores(blocks, published)
    if len(predictions.columns) > 1:
        if (transcriptions := tabulate_transcriptions(Modelling(session, study))).rows:
            tables["transcriptions"] = transcriptions
        tables["predictions"] = RowStream(list(predictions), predictions.itertuples(index=False))
    return tables


def _find_finishers(session: Session, study: Study) -> set[str]:
    """The labels of those whose answers may be published."""
    labels = set()
    for person in list_participants(session, study):
        # Someone may have finished before the question that would screen them out was set to.
        unmet = find_unaccepted(definition_as_asked(session, person), person.background or {})
        ineligible = exclusion_of(person) and any(q.otherwise == "screen_out" for q in unmet)
        if person.finished_at and not person.turned_away and not ineligible:
            labels.add(label_of(person))
    return labels


def _collect_scores(blocks: Sequence[Judgements], published: Rows | None) -> dict[str, Rows]:
    """Blocks share a table of each kind, which names them if there are several."""
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for judgements in blocks:
        own, block = {}, judgements.block
        if judgements.shares is not None:
            own["pairs"] = judgements.shares
        elif not judgements.needs_coding:
            own["scores"] = judgements.score_table()
        if block.task.is_free_text and published:
            rows = frame_of(published)
            rows = rows.loc[rows["block"] == block.name].dropna(subset=block.task.column)
            own["forms"] = count_forms(rows, judgements.items, block.task.column)
        for name, table in own.items():
            named = table.assign(block=block.name)[["block", *table]]
            parts[name].append(named if len(blocks) > 1 else table)
    return {name: blocks[0].as_rows(pd.concat(tables)) for name, tables in parts.items()}


def _keep_people(table: Rows | RowStream, labels: set[str]) -> RowStream:
    return RowStream(table.columns, (row for row in table.rows if row[0] in labels))
