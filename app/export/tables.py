"""The tables that may be published: no identifiers, clock times or free text, and no answer
of anyone who withdrew, was turned away or did not finish.
"""

import pandas as pd
from sqlalchemy.orm import Session

from wordlikeness.csv_text import Rows
from wordlikeness.db.tables import Study
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.export.wordings import wording_rows
from wordlikeness.modelling.setup import Modelling
from wordlikeness.modelling.transcriptions import tabulate_transcriptions
from wordlikeness.participants.progress import list_participants
from wordlikeness.participants.rules import find_unaccepted
from wordlikeness.participants.standing import exclusion_of, label_of
from wordlikeness.readers.items import items_frame
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.rows import list_rows, participant_rows, response_rows


def collect_public_tables(
    session: Session, study: Study, judgements: Judgements, predictions: pd.DataFrame
) -> dict[str, Rows]:
    tables = {}
    if study.imported is None:
        unseen = {b.task.column for b in judgements.definition.blocks if b.task.is_free_text}
        tables["responses"] = _drop_columns(response_rows(session, study), unseen)
        finishers = _find_finishers(session, study)
        every_response = response_rows(session, study, everyone=True, every_trial=True)
        tables["allresponses"] = _drop_columns(_keep_people(every_response, finishers), unseen)
        tables["participants"] = _keep_people(participant_rows(session, study), finishers)
        tables["lists"] = list_rows(session, study)
        if (wordings := wording_rows(session, study, finishers)).rows:
            tables["wordings"] = wordings
    elif judgements.responses is not None:
        tables["responses"] = response_rows(session, study)
        counted = set(judgements.responses["participant"])
        tables["participants"] = _keep_people(participant_rows(session, study), counted)
    items = items_frame(judgements.definition.items)
    tables["items"] = Rows(list(items), list(items.itertuples(index=False)))
    if judgements.shares is None:
        tables["scores"] = judgements.as_rows(judgements.score_table())
    else:
        tables["pairs"] = judgements.as_rows(judgements.shares)
    if len(predictions.columns) > 1:
        if (transcriptions := tabulate_transcriptions(Modelling(session, study))).rows:
            tables["transcriptions"] = transcriptions
        tables["predictions"] = Rows(list(predictions), list(predictions.itertuples(index=False)))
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


def _drop_columns(table: Rows, names: set[str]) -> Rows:
    kept = [place for place, name in enumerate(table.columns) if name not in names]
    if len(kept) == len(table.columns):
        return table
    return Rows([table.columns[n] for n in kept], [[row[n] for n in kept] for row in table.rows])


def _keep_people(table: Rows, labels: set[str]) -> Rows:
    return Rows(table.columns, [row for row in table.rows if row[0] in labels])
