"""`wl.predict` on spelled items."""

import wordlikeness as wl


def test_predictions_can_say_which_transcriptions_are_automatic():
    items = {"item": ["xa", "ak"], "transcription": [None, "a k"]}
    language = {"lexicon": ["kaxa", "xaka"], "orthography": {"x": "k s", "a": "a", "k": "k"}}
    found = wl.predict(items, "bigram:unsyl", readings=True, **language)
    assert list(found["transcription"]) == ["k s a", "a k"]
    assert list(found["origin"]) == ["automatic", "given"]
