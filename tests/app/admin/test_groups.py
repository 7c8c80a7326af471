"""The models against each group of a between-participants study."""

import numpy as np
import pytest

from tests.actors import upload
from tests.needs import on_sqlite
from wordlikeness.accounts import first_researcher
from wordlikeness.design.study_file import bundled_study
from wordlikeness.studies.manage import create_study
from wordlikeness.studies.simulation import simulate

STUDY = "/admin/studies/words"


@on_sqlite
def test_each_group_is_compared_with_the_models_by_itself(session, researcher):
    definition = bundled_study("artificial-grammar")
    simulate(session, create_study(session, "words", definition, first_researcher(session)))
    predicted = {item.name: place % 7 for place, item in enumerate(definition.items)}
    table = "item,mine\n" + "".join(f"{name},{value}\n" for name, value in predicted.items())
    researcher.get(f"{STUDY}/predictions").press("Add them", outside=upload(table))

    found = {}
    for group in definition.groups:
        scores = researcher.csv(f"{STUDY}/scores.csv?group={group}")
        pairs = [(float(row["score"]), predicted[row["item"]]) for row in scores]
        found[group] = np.corrcoef(np.transpose(pairs))[0, 1]
        researcher.get(f"{STUDY}/comparison").follow(f"Group {group}").press("Show")
        assert "pools the groups" not in researcher.text
        overall = researcher.csv(researcher.follow("CSV").url)[-1]
        assert float(overall["r"]) == pytest.approx(found[group])
        researcher.get(f"{STUDY}/comparison?group={group}").follow("mine")
        assert f"r = {found[group]:.2f}".replace("-", "−") in researcher.text
        assert f"group={group}" in researcher.page.select_one(".plot img")["src"]
        (row,) = researcher.csv(f"{STUDY}/together.csv?group={group}")
        assert float(row["beta"]) == pytest.approx(found[group])
        assert researcher.get(f"{STUDY}/scores.tex?group={group}").response.text.count(group) == 1
    assert len({round(r, 2) for r in found.values()}) == 2

    assert "pools the groups" not in researcher.get(f"{STUDY}/scores?group=voiced").text
    researcher.get(f"{STUDY}/scores").follow("See the groups side by side.")
    assert "with group “voiceless”" in researcher.text

    headlines = researcher.get(f"{STUDY}/comparison").page.select(".headline")
    for headline, (group, r) in zip(headlines, found.items(), strict=True):
        assert f"Group {group}." in headline.text and f"{abs(r):.2f}" in headline.text
    assert "pools the groups" in researcher.text
    assert "with the groups pooled" in researcher.get(f"{STUDY}/comparison.tex").response.text
    assert "no group “x”" in researcher.get(f"{STUDY}/comparison?group=x").text
