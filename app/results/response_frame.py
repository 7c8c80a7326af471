"""A block's responses as a frame: the rows of `response_rows`, built a column at a time."""

import numpy as np
import pandas as pd

from wordlikeness.participants.standing import label_of
from wordlikeness.results.rows import StoredAnswers


def frame_answers(answers: StoredAnswers) -> pd.DataFrame:
    """Cells are made once for each distinct trial and answer, however many lists have it."""
    names = ["id", "list", "number", "answer", "time_problem", *answers.measures]
    stored = pd.DataFrame.from_records(answers.rows, columns=names)
    codes: dict[tuple[object, ...], int] = {}
    planned = pd.DataFrame.from_records(
        [
            (*at, own[0], codes.setdefault(own[1:], len(codes)))
            for at, own in answers.trials.items()
        ],
        columns=["list", "number", "position", "trial"],
    )
    stored = stored.merge(planned, "left", ["list", "number"])
    alike = stored.groupby(["trial", "answer", "time_problem"], sort=False, dropna=False)
    kind = alike.ngroup().to_numpy()
    firsts = (answers.rows[place] for place in np.unique(kind, return_index=True)[1])
    described = pd.DataFrame.from_records(
        [sum(answers.describe(row[1:5]), ()) for row in firsts],
        columns=[*answers.leading, *answers.trailing],
    )
    frame = described.take(kind).reset_index(drop=True)
    person, ids = pd.factorize(stored["id"])
    labels = {each.id: label_of(each) for each in answers.people}
    frame["participant"] = pd.array([labels[number] for number in ids], dtype=str).take(person)
    own = ["list", "position", *answers.measures]
    frame[own] = stored[own]
    return frame[answers.columns]
