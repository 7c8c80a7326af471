"""Every language on offer, against known pronunciations."""

import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.needs import needs_languages
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.features import make_chart
from wordlikeness.models.phonology.languages import word_lists
from wordlikeness.models.phonology.languages.catalogue import find_language, list_languages
from wordlikeness.models.phonology.orthography import UnknownLetters
from wordlikeness.models.phonology.speller import Speller

pytestmark = needs_languages

KNOWN = {}
for line in Path(__file__).with_name("pronunciations.txt").read_text("utf-8").splitlines():
    if not line.startswith("#"):
        code, *pairs = line.split()
        KNOWN.setdefault(code, {}).update(pair.split("=") for pair in pairs)


def read(code, spelling):
    return ".".join(find_language(code).orthography.transcribe(spelling))


def build(code, folder=None):
    language = find_language(code)
    return word_lists.load_common_words(language, language.orthography, folder)


@pytest.fixture
def short_lists(monkeypatch):
    monkeypatch.setattr(word_lists, "SIZE", 1500)


@pytest.mark.parametrize("code", [language.code for language in list_languages()])
def test_known_pronunciations(code):
    assert len(KNOWN[code]) >= 6
    assert {spelling: read(code, spelling) for spelling in KNOWN[code]} == KNOWN[code]
    for spelling, known in KNOWN[code].items():
        assert read(code, unicodedata.normalize("NFD", spelling)) == known


@pytest.mark.slow
@pytest.mark.parametrize("code", sorted(KNOWN.keys() - {"en"}))
def test_every_segment_has_features_of_its_own(code, short_lists):
    segments = {segment for entry in build(code).entries for segment in entry.segments}
    made = make_chart(segments | find_language(code).orthography.segments)
    assert (made.unknown, made.alike) == ([], [])


@pytest.mark.parametrize(
    ("code", "spelling", "expected"),
    [
        ("de", "bnick", "b.n.ɪ.k"),
        ("de", "Lbatt", "l.b.a.t"),
        ("en", "bnick", "B.N.IH1.K"),
        ("en", "pwudge", "P.W.AH1.JH"),
        ("en", "zrassip", "Z.R.AE1.S.IH0.P"),
        ("en", "psalm", "S.AA1.M"),
    ],
)
def test_an_illegal_onset_is_not_spelled_out(code, spelling, expected):
    assert read(code, spelling) == expected


def test_letters_outside_the_alphabet_are_all_named():
    with pytest.raises(UnknownLetters, match=r"“q” \(in qat\), “ã” \(in kã\)"):
        find_language("tr").orthography.transcribe_all(["qat", "kat", "kã"])


def test_a_language_is_found_by_code_or_name():
    assert len(list_languages()) >= 25
    found = [find_language(name).code for name in ("TR", "turkish", "es_es", "Spanish", "sr")]
    assert found == ["tr", "tr", "es-ES", "es", "hr"]
    with pytest.raises(UserError, match="The codes are: bg"):
        find_language("../xx")


def test_foreign_words_and_abbreviations_are_left_out_but_rare_clusters_stay(short_lists):
    words = build("tr")
    kept = {entry.word for entry in words.entries}
    assert {"çocuk", "ilk", "halk"} <= kept
    assert {"the", "chp", "john"} <= {w for group in words.left_out.values() for w in group}


def test_a_lexicon_is_built_once_and_a_damaged_one_again(tmp_path, short_lists, monkeypatch):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(build, ["fi", "fi"], [tmp_path, tmp_path])
    (file,) = (tmp_path / "lexicons").iterdir()
    file.write_text("[[")
    assert build("fi", tmp_path) == first == second
    assert build("fi", file) == first  # a folder that cannot be made
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    assert build("fi", tmp_path) == first
    with pytest.raises(UserError, match=r"pip install 'wordlikeness\[languages\]'"):
        build("hu", tmp_path)


@pytest.mark.parametrize(
    ("code", "spellings"),
    [("es", ["quemo", "guerra", "mística", "carro"]), ("pl", ["siano", "szapa"]), ("ru", ["мята"])],
)
def test_words_are_spelled_as_the_language_spells(code, spellings, short_lists):
    orthography = find_language(code).orthography
    speller = Speller(orthography, build(code).entries)
    assert [speller.spell(orthography.transcribe(word)) for word in spellings] == spellings


def test_what_the_rules_never_give_has_no_spelling():
    assert Speller(find_language("pl").orthography, []).spell(("k", "ˈɔ", "d")) is None
