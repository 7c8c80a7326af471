"""The learner with tiers, on simulated languages and against enumerating every string."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from benchmarks.judgements import quechua_column
from tests.models.harmony import draw_words, simulated
from tests.models.languages import TINY_CHART, language
from tests.needs import SHARED_DATA, needs_shared
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.constraints import parse_constraint
from wordlikeness.models.families.learner.sample import Sample
from wordlikeness.models.families.learner.tier_finding import find_tiers
from wordlikeness.models.families.learner.tiers import count_violations, parse_tier

LETTERS = simulated("none").encoding(False)


def segments_on(text):
    return {LETTERS.symbols[member] for member in parse_tier(text, LETTERS).members}


@pytest.mark.parametrize(
    ("text", "segments"),
    [
        ("[+strident]", "sʃ"),
        ("[+syll, −high] except [+round] e", "aæ"),
        ("l r [+strid]", "lrsʃ"),
        ("vowels except i e", "yøæuoa"),
    ],
)
def test_the_notation(text, segments):
    assert segments_on(text) == set(segments)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[+nasal]", "not one of the features"), ("+back", "Write a class"), ("a except a", "no seg")],
)
def test_a_faulty_tier_leaves_only_its_model_out(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_tier(text, LETTERS)
    result = registry.predict(
        simulated("none"), [("a",)], ["hw"], {"hw": {"size": 1, "tiers": text}}
    )
    assert "hw1:syl" in result.predictions and cause in result.left_out["hw.tiers:syl"]


def test_violations_and_sampled_counts_are_those_of_enumeration():
    encoding = language("pa", chart=TINY_CHART).encoding(False)
    written = [
        ("*p a", "a b p"),
        ("*b p", "b p"),
        ("*p p #", "a p"),
        ("*# b", "b p"),
        ("*a a a", "a"),
    ]
    constraints = [parse_constraint(constraint, encoding) for constraint, _ in written]
    tiers = [parse_tier(tier, encoding) for _, tier in written]
    weights, lengths = np.array([1.0, 3, 0.5, 2, 1.5]), np.array([0, 0, 30, 0, 0, 70.0])

    def marks(word):
        for constraint, tier in written:
            seen = "#" + "".join(s for s in word if s in tier) + "#"
            pattern = constraint[1:].replace(" ", "")
            yield sum(seen.startswith(pattern, at) for at in range(len(seen)))

    log_partition, expected = 0, 0
    for length in (2, 5):
        words = list(product("abp", repeat=length))
        table = np.array([list(marks(word)) for word in words])
        counted = count_violations(encoding.encode(words), constraints, tiers, encoding.boundary)
        assert counted.toarray().tolist() == table.tolist()
        mass = np.exp(-table @ weights)
        log_partition += lengths[length] * np.log(mass.sum())
        expected += lengths[length] * mass @ table / mass.sum()
    # Drawn under other weights than those it is asked about, and given one constraint late.
    sample = Sample(constraints[:4], tiers[:4], weights[:4] / 2, lengths, encoding.boundary, 50_000)
    sample.add(constraints[4], tiers[4])
    assert sample.expect(weights)[0] == pytest.approx(log_partition, rel=0.005)
    assert sample.expect(weights)[1] == pytest.approx(expected, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "tier"),
    [
        ("backness", "ieyøæuoa"),
        ("rounding", "ieyøæuoa"),
        ("transparent", "yøæuoa"),
        ("sibilants", "sʃ"),
        ("liquids", "lr"),
    ],
)
def test_the_tier_is_found_and_tells_new_words_apart(rule, tier):
    assert segments_on(find_tiers(simulated(rule).encoding(False))[0]) == set(tier)
    words = draw_words(rule, 200, 1) + draw_words(rule, 200, 2, legal=False)
    result = registry.predict(simulated(rule), words, ["hw400:unsyl", "hw.tiers:unsyl"])
    plain, tiered = (
        mannwhitneyu(scores[:200], scores[200:]).statistic / 200**2
        for scores in result.predictions.values()
    )
    assert plain < 0.9 and tiered > 0.97


@pytest.mark.slow
def test_a_language_with_no_such_pattern_keeps_the_plain_grammar():
    result = registry.predict(
        simulated("none"), draw_words("none", 50, 1), ["hw400:syl", "hw.tiers:syl"]
    )
    assert result.provenance["settings"]["hw.tiers:syl"]["tiers"] == []
    assert result.predictions["hw.tiers:syl"] == result.predictions["hw400:syl"]


@needs_shared
@pytest.mark.slow
def test_quechua_with_no_tier_given():
    assert min(map(float, quechua_column(SHARED_DATA, ["hw.tiers"]).values())) >= 0.99
