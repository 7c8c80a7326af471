from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from tests.models.harmony import simulated
from tests.models.languages import TINY_CHART, language
from wordlikeness.models.families.trigram import FeaturalTrigram, held_out_counts
from wordlikeness.models.numerics import feature_prior
from wordlikeness.models.numerics.distant_context import find_prefixes


def test_the_kernel_by_hand():
    # Z's distinct columns: {a,b,p,#}, {b,p}, {a,b}, {a}, {b}, {p}, {#}: 12 ones in 4 rows.
    encoding = language("pa", chart=TINY_CHART).encoding(False)
    assert encoding.labels == ("a", "b", "p", "#")
    shared = np.array([[3, 2, 1, 1], [2, 4, 2, 1], [1, 2, 3, 1], [1, 1, 1, 2]])
    assert feature_prior.feature_kernel(encoding) == pytest.approx(shared / 3)


def test_it_agrees_with_the_formulas_written_out_and_minimised_by_scipy():
    lines = [("pa", 3), ("bab", 1), ("apa", 2)]
    toy = language(*lines, chart=TINY_CHART)
    model = FeaturalTrigram(syllabified=False, penalty=0.7, individuality=0.3, backoff=4).fit(toy)

    def trigrams(word):
        numbers = ["abp#".index(symbol) for symbol in f"##{word}#"]
        return [tuple(numbers[i : i + 3]) for i in range(len(word) + 1)]

    counts = np.zeros((4, 4, 4))
    for word, count in lines:
        for trigram in trigrams(word):
            counts[trigram] += count
    inverse = np.linalg.inv(feature_prior.feature_kernel(model.encoding) + 0.3 * np.eye(4))

    def log_q(weights):
        f, g, h = weights.reshape(3, 4, 4)
        return log_softmax([f + g[a] + (a == 3) * h for a in range(4)], axis=2)

    def objective(weights):
        penalty = sum(np.trace(b.T @ inverse @ b @ inverse) for b in weights.reshape(3, 4, 4))
        return 0.7 / 2 * penalty - (counts * log_q(weights)).sum()

    q = np.exp(log_q(minimize(objective, np.zeros(48)).x))
    p = (counts + 4 * q) / (counts.sum(axis=2, keepdims=True) + 4)
    words = ["pa", "ba", "ppb", "a", "abab"]
    expected = [sum(np.log(p[trigram]) for trigram in trigrams(word)) for word in words]
    predicted = model.predict([tuple(word) for word in words])["featural-trigram"]
    assert predicted == pytest.approx(expected, abs=0.01)


def test_a_tenth_of_the_words_is_held_out():
    counts = np.array([1000.0, *[1] * 50])
    held_out = held_out_counts([(str(i),) for i in range(51)], counts)
    assert held_out[0] == 100 and held_out.sum() == 105 and (held_out <= counts).all()


def test_settings_follow_the_lexicon():
    noise = ["".join(word) for word in np.random.default_rng(0).choice(list("pbtlmai"), (400, 3))]
    strict = [(onset + vowel, 50) for onset, vowel in product("pl", "ai")]
    on_noise, on_strict = (FeaturalTrigram().fit(language(*w)).settings for w in (noise, strict))
    assert on_noise["backoff"] > on_strict["backoff"]
    assert on_noise["penalty"] > on_strict["penalty"]
    assert FeaturalTrigram(penalty=3).fit(language(*strict)).settings["penalty"] == 3


def test_unseen_onsets_are_ranked_by_their_features():
    onsets = language(("pl", 30), ("tl", 30), ("p", 50), ("b", 50), ("t", 50), ("l", 50), ("m", 50))
    model = FeaturalTrigram(syllabified=False).fit(onsets)
    pl, bl, lb = model.predict([tuple(o) for o in ("pl", "bl", "lb")])["featural-trigram"]
    assert pl > bl > lb


def test_the_distant_variant_sees_harmony_across_a_cluster_and_is_a_distribution():
    model = FeaturalTrigram(syllabified=False).fit(simulated("backness"))
    scores = model.predict([tuple("tunti"), tuple("tintu"), tuple("tuntu"), tuple("tinti")])
    plain, distant = (scores[name] @ [-1, -1, 1, 1] for name in model.all_variants)
    assert abs(plain) < 1e-9 and distant > 4
    # The chances of all that can follow "tun", the end included, make 1.
    following = [tuple("tun"), *((*"tun", segment) for segment in model.encoding.symbols)]
    rows = [model.explain(word)[0].rows[3] for word in following]
    assert sum(np.exp(row[-2] + row[-1]) for row in rows) == pytest.approx(1)


def test_a_prefixs_contexts_by_hand():
    encoding = simulated("none").encoding(False)
    prefixes = find_prefixes(encoding.encode([tuple("pisant"), tuple("pis")]), encoding.is_vowel)

    def contexts(trigram):
        marks = prefixes.contexts.toarray()[prefixes.of_trigram[trigram]].reshape(4, -1)
        return ["".join(np.compress(kind, encoding.labels)) for kind in marks]

    assert contexts(1) == ["", "", "", ""]
    assert contexts(3) == contexts(10) == ["i", "i", "s", "p"]
    assert contexts(6) == ["n", "a", "t", "aips"]
