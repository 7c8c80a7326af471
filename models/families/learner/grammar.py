"""A learned grammar, and what it says of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wordlikeness.models.base import Table
from wordlikeness.models.families.learner.constraints import (
    Constraint,
    SymbolClass,
    as_trigrams,
    write_constraint,
)
from wordlikeness.models.phonology.encoding import Encoding, Floats
from wordlikeness.models.phonology.lexicon import Word


@dataclass(frozen=True)
class Stage:
    """The grammar at the moment when it had this many constraints."""

    weights: list[float]
    expected: list[float]


@dataclass(frozen=True)
class Grammar:
    encoding: Encoding
    constraints: list[Constraint]  # in the order in which they were added
    observed: list[float]
    stages: list[Stage]  # from the smallest to the whole grammar

    def stage(self, size: int | None = None) -> Stage:
        """The one with `size` constraints. The last serves if the learner stopped short of it."""
        return next((s for s in self.stages if len(s.weights) == size), self.stages[-1])

    def violations(self, words: Sequence[Word]) -> Floats:
        """words × constraints."""
        encoded = self.encoding.encode(words)
        (a, b, c), word_of_trigram = encoded.ngrams(3, self.encoding.boundary)
        counts = np.zeros((len(words), len(self.constraints)))
        places = as_trigrams(self.constraints, len(self.encoding.labels)) > 0
        for column, (first, second, third) in enumerate(places.transpose(1, 0, 2)):
            counts[:, column] = np.bincount(
                word_of_trigram[first[a] & second[b] & third[c]], None, len(words)
            )
        return counts

    def harmonies(self, words: Sequence[Word], sizes: Sequence[int | None]) -> list[Floats]:
        """For the stage of each size, −Σ weight × violations of each word."""
        violations = self.violations(words)
        weights = [np.array(self.stage(size).weights) for size in sizes]
        return [0.0 - violations[:, : len(w)] @ w for w in weights]

    def table(self, size: int | None = None) -> Table:
        stage = self.stage(size)
        rows: list[list[str | float]] = [
            [
                n + 1,
                write_constraint(constraint),
                weight,
                self.observed[n],
                expected,
                self._describe_classes(n),
            ]
            for n, (constraint, weight, expected) in enumerate(
                zip(self.constraints, stage.weights, stage.expected, strict=False)
            )
        ]
        columns = ["number", "constraint", "weight", "observed", "expected", "segments"]
        return Table("Constraints", columns, rows)

    def violation_table(
        self, names: Sequence[str], words: Sequence[Word], size: int | None = None
    ) -> Table:
        count = len(self.stage(size).weights)
        counts = self.violations(words)[:, :count].astype(int).tolist()
        harmonies = self.harmonies(words, [size])[0].tolist()
        rows = [[n, h, *row] for n, h, row in zip(names, harmonies, counts, strict=True)]
        return Table(
            "Violations",
            ["item", "harmony", *map(write_constraint, self.constraints[:count])],
            rows,
        )

    def explain(self, word: Word) -> Table:
        counts, weights = self.violations([word])[0], self.stage().weights
        rows: list[list[str | float]] = [
            [int(n) + 1, write_constraint(self.constraints[n]), int(counts[n]), weights[n]]
            for n in np.flatnonzero(counts)
        ]
        title = f"Constraints violated, in the grammar of {len(weights)}"
        return Table(title, ["Number", "Constraint", "Violations", "Weight"], rows)

    def _describe_classes(self, number: int) -> str:
        return " | ".join(map(self._list_segments, self.constraints[number]))

    def _list_segments(self, part: SymbolClass) -> str:
        encoding = self.encoding
        if len(part.members) == encoding.boundary:
            return "any segment"
        codas = [s for s in part.members if s != encoding.boundary and encoding.is_coda[s]]
        plain = " ".join(encoding.labels[s] for s in part.members if s not in codas)
        return (
            f"{plain} (codas: {' '.join(encoding.segments[s] for s in codas)})".strip()
            if codas
            else plain
        )

    def record(self) -> dict[str, Any]:
        """Plain values that JSON can hold."""
        stages = [[stage.weights, stage.expected] for stage in self.stages]
        return {"constraints": self.constraints, "observed": self.observed, "stages": stages}

    @classmethod
    def from_record(cls, record: dict[str, Any], encoding: Encoding) -> "Grammar":
        constraints = [
            tuple(SymbolClass(name, tuple(members), flag) for name, members, flag in constraint)
            for constraint in record["constraints"]
        ]
        return cls(encoding, constraints, record["observed"], [Stage(*s) for s in record["stages"]])
