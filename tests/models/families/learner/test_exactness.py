"""The field against enumerating every string, and the search against trying every candidate."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import t

from wordlikeness.models.families.learner import scan as scan_module
from wordlikeness.models.families.learner import search as search_module
from wordlikeness.models.families.learner.accuracy import accuracy_limit
from wordlikeness.models.families.learner.constraints import (
    SymbolClass,
    as_trigrams,
)
from wordlikeness.models.families.learner.field import Field
from wordlikeness.models.families.learner.search import Search
from wordlikeness.models.phonology.encoding import membership_matrix

seeds = st.integers(0, 10**6)


def random_class(rng, symbols):
    members = np.flatnonzero(rng.random(symbols - 1) < rng.uniform(0.2, 0.9))
    return SymbolClass("", tuple(members.tolist()) or (symbols - 1,))


@given(seeds, st.integers(2, 5), st.integers(0, 12))
def test_expected_counts_are_those_of_enumeration(seed, symbols, count):
    rng, edge = np.random.default_rng(seed), symbols - 1
    constraints = [
        tuple(random_class(rng, symbols) for _ in range(rng.integers(1, 4))) for _ in range(count)
    ]
    weights, words_of_length = rng.uniform(0, 4, count), [0, *rng.integers(0, 9, 3), 2]
    log_partition, violations = 0, np.zeros(count)
    trigrams = np.zeros((symbols,) * 3)
    for length in range(1, 5):
        strings = [(edge, edge, *word, edge) for word in product(range(edge), repeat=length)]
        windows = [[s[at : at + 3] for at in range(length + 1)] for s in strings]
        marks = np.array(
            [
                [
                    sum(
                        all(x in c.members for x, c in zip(w[-len(k) :], k, strict=True))
                        for w in ws
                    )
                    for k in constraints
                ]
                for ws in windows
            ]
        )
        mass = np.exp(-marks @ weights)
        log_partition += words_of_length[length] * np.log(mass.sum())
        tokens = words_of_length[length] * mass / mass.sum()
        violations += tokens @ marks
        for own, weight in zip(windows, tokens, strict=True):
            np.add.at(trigrams, tuple(zip(*own, strict=True)), weight)

    field = Field(np.array(words_of_length, float), symbols)
    field.add(as_trigrams(constraints[:2], symbols))
    field.add(as_trigrams(constraints[2:], symbols))
    found = field.expectations(weights)
    assert found.log_partition == pytest.approx(log_partition, abs=1e-9)
    assert found.violations == pytest.approx(violations)
    assert field.expected_ngrams(weights, 3) == pytest.approx(trigrams)
    assert field.expected_ngrams(weights, 2) == pytest.approx(trigrams.sum(axis=0))


def test_a_very_long_word_neither_overflows_nor_underflows():
    field = Field(np.bincount([200]).astype(float), 61)
    field.add(as_trigrams([(SymbolClass("", tuple(range(60))),)], 61))
    found = field.expectations(np.array([40.0]))
    assert found.violations == pytest.approx([200])
    assert found.log_partition == pytest.approx(200 * (np.log(60) - 40))


def exhaustive(classes, sizes, observed, expected, threshold, used):
    members = membership_matrix(classes, len(observed))
    for length, sums in enumerate(["abc,ic->i", "abc,ib,jc->ij", "abc,ia,jb,kc->ijk"], 1):
        o, e = (
            np.einsum(sums, x, *[members] * length, optimize=True) for x in (observed, expected)
        )
        with np.errstate(all="ignore"):
            share = (o + 0.5) / (e + 1)
            limit = share + t.ppf(0.975, e - 1) * np.sqrt(share * (1 - share) / e)
        passing = [
            (-np.prod(sizes[numbers]), limit[tuple(numbers)])
            for numbers in np.argwhere(limit < threshold)
            if tuple(classes[n] for n in numbers) not in used
            and sum(classes[n].is_complement for n in numbers) <= 1
            and not (length == 3 and numbers[1] == len(classes) - 1)
        ]
        if passing:
            return length, *min(passing)
    return None


@given(seeds, st.sampled_from([0.001, 0.01, 0.1, 0.3, 0.5]), st.sampled_from([0.01, 0.3, 200]))
def test_the_pruned_search_finds_what_an_exhaustive_one_finds(seed, threshold, kept_share):
    rng, symbols = np.random.default_rng(seed), 7
    drawn = {random_class(rng, symbols).members for _ in range(20)} - {(symbols - 1,)}
    classes = [SymbolClass("", members, bool(rng.random() < 0.2)) for members in sorted(drawn)]
    classes.append(SymbolClass("#", (symbols - 1,)))
    sizes = membership_matrix(classes, symbols) @ rng.integers(1, 1 + rng.integers(1, 4), symbols)
    expected = rng.gamma(1, rng.choice([0.3, 3]) / threshold, (symbols,) * 3)
    kept = rng.random(expected.shape) < rng.uniform(0.1, 0.7)
    observed = rng.poisson(expected * np.where(kept, 2, threshold / 4)).astype(float)

    search, used = Search(classes, sizes, observed), set()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan_module, "BATCH", 3)  # so that a few classes are many batches
        patch.setattr(search_module, "KEPT_FOR_EACH_CLASS", dict.fromkeys((1, 2, 3), kept_share))
        patch.setattr(search_module, "CHECKED_TOGETHER", 4)
        for _ in range(12):
            # Counts drift between choices, mostly within a shortlist's ceiling and sometimes not.
            expected = expected * rng.lognormal(0.02, rng.choice([0.01, 0.01, 0.3]), expected.shape)
            best = exhaustive(classes, sizes, observed, expected, threshold, used)
            tables = {n: expected.sum(tuple(range(3 - n))) for n in (1, 2, 3)}
            choice = search.choose(tables.get, threshold, 3)
            if best is None:
                assert choice is None
                continue
            generality = np.prod([sizes[classes.index(part)] for part in choice.constraint])
            limit = accuracy_limit(np.array(choice.observed), np.array(choice.expected))
            assert (len(choice.constraint), -generality, limit) == pytest.approx(best)
            used.add(choice.constraint)
