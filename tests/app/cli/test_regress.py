import csv
import io

import pytest
from click.testing import CliRunner

from tests.app.analysis.regression.reference import DATA, fit_by_r, paper_items, simulated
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
        ("--fixed log(sonority)", "The formula has “(”"),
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
