"""Specifications that nobody has to write: the paper's two questions, and its exact models."""

import pandas as pd

from wordlikeness.analysis.coding import has_pairs
from wordlikeness.analysis.regression.expressions import Call, Expression, quote_name
from wordlikeness.analysis.regression.model import is_choice
from wordlikeness.analysis.regression.outcome import FAILURES, SUCCESSES
from wordlikeness.analysis.regression.specification import Method, Specification
from wordlikeness.analysis.regression.transforms import FACTORS, is_test
from wordlikeness.analysis.regression.variables import MISSING
from wordlikeness.design.attributes import attestedness_class, attestedness_levels, find_attribute
from wordlikeness.design.tasks import measure_of


def default_method(responses: pd.DataFrame, response: Expression | None = None) -> Method:
    """The method that suits a response, or the task's own answer."""
    if has_pairs(responses) and is_choice(response):
        return "paired"
    if response is None:
        return "linear" if measure_of(responses) == "rating" else "logistic"
    if isinstance(response, Call):
        if response.name in FACTORS:
            return "ordinal"
        return "logistic" if is_test(response) else "linear"
    if response == "rating" or response not in responses:
        return "linear"
    cells = {str(cell).strip().lower().removesuffix(".0") for cell in responses[response].unique()}
    is_binary = cells - MISSING - {"", "none"} <= SUCCESSES | FAILURES
    return "logistic" if is_binary or response == "chosen" else "linear"


def paper_questions(items: pd.DataFrame, method: Method) -> list[Specification]:
    """The questions of Daland et al. (2011, §2.5) that these items have the columns for.

    Their random effects are left to the design.
    """
    column, sonority = find_attribute(items, "attestedness"), find_attribute(items, "sonority")
    if not (column and find_attribute(items, "onset") and find_attribute(items, "tail")):
        return []
    spellings = items[column].unique()
    classes = [value for value in spellings if value.lower() not in MISSING]
    order = {attestedness_class(value): value for value in attestedness_levels(classes)}
    questions = []
    if len(order) > 1:
        questions.append(
            Specification(
                title="Attestedness",
                method=method,
                fixed=quote_name(column),
                levels={column: tuple(order.values())},
            )
        )
    unattested = tuple(value for value in spellings if attestedness_class(value) == "unattested")
    if sonority and unattested:
        questions.append(
            Specification(
                title="Sonority in unattested onsets",
                method=method,
                fixed=quote_name(sonority),
                subset={column: unattested},
            )
        )
    return questions


def as_published(items: pd.DataFrame, method: Method) -> list[Specification]:
    """The same questions with the paper's random effects: three intercepts, and no slope."""
    random = (find_attribute(items, "onset"), find_attribute(items, "tail"), "participant")
    return [
        question.model_copy(update={"title": f"{question.title}, as published", "random": random})
        for question in paper_questions(items, method)
    ]
