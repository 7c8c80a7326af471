import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.languages import TINY_CHART, language
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.english import english
from wordlikeness.models.phonology.errors import NotApplicable, UnknownSegments
from wordlikeness.models.phonology.vowels import recognise_stress, recognise_vowels

TOY = language("pla", ("ta", 3), "lam", "mt")


def syllables(word):
    return ["".join(s.onset + s.nucleus + s.coda) for s in TOY.syllabifier.syllabify(tuple(word))]


@pytest.mark.parametrize(
    "parse",
    [
        "a.pla",
        "am.pla",
        "at.la",
        "ap.a",  # p begins a word only in pl
        "am.ta",  # the word mt has no vowel, so it shows no onset
        "ta.i",
        "lbamt",
        "ptl",
    ],
)
def test_maximal_onset(parse):
    assert syllables(parse.replace(".", "")) == parse.split(".")


@given(st.lists(st.text("pbtlmai", min_size=1, max_size=9), max_size=5))
def test_encoded_words_mark_exactly_the_codas(words):
    encoding = TOY.encoding(True)
    encoded = encoding.encode([tuple(word) for word in words])
    for word, symbols in zip(words, encoded, strict=True):
        assert "".join(syllables(word)) == word
        assert [encoding.symbols[s] for s in symbols] == [
            label
            for s in TOY.syllabifier.syllabify(tuple(word))
            for label in (*s.onset, *s.nucleus, *(f"{c}(coda)" for c in s.coda))
        ]


def test_ngrams_are_padded_and_weighted_by_count():
    encoding = language(("pa", 3), "a").encoding(False)
    counts = encoding.ngram_counts(3)
    seen = {
        "".join(encoding.labels[i] for i in cell): counts[cell]
        for cell in zip(*counts.nonzero(), strict=True)
    }
    assert seen == {"##p": 3, "#pa": 3, "pa#": 3, "##a": 1, "#a#": 1}


def test_onsets_are_minus_rhyme_and_vowels_unspecified():
    encoding = language("pa", chart=TINY_CHART).encoding(True)
    held = {
        c.description: {s for s, inside in zip(encoding.symbols, row, strict=True) if inside}
        for c, row in zip(encoding.classes, encoding.membership, strict=True)
    }
    assert held["[-rhyme]"] == {"p", "b"}
    assert held["[+rhyme]"] == {"p(coda)", "b(coda)"}


def test_onset_counts():
    assert TOY.onset_counts == {("p", "l"): 1, ("t",): 3, ("l",): 1, ("m", "t"): 1}


def test_unknown_segments_are_all_named_with_a_word():
    with pytest.raises(UnknownSegments, match=r"feature chart: g \(in ga\), x \(in ax\)") as error:
        language("ga", "pa", "ax")
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)


@pytest.mark.parametrize(
    ("segments", "vowels"),
    [
        ("Y W AH0 ER1 IY", "AH0 ER1 IY"),
        ("y w ah0 iy1", "ah0 iy1"),
        ("Y W K", ""),
        ("j y t", "y"),
        ("pʰ t͡ʃ aɪ̯ i̯ n̩ ã e: ˈə kʷ ç", "aɪ̯ n̩ ã e: ˈə"),
        ("p i @ {", None),
        ("p a E", None),
        ("п а", None),
    ],
)
def test_vowels_by_spelling(segments, vowels):
    expected = None if vowels is None else set(vowels.split())
    assert recognise_vowels(segments.split()) == expected


def test_stress_by_spelling():
    assert recognise_stress(["AH0", "AH1", "AH2", "ˈa", "a", "a1"]) == {"AH1", "AH2", "ˈa"}


def test_recognised_vowels_are_noted_and_a_chart_overrules_spelling():
    assert "spelling: a y." in language("ya", chart=None).notes[0]
    charted = language("ya", chart=FeatureChart(["Syll"], {"y": "-", "a": "+"}))
    assert (charted.vowels, charted.notes) == ({"a"}, [])


def test_why_there_are_no_syllables():
    with pytest.raises(NotApplicable, match="vowels are unknown"):
        language("p@", "pa", chart=None).encoding(True)
    with pytest.raises(NotApplicable, match="no vowels"):
        language("pl", "t").encoding(True)


def test_the_default_language():
    words = {entry.word: entry for entry in english().lexicon.entries}
    assert 17_000 < len(words) < 20_000
    assert {"the", "of", "and", "feed", "ring", "belly", "uncle", "carpet", "only"} <= set(words)
    assert not {"cats", "went", "building", "quickly", "unable", "football", "chairman"} & set(
        words
    )
    assert words["the"].segments == ("DH", "AH0")
    assert words["the"].frequency > words["cat"].frequency > 1
    assert len(english().encoding(True).classes) == 1200
