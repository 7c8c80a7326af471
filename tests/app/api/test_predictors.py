"""Missing codes and pandas categories among a regression's predictors."""

import numpy as np
import pandas as pd
import pytest

import wordlikeness as wl

ITEMS = pd.DataFrame(
    {"item": list("abcdefghijkl"), "rise": [1, 2, 3] * 4, "kind": ["low", "mid", "top", "mid"] * 3}
)
PEOPLE = pd.DataFrame({"participant": range(8), "age": [20, 31, 25, 40, 22, 35, 28, 19]})
RATINGS = PEOPLE[["participant"]].merge(ITEMS[["item"]], how="cross")
RATINGS["rating"] = np.random.default_rng(1).integers(1, 7, len(RATINGS))


def fit(fixed, items=ITEMS, people=PEOPLE, **more):
    formula = f"rating ~ {fixed} + (1 | participant)"
    return wl.regress(RATINGS, items, participants=people, formula=formula, **more)


def with_first(frame, column, value):
    return frame.assign(**{column: [value, *frame[column][1:]]})


@pytest.mark.parametrize("code", [999, -99])
def test_a_missing_code_in_a_predictor_is_a_blank(code):
    coded = with_first(ITEMS, "rise", code), with_first(PEOPLE, "age", code)
    blank = with_first(ITEMS, "rise", None), with_first(PEOPLE, "age", None)
    found = fit("Rise + age", *coded)
    assert list(found["estimate"]) == pytest.approx(list(fit("rise + age", *blank)["estimate"]))
    assert f"In “Rise”, taken as codes for a missing answer: {code}." in found.attrs["notes"]
    kept = " ".join(fit("rise + age", *coded, missing=[]).attrs["notes"].split())
    assert "Responses: 96." in kept and f"In rise, {code} lies far from" in kept
    assert "taken as codes" not in fit("kind", *coded).attrs["notes"]


def test_a_code_that_is_named_as_a_level_stays():
    found = fit("rise", with_first(ITEMS, "rise", 999), factor={"rise": [1, 2, 3, 999]})
    assert list(found["term"])[1:] == ["rise2", "rise3", "rise999"]


def test_a_category_is_a_factor_with_its_levels_in_order():
    kind = pd.Categorical(ITEMS["kind"], ["top", "unused", "low", "mid"])
    items = ITEMS.assign(kind=kind, rise=ITEMS["rise"].astype("category"))
    assert list(fit("kind + rise", items)["term"])[1:] == ["kindlow", "kindmid", "rise2", "rise3"]
    assert "in the order top, low, mid" in fit("kind", items, sum_coded="kind").attrs["notes"]
    overruled = fit("kind", items, factor={"kind": ["mid", "low", "top"]})
    assert list(overruled["term"])[1:] == ["kindlow", "kindtop"]


def test_a_background_answer_is_read_as_an_attribute_is():
    ages = PEOPLE["age"] - 26
    typeset = PEOPLE.assign(age=[f"{age * 1000:,}.0".replace("-", "−") for age in ages])
    slope = np.polyfit(ages * 1000, RATINGS.groupby("participant")["rating"].mean(), 1)[0]
    assert fit("age", people=typeset)["estimate"][1] == pytest.approx(slope)
    with pytest.raises(wl.UserError, match="“1,200” could be 1200 or"):
        fit("age", people=with_first(PEOPLE, "age", "1,200"))
