"""What a fit says about its response, its tests and its tables."""

import re

import pytest

from tests.app.analysis.regression.reference import DATA, read
from wordlikeness.analysis.plots.fits import draw_means
from wordlikeness.analysis.regression.regress import regress
from wordlikeness.analysis.regression.tables import TABLES, describe_table
from wordlikeness.analysis.regression.variables import sort_levels

RATINGS = read(DATA / "factorial.csv")[["participant", "item", "rating"]]
ITEMS = RATINGS[["item"]].drop_duplicates()
ITEMS["kind"] = [["p", "q"][place % 2] for place in range(len(ITEMS))]
RATINGS["said"] = (RATINGS["rating"].astype(float) > 3).map({True: "yes", False: "no"})


def fit(model, **more):
    return regress(RATINGS, ITEMS, formula=f"{model} + (1 | participant)", **more)


def test_accents_and_case_only_break_ties_among_levels():
    """As R sorts them in an English, French or Polish locale."""
    levels = ["eau", "élevé", "Faible", "łatwy", "moyen", "Vélaire", "voisé"]
    assert sort_levels(levels[::-1]) == levels
    assert sort_levels(["é", "E", "e"]) == ["e", "E", "é"]


@pytest.mark.parametrize(
    ("response", "words"),
    [
        ('I(said == "yes")', "The odds that said is “yes” are multiplied by"),
        ("said", "The odds that said is “yes” are multiplied by"),
        ("I(rating > 3)", "The odds that rating > 3 are multiplied by"),
        ("ordered(rating)", "The odds of a higher rating are multiplied by"),
    ],
)
def test_the_response_is_named_without_rs_wrapping(response, words):
    result = fit(f"{response} ~ kind")
    assert words in result.coefficients[-1].sentence
    assert "TRUE" not in " ".join(result.legend)


def test_a_logit_says_how_it_was_tested():
    written = fit("said ~ kind")
    assert (written.coefficients[-1].df, written.legend[-1]) == (
        None,
        "Tests are Wald's, by z and χ².",
    )
    offered = regress(RATINGS, ITEMS, "kind", method="logistic", response="said")
    assert offered.coefficients[-1].df
    assert "half of Satterthwaite's" in offered.legend[-1]
    assert "half of Satterthwaite's" in describe_table(offered, "coefficients")


def test_ifelse_codes_a_factor_by_hand():
    (base, step) = fit("rating ~ kind").coefficients
    (mean, coded) = fit('rating ~ ifelse(kind == "p", 0.5, -0.5)').coefficients
    assert coded.term == 'ifelse(kind == "p", 0.5, -0.5)'
    assert (mean.estimate, coded.estimate) == pytest.approx(
        (base.estimate + step.estimate / 2, -step.estimate)
    )


def test_tables_come_with_their_figures_in_words():
    result = fit("rating ~ kind", means="kind")
    base, step = result.coefficients
    assert (
        f"were {base.estimate:.3g} (95% interval {base.low:.3g} to {base.high:.3g}) for kind “p”;"
        in describe_table(result, "means")
    )
    assert (
        f"p - q was {-step.estimate:.3g} (SE {step.se:.3g}, t({step.df:.1f}) = "
        f"{-step.statistic:.2f}, p" in describe_table(result, "pairs")
    )
    assert all(describe_table(result, name) for name in TABLES.keys() - {"comparison"})


def test_a_long_axis_title_is_broken_into_lines():
    (means,) = fit("ordered(rating) ~ kind", means="kind").means
    longer = means.model_copy(update={"scale": "log odds of being chosen, against the average"})
    assert "['log odds of being chosen,', 'against the average']" in str(
        draw_means(longer, False).to_dict()
    )


def test_two_levels_in_sum_coding_are_also_given_their_whole_difference():
    whole = fit("rating ~ kind").coefficients[-1]
    half = fit("rating ~ kind", sum_coded="kind").coefficients[-1]
    assert f" is {abs(whole.estimate):.3g} " in half.sentence and "1/2 of this" in half.sentence
    assert "1/2" not in whole.sentence


def test_a_sum_coded_column_is_labelled_by_its_level():
    result = fit("rating ~ kind", sum_coded="kind")
    level = re.search("when kind is “(.*?)”", result.coefficients[-1].sentence)[1]
    assert result.label_term("kind1") == f"kind {level}-mean"
