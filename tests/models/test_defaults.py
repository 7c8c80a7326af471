"""Every model as it comes: the default settings, on the bundled lexicon."""

import numpy as np
import pytest

from tests.models.languages import records
from tests.needs import needs_shared
from wordlikeness.design.study_file import bundled_study
from wordlikeness.model_cache import trained_models
from wordlikeness.models import registry
from wordlikeness.models.phonology.english import english

pytestmark = pytest.mark.slow

PAPER = bundled_study("daland2011-pairs").items
CLASSICS = ["B L IH1 K", "B W IH1 K", "B N IH1 K", "L B IH1 K", "S T IH1 N", "Z L AA1 P"]


@pytest.fixture(scope="module")
def predictions():
    """For the paper's items, then the classic monosyllables. Changed code trains anew."""
    transcriptions = [item.transcription for item in PAPER] + CLASSICS
    words = [tuple(text.split()) for text in transcriptions]
    return registry.predict(english(), words, cache=trained_models()).predictions


def test_no_model_is_constant_on_ordinary_items(predictions):
    def constant_on(part):
        return [name for name, values in predictions.items() if np.ptp(values[part]) < 1e-9]

    assert list(predictions) == registry.model_names()
    assert constant_on(slice(len(PAPER), None)) == []
    # The paper's items were made to have no neighbours.
    assert constant_on(slice(len(PAPER))) == ["neighbours:unsyl"]


@needs_shared
def test_the_smallest_unsyllabified_grammar_projects_sonority(predictions):
    human = {row["item"]: float(row["score"]) for row in records("daland2011/items.csv")}
    both = np.array([predictions["hw100:unsyl"][: len(PAPER)], [human[i.name] for i in PAPER]])
    unattested = [item.attributes["attestedness"] == "unattested" for item in PAPER]
    assert np.corrcoef(both[:, unattested])[0, 1] >= 0.60 and np.corrcoef(both)[0, 1] >= 0.60
