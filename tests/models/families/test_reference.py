"""Against the published correlations, an independent implementation, and real lexicons."""

import csv
from functools import cache

import numpy as np
import pytest

from tests.models.languages import records, rows, shared_chart, shared_english
from tests.needs import ROOT, needs_shared
from wordlikeness.models import registry
from wordlikeness.models.phonology.errors import UnknownSegments
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon

pytestmark = needs_shared

QUICK = registry.model_names(slow=False)
SUBSETS = ("attested", "marginal", "unattested", "overall")
with (ROOT / "tests" / "data" / "table_v.csv").open(encoding="utf-8") as file:
    TABLE_V = {row["model"]: {s: float(row[s]) for s in SUBSETS} for row in csv.DictReader(file)}


@cache
def daland():
    return records("daland2011/items.csv")


def predict(kind, names, settings=None):
    words = [tuple(item["transcription"].split()) for item in daland()]
    return registry.predict(shared_english(kind), words, names, settings).predictions


def correlations(kind, name, settings=None, column="score"):
    predictions = np.array(predict(kind, [name], settings)[name])
    human = np.array([float(item[column]) for item in daland()])
    picks = {s: [s in ("overall", item["attestedness"]) for item in daland()] for s in SUBSETS}
    return {s: np.corrcoef(predictions[pick], human[pick])[0, 1] for s, pick in picks.items()}


def test_every_column_of_the_reference_scores():
    ours = predict("open", QUICK)
    for name, values in predict("open", ["gnm"], {"gnm": {"edge_cost": 1}}).items():
        ours[name.replace(":", ".edge1:")] = values
    reference = {row.pop("item"): row for row in records("daland2011/reference_scores.csv")}
    assert len(reference["blezzig"]) == 27
    for name in reference["blezzig"]:
        theirs = [float(reference[item["item"]][name]) for item in daland()]
        assert np.corrcoef(ours[name], theirs)[0, 1] >= 0.999, name
        assert ours[name] == pytest.approx(theirs, rel=2e-3, abs=1e-8), name


@pytest.mark.parametrize("name", registry.resolve_names(["bigram", "vl"]))
def test_segmental_models_are_near_table_v_in_every_cell(name):
    assert correlations("celex", name) == pytest.approx(TABLE_V[name], abs=0.10)


@pytest.mark.parametrize("name", ["albright:syl", "albright:unsyl", "coleman:syl"])
@pytest.mark.parametrize("subset", ["unattested", "overall"])
def test_albright_and_coleman_are_near_table_v(name, subset):
    assert correlations("celex", name)[subset] == pytest.approx(TABLE_V[name][subset], abs=0.12)


def test_an_edge_cost_of_one_gives_the_published_neighbourhood_row():
    ours = correlations("celex", "gnm.lin:syl", {"gnm": {"edge_cost": 1}})
    assert ours == pytest.approx(TABLE_V["gnm.lin:syl"], abs=0.03)


def test_only_the_syllabified_featural_bigram_projects_sonority():
    def unattested(name):
        return correlations("celex", name)["unattested"]

    assert unattested("albright:syl") > 0.45
    assert unattested("albright:unsyl") < 0.3
    assert all(unattested(name) < 0.1 for name in registry.resolve_names(["gnm"]))


@pytest.mark.slow
def test_the_featural_trigram_is_good_over_the_whole_range():
    ours = correlations("open", "featural-trigram:syl")
    assert all(ours[s] > max(row[s] for row in TABLE_V.values()) for s in SUBSETS)


def test_polish_onsets_as_they_are():
    entries = [Entry("", tuple(o.split()), int(n)) for o, n in rows("polish/onsets.csv")]
    polish = Language(Lexicon(entries), shared_chart("polish/features.txt"))
    result = registry.predict(polish, [("p", "r"), ("r", "p")], [*QUICK, "featural-trigram"])
    assert len(result.predictions) == 8
    for name in ("bigram", "albright", "vl.bi", "featural-trigram"):
        rising, falling = result.predictions[f"{name}:unsyl"]
        assert rising > falling


@pytest.mark.slow
def test_turkish_once_its_five_segments_are_mapped():
    words = [tuple(row[0].split()) for row in rows("turkish/lexicon.csv")]
    chart = shared_chart("turkish/features.txt")
    mapping = {"g": "ɡ", "t͡ʃ": "tʃ", "d͡ʒ": "dʒ", "ɫ": "l", "ɾ": "r"}
    with pytest.raises(UnknownSegments) as error:
        Language(Lexicon(Entry("", word) for word in words), chart)
    assert all(f"{segment} (in " in str(error.value) for segment in mapping)

    entries = (Entry("", tuple(mapping.get(s, s) for s in word)) for word in words)
    turkish = Language(Lexicon(entries), chart)
    names = [*QUICK, "featural-trigram:syl"]
    result = registry.predict(turkish, [tuple("kalat"), tuple("lkøat")], names)
    assert all("frequency" in reason for reason in result.left_out.values())
    assert all(good > bad for good, bad in result.predictions.values())
