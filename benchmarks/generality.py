"""What the learner's unsyllabified grammars depend on: the measure of generality, and the vowels.

    python -m benchmarks.generality DATA_FOLDER

The first table needs no judgements: it is the log probability of a held-out tenth of the lexicon.
The second is r with the scores of Daland et al., for the record. No default was chosen by it.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.judgements import SUBSETS, column, english_language, print_table, scored_items
from wordlikeness.models.families.learner.constraints import as_trigrams
from wordlikeness.models.families.learner.field import Field
from wordlikeness.models.families.learner.grammar import Grammar
from wordlikeness.models.families.learner.learning import learn
from wordlikeness.models.families.learner.settings import GENERALITIES, Settings
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Lexicon, Word

SIZES = (100, 400)


def log_probability(grammar: Grammar, size: int, words: list[Word]) -> float:
    """The mean for a word, given its length."""
    weights, symbols = np.array(grammar.stage(size).weights), len(grammar.encoding.labels)
    field = Field(np.bincount([len(word) for word in words]).astype(float), symbols)
    field.add(as_trigrams(grammar.constraints[: len(weights)], symbols))
    harmony = grammar.harmonies(words, [size])[0].sum()
    return float(harmony - field.expectations(weights).passes.log_partition) / len(words)


def with_vowels(language: Language, merged: dict[str, str]) -> Language:
    """The same lexicon, with each vowel replaced by the one that it is merged into."""
    chart = language.chart
    rows = {s: row for s, row in chart.rows.items() if merged.get(s, s) == s}
    entries = (e._replace(segments=replaced(e.segments, merged)) for e in language.lexicon.entries)
    return Language(Lexicon(entries), FeatureChart(chart.features, rows))


def replaced(word: Word, merged: dict[str, str]) -> Word:
    return tuple(merged.get(segment, segment) for segment in word)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of reference data")
    data = parser.parse_args().data
    celex = english_language(data, "lexicon_celex.tsv")
    items = scored_items(data / "daland2011/items.csv", celex)

    entries = celex.lexicon.entries
    held_out = [entry.segments for entry in entries[::10]]
    training = Language(Lexicon(e for n, e in enumerate(entries) if n % 10), celex.chart)
    columns = {generality: {} for generality in GENERALITIES}
    for generality, cells in columns.items():
        for how in ("unsyl", "syl"):
            grammar = learn(training.encoding(how == "syl"), Settings(generality=generality))
            cells |= {f"hw{n}:{how}": f"{log_probability(grammar, n, held_out):.2f}" for n in SIZES}
    print_table("Log probability of a held-out word", list(cells), columns)

    charts = {
        "45 vowels": {},
        "15 vowels": {vowel: vowel[:2] + "1" for vowel in celex.vowels},
        "2 vowels": {vowel: "AH0" if vowel[2] == "0" else "AH1" for vowel in celex.vowels},
    }
    columns = {generality: {} for generality in GENERALITIES}
    for generality, cells in columns.items():
        for title, merged in charts.items():
            encoding = with_vowels(celex, merged).encoding(syllabified=False)
            grammar = learn(encoding, Settings(generality=generality))
            harmonies = grammar.harmonies([replaced(i.segments, merged) for i in items], SIZES)
            names = [f"hw{size}:unsyl, {title}" for size in SIZES]
            cells |= column(dict(zip(names, harmonies, strict=True)), items, SUBSETS)
    print_table("Attested / marginal / unattested / overall", list(cells), columns)


if __name__ == "__main__":
    main()
