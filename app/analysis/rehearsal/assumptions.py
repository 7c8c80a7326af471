"""What a rehearsal is asked, and what it assumes where it is not told."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from wordlikeness.analysis.regression.specification import Method
from wordlikeness.design.blocks import Block
from wordlikeness.models.errors import UserError

MAX_PEOPLE, MAX_SIZES, MAX_RUNS = 2000, 12, 10_000
Spread = Annotated[float | None, Field(ge=0, le=10)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Analysis(Part):
    """The regression that the study would get, whose random effects follow from its design."""

    fixed: str
    block: str | None = None
    method: Method | None = None
    only: dict[str, tuple[str, ...]] = {}


class Variation(Part):
    """SDs are in residual SDs, or logits for choices. None: a pilot's, or else the usual value."""

    participant_sd: Spread = None  # in pairs, of the bias to one side
    item_sd: Spread = None
    cluster_sd: Spread = None  # of onsets, tails, sets and the like
    slope_sd: Spread = None  # of the effect from person to person
    item_slope_sd: Spread = None  # of the effect from item to item, or cluster to cluster
    baseline: float | None = None  # the typical rating, or share of successes
    residual_sd: float | None = Field(default=None, gt=0)  # in points of the scale

    def filled_from(self, other: "Variation") -> "Variation":
        return other.model_copy(update=self.model_dump(exclude_none=True))


class Question(Analysis):
    effect: float = Field(ge=-20, le=20)
    term: str | None = None  # by default the first of the highest order
    participants: tuple[Annotated[int, Field(ge=2, le=MAX_PEOPLE)], ...] = Field(
        default=(), max_length=MAX_SIZES
    )
    variation: Variation = Variation()
    minutes: float | None = Field(default=None, gt=0, le=600)  # for one person
    hourly_pay: float = Field(default=12, ge=0, le=1e6)
    fee: float = Field(default=33.3, ge=0, le=1000)  # a percentage on top of the pay
    runs: int | None = Field(default=None, ge=10, le=MAX_RUNS)
    seed: int = Field(default=1, ge=0)


def read_question(given: Mapping[str, Any]) -> Question:
    """From a command's options or a form's fields, among which None is one that was left out."""
    fields = {name: value for name, value in given.items() if value is not None and value != ""}
    variation = {name: fields.pop(name) for name in Variation.model_fields if name in fields}
    try:
        return Question.model_validate(fields | {"variation": variation})
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            name = [part for part in problem["loc"] if isinstance(part, str)][-1]
            problems.append(f"{name.replace('_', ' ').capitalize()}: {problem['msg'].lower()}.")
        raise UserError(" ".join(dict.fromkeys(problems))) from None


def find_usual_variation(block: Block) -> Variation:
    """Assumptions for planning, not measurements. A logit's own noise has an SD of 1.8."""
    task = block.task
    if task.measure == "rating":
        low, high = task.bounds or (-1, 1)  # a magnitude is a logarithm about 0
        return Variation(
            participant_sd=0.6,
            item_sd=0.4,
            cluster_sd=0.2,
            slope_sd=0.25,
            item_slope_sd=0.2,
            baseline=(low + high) / 2,
            residual_sd=(high - low) / 5,
        )
    return Variation(
        participant_sd=0.3 if task.measure == "pair" else 1.0,
        item_sd=0.7,
        cluster_sd=0.35,
        slope_sd=0.45,
        item_slope_sd=0.35,
        baseline=0.75 if block.correct and task.measure != "pair" else 1 / (len(task.answers) or 2),
    )


def check_baseline(variation: Variation, block: Block) -> None:
    is_rated = block.task.measure == "rating"
    low, high = (block.task.bounds or (-20, 20)) if is_rated else (0, 1)
    if variation.baseline is None or not low < variation.baseline < high:
        what = "the typical rating" if is_rated else "a share of the answers"
        raise UserError(f"The baseline is {what}, so it must lie between {low:g} and {high:g}.")
