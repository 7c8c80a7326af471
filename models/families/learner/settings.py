"""What a researcher may choose about the learner."""

from dataclasses import dataclass

from wordlikeness.models.errors import UserError

SIZES = tuple(range(100, 401, 50))  # the grammars of Daland et al. (2011)
MAX_CONSTRAINTS = 1000
GENERALITIES = ("segments", "boundary", "tokens")


@dataclass(frozen=True)
class Settings:
    size: int = SIZES[-1]  # how many constraints to learn
    longest: int = 3  # classes in a constraint
    accuracy: tuple[float, ...] = (0.001, 0.01, 0.1, 0.2, 0.3)  # thresholds for O/E, in turn
    complements: bool = False
    variance: float = 1.0  # σ² of the Gaussian prior on each weight
    # What a class's size is: see `learning.class_sizes`. benchmarks/learner_defaults.py chose it.
    generality: str = "boundary"

    def __post_init__(self) -> None:
        one = isinstance(self.accuracy, int | float | str)
        object.__setattr__(self, "accuracy", (self.accuracy,) if one else tuple(self.accuracy))
        for name, holds, wanted in [
            ("size", _is_whole_up_to(self.size, MAX_CONSTRAINTS), f"from 1 to {MAX_CONSTRAINTS:,}"),
            ("longest", _is_whole_up_to(self.longest, 3), "1, 2 or 3"),
            (
                "accuracy",
                0 < len(self.accuracy) <= 20
                and all(_is_between(threshold, 1e-6, 0.5) for threshold in self.accuracy)
                and list(self.accuracy) == sorted(self.accuracy),
                "up to 20 rising numbers from 0.000001 to 0.5",
            ),
            ("complements", isinstance(self.complements, bool), "true or false"),
            ("variance", _is_between(self.variance, 0.001, 1e6), "from 0.001 to 1,000,000"),
            ("generality", self.generality in GENERALITIES, " or ".join(GENERALITIES)),
        ]:
            if not holds:
                raise UserError(f"The learner's setting “{name}” must be {wanted}.")


def parse_accuracy(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        raise UserError("The learner's accuracy is numbers such as 0.01, 0.1, 0.3.") from None


def _is_between(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def _is_whole_up_to(value: object, most: int) -> bool:
    return isinstance(value, int) and _is_between(value, 1, most)
