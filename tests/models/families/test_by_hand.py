"""Each family on a lexicon small enough to work out with a pencil."""

from math import exp, log, log10

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.languages import TINY_CHART, language, lexicon
from wordlikeness.models import registry
from wordlikeness.models.families import gnm
from wordlikeness.models.families.neighbours import NeighbourIndex
from wordlikeness.models.numerics.edit_distance import EditTable
from wordlikeness.models.numerics.good_turing import good_turing

words = st.text("pbta", min_size=1, max_size=6)


def score(toy, name, word, **settings):
    result = registry.predict(toy, [tuple(word)], [name], settings)
    return pytest.approx(result.predictions[name][0], rel=1e-5)


@pytest.mark.parametrize(
    ("counts", "seen", "unseen"),
    [
        ([1, 1, 1], [1 / 4] * 3, 1 / 4),  # only singletons
        ([2, 2], [2 / 5] * 2, 1 / 5),  # none
        ([1, 2, 2], [4 / 25, 8 / 25, 8 / 25], 1 / 5),  # a rising slope
        ([1, 1, 2], [1 / 8, 1 / 8, 1 / 4], 1 / 2),  # a slope of exactly -1
        # Z = 4, 1 gives the slope -2, so r* = r·r/(r + 1) = 1/2, 4/3, of a total 10/3.
        ([1, 1, 1, 1, 2], [1 / 20] * 4 + [2 / 15], 2 / 3),
    ],
)
def test_good_turing(counts, seen, unseen):
    probabilities, mass = good_turing(np.array(counts, dtype=float))
    assert [*probabilities, mass] == pytest.approx([*seen, unseen])


def test_good_turing_keeps_turings_estimate_where_the_line_misses_it():
    counts = np.repeat([1.0, 2.0, 3.0], [10_000, 1_000, 900])
    slope = np.polyfit(np.log([1, 2, 3]), np.log([10_000, 1_000, 900]), 1)[0]
    adjusted = np.array([2 * 1_000 / 10_000, 3 * 900 / 1_000, 3 * (4 / 3) ** (slope + 1)])
    probabilities = good_turing(counts)[0][[0, 10_000, -1]]
    assert probabilities / probabilities[0] == pytest.approx(adjusted / adjusted[0])


def test_bigram():
    # #p, pa and a# are each seen twice and get 2/7; the 6 other cells share 1/7.
    toy = language(("pa", 2), chart=None)
    assert score(toy, "bigram:unsyl", "pa") == 3 * log(12 / 14)
    assert score(toy, "bigram:unsyl", "ap") == 3 * log(1 / 14)
    # With a coda p there are 13 empty cells. Its row is empty, so uniform.
    assert score(toy, "bigram:syl", "pap") == 2 * log(26 / 29) + log(1 / 29) + log(1 / 4)


def test_coleman():
    toy = language(("pá", 2), ("tám", 2), ("pála", 3))
    # Patterns: 4 and 3 of 7 words, with 1/8 unseen. In monosyllables, 2 of 4 with 1/5 unseen.
    assert score(toy, "coleman:syl", "pám") == log(4 / 8 * 2 / 5 * 2 / 5)
    assert score(toy, "coleman:syl", "lám") == log(4 / 8 * 1 / 4 * 2 / 5)
    assert score(toy, "coleman:syl", "pála") == log(3 / 8 * (3 / 4) ** 4)
    # No word is one unstressed syllable.
    assert score(toy, "coleman:syl", "pa") == log(1 / 7 * 1 / 8 * 1 / 8)


def test_albright():
    toy = language(("pa", 3), "ba", chart=TINY_CHART)
    # #b: best as # {p,b}, 4/4 × 1/2. ba: {b} {a}, 1/1 × 1.
    assert score(toy, "albright:unsyl", "ba") == log(1 / 2)
    assert score(toy, "albright:unsyl", "pa") == log(3 / 4)
    # #a: anything then {a}, 4/8. ap: anything then {p}, 3/8.
    assert score(toy, "albright:unsyl", "ap") == log(4 / 8 * 3 / 8)
    # Of 12 bigrams: # {p,b} 4/12 × 1/2; {p,b} {a} 4/12 × 1/2; {a} # 4/12.
    assert score(toy, "albright.joint:unsyl", "ba") == log(1 / 6 * 1 / 6 * 1 / 3)
    table = registry.explain(toy, ("b", "a"), ["albright:unsyl"])[0].tables[0]
    assert table.rows[0][:3] == ["# b", "# [-syllabic]", 0.5]


def test_vl():
    toy = language(("pat", 1, 9), ("ta", 1, 99), ("ti", 3, 9))  # weights 1, 2 and 3
    assert score(toy, "vl.uni:unsyl", "tatt") == 5 / 6 + 3 / 6 + 1 + 0
    assert score(toy, "vl.bi:unsyl", "tat") == 2 / 6 + 1
    assert score(toy, "vl.uni:syl", "tata") == 5 / 6 + 3 / 6  # this t is an onset
    assert score(language("pat", "ta", ("ti", 2)), "vl.uni:unsyl", "t") == 3 / 4


def test_gnm():
    toy = language(("pa", 2, 98), ("bap", 1, 8), chart=TINY_CHART)
    # p and b share 2 of their 5 classes, so pa is 0.6 from ba; bap is one insertion away.
    near, far = exp(-5.5 * 0.6), exp(-5.5 * 0.7)
    assert score(toy, "gnm.lin:unsyl", "ba") == 2 * near + far
    assert score(toy, "gnm.oral:unsyl", "ba") == (
        2 * (-0.47 * 4 + 2.02 * 2 - 0.289) * near + (-0.47 + 2.02 - 0.289) * far
    )
    x = log10(3)
    rare = language(("pa", 1, 1), chart=TINY_CHART)
    assert score(rare, "gnm.fig:unsyl", "pa") == -0.845 * x**2 + 3.78 * x - 2.89 < 0
    assert score(rare, "gnm.lin:unsyl", "a") == exp(-5.5 * 0.7)
    assert score(rare, "gnm.lin:unsyl", "a", gnm={"edge_cost": 1}) == exp(-5.5)
    assert score(rare, "gnm.lin:unsyl", "p", gnm={"edge_cost": 1}) == exp(-5.5 * 0.7)


def test_gnm_is_the_same_in_blocks(monkeypatch):
    toy = language(("pa", 2, 98), ("bap", 1, 8), ("a", 1, 1), ("tam", 1, 30), ("la", 1, 500))
    whole = score(toy, "gnm.writ:syl", "pat")
    monkeypatch.setattr(gnm, "WORDS_AT_ONCE", 2)
    assert gnm.Neighbourhood().fit(toy).predict([tuple("pat")])["gnm.writ"][0] == whole


def distance(one, other, substitution, gap, edge):
    row = [j * edge for j in range(len(other) + 1)]
    for i, x in enumerate(one, 1):
        above, row = row, [i * edge]
        for j, y in enumerate(other):
            row.append(min(above[j] + substitution(x, y), above[j + 1] + gap, row[j] + gap))
    return row[-1]


@given(st.lists(words, min_size=1), st.lists(words, max_size=3), st.sampled_from([0.3, 0.7, 1]))
def test_edit_distances_agree_with_the_textbook(known, asked, edge):
    encoding = language(*known).encoding(False)
    costs = np.random.default_rng(0).random((8, 8))
    table = EditTable(encoding.words, np.arange(len(encoding.words)), costs, 0.7, edge)
    others = list(encoding.words)
    for word in encoding.encode([tuple(word) for word in asked]):
        expected = [distance(word, others[n], costs.item, 0.7, edge) for n in table.numbers]
        assert table.distances(word) == pytest.approx(expected, abs=1e-5)


def test_neighbours():
    toy = language("pat", ("pa", 2), "plat", "bat", "apt", "tap")
    assert score(toy, "neighbours:unsyl", "pat") == 4


@given(st.lists(words, min_size=1), words)
def test_neighbours_agree_with_brute_force(known, word):
    index = NeighbourIndex(lexicon(*known))
    expected = {other for other in known if distance(word, other, str.__ne__, 1, 1) == 1}
    assert [entry.word for entry in index.neighbours(tuple(word))] == sorted(expected)
    assert bool(index.homophones(tuple(word))) == (word in known)


@pytest.mark.parametrize(
    "name",
    [
        "bigram:syl",
        "coleman:syl",
        "albright:syl",
        "albright.joint:unsyl",
        "vl.uni:syl",
        "vl.bi:syl",
        "gnm.oral:syl",
        "neighbours:unsyl",
        "featural-trigram:syl",
    ],
)
def test_the_parts_of_an_explanation_add_up_to_the_prediction(name):
    toy = language(*((a + "á" + b, 2, 40) for a in "ptlm" for b in ("", "m", "mpa", "ta")))
    (why,) = registry.explain(toy, tuple("lámpi"), [name])
    assert why.predictions[name] != 0
    assert sum(row[-1] for row in why.tables[-1].rows) == pytest.approx(why.predictions[name])
