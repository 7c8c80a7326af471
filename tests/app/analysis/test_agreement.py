"""Agreement with the others, against leaving each person out in turn."""

import numpy as np
import pandas as pd
import pytest

from wordlikeness.analysis.agreement import measure_agreement

QUALITY = np.linspace(-2, 2, 12)


def answer(task, seed):
    """Person 0 is random. Everyone meets items more than once."""
    random = np.random.default_rng(seed)
    who, left = np.repeat(np.arange(6), 60), random.integers(12, size=360)
    right, noise = (left + random.integers(1, 12, size=360)) % 12, random.normal(size=360)
    if task == "rating":
        rating = np.where(random.random(360) < 0.1, np.nan, QUALITY[left] * (who > 0) + noise)
        return pd.DataFrame({"participant": who, "item": left, "rating": rating})
    chosen = np.where((QUALITY[left] - QUALITY[right]) * (who > 0) > noise, left, right)
    return pd.DataFrame({"participant": who, "left": left, "right": right, "chosen": chosen})


def correlate_by_hand(own, others):
    if "rating" in own:
        return own["rating"].corr(own["item"].map(others.groupby("item")["rating"].mean()))
    met = pd.concat([others["left"], others["right"]]).value_counts()
    won = others["chosen"].value_counts().reindex(met.index, fill_value=0) / met
    return (own["chosen"] == own["left"]).corr(own["left"].map(won) - own["right"].map(won))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("task", ["rating", "pair"])
def test_it_is_the_correlation_with_everyone_else(task, seed):
    responses = answer(task, seed)
    found = measure_agreement(responses)
    assert found.index[0] == 0
    for person, own in responses.groupby("participant"):
        assert found[person] == pytest.approx(correlate_by_hand(own, responses.drop(own.index)))


def test_there_is_no_figure_for_one_answer_throughout_or_for_few_people():
    responses = answer("rating", 0)
    responses.loc[responses["participant"] == 1, "rating"] = 0.1
    assert sorted(measure_agreement(responses).index) == [0, 2, 3, 4, 5]
    assert measure_agreement(responses[responses["participant"] > 2]).empty
