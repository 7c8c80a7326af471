from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.languages import TINY_CHART
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.chart import FeatureChart, natural_classes
from wordlikeness.models.phonology.errors import NotApplicable


@given(st.lists(st.text("+-0", min_size=4, max_size=4), min_size=1, max_size=7))
def test_classes_and_shortest_descriptions_agree_with_brute_force(rows):
    def members(description):
        return tuple(
            i for i, row in enumerate(rows) if all(row[int(f)] == sign for sign, f in description)
        )

    shortest = {}
    for signs in product("+-.", repeat=4):
        description = [sign + str(f) for f, sign in enumerate(signs) if sign != "."]
        if found := members(description):
            shortest[found] = min(len(description), shortest.get(found, 4))
    classes = natural_classes("0123", rows)
    assert sorted((c.members, len(c.features)) for c in classes) == sorted(shortest.items())
    assert all(members(c.features) == c.members for c in classes)
    assert classes[0].description == "[]"


def test_a_chart_with_too_many_classes_is_refused():
    rows = [["-" if i == j else "+" for j in range(20)] for i in range(20)]
    with pytest.raises(NotApplicable, match="natural classes"):
        natural_classes([f"f{j}" for j in range(20)], rows)


def test_the_fingerprint_follows_content_not_order():
    reordered = FeatureChart(["voice", "syllabic"], {"a": "++", "b": "+-", "p": "--"}, "other")
    changed = FeatureChart(["voice", "syllabic"], {"a": "++", "b": "+-", "p": "0-"})
    assert TINY_CHART.fingerprint == reordered.fingerprint != changed.fingerprint


@pytest.mark.parametrize(
    ("features", "rows", "message"),
    [
        (["voice"], {}, "at least one"),
        (["voice", "voice"], {"p": "--"}, "more than one column voice"),
        (["voice"], {"p": "?"}, "segment p needs"),
        (["voice"], {"p": "--"}, "segment p needs"),
    ],
)
def test_bad_charts(features, rows, message):
    with pytest.raises(UserError, match=message):
        FeatureChart(features, rows)
