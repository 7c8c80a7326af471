"""A page's first sentence agrees with its numbers."""

import numpy as np
import pandas as pd
import pytest

from wordlikeness.analysis.comparison import compare_models
from wordlikeness.analysis.headlines import summarise_comparison, summarise_scores


@pytest.mark.parametrize(
    ("scores", "sentence"),
    [
        ([2, 5.126, np.nan, -1], "The score is highest for “b” (5.13) and lowest for “d” (−1.00)."),
        ([3, 3, 1], "The score is highest for “a” and “b” (3.00) and lowest for “c” (1.00)."),
        (
            [1, 0, 0, 0, 0],
            "The score is highest for “a” (1.00) and lowest for “b” and 3 others (0.00).",
        ),
        ([0.001, 0.003], "The score is highest for “b” (0.003) and lowest for “a” (0.001)."),
        ([4, 4], "All have the same score, 4.00."),
        ([4, np.nan], ""),
    ],
)
def test_the_ends_of_the_scores_are_named(scores, sentence):
    table = pd.DataFrame({"item": list("abcde")[: len(scores)], "score": scores})
    assert summarise_scores(table) == sentence


def test_the_best_model_is_named_with_its_correlation():
    random = np.random.default_rng(1)
    items, score = pd.DataFrame({"item": [f"w{n}" for n in range(60)]}), random.normal(size=60)
    good = score + random.normal(size=60) / 2
    models = items.assign(good=good, backwards=-score)

    def summarise(predictions, scores=score, **more):
        comparison = compare_models(items.assign(score=scores), predictions, items)
        return summarise_comparison(comparison, str.upper, **more)

    r = np.corrcoef(good, score)[0, 1]
    sentence = summarise(models.assign(close=good[::-1]), ceiling=0.954)
    assert f"60 items, the highest correlation is that of GOOD (r = {r:.2f}," in sentence
    assert sentence.endswith("). A perfect model could expect about 0.95.")
    twin = good + random.normal(size=60) / 20
    assert "cannot tell it from 1 other model." in summarise(models.assign(close=twin))
    assert "may predict nothing" in summarise(items.assign(noise=random.normal(size=60)))
    assert summarise(models, np.ones(60)) == ""
