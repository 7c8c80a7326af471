import subprocess

import pytest

from tests.app.analysis.regression.reference import DATA, fit_by_r, paper_items, read, simulated
from tests.needs import SHARED_DATA, needs_r, needs_shared
from wordlikeness.analysis.regression.defaults import as_published
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.r_script import write_r_script
from wordlikeness.analysis.regression.r_syntax import r_string
from wordlikeness.analysis.regression.specification import Result, Slope, Specification

NAMES = {
    "attestednessmarginal-unattested": "marg_vs_unatt",
    "attestednessattested-marginal": "att_vs_marg",
}


def assert_matches(result, expected):
    assert result.status == "ok"
    assert [NAMES.get(c.term, c.term) for c in result.coefficients] == list(expected["fixed"])
    for ours, theirs in zip(result.coefficients, expected["fixed"].values(), strict=True):
        assert ours.estimate == pytest.approx(theirs["estimate"], abs=0.01 * theirs["se"])
        assert ours.se == pytest.approx(theirs["se"], rel=0.005)
        assert ours.df == pytest.approx(theirs.get("df"), abs=0.1)
        assert ours.p == pytest.approx(theirs["p"], rel=0.02, abs=1e-5)
    for effect in result.random:
        assert effect.sd == pytest.approx(expected["sd"][effect.group.replace(":", "_")], abs=0.01)


@pytest.mark.parametrize("predictor", ["attestedness", "sonority"])
@pytest.mark.parametrize("name", ["likert", "clmm", "paired", "split"])
def test_the_papers_regressions(name, predictor):
    task = "likert" if name in ("likert", "clmm") else "pairs"
    method = {"likert": "linear", "clmm": "ordinal"}.get(name, name)
    items, expected = paper_items(), fit_by_r(f"{name}_{predictor}")
    (spec,) = [s for s in as_published(items, method) if s.fixed == predictor]
    result = fit_regression(read(DATA / f"{task}.csv"), items, spec)
    assert_matches(result, expected)
    assert result.counts.responses * (2 if name == "split" else 1) == expected["n"]
    assert result.log_likelihood == pytest.approx(expected["loglik"], abs=0.01)
    assert result.random[0].effects == pytest.approx(expected["blup"], abs=0.01)
    assert Result.model_validate_json(result.model_dump_json()) == result


@needs_shared
def test_turkish_ratings():
    spec = Specification(method="linear", fixed="harmonic", random=("participant", "item"))
    folder = SHARED_DATA / "turkish"
    result = fit_regression(read(folder / "ratings.csv"), read(folder / "items.csv"), spec)
    expected = fit_by_r(SHARED_DATA / "regressions" / "turkish_harmonic")
    assert_matches(result, expected)
    assert result.residual_sd == pytest.approx(expected["sd"]["Residual"], abs=0.01)


def run_r(folder, script):
    (folder / "script.R").write_text(script)
    run = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0 and "Error" not in run.stderr, run.stderr


def assert_same_table(result, path):
    theirs = read(path)
    assert [c.term for c in result.coefficients] == list(theirs.iloc[:, 0]), result.formula
    for ours, row in zip(result.coefficients, theirs.to_dict("records"), strict=True):
        assert ours.estimate == pytest.approx(float(row["Estimate"]), abs=0.01 * ours.se)
        assert ours.se == pytest.approx(float(row["Std. Error"]), rel=0.005), result.formula
        if "df" in row:
            assert ours.df == pytest.approx(float(row["df"]), abs=0.1), result.formula


@needs_r
def test_the_formula_shown_is_the_model_fitted(tmp_path):
    """With nothing of ours in R: the data, the legend's coding, and the formula as it is."""
    items, ratings = paper_items(), read(DATA / "likert.csv")
    ratings.merge(items).to_csv(tmp_path / "data.csv", index=False)
    spec = Specification(method="linear", fixed="attestedness")
    order = {"levels": {"attestedness": ("unattested", "marginal", "attested")}}
    explicit = {
        "random": ("participant", "item"),
        "slopes": (Slope(group="participant", term="attestedness"),),
    }
    changes = [order, order | explicit, explicit]
    results = [fit_regression(ratings, items, spec.model_copy(update=change)) for change in changes]
    script = """plain <- ordered <- read.csv("data.csv")
    ordered$attestedness <- factor(plain$attestedness, c("unattested", "marginal", "attested"))
    contrasts(ordered$attestedness) <- MASS::contr.sdif(levels(ordered$attestedness))
    control <- lme4::lmerControl(optimizer = "bobyqa")
    """
    for number, data in enumerate(["ordered", "ordered", "plain"]):
        model = f"lmerTest::lmer({results[number].formula}, {data}, control = control)"
        script += f'write.csv(coef(summary({model})), "{number}.csv")\n'
    run_r(tmp_path, script)
    for number, result in enumerate(results):
        assert_same_table(result, tmp_path / f"{number}.csv")


@needs_r
@pytest.mark.parametrize("methods", [("linear", "ordinal"), ("paired", "split")])
def test_the_exported_script_fits_the_formula_shown(tmp_path, methods):
    ratings, pairs, items, people = simulated()
    responses = ratings if "linear" in methods else pairs
    responses = responses.assign(position=[str(row * 7 % 5) for row in range(len(responses))])
    items = items.rename(columns={"onset": "my `onset\\"}).replace({"o0": ""})
    items = items.assign(side=["1", "2.0", "2", "NA", "1", "1"] * 3, rating=['a"b', "c"] * 9)
    title = '"); quit(status = 3) # \\ `\n'
    formula = "`bigram:syl` * `first language`"
    plain = {"method": methods[0], "random": ("item", "participant")}
    by_kind = (Slope(group="participant", term="kind"),)
    specs = [
        Specification(method=methods[0], fixed=formula, title=title),
        Specification(method=methods[1], fixed="side", levels={"side": ("2", "1")}),
        Specification(fixed="rating", **plain | {"method": methods[1]}),
        Specification(fixed="kind", slopes=by_kind, **plain | {"method": methods[1]}),
        Specification(fixed="kind:`bigram:syl` + `first language`*kind + position", **plain),
        Specification(
            fixed="kind*`first language`",
            levels={"kind": ("ä", "b", "none")},
            slopes=(Slope(group="item", term="kind:`first language`"),) * (methods[0] == "paired"),
            **plain,
        ),
        Specification(fixed="kind", subset={"kind": ("none", "ä")}, **plain),
        Specification(fixed="1", method=methods[0], random=("participant", "my `onset\\")),
    ]
    tables = {"responses": responses, "items": items.drop(columns="bigram:syl")}
    tables |= {"predictions": items[["item", "bigram:syl"]][::-1], "participants": people}
    for name, table in tables.items():
        table.to_csv(tmp_path / name, index=False)
    script = write_r_script(specs, tables, {name: name for name in tables}).text
    saving = 'for (k in seq_along(fits)) write.csv(fits[[k]]$coefficients, paste0(k, ".csv"))'
    run_r(tmp_path, script + saving)
    for number, spec in enumerate(specs, 1):
        result = fit_regression(responses, items, spec, people)
        assert f"formula = {r_string(result.formula)}" in script
        assert_same_table(result, tmp_path / f"{number}.csv")


@needs_r
def test_a_missing_code_and_a_true_minus_sign_are_read_by_the_script_too(tmp_path):
    ratings, items = read(DATA / "likert.csv"), paper_items()
    items["rise"] = ["999", "999", *(["−1", "0", "1.5", "2"] * 24)[2:]]
    items["step"] = ["1", "1", "-99", *(["1", "2", "3"] * 31)]
    plain = {"method": "linear", "random": ("participant", "item"), "factors": {"step": ()}}
    specs = [Specification(fixed="rise + step", keep_codes=keep, **plain) for keep in (False, True)]
    tables = {"responses": ratings, "items": items}
    for name, table in tables.items():
        table.to_csv(tmp_path / name, index=False)
    script = write_r_script(specs, tables, {name: name for name in tables}).text
    run_r(tmp_path, script + "for (k in 1:2) write.csv(fits[[k]]$coefficients, paste0(k, '.csv'))")
    for number, (spec, size) in enumerate(zip(specs, (93, 96), strict=True), 1):
        result = fit_regression(ratings, items, spec)
        assert result.counts.items == size
        assert_same_table(result, tmp_path / f"{number}.csv")
