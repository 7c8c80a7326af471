"""A learned grammar, and what it says of words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordlikeness.models.base import Table
from wordlikeness.models.families.learner.constraints import (
    Constraint,
    SymbolClass,
    write_constraint,
)
from wordlikeness.models.families.learner.tiers import Tier, count_violations, whole_word
from wordlikeness.models.phonology.encoding import Encoding, Floats
from wordlikeness.models.phonology.lexicon import Word

WORDS_AT_ONCE = 4096  # their violations of 400 constraints take 13 MB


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
    tiers: list[Tier] = field(default_factory=list)  # each constraint's, in a grammar with tiers

    @property
    def projections(self) -> list[str]:
        """The tiers that have constraints, apart from the whole word."""
        return list(dict.fromkeys(t.notation for t in self.tiers if t != whole_word(self.encoding)))

    def stage(self, size: int | None = None) -> Stage:
        """The one with `size` constraints. The last serves if the learner stopped short of it."""
        return next((s for s in self.stages if len(s.weights) == size), self.stages[-1])

    def violations(self, words: Sequence[Word]) -> Floats:
        """words × constraints."""
        tiers = self.tiers or [whole_word(self.encoding)] * len(self.constraints)
        encoded, boundary = self.encoding.encode(words), self.encoding.boundary
        counts: Floats = count_violations(encoded, self.constraints, tiers, boundary).toarray()
        return counts

    def harmonies(self, words: Sequence[Word], sizes: Sequence[int | None]) -> list[Floats]:
        """For the stage of each size, −Σ weight × violations of each word."""
        weights = [np.array(self.stage(size).weights) for size in sizes]
        harmonies = np.empty((len(sizes), len(words)))
        for start in range(0, len(words), WORDS_AT_ONCE):
            part = slice(start, start + WORDS_AT_ONCE)
            violations = self.violations(words[part])
            harmonies[:, part] = [0.0 - violations[:, : len(w)] @ w for w in weights]
        return list(harmonies)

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
        if self.tiers:
            columns.append("tier")
            rows = [[*row, tier.notation] for row, tier in zip(rows, self.tiers, strict=True)]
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
            ["item", "harmony", *map(self._name, range(count))],
            rows,
        )

    def explain(self, word: Word, size: int | None = None) -> Table:
        weights = self.stage(size).weights
        counts = self.violations([word])[0, : len(weights)]
        rows: list[list[str | float]] = [
            [int(n) + 1, self._name(int(n)), int(counts[n]), weights[n]]
            for n in np.flatnonzero(counts)
        ]
        title = f"Constraints violated, in the grammar of {len(weights)}"
        title += " with tiers" if self.tiers else ""
        return Table(title, ["Number", "Constraint", "Violations", "Weight"], rows)

    def _name(self, number: int) -> str:
        name = write_constraint(self.constraints[number])
        if self.tiers and self.tiers[number] != whole_word(self.encoding):
            return f"{name} on {self.tiers[number].notation}"
        return name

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
        return {
            "constraints": self.constraints,
            "observed": self.observed,
            "stages": stages,
            "tiers": self.tiers,
        }

    @classmethod
    def from_record(cls, record: dict[str, Any], encoding: Encoding) -> "Grammar":
        constraints = [
            tuple(SymbolClass(name, tuple(members), flag) for name, members, flag in constraint)
            for constraint in record["constraints"]
        ]
        stages = [Stage(*stage) for stage in record["stages"]]
        tiers = [Tier(notation, tuple(members)) for notation, members in record["tiers"]]
        return cls(encoding, constraints, record["observed"], stages, tiers)
