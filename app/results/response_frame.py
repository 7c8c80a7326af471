"""A block's responses as a frame: the rows of `response_rows`, built a column at a time."""

from array import array
from collections import defaultdict
from itertools import chain

import numpy as np
import pandas as pd

from wordlikeness.participants.standing import label_of
from wordlikeness.results.rows import StoredAnswers


def frame_answers(answers: StoredAnswers) -> pd.DataFrame:
    """Cells are made once for each distinct trial and answer, however many lists have it."""
    planned, distinct = answers.planned, defaultdict[object, dict[object, int]](dict)
    names = [*answers.cells.leading, *answers.cells.trailing]
    described: list[list[object]] = [[] for _ in names]  # a column of the distinct cells for each
    people, lists, positions, kinds = array("q"), array("i"), array("i"), array("i")
    measures = []
    for row in answers.rows:
        position, trial = planned.find(row[1], row[2])
        known = distinct[row[3:5]]  # by the answer and its time's problem
        if (kind := known.get(trial)) is None:
            kind = known[trial] = len(described[0])
            cells = chain(*answers.cells.make_cells(*trial, *row[3:5]))
            for column, cell in zip(described, cells, strict=True):
                column.append(cell)
        people.append(row[0])
        lists.append(row[1])
        positions.append(position)
        kinds.append(kind)
        measures.append(row[5:])
    frame = pd.DataFrame(dict(zip(names, described, strict=True)), dtype=None if kinds else object)
    frame = frame.take(np.asarray(kinds)).reset_index(drop=True)
    person, ids = pd.factorize(np.asarray(people))
    labels = {each.id: label_of(each) for each in answers.people}
    frame["participant"] = pd.array([labels[number] for number in ids], dtype=str).take(person)
    frame["list"], frame["position"] = np.asarray(lists, int), np.asarray(positions, int)
    if answers.measures:
        frame[answers.measures] = pd.DataFrame.from_records(measures, columns=answers.measures)
    return frame[answers.columns]
