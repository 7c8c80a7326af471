"""`wl.predict` on spelled items, and with a class written in a cell."""

import pytest

import wordlikeness as wl
from wordlikeness.models import Model, StorableModel, registry


def test_predictions_can_say_which_transcriptions_are_automatic():
    items = {"item": ["xa", "ak"], "transcription": [None, "a k"]}
    language = {"lexicon": ["kaxa", "xaka"], "orthography": {"x": "k s", "a": "a", "k": "k"}}
    found = wl.predict(items, "bigram:unsyl", readings=True, **language)
    assert list(found["transcription"]) == ["k s a", "a k"]
    assert list(found["origin"]) == ["automatic", "given"]


WORDS = ["B L IH1 K", "B IH1 K"]


class Length(Model):
    title, description, citation = "Length", "Segments.", "A baseline."
    all_variants, syllabifications = ("length",), ("unsyl",)
    factor = 1

    def _fit(self, progress):
        self.weight = self.factor

    def _predict(self, words, progress):
        return {self.variants[0]: [self.weight * len(word) for word in words]}


def test_a_class_is_scored_beside_named_models_and_then_forgotten():
    found = wl.predict(WORDS, [Length, "bigram:syl"])
    assert list(found) == ["item", "length:unsyl", "bigram:syl"]
    assert list(found["length:unsyl"]) == [4, 3]
    assert not registry.is_installed("length:unsyl")


def test_a_class_is_compared():
    words = ["B IH1", *WORDS, "B L IH1 K S"]
    items = {"item": list("abcd"), "transcription": words, "score": [1, 3, 2, 4]}
    assert wl.compare(items, "score", Length)["r"].iloc[-1] == pytest.approx(1)


def test_a_class_edited_in_place_gives_new_numbers():
    class Kept(Length, StorableModel):
        def record(self):
            return {"weight": self.weight}

        def _restore(self, record):
            self.weight = record["weight"]

    assert list(wl.predict(WORDS, Kept)["length:unsyl"]) == [4, 3]
    Kept.factor = 2
    assert list(wl.predict(WORDS, Kept)["length:unsyl"]) == [8, 6]


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ([Length()], "class, without"),
        ([dict], "not a subclass"),
        ([type("Mine", (Length,), {"all_variants": ("bigram",)})], "bigram is taken"),
        ([Length, type("Mine", (Length,), {})], "length is taken"),
        ([type("Mine", (Length,), {"all_variants": "mine"})], "must be a tuple"),
    ],
)
def test_a_wrong_class_is_refused_with_the_cause(models, message):
    with pytest.raises(wl.UserError, match=message):
        wl.predict(WORDS, models)


def test_a_crash_in_a_class_keeps_its_traceback():
    with pytest.raises(ZeroDivisionError):
        wl.predict(WORDS, type("Mine", (Length,), {"_fit": lambda self, progress: 1 / 0}))


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ({"length": [1, float("nan")]}, "gave nan for B IH1 K"),
        ({"length": [1, 2, 3]}, "gave 3 for 2 words"),
        ({"size": [1, 2]}, "a dict with the key 'length'"),
        ([1, 2], "a dict with the key 'length'"),
    ],
)
def test_wrong_predictions_are_described(returned, message):
    with pytest.raises(ValueError, match=message):
        wl.predict(WORDS, type("Mine", (Length,), {"_predict": lambda *_: returned}))


def test_an_empty_cell_is_not_blamed_on_the_column():
    with pytest.raises(wl.UserError, match=r"“b” has none\. Fill it in, or remove the item\.$"):
        wl.predict({"item": list("abc"), "transcription": [WORDS[0], None, WORDS[1]]}, "bigram")
