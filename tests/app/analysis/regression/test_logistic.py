import numpy as np
import pytest

from tests.app.analysis.regression.reference import simulated
from tests.app.analysis.regression.test_against_r import assert_same_table, run_r
from tests.needs import needs_r
from wordlikeness.analysis.regression.regress import regress
from wordlikeness.models.errors import UserError

RATINGS, _, ITEMS, PEOPLE = simulated()
ITEMS = ITEMS.rename(columns={"bigram:syl": "score"}).drop(columns="onset")
HIGH = RATINGS["rating"] > 2
TRIALS = RATINGS.drop(columns="rating")
ANSWERS = TRIALS.assign(chosen=np.where(HIGH, "yes", "no"))


@needs_r
def test_the_default_model_of_yes_and_no_is_glmers(tmp_path):
    result = regress(ANSWERS, ITEMS, "score")
    assert result.specification.method == "logistic"
    assert ("participant", "score") in [(r.group, r.term) for r in result.random]
    ANSWERS.merge(ITEMS).to_csv(tmp_path / "data.csv", index=False)
    script = f"""data <- read.csv("data.csv", stringsAsFactors = TRUE, na.strings = "")
    write.csv(coef(summary(lme4::glmer({result.formula}, data, binomial))), "fit.csv")"""
    run_r(tmp_path, script)
    assert_same_table(result, tmp_path / "fit.csv")


@pytest.mark.parametrize(
    "column",
    [
        {"correct": HIGH.astype(int), "chosen": "A"},
        {"correct": HIGH},
        {"rating": HIGH.astype(float)},
        {"chosen": np.where(HIGH, ["Yes", "YES"] * (len(HIGH) // 2), "no")},
        {"chosen": np.where(HIGH, "same", "different")},
    ],
)
def test_every_spelling_of_two_answers_gives_one_fit(column):
    fits = [
        regress(r, ITEMS, "score", method="logistic") for r in (ANSWERS, TRIALS.assign(**column))
    ]
    assert fits[0].coefficients[1].estimate == pytest.approx(fits[1].coefficients[1].estimate)


def test_more_than_two_answers_are_refused():
    with pytest.raises(UserError, match="0 and 1"):
        regress(RATINGS, ITEMS, "score", method="logistic")
