"""What every registered family promises."""

import json
import random
from dataclasses import asdict
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.languages import CHART, language
from wordlikeness.models.errors import UserError
from wordlikeness.models.family import all_families
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.errors import UnknownSegments
from wordlikeness.models.registry import family_of

pytestmark = pytest.mark.parametrize(
    ("family", "how"),
    [
        pytest.param(family, how, id=f"{family.name}:{how}")
        for family in all_families()
        for how in family.load().syllabifications
    ],
)

# The chart's b is in no word.
LINES = [
    (onset + vowel + ending, 1 + len(ending) % 2, 10 ** len(onset))
    for onset in ("", "p", "t", "m", "l", "pl")
    for vowel in "ái"
    for ending in ("", "m", "t", "ta", "mpi")
]
WORDS = [tuple(word) for word in ("plá", "lpá", "b", "aia", "támpa", "bbbb", "tit")]


def fit(family, how, lines=LINES, chart=CHART, **options):
    return family.load()(syllabified=how == "syl", **options).fit(language(*lines, chart=chart))


fitted = cache(fit)


def scores(model, words=WORDS):
    return {variant: list(values) for variant, values in model.predict(words).items()}


def test_it_is_described_and_is_found_by_its_variants(family, how):
    model = fitted(family, how)
    assert model.title and model.description.endswith(".") and model.citation
    assert tuple(scores(model)) == model.all_variants
    assert all(family_of(f"{variant}:{how}") == family for variant in model.variants)
    assert json.loads(json.dumps(model.settings)) == model.settings


def test_it_is_deterministic_and_indifferent_to_order(family, how):
    lines = random.Random(1).sample(LINES, len(LINES))
    rows = {segment: CHART.rows[segment][::-1] for segment in reversed(CHART.segments)}
    reordered = fit(family, how, lines, FeatureChart(CHART.features[::-1], rows))
    assert scores(reordered) == scores(fitted(family, how))


def test_a_count_is_the_same_as_repeated_lines(family, how):
    lines = [(word, 1, frequency) for word, count, frequency in LINES for _ in range(count)]
    assert scores(fit(family, how, lines)) == scores(fitted(family, how))


def test_one_variant_alone_predicts_the_same(family, how):
    variant = family.variants()[0]
    alone = scores(fit(family, how, variants=[variant]))
    assert alone == {variant: scores(fitted(family, how))[variant]}


@pytest.mark.slow
@given(st.lists(st.text(CHART.segments, min_size=1, max_size=30).map(tuple), max_size=4))
def test_any_word_gets_a_finite_score_whatever_its_company(family, how, words):
    model = fitted(family, how)
    for variant, values in model.predict(words).items():
        assert values.shape == (len(words),) and np.isfinite(values).all()
        assert values == pytest.approx([model.predict([word])[variant][0] for word in words])


@pytest.mark.parametrize("word", ["a", "pa"])
def test_a_lexicon_of_one_word_is_enough(family, how, word):
    model = fit(family, how, [(word, 1, 5)])
    assert np.isfinite(list(scores(model, [*WORDS, tuple("pa" * 100)]).values())).all()


def test_unknown_segments_and_empty_words_are_refused(family, how):
    model = fitted(family, how)
    with pytest.raises(UnknownSegments, match=r"x .*z "):
        model.predict([("p", "z"), ("x",)])
    with pytest.raises(UnknownSegments):
        model.explain(("x",))
    with pytest.raises(UserError, match="0 segments"):
        model.predict([()])


@pytest.mark.parametrize("word", WORDS[:3])
def test_explanations_are_plain_tables(family, how, word):
    tables = [asdict(table) for table in fitted(family, how).explain(word)]
    assert tables and json.loads(json.dumps(tables, allow_nan=False)) == tables
    assert all(len(row) == len(table["columns"]) for table in tables for row in table["rows"])
