"""Choose the learner's measure of generality from the bundled lexicon alone.

    python -m benchmarks.learner_defaults

Each measure learns from nine tenths of the lexicon. The default is the one that gives the other
tenth the highest log probability, on average over the 14 default grammars. No judgement is read.

benchmarks/results/learner.md has the results.
"""

import numpy as np

from benchmarks.judgements import print_table
from wordlikeness.models.families.learner.constraints import as_trigrams
from wordlikeness.models.families.learner.field import Field
from wordlikeness.models.families.learner.grammar import Grammar
from wordlikeness.models.families.learner.learning import learn
from wordlikeness.models.families.learner.settings import GENERALITIES, SIZES, Settings
from wordlikeness.models.phonology.english import english
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Lexicon, Word


def log_probability(grammar: Grammar, size: int, words: list[Word]) -> float:
    """The mean for a word, given its length."""
    weights, symbols = np.array(grammar.stage(size).weights), len(grammar.encoding.labels)
    field = Field(np.bincount([len(word) for word in words]).astype(float), symbols)
    field.add(as_trigrams(grammar.constraints[: len(weights)], symbols))
    harmony = grammar.harmonies(words, [size])[0].sum()
    return float(harmony - field.expectations(weights).passes.log_partition) / len(words)


def main() -> None:
    entries = english().lexicon.entries
    held_out = [entry.segments for entry in entries[::10]]
    training = Language(Lexicon(e for n, e in enumerate(entries) if n % 10), english().chart)
    columns, means = {}, {}
    for generality in GENERALITIES:
        fits = {}
        for how in ("syl", "unsyl"):
            grammar = learn(training.encoding(how == "syl"), Settings(generality=generality))
            fits |= {f"hw{size}:{how}": log_probability(grammar, size, held_out) for size in SIZES}
        means[generality] = fits["mean"] = np.mean(list(fits.values()))
        columns[generality] = {name: f"{fit:.2f}" for name, fit in fits.items()}
    print_table("Log probability of a held-out word", list(fits), columns)
    print(f"Best: {max(means, key=means.get)}. The default: {Settings.generality}.")


if __name__ == "__main__":
    main()
