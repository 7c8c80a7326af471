"""The Generalised Neighbourhood Model."""

from collections.abc import Iterator, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from wordlikeness.models.base import Model, NotApplicable, Progress, Table, positive_setting
from wordlikeness.models.numerics.edit_distance import EditTable
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

# A, B and C of the weight Ax² + Bx + C (Daland et al. 2011, Table III).
WEIGHTINGS = {
    "gnm.fig": (-0.845, 3.78, -2.89),
    "gnm.oral": (-0.47, 2.02, -0.289),
    "gnm.writ": (-0.615, 2.767, -1.82),
    "gnm.lin": (0.0, 0.0, 1.0),
}
WORDS_AT_ONCE = 20_000  # of the lexicon: keeps the edit table small enough for the CPU's cache
NEIGHBOURS_SHOWN = 10


class Neighbourhood(Model):
    """Σ (Ax² + Bx + C) · exp(-D·d) over the lexicon, with x = log₁₀(frequency + 2).

    D is `sensitivity` and d the edit distance. An insertion or deletion costs `gap_cost`, and a
    substitution 1 - shared / (shared + unshared) natural classes. `edge_cost`, if given, replaces
    `gap_cost` in the edit table's first row and column.
    """

    title = "Generalised Neighbourhood Model"
    description = (
        "There is no grammar: a word is as good as it is similar to the words of the lexicon. "
        "Similarity falls exponentially with edit distance, in which replacing a segment costs "
        "less the more natural classes the two share. gnm.lin weights all words alike; gnm.fig, "
        "gnm.oral and gnm.writ weight them by three quadratics of log frequency, which favour "
        "words of middling frequency. The prediction is the sum of the weighted similarities."
    )
    citation = (
        "Bailey & Hahn (2001), Determinants of wordlikeness: phonotactics or lexical "
        "neighborhoods?; as in Daland et al. (2011), Phonology 28, §3.6."
    )
    all_variants = tuple(WEIGHTINGS)
    variant_titles = MappingProxyType(
        {
            "gnm.fig": "frequency weights “fig”",
            "gnm.oral": "frequency weights “oral”",
            "gnm.writ": "frequency weights “writ”",
            "gnm.lin": "no frequency weights",
        }
    )
    needs_chart = True

    def __init__(
        self,
        *,
        syllabified: bool = True,
        variants: Sequence[str] = (),
        sensitivity: float = 5.5,
        gap_cost: float = 0.7,
        edge_cost: float | None = None,
    ) -> None:
        super().__init__(syllabified=syllabified, variants=variants)
        self.sensitivity = positive_setting("sensitivity", sensitivity)
        self.gap_cost = positive_setting("gap_cost", gap_cost)
        self.edge_cost = positive_setting("edge_cost", gap_cost if edge_cost is None else edge_cost)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("sensitivity", "gap_cost", "edge_cost")}

    def check(self, language: Language, variant: str) -> None:
        super().check(language, variant)
        if variant != "gnm.lin" and not language.lexicon.has_frequencies:
            raise NotApplicable("It weights words by frequency, and the lexicon has none.")

    def _fit(self, progress: Progress) -> None:
        membership = self.encoding.membership
        shared_classes = membership.T @ membership
        classes_per_symbol = np.diag(shared_classes)
        either_classes = classes_per_symbol[:, None] + classes_per_symbol - shared_classes
        self.substitution_costs = 1 - shared_classes / either_classes
        frequencies = np.array([entry.frequency or 0 for entry in self.language.lexicon.entries])
        log_frequencies = np.log10(frequencies + 2)
        self.weights = self.encoding.counts * np.array(
            [np.polyval(WEIGHTINGS[variant], log_frequencies) for variant in self.variants]
        )

    def _edit_tables(self) -> Iterator[EditTable]:
        words = self.encoding.words
        for numbers in np.array_split(np.arange(len(words)), -(-len(words) // WORDS_AT_ONCE)):
            yield EditTable(words, numbers, self.substitution_costs, self.gap_cost, self.edge_cost)

    def _predict(self, words: Sequence[Word], progress: Progress) -> dict[str, Floats]:
        encoded = self.encoding.encode(words)
        sums = np.zeros((len(self.variants), len(words)))
        done = 0
        for table in self._edit_tables():
            weights = self.weights.take(table.numbers, axis=1)
            for i, word in enumerate(encoded):
                if i % 200 == 0:
                    share = (done + len(table.numbers) * i / len(words)) / len(self.encoding.words)
                    progress(share, "Measuring distances to the lexicon's words")
                similarities = np.exp(-self.sensitivity * table.distances(word))
                # One at a time, so that a variant's rounding is the same with or without others.
                sums[:, i] += [row @ similarities for row in weights]
            done += len(table.numbers)
        return dict(zip(self.variants, sums, strict=True))

    def _explain(self, word: Word) -> list[Table]:
        entries = self.language.lexicon.entries
        distances = np.empty(len(entries))
        for table in self._edit_tables():
            distances[table.numbers] = table.distances(self.encoding.encode([word]).symbols)
        contributions = self.weights * np.exp(-self.sensitivity * distances)
        order = np.argsort(distances, kind="stable")
        rows: list[list[str | float]] = [
            [
                entries[i].label,
                " ".join(entries[i].segments),
                round(float(distances[i]), 5),
                *contributions[:, i].tolist(),
            ]
            for i in order[:NEIGHBOURS_SHOWN]
        ]
        if len(rest := order[NEIGHBOURS_SHOWN:]):
            rows.append(["(all others)", "", "", *contributions[:, rest].sum(axis=1).tolist()])
        columns = ["Word", "Transcription", "Distance", *(f"Adds to {v}" for v in self.variants)]
        return [Table("Nearest words", columns, rows)]
