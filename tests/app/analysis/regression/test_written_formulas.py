"""Formulas in lme4's language, against the stored output of `factorial.R`."""

import contextlib

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.app.analysis.regression.reference import DATA, fit_by_r, read, simulated
from tests.app.analysis.regression.test_against_r import assert_same_table, run_r
from tests.needs import SHARED_DATA, needs_r, needs_shared
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.r_script import write_r_script
from wordlikeness.analysis.regression.regress import regress
from wordlikeness.analysis.regression.specification import Result, Specification
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.models.errors import UserError

RESPONSES, BY_R = read(DATA / "factorial.csv"), fit_by_r("factorial")
ITEMS = RESPONSES[["item"]].drop_duplicates()
CROSSED = "(1 | participant) + (1 | item)"


def fit(formula, responses=RESPONSES, **more):
    return regress(responses, ITEMS, formula=formula, **more)


def assert_close(ours, estimate, se, df, p=None):
    assert ours.estimate == pytest.approx(estimate, abs=0.01 * se)
    assert ours.se == pytest.approx(se, rel=0.005)
    assert ours.df == (df and pytest.approx(df, rel=0.002, abs=0.1))
    assert p is None or ours.p == pytest.approx(p, rel=0.03, abs=1e-5)


def assert_coefficients(result, expected):
    assert [row.term for row in result.coefficients] == list(expected)
    for ours, theirs in zip(result.coefficients, expected.values(), strict=True):
        assert_close(ours, *theirs[:2], theirs[2] if len(theirs) == 5 else None, theirs[-1])


def assert_tests(result, expected):
    assert [test.term for test in result.tests] == list(expected)
    for ours, (df, df_error, f, p) in zip(result.tests, expected.values(), strict=True):
        assert (ours.df, ours.df_error) == (df, pytest.approx(df_error, rel=0.002, abs=0.1))
        assert ours.statistic == pytest.approx(f, rel=0.005)
        assert ours.p == pytest.approx(p, rel=0.03, abs=1e-6)


@pytest.mark.parametrize("case", BY_R["fits"], ids=lambda case: case["formula"])
def test_a_written_formula_gives_rs_numbers(case):
    result = fit(case["formula"], means=case["by"])
    assert (result.specification.method, result.formula) == (case["method"], case["formula"])
    assert_coefficients(result, case["coefficients"])
    assert result.log_likelihood == pytest.approx(case["log_likelihood"], abs=0.01)
    if "tests" in case:
        assert_tests(result, case["tests"])
    if "sd" in case and "||" not in case["formula"]:
        ours = [value for e in result.random for value in (e.sd, *e.correlations.values())]
        ours += [result.residual_sd] if result.residual_sd else []
        assert sorted(ours) == pytest.approx(sorted(case["sd"]), abs=0.01, rel=0.002)
    (means,) = result.means
    for ours, theirs in zip(means.means, case["means"].values(), strict=True):
        assert_close(ours, *theirs)
    for ours, theirs in zip(means.differences, case["pairs"].values(), strict=True):
        assert_close(ours, *theirs)
    assert Result.model_validate_json(result.model_dump_json()) == result


@needs_shared
@pytest.mark.parametrize(
    ("response", "by_r"),
    [
        (
            "rating",
            {
                "(Intercept)": [41.97648, 1.51242, 207.4667, 27.75451, 8.938704e-72],
                "harmonic": [4.004008, 1.397291, 581.9749, 2.86555, 0.004313261],
            },
        ),
        (
            "I(rating > 50)",
            {
                "(Intercept)": [-0.5762248, 0.1308773, -4.402786, 1.068698e-05],
                "harmonic": [0.3846067, 0.1270417, 3.027405, 0.002466636],
            },
        ),
    ],
)
def test_correlated_slopes_on_turkish_ratings(response, by_r):
    """The figures are lmerTest's and glmer's, with their default settings."""
    tables = (read(SHARED_DATA / "turkish" / f"{name}.csv") for name in ("ratings", "items"))
    formula = f"{response} ~ harmonic + (1 + harmonic | participant) + (1 | item)"
    assert_coefficients(regress(*tables, formula=formula), by_r)


def test_a_factor_is_tested_over_all_the_levels_nested_in_it():
    nested, crossed = (fit(f"rating ~ voice{sign}kind + {CROSSED}") for sign in "/*")
    assert [row.term for row in nested.coefficients[2:4]] == ["voiceno:kindb", "voiceyes:kindb"]
    assert nested.tests[0].statistic == pytest.approx(crossed.tests[0].statistic)


def test_sum_coding_changes_the_coefficients_and_not_the_tests():
    formula = "rating ~ kind * voice + (1 + kind | participant) + (1 | item)"
    assert_coefficients(fit(formula, sum_coded="kind"), BY_R["summed"])
    for coding in ({"sum_coded": ["kind", "voice"]}, {"order": {"kind": ["a", "b", "c"]}}, {}):
        assert_tests(fit(formula, **coding), BY_R["summed_tests"])


def test_two_fits_are_compared_by_ml_on_the_rows_of_both():
    large = "rating ~ sonority + kind + age + (1 + sonority | participant) + (1 | item)"
    comparison = fit(large, against=f"rating ~ sonority + {CROSSED}").comparison
    for ours, theirs in zip(comparison.fits, BY_R["comparison"].values(), strict=True):
        found = [ours.parameters, ours.aic, ours.bic, ours.log_likelihood]
        assert found == pytest.approx(theirs[:4], abs=0.01)
    test = [comparison.chi_squared, comparison.df, comparison.p]
    assert test == pytest.approx(BY_R["comparison"]["large"][5:], rel=0.005)


def test_models_that_are_not_nested_get_no_test_and_other_responses_no_comparison():
    comparison = fit(f"rating ~ kind + {CROSSED}", against=f"rating ~ voice + {CROSSED}").comparison
    assert comparison.p is None and "AIC" in comparison.notes[-1]
    with pytest.raises(UserError, match="same response"):
        fit(f"rating ~ kind + {CROSSED}", against=f"log(rating) ~ 1 + {CROSSED}")


def test_offered_models_are_compared_with_the_same_random_terms():
    assert regress(RESPONSES, ITEMS, "sonority + kind", against="sonority").comparison.df == 2


def test_only_an_offered_model_is_simplified_and_its_formula_gives_its_numbers():
    level = RESPONSES["rating"] - RESPONSES.groupby("participant")["rating"].transform("mean")
    responses = RESPONSES.assign(rating=level).drop(columns=["school", "seat"])
    offered = regress(responses, ITEMS, "sonority + kind")
    assert offered.status == "ok" and "the intercept by participant" in offered.dropped
    assert "(1 | participant)" not in offered.formula and "were dropped" in offered.notes[-1]
    again = fit(offered.formula, responses)
    for ours, theirs in zip(again.coefficients, offered.coefficients, strict=True):
        assert_close(ours, theirs.estimate, theirs.se, theirs.df)
    written = fit(f"rating ~ kind + {CROSSED}", responses)
    assert (written.status, written.dropped) == ("singular", ())
    assert written.formula.endswith(CROSSED)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("rating ~ kind", r"no random terms.*calls for: rating ~ 1 \+ kind \+ \(1 \| participant"),
        (f"kind + {CROSSED}", "the response, ~"),
        ("rating ~ kind + 1 | item", "in parentheses"),
        (f"log(rating - 1) ~ kind + {CROSSED}", "needs numbers above 0"),
        (f"rating ~ log(kind) + {CROSSED}", "holds words"),
        (f'rating ~ system("ls") + kind + {CROSSED}', "names no column"),
        (f"rating ~ sin(sonority) + {CROSSED}", "Its functions are"),
        (f"rating ~ poly(class, 3) + {CROSSED}", "Lower the degree"),
        (f"rating ~ scale(sonority, 1, 2, 3) + {CROSSED}", "takes x, center, scale"),
        (f"rating ~ rating + {CROSSED}", "is the response"),
        (f"kind ~ sonority + {CROSSED}", "needs numbers"),
        ("rating ~ kind + (1 | participant + item)", "each get a term"),
        (f"poly(rt, 2) ~ kind + {CROSSED}", "is for predictors"),
        (f"exp(rt/3) ~ kind + {CROSSED}", "too large"),
        ("rating ~ kind + (0 + I(0 * age) | item)", "0 in every response"),
        ("rating ~ kind * (1 | item)", "only be added"),
        ("rating ~ kind + (1 | speaker)", "no column “speaker”"),
    ],
)
def test_a_formula_that_cannot_be_fitted_gets_the_cause(formula, message):
    with pytest.raises(UserError, match=message):
        fit(formula)


PIECES = [
    *["kind", "sonority", "age", "voice", "item", "rating", "1", "0", "2", '"a"', "TRUE", "1e999"],
    *["c(1, 2)", "center = F", "degree = 2", "levels = kind"],
]
FUNCTIONS = ["", "log", "scale", "poly", "factor", "I", "relevel", "as.numeric", "exp", "ordered"]
SIGNS = ["+", "-", "*", ":", "/", "^", "|", "||", "==", ">", "%in%", ",", "&"]
EXPRESSIONS = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(SIGNS), inner)
    ),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@example("rating", "kind + item")
@given(st.just("rating") | EXPRESSIONS, st.just("kind") | EXPRESSIONS)
def test_any_formula_is_fitted_or_explained(response, terms):
    with contextlib.suppress(UserError):
        result = fit(f"{response} ~ {terms} + (1 | participant)", RESPONSES[:150], means=None)
        assert result.notes or result.coefficients
        assert all(np.isfinite([row.estimate, row.p]).all() for row in result.coefficients)


def test_too_many_effects_for_the_responses():
    result = fit("rating ~ 1 + (1 + item | participant)", RESPONSES[RESPONSES["onset"] == "o1"])
    assert result.status == "too_little_data" and "fewer slopes" in result.notes[0]


def test_an_empty_cell_has_no_mean_and_leaves_only_the_interaction_a_test():
    responses = RESPONSES[(RESPONSES["kind"] != "c") | (RESPONSES["voice"] != "yes")]
    result = fit(f"rating ~ kind * voice + {CROSSED}", responses, means="kind:voice")
    assert [(test.term, test.df) for test in result.tests] == [("kind:voice", 1)]
    assert len(result.means[0].means) == 5


def test_a_design_is_refitted_to_a_new_response():
    spec = Specification(method="linear", formula=f"rating ~ kind + {CROSSED}")
    times = RESPONSES["rt"].to_numpy(dtype=float)
    refitted = Fitter(Model(Trials(RESPONSES, ITEMS, None), spec)).fit(times).test_coefficients()
    assert refitted[1].p == pytest.approx(fit(f"rt ~ kind + {CROSSED}").coefficients[1].p)


@pytest.mark.parametrize("response", ["rating", "correct", "factor(rating)"])
def test_residuals_centre_on_zero(response):
    found = fit(f"{response} ~ sonority + {CROSSED}").residuals
    assert abs(np.mean(found.residuals)) < 0.02 < np.std(found.residuals)
    assert not found.limits or np.mean(np.abs(found.residuals) < found.limits) > 0.75


@needs_r
def test_the_exported_script_fits_written_formulas(tmp_path):
    _, pairs, items, _ = simulated()
    pairs = pairs.assign(rt=np.random.default_rng(0).lognormal(size=len(pairs)))
    pairs["rt"] += pairs["participant"].str.len()
    answers = RESPONSES[:400].assign(chosen=RESPONSES["correct"].map({"1": "Yes", "0": "no"}))
    slope = "(1 + `bigram:syl` | participant) + (1 | item)"
    studies = {
        "single": (answers, ITEMS),
        "pairs": (pairs, items),
    }
    formulas = [
        ("single", "linear", f"log(rt) ~ factor(class) * scale(sonority) + scale(age) + {CROSSED}"),
        ("single", "logistic", f"chosen ~ poly(age, 2) + factor(class) + {CROSSED}"),
        ("single", "ordinal", "rating ~ voice + (1 + scale(sonority) || participant)"),
        ("pairs", "paired", f"chosen ~ `bigram:syl` + {slope}"),
        ("pairs", "linear", "log(rt) ~ 1 + (1 | participant)"),
    ]
    for number, (name, method, formula) in enumerate(formulas):
        spec = Specification(method=method, formula=formula, sums={"class": ()})
        tables = dict(zip(("responses", "items"), studies[name], strict=True))
        for table, frame in tables.items():
            frame.to_csv(tmp_path / f"{name}_{table}", index=False)
        script = write_r_script([spec], tables, {table: f"{name}_{table}" for table in tables}).text
        with (tmp_path / "all.R").open("a") as file:
            file.write(f'{script}write.csv(fits[[1]]$coefficients, "{number}.csv")\n')
    run_r(tmp_path, (tmp_path / "all.R").read_text())
    for number, (name, method, formula) in enumerate(formulas):
        summed = ["class"] if "class" in formula else []
        result = regress(*studies[name], formula=formula, method=method, sum_coded=summed)
        assert_same_table(result, tmp_path / f"{number}.csv")
