"""A block's responses as a frame: the rows of `response_rows`, built a column at a time."""

from array import array

import numpy as np
import pandas as pd

from wordlikeness.participants.standing import label_of
from wordlikeness.results.rows import StoredAnswers


def frame_answers(answers: StoredAnswers) -> pd.DataFrame:
    """Cells are made once for each distinct trial and answer, however many lists have it."""
    planned, distinct = answers.planned, dict[tuple[object, ...], int]()
    people, lists, positions, kinds = (array("q") for _ in range(4))
    measures = []
    for row in answers.rows:
        position, trial = planned.find(row[1], row[2])
        people.append(row[0])
        lists.append(row[1])
        positions.append(position)
        kinds.append(distinct.setdefault((*trial, row[3], row[4]), len(distinct)))
        measures.append(row[5:])
    described = pd.DataFrame.from_records(
        [sum(answers.cells.make_cells(*key), ()) for key in distinct],
        columns=[*answers.cells.leading, *answers.cells.trailing],
    )
    frame = described.take(np.asarray(kinds)).reset_index(drop=True)
    person, ids = pd.factorize(np.asarray(people))
    labels = {each.id: label_of(each) for each in answers.people}
    frame["participant"] = pd.array([labels[number] for number in ids], dtype=str).take(person)
    frame["list"], frame["position"] = np.asarray(lists), np.asarray(positions)
    if answers.measures:
        frame[answers.measures] = pd.DataFrame.from_records(measures, columns=answers.measures)
    return frame[answers.columns]
