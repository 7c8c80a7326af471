"""Segments, features and orthographies for any language."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlikeness.models.phonology.features import make_chart
from wordlikeness.models.phonology.ipa import attach_tones, guess_affricates, split_ipa
from wordlikeness.models.phonology.languages.rules import parse_letters
from wordlikeness.models.phonology.orthography import Orthography, UnknownLetters
from wordlikeness.models.phonology.speller import Speller


@pytest.mark.parametrize(
    "spaced",
    ["tʃ a g ɝ", "ᵐb a ⁿd a", "ʧ aː t͡s ɛ̃", "tʃʰ a k' u", "ˈ p a . t a", "m a ˧˥", "ʰt a: t s"],
)
def test_unspaced_ipa_is_cut_into_segments(spaced):
    assert split_ipa(spaced.replace(" ", ""), {"tʃ"}) == tuple(spaced.split())


@settings(derandomize=True, max_examples=300)
@given(st.text("atʃsgɝᵐbʰː'ˈ.˥1\u0361\u0303é?"))
def test_the_segments_give_the_word_back(text):
    assert "".join(split_ipa(text, {"tʃ", "ts"})) == text


def test_untied_affricates_are_guessed_only_where_nothing_is_tied():
    assert {"tʃ", "ts"} <= guess_affricates(["tsa", "atʃa"])
    assert "ts" not in guess_affricates(["kats", "atʃa"])
    assert not guess_affricates(["t͡sa", "atʃa"])


def test_tone_goes_to_the_vowel():
    assert attach_tones(["m", "a", "n", "³⁵", "t", "i", "˥"]) == ("m", "a³⁵", "n", "t", "i˥")


def differences(chart, first, second):
    values = zip(chart.features, chart.rows[first], chart.rows[second], strict=True)
    return {new + feature for feature, old, new in values if old != new}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("r", "ɾ", "+tap -trill"),
        ("k", "g", "+voice"),
        ("ʃ", "ʧ", "-continuant"),
        ("b", "ᵐb", "+prenasalised"),
        ("k", "kʼ", "+constricted_glottis"),
        ("a", "ˈaː", "+stress +long"),
        ("a", "ã", "+nasal"),
        ("a", "a˥˩", "+tone_˥˩"),
        ("a", "aɪ", "+diphthong +high_offglide +front_offglide"),
        ("n", "n̩", "+syllabic"),
        ("ç", "ʝ", "+voice"),
        ("ə", "ɚ", "+rhotic"),
        ("a0", "a1", "+stress"),
    ],
)
def test_features(first, second, expected):
    made = make_chart([first, second])
    assert differences(made.chart, first, second) == set(expected.split())
    assert not made.alike


def test_segments_with_the_same_features_are_named_and_told_apart():
    made = make_chart(["j", "i̯", "a"])
    assert made.alike == [["i̯", "j"]]
    assert len(set(made.chart.rows.values())) == 3


def test_segments_with_no_features_are_named():
    assert make_chart(["a", "N", "@"]) == (None, ["@", "N"], [])


RULES = Orthography(parse_letters("a n N=ɴ g=ɡ ng=ŋ x=k+s k s h= :=ː '=ʔ ^y=dʒ y=j \u0301=˥"), "it")


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [("Anga", "a ŋ a"), ("NanG", "ɴ a ŋ"), ("haxa:", "a k s aː"), ("yay’á", "dʒ a j ʔ a˥")],
)
def test_the_longest_spelling_wins(spelling, expected):
    assert RULES.transcribe(spelling) == tuple(expected.split())


def test_an_accent_with_no_rule_is_not_dropped():
    with pytest.raises(UnknownLetters, match="“ñ” \\(in aña\\)"):
        RULES.transcribe("aña")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["na", "nga", "xa:", "'á", "ya", "kas"]), min_size=1, max_size=3))
def test_what_was_read_can_be_spelled(parts):
    word = RULES.transcribe("".join(parts))
    assert RULES.transcribe(Speller(RULES, []).spell(word)) == word
