"""One block's responses as the analyses take them, and what they count as its score."""

import numpy as np
import pandas as pd

from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.scores.shares import Tally
from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.studies.coding import UNCODED

TIME_PROBLEMS = {
    "untimed": "given without JavaScript, and so untimed",
    "hidden": "given after the tab was hidden",
    "reloaded": "given after a reload",
}


def prepare_responses(
    rows: pd.DataFrame, definition: StudyDefinition, block: Block
) -> pd.DataFrame:
    """A block's rows without the missed trials, and on the scale on which it is analysed."""
    if "missed" in rows:
        rows = rows[rows["missed"] != 1].reset_index(drop=True)
    unused = ["block", "missed", "time_problem", *([] if definition.groups else ["group"])]
    responses = rows.drop(columns=unused, errors="ignore")
    if reference := block.task.log_reference:
        responses["rating"] = np.log(responses["rating"].astype(float) / reference)
    return responses


def describe_gaps(rows: pd.DataFrame) -> list[str]:
    """What `prepare_responses` leaves out of the scores, and out of the times."""
    sentences = []
    if "missed" in rows and (missed := int(rows["missed"].sum())):
        sentences.append(
            f"The deadline was missed on {missed:,} of {counted(len(rows), 'trial')} "
            f"({missed / len(rows):.1%}). These count neither as answers nor as errors."
        )
    if "time_problem" in rows:
        sentences += [
            f"No time is analysed for {counted(number, 'answer')} {TIME_PROBLEMS[str(problem)]}."
            for problem, number in rows["time_problem"].value_counts().items()
        ]
    return sentences


def choose_tally(block: Block, responses: pd.DataFrame) -> Tally | None:
    """None for ratings and pairs, and for typed forms that have neither a key nor categories."""
    task = block.task
    column, options = task.column, task.answers
    if task.is_free_text:
        column, options = "category", _list_categories(responses)
    elif task.measure != "option":
        return None
    if block.correct and task.scored_by_key:
        return Tally(column, options, None, has_key=True)
    return Tally(column, options, options[0], bool(block.correct)) if options else None


def _list_categories(responses: pd.DataFrame) -> tuple[str, ...]:
    """The commonest first, and the uncoded last."""
    if "category" not in responses:
        return ()
    sizes = responses["category"].value_counts()
    if set(sizes.index) <= {UNCODED}:
        return ()
    return tuple(sorted(sizes.index, key=lambda name: (name == UNCODED, -sizes[name], name)))
