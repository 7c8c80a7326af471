"""What to fit, and what comes back. Both survive a trip through JSON."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Method = Literal["linear", "logistic", "ordinal", "paired", "split"]
Problem = Literal[
    "no_data", "too_little_data", "constant", "separation", "not_converged", "not_round_robin"
]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Slope(Record):
    """Uncorrelated random slopes by `group`, for one or more terms of the fixed formula."""

    group: str
    term: str


class Specification(Record):
    method: Method
    fixed: str
    response: str = ""  # a column; by default the task's answer
    random: tuple[str, ...] | None = None  # None: the intercepts and slopes that the design needs
    slopes: tuple[Slope, ...] = ()
    safeguards: bool = False  # see `is_safeguarded`
    factors: dict[str, tuple[str, ...]] = {}  # unordered: any levels given, baseline first
    levels: dict[str, tuple[str, ...]] = {}  # ordered factors, lowest level first
    subset: dict[str, tuple[str, ...]] = {}  # the values kept; in pairs both items must match
    title: str = ""

    @property
    def is_safeguarded(self) -> bool:
        """Whether slopes are centred, a blank is a group, and logits are tested by t."""
        return self.safeguards or self.random is None

    def levels_of(self, name: str) -> tuple[str, ...] | None:
        """The levels given for a column. None if it is not declared to be a factor."""
        return self.levels.get(name, self.factors.get(name))


class Coefficient(Record):
    term: str
    kind: Literal["intercept", "threshold", "effect"]
    estimate: float
    se: float
    statistic: float  # t where there is a df, else z
    p: float
    df: float | None
    low: float  # the 95% interval
    high: float
    sentence: str


class RandomEffect(Record):
    group: str
    term: str  # "(Intercept)", or the coefficient whose slope varies
    sd: float
    at_zero: bool
    effects: dict[str, float]  # each level's conditional mode


class Counts(Record):
    responses: int = 0
    participants: int = 0
    items: int = 0
    outside_subset: int = 0
    incomplete: int = 0  # a blank answer, predictor or group, or an item against itself


class Result(Record):
    """There are numbers only if `status` is "ok" or "singular". `notes` says why not."""

    specification: Specification
    status: Literal["ok", "singular"] | Problem
    counts: Counts
    formula: str = ""  # the whole model, as R writes it
    legend: tuple[str, ...] = ()  # what else it takes to read the formula
    notes: tuple[str, ...] = ()
    coefficients: tuple[Coefficient, ...] = ()
    random: tuple[RandomEffect, ...] = ()
    residual_sd: float | None = None
    log_likelihood: float | None = None  # restricted, for `linear`


class CannotFit(Exception):
    """The request is sound, but these data give no estimates. Becomes a result's status."""

    def __init__(self, status: Problem, message: str) -> None:
        super().__init__(message)
        self.status = status
