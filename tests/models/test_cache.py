"""A model is trained once, and the cache never changes a number."""

import gzip
import json
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from wordlikeness.models import registry
from wordlikeness.models.base import StorableModel
from wordlikeness.models.cache import ModelCache
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.english import english_chart, english_lexicon
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Lexicon
from wordlikeness.models.records import pack_arrays, unpack_arrays
from wordlikeness.server.pretraining import pretrain

WORDS = [("B", "N", "IH1", "K"), ("S", "T", "AA1", "P"), ("NG", "AA1", "L", "R")]
SMALL = {"hw": {"size": 3, "longest": 2}}


def language(every=150, chart=None):
    """A new one each time, as another process would have."""
    return Language(Lexicon(english_lexicon().entries[::every]), chart or english_chart())


def predict(cache, names=("hw3:syl",), settings=SMALL, **lexicon):
    return registry.predict(language(**lexicon), WORDS, names, settings, cache=cache)


@pytest.fixture
def cache(tmp_path):
    return ModelCache(tmp_path / "models")


@pytest.fixture
def trainings(monkeypatch):
    trained, fit = [], StorableModel.fit
    monkeypatch.setattr(StorableModel, "fit", lambda *given: trained.append(1) or fit(*given))
    return trained


@pytest.mark.slow
def test_pretrained_models_give_a_fresh_trainings_numbers_whichever_are_asked_for(cache, trainings):
    requests = [["featural-trigram"], ["hw100:syl"], ["hw100:unsyl", "hw150:unsyl"]]
    requests += [["hw.tiers:syl"], ["featural-trigram:syl"], ["featural-trigram.distant:unsyl"]]
    fresh = [predict(None, names, {}, every=2000) for names in requests]
    pretrain(language(2000), cache)
    trainings.clear()
    assert [predict(cache, names, {}, every=2000) for names in requests] == fresh
    assert not trainings


def test_a_word_is_explained_by_the_grammar_asked_for_though_a_larger_one_is_kept(cache, trainings):
    settings, word = {"hw": {"size": 101, "longest": 2, "tiers": ["[]"]}}, ("NG", "ZH", "AA0", "HH")

    def explain(cache):
        return registry.explain(language(5), word, ["hw100:unsyl"], settings, cache=cache)

    fresh = explain(None)
    predict(cache, ["hw100:unsyl", "hw101:unsyl", "hw.tiers:unsyl"], settings, every=5)
    trainings.clear()
    (kept,) = explain(cache)
    assert [kept] == fresh and not trainings
    harmony = -sum(count * weight for *_, count, weight in kept.tables[0].rows)
    assert kept.predictions == {"hw100:unsyl": pytest.approx(harmony)}


def test_another_lexicon_chart_or_setting_is_trained_anew(cache, trainings):
    chart = english_chart()
    reordered = FeatureChart(chart.features[::-1], {s: r[::-1] for s, r in chart.rows.items()})
    changes = [
        {},
        {"every": 151},
        {"chart": reordered},
        {"names": ["hw3:unsyl"]},
        {"settings": {"hw": SMALL["hw"] | {"variance": 2}}},
    ]
    first = [predict(cache, **change) for change in changes]
    assert len(trainings) == len(changes)
    assert [predict(cache, **change) for change in changes] == first
    assert len(trainings) == len(changes)


def test_another_version_is_trained_anew(cache, trainings, monkeypatch):
    predict(cache)
    monkeypatch.setattr("wordlikeness.models.cache.__version__", "99")
    predict(cache)
    assert len(trainings) == 2


def without_record(data):
    return gzip.compress(json.dumps(json.loads(gzip.decompress(data)) | {"record": {}}).encode())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-20],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
        lambda data: gzip.compress(b"[]"),
        without_record,
    ],
)
def test_a_damaged_entry_is_trained_again_and_replaced(cache, trainings, damage):
    expected = predict(cache)
    (entry,) = cache.folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert predict(cache) == predict(cache) == expected
    assert len(trainings) == 2


def test_an_unwritable_folder_only_costs_time(tmp_path, trainings, caplog):
    (tmp_path / "file").touch()
    unwritable = ModelCache(tmp_path / "file" / "models")
    pretrain(language(), unwritable)
    assert not trainings and "WORDLIKENESS_CACHE" in caplog.text
    assert predict(unwritable) == predict(None)


def test_the_longest_unused_entry_makes_room(cache, trainings):
    for age, every in [(1, 150), (2, 151)]:
        before = set(cache.folder.glob("*"))
        predict(cache, every=every)
        (entry,) = set(cache.folder.glob("*")) - before
        os.utime(entry, (age, age))
    bounded = ModelCache(cache.folder, int(2.5 * entry.stat().st_size))
    for every in (150, 152, 150):
        predict(bounded, every=every)
    assert len(trainings) == 3 and not entry.exists()
    assert sum(path.stat().st_size for path in cache.folder.iterdir()) <= bounded.most_bytes


def test_a_reader_never_meets_half_an_entry(cache):
    toy = language()
    model, other = (
        registry.plan_fits(toy, ["hw3:syl"], SMALL)[0].train().model for toy in (toy, language())
    )
    cache.store("key", model)
    with ThreadPoolExecutor(3) as pool:
        writes = [pool.submit(cache.store, "key", model) for _ in range(100)]
        assert all(cache.restore("key", other, toy) for _ in range(100))
    assert not any(write.exception() for write in writes)
    assert len(list(cache.folder.iterdir())) == 1


def test_arrays_come_back_to_the_last_bit_and_objects_are_refused():
    array = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)
    back = unpack_arrays(json.loads(json.dumps(pack_arrays({"a": [array, np.int64(2)]}))))["a"]
    assert (back[0].dtype, back[0].tobytes(), back[1]) == (array.dtype, array.tobytes(), 2)
    with pytest.raises(ValueError, match="pickle"):
        pack_arrays(np.array([object()]))
