import unicodedata

import pytest

from wordlikeness.design.media import SOUND_ENDINGS
from wordlikeness.studies.file_names import match_file_names


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("Tuk'a.M4A", "tuk'a"),
        ("q’oolu.M4A", "q'oolu"),
        ("t'ehu.M4A", "tʼehu"),
        ("Ts_amu.M4A", "ts'amu"),
        ("yoxa (1).M4A", "yoxa"),
        ("17 lhune.M4A", "lhune"),
        (unicodedata.normalize("NFD", "Shäämi .M4A"), "shäämi"),
    ],
)
def test_a_name_as_a_phone_saves_it_finds_its_word(name, word):
    names = match_file_names([name], [word, "other"], SOUND_ENDINGS)
    assert (names.renamed, names.unwanted) == ({name: f"{word}.M4A"}, [])
    assert names.remarks == [f"Stored {name} as {word}.M4A."]


@pytest.mark.parametrize(
    ("files", "words", "unwanted"),
    [
        (["tAk.wav", "tak.wav"], ["tak", "tAk"], []),
        (["Tak.wav"], ["tak", "tAk"], ["Tak.wav"]),
        (["tAk.wav", "tak.wav"], ["tak"], ["tAk.wav"]),
        (["tak (1).wav", "tak (2).wav"], ["tak"], ["tak (1).wav", "tak (2).wav"]),
        (["tuka.wav", "tük'a.wav"], ["tuk'a"], ["tuka.wav", "tük'a.wav"]),
        (["2_tak.wav"], ["1_tak.wav"], ["2_tak.wav"]),
    ],
)
def test_no_guess_is_made_where_it_could_be_another_word(files, words, unwanted):
    names = match_file_names(files, words, SOUND_ENDINGS)
    assert (names.renamed, names.unwanted) == ({}, unwanted)
