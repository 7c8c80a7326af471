import pytest

from tests.app.analysis.regression.reference import simulated
from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.regress import regress
from wordlikeness.analysis.regression.specification import Slope, Specification

RATINGS, _, ITEMS, PEOPLE = simulated()
CODED = ITEMS.assign(code=[1, 2, 3, 1, 2, 3, 4, 4, 4] * 2)
SPEC = Specification(
    method="ordinal",
    fixed="code + kind",
    random=("participant",),
    slopes=(Slope(group="participant", term="kind"),),
    safeguards=True,
    factors={"code": ()},
    levels={"kind": ("none", "b", "ä")},
    subset={"first language": ("yes",)},
)


@pytest.mark.parametrize(
    "keywords",
    [
        {"fixed": "code + kind", "method": "ordinal", "random": ["participant"], "safeguards": True}
        | {"slope": [("participant", "kind")], "factor": {"code": ()}}
        | {"order": SPEC.levels, "only": SPEC.subset},
        {"fixed": "code + kind", "method": "ordinal", "random": "participant", "safeguards": True}
        | {"slope": {"participant": "kind"}, "factor": "code", "only": {"first language": "yes"}}
        | {"order": {"kind": ["none", "b", "ä"]}},
    ],
)
def test_keywords_give_the_fit_of_the_specification(keywords):
    shouted = CODED.rename(columns={"kind": "KIND"})
    expected = fit_regression(RATINGS, CODED, SPEC, PEOPLE)
    assert expected.coefficients
    assert regress(RATINGS, shouted, participants=PEOPLE, **keywords) == expected
