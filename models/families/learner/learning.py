"""The learning loop: add the best constraint, refit the weights, and loosen the threshold when no
candidate passes it.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from wordlikeness.models.base import NotApplicable, Progress, no_progress
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.constraints import (
    Constraint,
    SymbolClass,
    as_trigrams,
    candidate_classes,
    parse_constraint,
)
from wordlikeness.models.families.learner.field import Field
from wordlikeness.models.families.learner.grammar import Grammar, Stage
from wordlikeness.models.families.learner.search import Search
from wordlikeness.models.families.learner.settings import MAX_CONSTRAINTS, SIZES, Settings
from wordlikeness.models.families.learner.weights import fit_weights, guess_weight
from wordlikeness.models.phonology.encoding import Encoding, Floats, membership_matrix

MAX_SYMBOLS = 300  # memory grows with the cube
MAX_CLASSES = 12_000
# In standard errors. Between stages the weights only guide the search.
TOLERANCE_OF_A_STAGE, TOLERANCE_ON_THE_WAY = 1e-4, 0.1


def learn(
    encoding: Encoding, settings: Settings | None = None, progress: Progress = no_progress
) -> Grammar:
    """Find the constraints and their weights. It ends early if no candidate is accurate enough."""
    settings = settings or Settings()
    with threadpool_limits(1):  # the same rounding, and so the same grammar, on any number of cores
        learner = _Learner(encoding, settings.variance)
        classes = candidate_classes(encoding.classes, encoding.boundary, settings.complements)
        if len(classes) > MAX_CLASSES:
            raise NotApplicable(
                f"The chart gives {len(classes):,} classes, and the learner's limit is "
                f"{MAX_CLASSES:,}. Keep only this language's segments and features in it."
            )
        sizes = class_sizes(classes, learner.trigrams, settings.generality)
        search = Search(classes, sizes, learner.trigrams)
        thresholds = list(settings.accuracy)
        while thresholds and (count := len(learner.constraints)) < settings.size:
            progress(count / settings.size, f"Constraint {count + 1} of {settings.size}")
            expected = partial(learner.field.expected_ngrams, learner.weights)
            if choice := search.choose(expected, thresholds[0], settings.longest):
                guess = guess_weight(choice.observed, choice.expected, settings.variance)
                learner.add([choice.constraint], guess)
                learner.fit(is_stage=count + 1 in SIZES)
            else:
                thresholds.pop(0)
        return learner.grammar()


def fit_constraints(encoding: Encoding, notation: Sequence[str], variance: float = 1.0) -> Grammar:
    """Fit only the weights, of constraints such as `*#[+sonorant][+consonantal]`."""
    with threadpool_limits(1):
        return weigh_constraints(encoding, parse_constraints(notation, encoding), variance)


def weigh_constraints(
    encoding: Encoding, constraints: Sequence[Constraint], variance: float
) -> Grammar:
    learner = _Learner(encoding, Settings(variance=variance).variance)
    learner.add(constraints, 0.0)
    return learner.grammar()


def parse_constraints(notation: Sequence[str], encoding: Encoding) -> list[Constraint]:
    """One error names every constraint that cannot be read."""
    if not 0 < len(notation) <= MAX_CONSTRAINTS:
        raise UserError(f"Give 1 to {MAX_CONSTRAINTS:,} constraints, not {len(notation):,}.")
    constraints, problems = [], []
    for text in notation:
        try:
            constraints.append(parse_constraint(text, encoding))
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError("\n".join(list(dict.fromkeys(problems))[:20]))
    return constraints


def class_sizes(classes: Sequence[SymbolClass], trigrams: Floats, generality: str) -> Floats:
    """By `segments`, a class's size is its number of symbols. By `boundary` it is the same, but #
    is as large as []. By `tokens` it is how often its symbols occur in the lexicon, plus one each.
    """
    size_of_symbol = np.ones(len(trigrams))
    if generality == "boundary":
        size_of_symbol[-1] = len(trigrams) - 1
    elif generality == "tokens":
        size_of_symbol += trigrams.sum(axis=(0, 1))
    return membership_matrix(classes, len(trigrams)) @ size_of_symbol


class _Learner:
    def __init__(self, encoding: Encoding, variance: float) -> None:
        if encoding.boundary > MAX_SYMBOLS:
            symbols = "symbols with codas" if encoding.syllabified else "symbols"
            raise NotApplicable(
                f"There are {encoding.boundary:,} {symbols}, and the learner's limit is "
                f"{MAX_SYMBOLS}: it would exhaust the memory."
            )
        self.encoding, self.variance = encoding, variance
        self.trigrams = encoding.ngram_counts(3)
        self.attested = np.nonzero(self.trigrams)
        self.field = Field(encoding.words_of_length, len(encoding.labels))
        self.constraints: list[Constraint] = []
        self.observed, self.weights = np.zeros(0), np.zeros(0)
        self.stages: list[Stage] = []

    def add(self, constraints: Sequence[Constraint], weight: float) -> None:
        places = as_trigrams(constraints, len(self.trigrams))
        a, b, c = self.attested
        observed = [
            (first[a] * second[b] * third[c]) @ self.trigrams[a, b, c]
            for first, second, third in zip(*places, strict=True)
        ]
        self.field.add(places)
        self.constraints += constraints
        self.observed = np.append(self.observed, observed)
        self.weights = np.append(self.weights, [weight] * len(constraints))

    def fit(self, is_stage: bool) -> None:
        tolerance = TOLERANCE_OF_A_STAGE if is_stage else TOLERANCE_ON_THE_WAY
        if self.constraints:
            self.weights = fit_weights(
                self._expect, self.observed, self.weights, self.variance, tolerance
            )
        if is_stage:
            expected = self.field.expectations(self.weights).violations
            self.stages.append(Stage(self.weights.tolist(), expected.tolist()))

    def _expect(self, weights: Floats) -> tuple[float, Floats]:
        expected = self.field.expectations(weights)
        return expected.log_partition, expected.violations

    def grammar(self) -> Grammar:
        if not self.stages or len(self.stages[-1].weights) < len(self.constraints):
            self.fit(is_stage=True)
        return Grammar(self.encoding, self.constraints, self.observed.tolist(), self.stages)
