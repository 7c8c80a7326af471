import pytest

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.orthography import Orthography
from wordlikeness.readers.headwords import UncoveredWords, transcribe_headwords
from wordlikeness.readers.language import read_language

LETTERS = {letter: (letter,) for letter in "aikths"} | {"sh": ("ʃ",)}
RULES = Orthography(LETTERS, "the rules")
PLAIN = ["ta", "ki", "sha", "hi", "ati", "ika"]


def test_affixes_go_and_numbers_and_inner_hyphens_are_no_sounds():
    found = transcribe_headwords(["-ta", "ki=", "sa-2", "Ka2", "kis-ha", *PLAIN], RULES)
    assert list(found.words) == list(range(3, 11))
    assert (found.words[3], found.words[4]) == (tuple("ka"), tuple("kisha"))
    assert found.notes == [
        "Left out as affixes or bound stems (3): “-ta”, “ki=”, “sa-2”.",
        "Read without a hyphen or a homograph's number (2): “Ka2”, “kis-ha”.",
    ]


def test_a_rule_has_the_first_word():
    rules = Orthography(LETTERS | {"-": (), "7": ("ʔ",)}, "the rules")
    found = transcribe_headwords(["-ta", "ki-ta7", "ta ki", *PLAIN], rules)
    assert [found.words[n] for n in range(3)] == [tuple("ta"), tuple("kitaʔ"), tuple("taki")]
    assert "Counted as words" in found.notes[0] and "“ta ki”" in found.notes[1]


def test_digits_on_many_words_may_be_tones_and_are_not_dropped():
    with pytest.raises(UncoveredWords, match=r"“1” \(in ta1\), “2” \(in ki2\)"):
        transcribe_headwords(["ta1", "ki2", "sha"], RULES)


@pytest.mark.parametrize("cells", [["-ta", "ki-"], ["zoo"]])
def test_a_list_of_which_nothing_is_left_is_refused(cells):
    with pytest.raises(UserError):
        transcribe_headwords(cells, RULES, skip_uncovered=True)


def test_frequencies_stay_with_their_words():
    words = (b"word,frequency\n-ta,900\nkata,5\nzoo,70\ntaka,2\n", "words.csv")
    rules = (b"spelling,segments\na,a\nk,k\nt,t\n", "rules.csv")
    entries = read_language(words, orthography_file=rules, skip_uncovered=True).lexicon.entries
    assert [(entry.word, entry.frequency) for entry in entries] == [("kata", 5), ("taka", 2)]
