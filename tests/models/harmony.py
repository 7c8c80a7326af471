"""Simulated languages with harmony or dissimilation, and one with neither."""

import random
from functools import cache
from itertools import pairwise

from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon

FEATURES = "syllabic sonorant continuant voice labial anterior strident lateral back round high low"
ROWS = {
    "p": "----+0-00000",
    "b": "---++0-00000",
    "t": "-----+-00000",
    "d": "---+-+-00000",
    "k": "-----0-00000",
    "s": "--+--++00000",
    "ʃ": "--+---+00000",
    "m": "-+-++0--0000",
    "n": "-+-+-+--0000",
    "l": "-+++-+-+0000",
    "r": "-+++-+--0000",
    "i": "++++0000--+-",
    "e": "++++0000----",
    "y": "++++0000-++-",
    "ø": "++++0000-+--",
    "æ": "++++0000---+",
    "u": "++++0000+++-",
    "o": "++++0000++--",
    "a": "++++0000+--+",
}
CHART = FeatureChart(FEATURES.split(), ROWS, "simulated chart")


def _agree(word, one, other):
    return not (set(word) & set(one) and set(word) & set(other))


def _pairs(word, tier):
    return list(pairwise(segment for segment in word if segment in tier))


RULES = {
    "backness": lambda word: _agree(word, "uoa", "ieyøæ"),
    "transparent": lambda word: _agree(word, "uoa", "yøæ"),
    "rounding": lambda word: all(
        (a in "yøuo") == (b in "yu") for a, b in _pairs(word, "ieyøæuoa") if b in "iyu"
    ),
    "sibilants": lambda word: _agree(word, "s", "ʃ"),
    "liquids": lambda word: all(a != b for a, b in _pairs(word, "lr")),
    "none": lambda word: True,
}


def draw_word(rng):
    word = ""
    for _ in range(rng.choice([2, 2, 3, 3, 4])):
        word += rng.choices("pbtdksʃmnlr", [2, 1, 4, 1, 4, 4, 3, 2, 3, 3, 3])[0]
        word += rng.choices("ieyøæuoa", [4, 3, 2, 1, 2, 3, 2, 4])[0]
        word += rng.choice(["", "", "", "", "n", "l", "r", "s"])
    return tuple(word)


def draw_words(rule, count, seed, legal=True, exceptions=0.0):
    """`exceptions` is the chance that a word is kept although it breaks the rule."""
    rng, words = random.Random(seed), []
    while len(words) < count:
        word = draw_word(rng)
        if RULES[rule](word) == legal or rng.random() < exceptions:
            words.append(word)
    return words


@cache
def simulated(rule, count=1000, exceptions=0.0):
    words = draw_words(rule, count, 0, exceptions=exceptions)
    return Language(Lexicon((Entry("".join(w), w) for w in words), "simulated"), CHART)
