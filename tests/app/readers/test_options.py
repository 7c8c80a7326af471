"""Uploaded answers that are options."""

import pytest

import wordlikeness as wl
from tests.actors import rows_of
from tests.needs import on_sqlite


def table(heading, answers):
    rows = [f"p{n // 2},{('blick', 'bnick')[n % 2]},{a},x{n % 3}" for n, a in enumerate(answers)]
    return "\n".join([f"participant,item,{heading},correct", *rows]) + "\n"


@on_sqlite
@pytest.mark.parametrize(
    ("heading", "answers", "shares"),
    [
        (
            "response",
            ["Yes", "no", "yes", "NO", "y", "yes", "no", ""],
            {"share_no": [1 / 4, 2 / 3]},
        ),
        ("rating", [1, 0, 1, 0, 1, 1, 0, "NA"], {"share_no": [1 / 4, 2 / 3]}),
        ("chosen", ["a", "b", "A", "c", "a", "a", "b", ""], {"share_c": [0, 1 / 3]}),
    ],
)
def test_options_are_scored_as_shares(heading, answers, shares, researcher, command, tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text(table(heading, answers))
    expected = {"score": [3 / 4, 1 / 3], "n": [4, 3], **shares}
    assert wl.scores(path)[list(expected)].to_dict("list") == expected
    command("study", "import", "old", path)
    stored = rows_of(command("study", "scores", "old").stdout)
    assert {name: [float(row[name]) for row in stored] for name in expected} == expected
    for page in ("scores", "conditions", "regressions", "regressions/new"):
        assert researcher.get(f"/admin/studies/old/{page}").status == 200
    assert researcher.page.select_one("[name=method][checked]")["value"] == "logistic"


def test_zeros_and_ones_can_stay_ratings(tmp_path):
    (tmp_path / "a.csv").write_text(table("rating", [1, 0, 1, 1]))
    assert wl.scores(tmp_path / "a.csv", scale_start=1)["score"].tolist() == [2, 1.5]
