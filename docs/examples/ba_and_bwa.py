"""Sonority projection from languages with almost no clusters: section 5 of Daland et al. (2011).

python docs/examples/ba_and_bwa.py OUT.svg
"""

import sys
from itertools import product

import altair as alt

from wordlikeness.models.families.learner.learning import fit_constraints
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon

CONSONANTS = {"stop": "ptkbdg", "fricative": "fvsz", "nasal": "mn", "liquid": "rl", "glide": "wj"}
BREAKPOINTS = range(1, 6)

# [+son3] is everything above the third breakpoint: liquids, glides and the vowel.
CHART = FeatureChart(
    [f"son{point}" for point in BREAKPOINTS],
    {
        segment: ["+" if rank >= point else "-" for point in BREAKPOINTS]
        for rank, segments in enumerate([*CONSONANTS.values(), "a"])
        for segment in segments
    },
)
# The sonority sequencing principle at every breakpoint, and its exact opposite.
CONSTRAINTS = [
    constraint
    for high, low in product(BREAKPOINTS, BREAKPOINTS)
    for constraint in (f"*[+son{high}][-son{low}]", f"*[-son{low}][+son{high}]")
]
BA = [f"{consonant}a" for consonant in "".join(CONSONANTS.values())]
BWA = BA + [f"{stop}{glide}a" for stop, glide in product(CONSONANTS["stop"], CONSONANTS["glide"])]


def sonority_grid(words: list[str]) -> dict[tuple[str, str], float]:
    """The harmony of C₁C₂a for each two classes of consonant."""
    language = Language(Lexicon(Entry(word, tuple(word)) for word in words), CHART)
    grammar = fit_constraints(language.encoding(syllabified=False), CONSTRAINTS)
    pairs = list(product(CONSONANTS, CONSONANTS))
    tests = [(CONSONANTS[first][0], CONSONANTS[second][0], "a") for first, second in pairs]
    (harmonies,) = grammar.harmonies(tests, [None])
    return dict(zip(pairs, harmonies.tolist(), strict=True))


def drawn(name: str, words: list[str]) -> alt.LayerChart:
    cells = [{"C1": a, "C2": b, "harmony": h} for (a, b), h in sonority_grid(words).items()]
    grid = alt.Chart(alt.Data(values=cells), title=name, width=240, height=240).encode(
        x=alt.X("C2:N", sort=list(CONSONANTS), title="second consonant").axis(labelAngle=0),
        y=alt.Y("C1:N", sort=list(CONSONANTS), title="first consonant"),
    )
    shade = alt.Color("harmony:Q", legend=None).scale(
        range=["#6f9fe0", "#ffffff"], interpolate="rgb"
    )
    numbers = grid.mark_text().encode(text=alt.Text("harmony:Q", format=".1f"))
    return grid.mark_rect().encode(color=shade) + numbers


if __name__ == "__main__":
    (drawn("Ba", BA) | drawn("Bwa", BWA)).save(sys.argv[1])
