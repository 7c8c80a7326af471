import csv
import io

import pytest
from click.testing import CliRunner

from tests.app.analysis.regression.reference import DATA, fit_by_r, paper_items, read, simulated
from wordlikeness.cli import main


@pytest.fixture
def run(tmp_path):
    paper_items().to_csv(tmp_path / "items.csv", index=False)

    def run(responses, *options):
        files = [str(responses), "--items", str(tmp_path / "items.csv")]
        return CliRunner().invoke(main, ["regress", *files, *options])

    return run


def rows(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.mark.parametrize(
    ("responses", "fit", "options"),
    [
        ("likert", "likert_attestedness", "--order attestedness=unattested,marginal,attested"),
        ("likert", "clmm_sonority", "--only attestedness=unattested --method ordinal"),
        ("pairs", "paired_sonority", "--only attestedness=unattested"),
        ("pairs", "split_sonority", "--only attestedness=unattested --method split"),
    ],
)
def test_it_gives_rs_estimates(run, responses, fit, options):
    model = ["--fixed", fit.split("_")[1], "--random", "onset,tail,participant"]
    table = rows(run(DATA / f"{responses}.csv", *model, *options.split()))
    assert list(table[0])[:5] == ["term", "estimate", "se", "statistic", "p"]
    expected = [term["estimate"] for term in fit_by_r(fit)["fixed"].values()]
    assert [float(row["estimate"]) for row in table] == pytest.approx(expected, abs=1e-3)


def test_background_answers_and_the_default_structure(run, tmp_path):
    ratings, _, items, people = simulated()
    for name, table in {"ratings": ratings, "items": items, "people": people}.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    options = ["--participants", str(tmp_path / "people.csv")]
    result = run(tmp_path / "ratings.csv", *options, "--fixed", "`bigram:syl` * `first language`")
    assert rows(result)[-1]["term"] == "`bigram:syl`:`first language`yes"
    assert "Items: 18." in result.stderr and "SD of `bigram:syl` by participant" in result.stderr


def test_the_responses_own_columns_are_predictors_and_excluded_people_stay_out(run, tmp_path):
    ratings, _, items, people = simulated()
    items.to_csv(tmp_path / "items.csv", index=False)
    ratings = ratings.merge(people).assign(Latency=lambda rows: rows.index * 37 % 101)
    ratings["status"] = ratings["participant"].map(lambda p: "excluded" if p == "p3" else "counted")
    ratings.to_csv(tmp_path / "all.csv", index=False)
    ratings.query("status == 'counted'").to_csv(tmp_path / "counted.csv", index=False)
    options = ["--fixed", "kind * `first language` + latency"]
    everyone = run(tmp_path / "all.csv", *options)
    assert rows(everyone) == rows(run(tmp_path / "counted.csv", *options))
    assert {"latency", "`first language`yes"} < {row["term"] for row in rows(everyone)}
    assert "Participants: 23." in everyone.stderr


def test_a_column_of_numbers_as_a_factor(run):
    model = ["--fixed", "sonority", "--only", "attestedness=attested", "--random", "participant"]
    result = run(DATA / "likert.csv", *model, "--factor", "sonority=3,2,1,4,0,-1")
    assert all(row["term"].removeprefix("sonority") for row in rows(result))
    assert "each level against “3”" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--fixed log(sonority)", "needs numbers above 0"),
        ("--method linear", "Give either"),
        ("--formula rating~sonority+(1|item) --random item", "names its own"),
        ("--fixed sonority --only attestedness=none", "no complete responses"),
        ("--fixed sonority --only attestedness", "NAME=VALUE"),
        ("--fixed sonority --order class=a,b", "not in the formula"),
        ("--fixed sonority --method paired", "use linear or ordinal"),
    ],
)
def test_a_mistake_gets_one_message(run, options, message):
    result = run(DATA / "likert.csv", *options.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.fixture
def run_factorial(tmp_path):
    table = read(DATA / "factorial.csv")
    table[["item", "sonority", "class"]].drop_duplicates().to_csv(tmp_path / "i.csv", index=False)

    def run(*options, change=lambda responses: responses):
        change(table.drop(columns=["sonority", "class"])).to_csv(tmp_path / "r.csv", index=False)
        files = [str(tmp_path / "r.csv"), "--items", str(tmp_path / "i.csv")]
        return rows(CliRunner().invoke(main, ["regress", *files, *options]))

    return run


def as_yes_and_no(responses):
    chosen = responses["correct"].map({"1": "yes", "0": "no"})
    return responses.drop(columns=["rating", "correct"]).assign(chosen=chosen)


@pytest.mark.parametrize(
    ("number", "response", "change"),
    [
        (0, "log(rating)", lambda r: r.rename(columns={"rating": "Response"})),
        (0, "log(response)", lambda r: r.rename(columns={"rating": "Response"})),
        (1, "log(rt)", lambda r: r.assign(rating=r["rating"].mask(r["seat"] == "1"))),
        (1, "log(rt)", lambda r: r.drop(columns="rating")),
        (7, "correct", lambda r: r),
        (7, "chosen", as_yes_and_no),
        (9, "factor(rating)", lambda r: r),
    ],
)
def test_any_column_is_the_response_of_a_formula(run_factorial, number, response, change):
    case = fit_by_r("factorial")["fits"][number]
    formula = f"{response} ~{case['formula'].partition('~')[2]}"
    table = run_factorial("--formula", formula, change=change)
    assert [row["term"] for row in table] == list(case["coefficients"])
    for row, (estimate, se, *_) in zip(table, case["coefficients"].values(), strict=True):
        assert float(row["estimate"]) == pytest.approx(estimate, abs=0.01 * se)


def test_yes_and_no_need_no_formula_and_a_rating_can_be_a_predictor(run_factorial):
    logistic = run_factorial("--fixed", "kind", "--method", "logistic")
    assert run_factorial("--fixed", "kind", change=as_yes_and_no) == logistic
    assert run_factorial("--formula", "log(rt) ~ rating + (1 | item)")[1]["term"] == "rating"


def test_the_other_tables(run_factorial):
    model = ["--formula", "rating ~ kind * voice + (1 + sonority | participant) + (1 | item)"]
    assert [row["df"] for row in run_factorial(*model, "--table", "terms")] == ["2", "1", "2"]
    assert run_factorial(*model, "--table", "random")[2]["correlated_with"] == "(Intercept)"
    assert len(run_factorial(*model, "--means", "kind | voice")) == 6
    assert run_factorial(*model, "--table", "pairs")[0]["contrast"] == "a - b"
    assert run_factorial(*model, "--sum-coded", "kind")[1]["term"] == "kind1"
    small, large = run_factorial(*model, "--against", model[1].replace("*", "+"))
    assert (small["df"], float(large["df"])) == ("", 2)
