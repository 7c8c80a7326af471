"""A model as lme4 writes it. The pages show this formula, and the exported script fits it.

lme4 has no notation for `paired`, so `left_minus_right()` encloses the terms that enter as
differences.
"""

from collections.abc import Sequence

from wordlikeness.analysis.regression.expressions import parse_expression, write
from wordlikeness.analysis.regression.formula import DIFFERENCE, Bar, write_bar, write_term
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.r_syntax import r_name
from wordlikeness.analysis.regression.sentences import describe_testing
from wordlikeness.analysis.regression.transforms import is_test


def write_formula(model: Model, bars: Sequence[Bar]) -> str:
    """A written formula as it stands, or else the predictors with these random terms."""
    if model.spec.formula and tuple(bars) == model.formula.bars:
        return write(parse_expression(model.spec.formula), r_name)
    terms, side_bias = [write_fixed(model)], ["1"] if model.formula.intercept else []
    for bar in bars:
        is_bias = bar.effects.intercept and model.group(bar.group[0]).unit != "item"
        (side_bias if is_bias and model.spec.method == "paired" else terms).append(
            write_bar(bar, r_name)
        )
    if model.spec.method == "paired":
        terms = [*side_bias, f"{DIFFERENCE}({' + '.join(terms)})"]
    response = write(model.name_response(), r_name)
    return f"{response} ~ {' + '.join(terms)}"


def write_fixed(model: Model) -> str:
    if not model.spec.formula:
        return write(parse_expression(model.spec.fixed), r_name)
    terms = [write_term(term, r_name) for term in model.formula.terms]
    return " + ".join([str(int(model.formula.intercept)), *terms])


def write_legend(model: Model) -> list[str]:
    """What a formula cannot say: the rows, the coding of each factor, and the tests."""
    return [*write_coding(model), describe_testing(model.spec)]


def write_coding(model: Model) -> list[str]:
    legend = []
    if model.spec.method == "paired":
        legend.append(
            "Each term is the left item's less the right item's, but the intercept and a "
            "participant's intercept are the bias to the left."
        )
    if model.spec.method == "split":
        legend.append("Each trial is two rows, one for each side.")
    if model.spec.method == "logistic" and model.outcome.points and not is_test(model.response):
        legend.append(f"“{'” or “'.join(model.outcome.points)}” counts as 1.")
    for expression, predictor in model.predictors.items():
        if coding := model.code(expression).legend:
            legend.append(f"The factor {predictor.name} is coded as {coding}.")
    return legend
