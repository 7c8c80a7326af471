import subprocess

import pytest

from tests.app.analysis.regression.reference import DATA, fit_by_r, paper_items, read, simulated
from tests.needs import SHARED_DATA, needs_r, needs_shared
from wordlikeness.analysis.regression.analysis import regress
from wordlikeness.analysis.regression.defaults import as_published, safe_default
from wordlikeness.analysis.regression.r_script import r_script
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
        assert effect.sd == pytest.approx(expected["sd"][effect.group], abs=0.01)


@pytest.mark.parametrize("predictor", ["attestedness", "sonority"])
@pytest.mark.parametrize("name", ["likert", "clmm", "paired", "split"])
def test_the_papers_regressions(name, predictor):
    task = "likert" if name in ("likert", "clmm") else "pairs"
    method = {"likert": "linear", "clmm": "ordinal"}.get(name, name)
    items, expected = paper_items(), fit_by_r(f"{name}_{predictor}")
    wanted = (predictor, method.replace("ordinal", "linear"))
    (spec,) = [s for s in as_published(items, task) if (s.fixed, s.method) == wanted]
    result = regress(read(DATA / f"{task}.csv"), items, spec.model_copy(update={"method": method}))
    assert_matches(result, expected)
    assert result.counts.responses * (2 if name == "split" else 1) == expected["n"]
    assert result.log_likelihood == pytest.approx(expected["loglik"], abs=0.01)
    assert result.random[0].effects == pytest.approx(expected["blup"], abs=0.01)
    assert Result.model_validate_json(result.model_dump_json()) == result


@needs_shared
def test_turkish_ratings():
    spec = Specification(method="linear", fixed="harmonic", random=("participant", "item"))
    folder = SHARED_DATA / "turkish"
    result = regress(read(folder / "ratings.csv"), read(folder / "items.csv"), spec)
    expected = fit_by_r(SHARED_DATA / "regressions" / "turkish_harmonic")
    assert_matches(result, expected)
    assert result.residual_sd == pytest.approx(expected["sd"]["Residual"], abs=0.01)


@needs_r
@pytest.mark.parametrize("methods", [("linear", "ordinal"), ("paired", "split")])
def test_the_exported_script_gives_our_estimates(tmp_path, methods):
    ratings, pairs, items, people = simulated()
    responses = ratings if "linear" in methods else pairs
    title = '"); quit(status = 3) # \\ `\n'
    formula = "`bigram:syl` * `first language`"
    specs = [safe_default(responses, items, formula, people, method=m) for m in methods]
    specs = [
        s.model_copy(update={"title": title, "random": ("participant", "item")}) for s in specs
    ]
    plain = {"method": methods[0], "random": ("item", "participant")}
    specs += [
        Specification(fixed="kind:`bigram:syl` + `first language`*kind", **plain),
        Specification(
            fixed="kind*`first language`",
            levels={"kind": ("ä", "b", "NA")},
            slopes=(Slope(group="item", term="kind:`first language`"),) * (methods[0] == "paired"),
            **plain,
        ),
        Specification(fixed="kind", subset={"kind": ("NA", "ä")}, **plain),
        Specification(fixed="1", **plain),
    ]
    tables = {"r.csv": responses, "i.csv": items.drop(columns="bigram:syl")}
    tables |= {"m.csv": items[["item", "bigram:syl"]][::-1], "p.csv": people}
    for name, table in tables.items():
        table.to_csv(tmp_path / name, index=False)
    saving = 'for (k in seq_along(fits)) write.csv(fits[[k]]$coefficients, paste0(k, ".csv"))'
    (tmp_path / "rerun.R").write_text(r_script(specs, *tables) + saving)
    run = subprocess.run(["Rscript", "rerun.R"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    for number, spec in enumerate(specs, 1):
        theirs, result = read(tmp_path / f"{number}.csv"), regress(responses, items, spec, people)
        assert [c.term for c in result.coefficients] == list(theirs.iloc[:, 0])
        for ours, row in zip(result.coefficients, theirs.to_dict("records"), strict=True):
            assert ours.estimate == pytest.approx(float(row["Estimate"]), abs=0.01 * ours.se)
            assert ours.se == pytest.approx(float(row["Std. Error"]), rel=0.005)
            if ours.df:
                assert ours.df == pytest.approx(float(row["df"]), abs=0.1)
