"""What each coefficient says, in words."""

import math
from collections.abc import Iterable

from wordlikeness.analysis.intervals import CONFIDENCE
from wordlikeness.analysis.phrases import describe_p
from wordlikeness.analysis.regression.contrasts import Part
from wordlikeness.analysis.regression.expressions import Call, Expression, Text, list_columns, write
from wordlikeness.analysis.regression.matrices import Column
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.specification import Estimate, Specification
from wordlikeness.analysis.regression.transforms import FACTORS, is_test

# Outside these log odds, a ratio of odds rounds to 1 or is too long to read.
PLAIN_LOG_ODDS = (0.01, 9)
NO_PLAIN_READING = (
    "It cannot be read alone, because the formula lacks a simpler term or a term has no estimate."
)


def name_outcome(model: Model) -> str:
    """What the coefficients are changes in."""
    method, name = model.spec.method, name_response(model)
    if method == "linear":
        return "the rating" if name == "rating" else name
    if method == "ordinal":
        return f"the log odds of a higher {name}"
    if method != "logistic":
        return "the log odds of being chosen"
    if name == "correct":
        return "the log odds of a right answer"
    if is_test(model.response):
        return f"the log odds that {name}"
    if model.outcome.points and name == "chosen":
        return f"the log odds of the answer “{model.outcome.points[0]}”"
    if model.outcome.points:
        return f"the log odds that {name} is “{model.outcome.points[0]}”"
    return f"the log odds that {name} is 1"


def name_response(model: Model) -> str:
    """The response without the wrapping that only R needs."""
    response = model.response
    while isinstance(response, Call) and response.name in ("I", *FACTORS):
        response = response.arguments[0]
    match response:
        case Call("==", (str(column), Text(value))):
            return f"{column} is “{value}”"
    return write(response)


def describe_testing(spec: Specification) -> str:
    """How the p-values come about."""
    if spec.method == "linear":
        return "Tests are by t and F, with Satterthwaite's degrees of freedom."
    if spec.is_safeguarded:
        return (
            "Tests are by t and F, on half of Satterthwaite's degrees of freedom; R tests the same "
            "statistics by z, which gives smaller p-values."
        )
    return "Tests are Wald's, by z and χ²."


def describe_baseline(model: Model, name: str, test: Estimate) -> str:
    """The sentence for the intercept or a threshold."""
    estimate, evidence = test.estimate, _write_interval(test.low, test.high)
    method, columns = model.spec.method, model.fixed.columns
    if method == "paired":
        subject = "Side bias: between equally good items, the log odds of choosing the left one are"
        return f"{subject} {estimate:.3g} ({evidence})."
    if not _is_readable(model, set()):
        return f"The coefficient of {name} is {estimate:.3g} ({evidence}). {NO_PLAIN_READING}"
    response = name_response(model)
    subject = f"{name_outcome(model).removeprefix('the ')} are"
    if method == "linear":
        subject = f"mean {response} is"
    elif method == "ordinal":
        subject = f"log odds of a {response} of {name.split('|')[0]} or less are"
    # A factor that only gives each of its levels a slope plays no part where that predictor is 0.
    changing = [n for c in columns for n, p in zip(c.term, c.parts, strict=True) if p.is_change]
    return f"The {subject} {estimate:.3g}{_clause(_zero_points(model, changing))} ({evidence})."


def describe_effect(model: Model, column: Column, test: Estimate) -> str:
    """The sentence for a predictor's coefficient, with the conditions under which it holds."""
    outcome, estimate = name_outcome(model), test.estimate
    evidence = f"{_write_interval(test.low, test.high)}, {describe_p(test.p)}"
    changes = [part for part in column.parts if part.is_change]
    changing = {name for name, p in zip(column.term, column.parts, strict=True) if p.is_change}
    if not changes and len(column.term) == len(model.predictors) and not model.formula.intercept:
        where = _clause([part.meaning for part in column.parts])
        if model.spec.method != "paired" and len(model.formula.terms) == 1:
            return f"The mean of {outcome} is {estimate:.3g}{where} ({evidence})."
    bare = f"The coefficient of {column.name} in {outcome} is {estimate:.3g} ({evidence})."
    if not changes or not _is_readable(model, changing):
        return f"{bare} {NO_PLAIN_READING}"
    if _shares_a_column(model, changing):
        return f"{bare} It is one part of a curve."
    span = math.prod(part.span for part in changes)
    claim, evidence = _describe_change(model, changes, test, span)
    own = set(column.term)
    partners = [
        n for c in model.fixed.columns if changing <= set(c.term) for n in c.term if n not in own
    ]
    conditions = [part.meaning for part in column.parts if not part.is_change]
    conditions += _zero_points(model, partners)
    held = [n for c in model.fixed.columns for n in c.term if n not in {*own, *partners}]
    if others := [model.predictors[variable].name for variable in held]:
        conditions.append(f"at the same {' and '.join(dict.fromkeys(others))}")
    sentence = f"{claim}{_clause(conditions)} ({evidence})."
    if span > 1:
        sentence += f" The coefficient, {estimate:.3g}, is 1/{span} of this difference"
        sentence += "." if model.spec.method == "linear" else " in log odds."
    return sentence


def _describe_change(
    model: Model, changes: list[Part], test: Estimate, span: int
) -> tuple[str, str]:
    """The claim and its evidence. Log odds are told as the factor that multiplies the odds."""
    estimate, low, high = (span * value for value in (test.estimate, test.low, test.high))
    outcome, p = name_outcome(model), describe_p(test.p)
    is_logit, (least, most) = model.spec.method != "linear", PLAIN_LOG_ODDS
    if is_logit and abs(estimate) >= least and max(-low, high) <= most:
        outcome = outcome.replace("log odds", "odds", 1)
        ratio, low, high = (float(f"{math.exp(value):.3g}") for value in (estimate, low, high))
        change = f"multiplied by {ratio:g}"
        evidence = f"{CONFIDENCE:.0%} interval {low:g} to {high:g}, {p}"
        if span == 1:  # otherwise a sentence follows on the coefficient
            evidence += f"; {estimate:.3g} in log odds"
    else:
        change = f"{abs(estimate):.3g} {'higher' if estimate > 0 else 'lower'}"
        evidence = f"{_write_interval(low, high)}, {p}"
    *earlier, last = changes
    if earlier:
        kind = "effect" if len(earlier) == 1 else "interaction"
        subject = f"The {kind} of {' and '.join(part.meaning for part in earlier)} on {outcome} is"
    elif is_logit:
        subject = f"The {outcome.removeprefix('the ')} are"
    else:
        subject = "The rating is" if outcome == "the rating" else f"The value of {outcome} is"
    return f"{subject} {change} {last.when}", evidence


def _write_interval(low: float, high: float) -> str:
    return f"{CONFIDENCE:.0%} interval {low:.3g} to {high:.3g}"


def _is_readable(model: Model, changing: set[Expression]) -> bool:
    """Whether the effect of changing these predictors has a coefficient all to itself."""
    estimated = {column.name for column in model.fixed.columns}
    return all(
        column.name in estimated and any(part.is_change for part in column.parts)
        for column in model.all_columns
        if column.term and changing <= set(column.term) and not model.cancels(column)
    )


def _shares_a_column(model: Model, changing: set[Expression]) -> bool:
    """Whether these variables cannot move alone, as with x beside I(x^2)."""
    others = list_columns(*(set(model.predictors) - changing))
    return any(len(model.code(v).parts) > 1 and not model.code(v).legend for v in changing) or any(
        name in others for name in list_columns(*changing)
    )


def _zero_points(model: Model, variables: Iterable[Expression]) -> list[str]:
    return [model.code(variable).at_zero for variable in dict.fromkeys(variables)]


def _clause(conditions: list[str]) -> str:
    return f", {' and '.join(conditions)}" if conditions else ""
