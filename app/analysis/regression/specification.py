"""What to fit, and what comes back. Both survive a trip through JSON."""

import re
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict

from wordlikeness.analysis.regression.expressions import parse_expression, write
from wordlikeness.analysis.regression.formula import Formula, parse, parse_model

Method = Literal["linear", "logistic", "ordinal", "paired", "split"]
Contrasts = Literal["treatment", "sum", "successive"]
Problem = Literal[
    "no_data",
    "too_little_data",
    "too_large",
    "constant",
    "separation",
    "not_converged",
    "not_round_robin",
]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Slope(Record):
    """Uncorrelated random slopes by `group`, for one or more terms of the fixed formula."""

    group: str
    term: str


class Specification(Record):
    """A whole `formula`, or else the parts from which one is made once the data are known."""

    method: Method
    formula: str = ""
    fixed: str = ""
    response: str = ""  # a column or a function of one; by default the task's answer
    random: tuple[str, ...] | None = None  # None: the intercepts and slopes that the design needs
    slopes: tuple[Slope, ...] = ()
    safeguards: bool = False  # see `is_safeguarded`
    factors: dict[str, tuple[str, ...]] = {}  # each against the first; any levels given, in order
    sums: dict[str, tuple[str, ...]] = {}  # each against the mean
    levels: dict[str, tuple[str, ...]] = {}  # each against the one before
    subset: dict[str, tuple[str, ...]] = {}  # the values kept; in pairs both items must match
    keep_codes: bool = False  # a 999 or -99 far from a predictor's other values is a true value
    control: str = ""  # a predictor, if the question is whether the others matter beyond it
    block: str = ""  # of a study with several
    title: str = ""

    @property
    def is_offered(self) -> bool:
        """Whether the random effects are left to the design."""
        return self.random is None and not self.formula

    @property
    def is_safeguarded(self) -> bool:
        """Whether slopes are centred, a blank is a group, and logits are tested by t."""
        return self.safeguards or self.is_offered

    @property
    def groups(self) -> list[str]:
        """The columns that it names as grouping factors."""
        written = (name for bar in self.parse().bars for name in bar.group)
        return [*(self.random or ()), *(slope.group for slope in self.slopes), *written]

    def parse(self) -> Formula:
        """As much of the formula as is written."""
        if self.formula:
            return parse_model(self.formula)
        response = parse_expression(self.response) if self.response else None
        return replace(parse(self.fixed), response=response)

    def label_term(self, term: str) -> str:
        """A coefficient's name, with the space that R leaves out of `classmarginal`."""
        names = sorted(map(write, self.parse().variables), key=len)
        pattern = rf"(^|:)({'|'.join(map(re.escape, reversed(names))) or '$'})"
        return re.sub(pattern, r"\1\2 ", term).replace(" :", ":").strip()

    def levels_of(self, name: str) -> tuple[str, ...] | None:
        """The levels given for a column. None if it is not declared to be a factor."""
        return (self.factors | self.sums | self.levels).get(name)

    def contrasts_of(self, name: str) -> Contrasts:
        if self.levels.get(name):
            return "successive"
        return "sum" if name in self.sums else "treatment"


class Estimate(Record):
    estimate: float
    se: float
    statistic: float  # t where there is a df, else z
    p: float
    df: float | None
    low: float  # the 95% interval
    high: float


class Coefficient(Estimate):
    term: str
    kind: Literal["intercept", "threshold", "effect"]
    sentence: str


class TermTest(Record):
    term: str
    statistic: float  # F where there is a `df_error`, else χ²
    df: int
    df_error: float | None
    p: float
    where: str  # the values of other predictors at which it holds
    report: str  # the figures as a paper gives them


class Mean(Estimate):
    levels: tuple[str, ...]  # of the table's `columns`, and then of its `by`


class Difference(Estimate):
    """Its p-value is corrected by Tukey's method. Its interval is not."""

    contrast: str
    by: tuple[str, ...]


class Means(Record):
    name: str  # such as “a | b”
    columns: tuple[str, ...]
    by: tuple[str, ...]
    is_numeric: bool  # it follows a number through its range
    scale: str
    where: str
    means: tuple[Mean, ...]
    differences: tuple[Difference, ...]


class Residuals(Record):
    """Points to plot. A logit's are means of responses with about the same fitted value."""

    fitted: tuple[float, ...]
    residuals: tuple[float, ...]
    limits: tuple[float, ...] = ()  # for a logit: 95% should lie within these
    quantiles: tuple[tuple[float, float], ...] = ()  # for `linear`: expected, and found


class RandomEffect(Record):
    group: str
    term: str  # "(Intercept)", or the coefficient whose slope varies
    sd: float
    at_zero: bool
    effects: dict[str, float]  # each level's conditional mode
    correlations: dict[str, float] = {}  # with the effects before it in its term


class Candidate(Record):
    formula: str
    parameters: int
    log_likelihood: float
    aic: float
    bic: float


class Comparison(Record):
    """Two fits by maximum likelihood to the same responses, the smaller first."""

    responses: int
    fits: tuple[Candidate, Candidate]
    chi_squared: float | None = None  # these three only if one model contains the other
    df: int | None = None
    p: float | None = None
    notes: tuple[str, ...] = ()


class Counts(Record):
    model_config = ConfigDict(extra="ignore")  # a stored fit may have a count that is now unused

    responses: int = 0
    participants: int = 0
    items: int = 0
    incomplete: int = 0  # a blank answer, predictor or group, or an item against itself


class Result(Record):
    """There are numbers only if `status` is "ok" or "singular". `notes` says why not."""

    specification: Specification
    status: Literal["ok", "singular"] | Problem
    counts: Counts
    formula: str = ""  # the whole model, as R writes it
    legend: tuple[str, ...] = ()  # what else it takes to read the formula
    notes: tuple[str, ...] = ()
    missing_codes: tuple[str, ...] = ()  # the predictors' values that were taken as missing
    coefficients: tuple[Coefficient, ...] = ()
    labels: dict[str, str] = {}  # for the sum-coded columns, which R only numbers
    random: tuple[RandomEffect, ...] = ()
    residual_sd: float | None = None
    log_likelihood: float | None = None  # restricted, for `linear`
    dropped: tuple[str, ...] = ()  # the offered random terms that showed no variation
    tests: tuple[TermTest, ...] = ()
    verdicts: tuple[str, ...] = ()  # whether each term matters beyond the control
    means: tuple[Means, ...] = ()
    residuals: Residuals | None = None
    comparison: Comparison | None = None

    def label_term(self, term: str) -> str:
        """A coefficient's name for readers: `group a-mean` for R's `group1`."""
        label = self.specification.label_term
        labels = {label(name): own for name, own in self.labels.items()}
        return ":".join(labels.get(part, part) for part in label(term).split(":"))


class CannotFit(Exception):
    """The request is sound, but these data give no estimates. Becomes a result's status."""

    def __init__(self, status: Problem, message: str) -> None:
        super().__init__(message)
        self.status = status
