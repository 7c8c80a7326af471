"""What each coefficient says, in words."""

from collections.abc import Iterable

from wordlikeness.analysis.regression.contrasts import code_predictor
from wordlikeness.analysis.regression.matrices import Column
from wordlikeness.analysis.regression.model import Model

OUTCOMES = {
    "linear": "the rating",
    "logistic": "the log odds of a yes or a right answer",
    "ordinal": "the log odds of a higher rating",
    "paired": "the log odds of being chosen",
    "split": "the log odds of being chosen",
}
NO_PLAIN_READING = (
    "It cannot be read alone, because the formula lacks a simpler term or a term has no estimate."
)


def describe_baseline(model: Model, name: str, estimate: float, evidence: str) -> str:
    """The sentence for the intercept or a threshold."""
    method, columns = model.spec.method, model.fixed[0]
    if method == "paired":
        subject = "Side bias: between equally good items, the log odds of choosing the left one are"
        return f"{subject} {estimate:.3g} ({evidence})."
    if not _is_readable(model, set()):
        return f"The coefficient of {name} is {estimate:.3g} ({evidence}). {NO_PLAIN_READING}"
    subject = {
        "linear": "mean rating is",
        "ordinal": f"log odds of a rating of {name.split('|')[0]} or less are",
        "logistic": "log odds of a yes or a right answer are",
        "split": "log odds of being chosen are",
    }[method]
    # A factor that only gives each of its levels a slope plays no part where that predictor is 0.
    changing = [n for c in columns for n, p in zip(c.term, c.parts, strict=True) if p.is_change]
    return f"The {subject} {estimate:.3g}{_clause(_zero_points(model, changing))} ({evidence})."


def describe_effect(model: Model, column: Column, estimate: float, evidence: str) -> str:
    """The sentence for a predictor's coefficient, with the conditions under which it holds."""
    outcome = OUTCOMES[model.spec.method]
    changes = [part.meaning for part in column.parts if part.is_change]
    changing = {name for name, p in zip(column.term, column.parts, strict=True) if p.is_change}
    if not changes or not _is_readable(model, changing):
        subject = f"The coefficient of {column.name} in {outcome}"
        return f"{subject} is {estimate:.3g} ({evidence}). {NO_PLAIN_READING}"
    *earlier, last = changes
    size = f"{abs(estimate):.3g}"
    if not earlier:
        claim = f"Having {last} goes with a {'rise' if estimate > 0 else 'fall'} of {size}"
        claim += f" in {outcome}"
    else:
        subject = "effect of having" if len(earlier) == 1 else "interaction of"
        claim = f"With {last}, the {subject} {' and '.join(earlier)} on {outcome} is {size}"
        claim += " higher" if estimate > 0 else " lower"
    own = set(column.term)
    partners = [
        n for c in model.fixed[0] if changing <= set(c.term) for n in c.term if n not in own
    ]
    conditions = [part.meaning for part in column.parts if not part.is_change]
    conditions += _zero_points(model, partners)
    if others := [n for c in model.fixed[0] for n in c.term if n not in {*own, *partners}]:
        conditions.append(f"at the same {' and '.join(dict.fromkeys(others))}")
    return f"{claim}{_clause(conditions)} ({evidence})."


def _is_readable(model: Model, changing: set[str]) -> bool:
    """Whether the effect of changing these predictors has a coefficient all to itself."""
    estimated = {column.name for column in model.fixed[0]}
    return all(
        column.name in estimated and any(part.is_change for part in column.parts)
        for column in model.all_columns
        if changing <= set(column.term) and not model.cancels(column)
    )


def _zero_points(model: Model, names: Iterable[str]) -> list[str]:
    return [
        code_predictor(model.predictors[name], model.rows, model.spec).at_zero
        for name in dict.fromkeys(names)
    ]


def _clause(conditions: list[str]) -> str:
    return f", {' and '.join(conditions)}" if conditions else ""
