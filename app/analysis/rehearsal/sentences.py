"""What a rehearsal assumed, in words."""

import numpy as np

from wordlikeness.analysis.regression.expressions import Expression
from wordlikeness.analysis.regression.formula import Term, write_term
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.rehearsal.assumptions import Variation
from wordlikeness.analysis.rehearsal.simulation import Simulator

ENOUGH = 0.8
SPREADS = {
    "participant_sd": "participants",
    "item_sd": "items",
    "cluster_sd": "clusters of items",
    "slope_sd": "the effect among participants",
    "item_slope_sd": "the effect among items",
}


def describe_effect(model: Model, term: Term, effect: float, in_answers: float) -> str:
    """`in_answers` is what the effect comes to on the task's own scale."""
    if not effect:
        return (
            f"There is no effect of {write_term(term)}, so the power is the rate of false findings."
        )
    is_rated = model.spec.method in ("linear", "ordinal")
    first, *others = (_describe_step(model, predictor) for predictor in term)
    change = f"{effect:g} {'residual SDs' if is_rated else 'logits'}"
    meaning = f"The effect of {first} is {change}"
    if others:
        meaning += " greater for " + ", and that again for ".join(others)
    unit = f"{in_answers:.2g} in the mean rating"
    if not is_rated:
        unit = f"{100 * in_answers:.2g} percentage points"
    return f"{meaning}. In the answers that comes to about {unit}."


def _describe_step(model: Model, predictor: Expression) -> str:
    variable = model.variable(predictor)
    if variable.numbers is None:
        first, *middle, last = variable.factor(model.rows)[0]
        between = " (with the other levels evenly between)" if middle else ""
        return f"{variable.name} “{last}” rather than “{first}”{between}"
    values = variable.numbers[variable.places(model.rows)]
    if len(np.unique(values)) == 2:
        return f"{variable.name} {values.max():g} rather than {values.min():g}"
    return f"one SD ({values.std():.3g}) more of {variable.name}"


def describe_variation(
    simulator: Simulator, stated: Variation, pilot: tuple[str, int] | None
) -> str:
    """Only what plays a part in this design. `pilot` is a study's name and its number of people."""
    variation, task = simulator.variation, simulator.task
    used = {source.name for source in simulator.sources}
    names = SPREADS | ({"participant_sd": "side bias"} if task.measure == "pair" else {})
    spreads = ", ".join(
        f"{text} {getattr(variation, name):g}" for name, text in names.items() if name in used
    )
    if task.measure == "rating":
        text = (
            f"The SDs, in residual SDs, are: {spreads}. The typical rating is "
            f"{variation.baseline:g}, and the residual SD {variation.residual_sd:g}."
        )
    else:
        counted = "choices of the left item" if task.measure == "pair" else "successes"
        text = (
            f"The SDs, in logits, are: {spreads}. The typical share of {counted} is "
            f"{variation.baseline:.2g}."
        )
    if not pilot:
        return f"{text} These are assumptions; a pilot would measure them."
    but = ", except for those that you gave" if stated != Variation() else ""
    return (
        f"{text} These come from the {pilot[1]:,} participants of {pilot[0]}{but}. "
        "A small pilot measures them roughly, and often finds 0 where there is some."
    )
