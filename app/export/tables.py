"""The tables that may be published: no identifiers, clock times, free text or withdrawn people."""

import pandas as pd
from sqlalchemy.orm import Session

from wordlikeness.csv_text import Rows
from wordlikeness.db.tables import Study
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.rows import list_rows, participant_rows, response_rows


def public_tables(
    session: Session, study: Study, judgements: Judgements, predictions: pd.DataFrame
) -> dict[str, Rows]:
    tables = {}
    if study.imported is None:
        tables["responses"] = response_rows(session, study)
        tables["allresponses"] = response_rows(session, study, everyone=True, every_trial=True)
        tables["participants"] = participant_rows(session, study)
        tables["lists"] = list_rows(session, study)
    elif judgements.responses is not None:
        # An uploaded file's participants may be named by their recruiter's IDs.
        numbers, _ = pd.factorize(judgements.responses["participant"])
        renamed = judgements.responses.assign(participant=[f"P{n + 1:03}" for n in numbers])
        tables["responses"] = judgements.as_rows(renamed)
    tables["items"] = Rows(list(judgements.items), list(judgements.items.itertuples(index=False)))
    if judgements.shares is None:
        tables["scores"] = judgements.as_rows(judgements.score_table())
    else:
        tables["pairs"] = judgements.as_rows(judgements.shares)
    if len(predictions.columns) > 1:
        tables["predictions"] = Rows(list(predictions), list(predictions.itertuples(index=False)))
    return tables
