"""A model as lme4 writes it. The pages show this formula, and the exported script fits it."""

from wordlikeness.analysis.regression.contrasts import Part
from wordlikeness.analysis.regression.formula import rename_variables
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.r_syntax import r_name


def write_formula(model: Model) -> str:
    """Each slope is a term of its own, since lme4's `||` leaves a factor's slopes correlated."""
    method = model.spec.method
    terms, side_bias = [rename_variables(model.spec.fixed, r_name)], ["1"]
    for group, slope in model.random:
        name = r_name(group.name)
        if slope:
            terms.append(f"(0 + {':'.join(map(_write_part, slope.parts))} | {name})")
        elif group.unit == "item" or model.trials.rated:
            terms.append(f"(1 | {name})")
        elif method == "split":
            terms.append(f"(1 | {name}:{unused_name(model, 'side')})")
        else:
            side_bias.append(f"(1 | {name})")
    if method == "paired":
        terms = [*side_bias, f"left_minus_right({' + '.join(terms)})"]
    return f"{response_name(model)} ~ {' + '.join(terms)}"


def write_legend(model: Model) -> list[str]:
    """What a formula cannot say: the rows, and the coding of each factor."""
    legend = []
    if model.spec.method == "paired":
        legend.append("Each term in left_minus_right() is the left item's less the right item's.")
    if model.spec.method == "split":
        legend.append("Each trial is two rows, one for each side.")
    for name, predictor in model.predictors.items():
        if predictor.numbers is not None:
            continue
        levels = predictor.factor(model.rows)[0]
        if model.spec.levels.get(name):
            coding = f"successive differences (MASS::contr.sdif) of {', '.join(levels)}"
        else:
            coding = f"each level against “{levels[0]}”"
        legend.append(f"The factor {name} is coded as {coding}.")
    return legend


def response_name(model: Model) -> str:
    if model.trials.rated:
        return unused_name(model, model.response.name)
    names = {"paired": "left_chosen", "split": "chosen"}
    return unused_name(model, names[model.spec.method])


def unused_name(model: Model, name: str) -> str:
    """A name for a column of ours that none of the researcher's in the formula has."""
    taken = {*model.predictors, *(group.name for group, _ in model.random)}
    while name in taken:
        name += "_"
    return name


def _write_part(part: Part) -> str:
    is_test = part.in_r.endswith(('"', ")"))
    value = f"({part.in_r})" if is_test else part.in_r
    if part.centre:
        return f"I({value} {'-' if part.centre > 0 else '+'} {abs(part.centre):.12g})"
    return f"as.numeric{value}" if is_test else value
