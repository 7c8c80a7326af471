import pytest

from tests.actors import rows_of
from tests.models.languages import language
from wordlikeness.design.study_file import bundled_study
from wordlikeness.models.phonology.english import english, english_chart
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon
from wordlikeness.stimuli.real_words import RealWords, real_words_of


def matching(spelling, transcription, of=None):
    return real_words_of(of or english()).matching(spelling, tuple(transcription.split()))


def own(chart=None, **words):
    entries = [Entry(word, tuple(said.split())) for word, said in words.items()]
    return Language(Lexicon(entries, "own.csv"), chart)


@pytest.mark.parametrize(
    ("word", "transcription"),
    [
        ("kept", "K EH1 P T"),
        ("mice", "M AY1 S"),
        ("brought", "B R AO1 T"),
        ("brought", "B R AA1 T"),
        ("bloke", "B L OW1 K"),
        ("building", "B IH1 L D IH0 NG"),
        ("football", "F UH1 T B AO0 L"),
        ("planet", "P L AE1 N IH0 T"),
        ("planet", "P L AE1 N EH0 T"),
        ("planet", "P L AE2 N AH0 T"),
        ("either", "AY1 DH ER0"),
        ("either", "IY1 DH AH0 R"),
        ("happy", "HH AE1 P IH0"),
        ("blanks", "B L AE1 N K S"),
        ("tunes", "T Y UW1 N Z"),
        ("snogged", "S N AA1 G D"),
        ("tuesday", "T UW1 Z D EY2"),
        ("london", "L AH1 N D IH0 N"),
        ("don't", "D OW1 N T"),
    ],
)
def test_a_real_word_is_known_by_its_sound_and_by_its_spelling(word, transcription):
    assert word in matching("x1", transcription)
    assert matching(word.title(), "B N IH1 K") == [word]


@pytest.mark.parametrize(
    ("spelling", "transcription"),
    [
        ("blick", "B L IH1 K"),  # a surname in CMUdict
        ("smit", "S M IH1 T"),
        ("stip", "S T IH1 P"),
        ("wug", "W AH1 G"),
        ("govt", "G AA1 V T"),
        ("cun", "K AH1 N"),  # not the weak form of "can"
        ("plinnet", "P L IH1 N AH0 T"),
        ("planoit", "P L AE1 N OY0 T"),
        ("sofoo", "S OW1 F UW0"),
    ],
)
def test_names_abbreviations_and_near_misses_stay_usable(spelling, transcription):
    assert matching(spelling, transcription) == []


def test_none_of_the_papers_items_is_real():
    items = bundled_study("daland2011-pairs").items
    assert [item.name for item in items if matching(item.name, item.transcription)] == []


def test_an_own_english_lexicon_gets_the_full_list():
    arpabet = own(english_chart(), cat="K AE1 T", dog="D AO1 G", zorp="Z AO1 R P")
    assert matching("x", "K EH1 P T", arpabet) == ["kept"]
    assert matching("x", "Z AO2 R P", arpabet) == ["zorp"]
    ipa = own(cat="k æ t", dog="d ɔ ɡ")
    assert matching("kept", "k t", ipa) == ["kept"]
    assert "English words by spelling alone, and in own.csv" in RealWords(ipa).sources


def test_another_language_is_checked_against_its_own_lexicon_alone():
    polish = own(kot="k ˈɔ t", żaba="ʐ ˈa b a", ma="m a1")
    assert matching("kept", "k ɔ t", polish) == ["kot"]
    assert matching("ŻABA", "m a2", polish) == ["żaba"]
    assert "only in own.csv by spelling and sound" in RealWords(polish).sources
    assert "English" not in RealWords(language("plam", "tlim", "mpa")).sources


def test_the_commands_name_real_words_and_drop_items(command, tmp_path):
    files = {
        "items": "item,transcription\nplannit,P L AE1 N IH0 T\nblick,B L IH1 K\n",
        "onsets": "onset,transcription\nbl,B L\ntr,T R\n",
        "tails": "tail,transcription\nack,AE1 K\neeb,IY1 B\noof,UW1 F\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    audited = command("stimuli", "audit", tmp_path / "items")
    assert [row["real_word"] for row in rows_of(audited.stdout)] == ["planet", ""]
    assert "English words" in audited.stderr
    parts = [tmp_path / "onsets", tmp_path / "tails"]
    made = command("stimuli", "construct", *parts, "--drop", "bloof")
    assert [row["item"] for row in rows_of(made.stdout)] == ["bleeb", "treeb", "troof"]
    assert "fewer tails than you asked for" in made.stderr and ": B L." in made.stderr
