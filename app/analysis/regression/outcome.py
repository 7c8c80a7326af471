"""The response of a regression as numbers, with what they stand for in words."""

from dataclasses import dataclass

import numpy as np

from wordlikeness.analysis.coding import Floats, Mask
from wordlikeness.analysis.regression.trials import Variable
from wordlikeness.models.errors import UserError

SUCCESSES = {"1", "yes", "y", "true", "t", "correct"}
FAILURES = {"0", "no", "n", "false", "f", "incorrect", "wrong"}


@dataclass(frozen=True)
class Outcome:
    values: Floats
    successes: tuple[str, ...] = ()  # the cells that a logistic regression counts as 1


def read_binary(variable: Variable, rows: Mask) -> Outcome:
    """1 for yes, true or 1. Of two other words the second is 1, as in glmer."""
    if variable.numbers is not None:
        values = variable.numbers[variable.sides[0][rows]]
        if (stray := np.setdiff1d(values, [0, 1])).size:
            raise UserError(
                f"The logistic method needs a response of 0 and 1, and “{variable.name}” has "
                f"{stray[-1]:g}. Use the linear or ordinal method, or recode it."
            )
        return Outcome(values)
    levels, (codes,) = variable.factor(rows)
    if not variable.order and {level.lower() for level in levels} <= SUCCESSES | FAILURES:
        successes = [level for level in levels if level.lower() in SUCCESSES]
    elif len(levels) > 2:
        raise UserError(
            f"The logistic method needs a response with two values, and “{variable.name}” has "
            f"{len(levels):,}, such as “{'”, “'.join(levels[:3])}”. Recode it, or keep two."
        )
    else:
        successes = levels[1:]
    return Outcome(np.isin(levels, successes)[codes].astype(float), tuple(successes))
