import pytest

from wordlikeness.design.definition import Item
from wordlikeness.models.phonology.english import english
from wordlikeness.readers.language import read_language
from wordlikeness.readers.lexicon import read_entries
from wordlikeness.readers.segments import words_of
from wordlikeness.readers.words import read_word_list

WORDS = [("B", "L", "IH1", "K"), ("B", "N", "IH1", "K")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("blik ˈblɪk\nbnik ˈbnɪk", "blik"),
        ("blick /blɪk/\nbnick /bnɪk/", "blick"),
        ("1. blick: [blɪk]\n2. bnick: [bnɪk]", "blick"),
        ("word ipa\nblick - ˈblɪk\nbnick - ˈbnɪk", "blick"),
        ("My new words\nblick ˈblɪk good\nbnick ˈbnɪk bad", "blick"),
        ("BLICK B L IH1 K\nBNICK B N IH1 K", "BLICK"),
        ("ˈblɪk good\nˈbnɪk bad", "ˈblɪk"),
        ("B L IH1 K 5.2\nB N IH1 K 1.3", "B L IH1 K"),
        ("b l ɪ k\nb n ɪ k", "b l ɪ k"),
        ("B L IH K\nB N IH K", "B L IH K"),
    ],
)
def test_a_name_or_label_is_no_part_of_the_word(text, name):
    items = read_word_list(text.encode(), "f", inventory=english().segments).items
    assert (items[0].name, words_of(items, english(), {})) == (name, WORDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("paga p a g a\ngata g a t a\nab a b", ["p a g a", "g a t a", "a b"]),
        ("p a g a 1200\ng a t a 3\nt a p", ["p a g a", "g a t a", "t a p"]),
        ("m a 55\nm a 214\nt a 3", ["m a55", "m a214", "t a3"]),
        ("n i h ang\nt a m ing", ["n i h ang", "t a m ing"]),
        ("tsh a p\nsch a l", ["tsh a p", "sch a l"]),
    ],
)
def test_a_lexicon_keeps_its_segments_and_nothing_else(text, expected):
    entries = read_entries(text.encode(), "f").entries
    assert [" ".join(entry.segments) for entry in entries] == expected


@pytest.mark.parametrize(("in_lexicon", "in_chart"), ["gɡ", "ɡg"])
def test_both_letters_g_are_one_segment(in_lexicon, in_chart):
    chart = f"\tsyllabic\tvoice\nk\t-\t-\n{in_chart}\t-\t+\na\t+\t+\n"
    language = read_language((f"{in_lexicon} a\nk a\n".encode(), "l"), (chart.encode(), "c"))
    items = [Item(name=g, transcription=f"{g} a") for g in "gɡ"]
    assert words_of(items, language, {}) == [(in_chart, "a")] * 2
    assert (in_chart, "a") in language.lexicon.words
