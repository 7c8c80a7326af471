"""A language's name, a field worker's files, and IPA with no chart and no spaces."""

import pytest

from tests.needs import needs_languages
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.languages.catalogue import find_language
from wordlikeness.readers.language import read_language
from wordlikeness.readers.segments import read_transcriptions
from wordlikeness.readers.words import read_word_list

SPACED = ["tʃ a ŋ a", "p aː t i", "ʔ i ɲ a", "k i tʃ i"]
WORDS = "changa\nPaati\n'inya\nkichi\n"
RULES = {"a": "a", "aa": "aː", "i": "i", "ch": "tʃ", "ng": "ŋ", "ny": "ɲ", "'": "ʔ", "x": "k s"}
RULES |= {letter: letter for letter in "ptk"}


def file(text, name="f.csv"):
    return text.encode(), name


def orthography(header="spelling,segments\n", separator=","):
    return file(header + "".join(f"{s}{separator}{ipa}\n" for s, ipa in RULES.items()), "rules.csv")


def words_in(language):
    return sorted(" ".join(word) for word in language.lexicon.words)


def read(text, language):
    listed = read_word_list(*file(text), None, language.segments, "item", language.orthography)
    return [" ".join(word) for word in read_transcriptions(listed.items, language, {}).words]


@pytest.mark.parametrize(
    "rules", [orthography(), orthography(""), orthography("Grapheme\tIPA\n", "\t")]
)
@pytest.mark.parametrize("header", ["", "word\n", "Form\n"])
def test_a_spelled_word_list(rules, header):
    language = read_language(file(header + WORDS), orthography_file=rules)
    assert words_in(language) == sorted(SPACED)
    assert language.vowels == {"a", "aː", "i"}
    assert read("Ngaxi\nchaa\n", language) == ["ŋ a k s i", "tʃ aː"]
    assert "automatically by the orthography rules.csv" in language.sources[0]


def test_a_cldf_profile_has_edges_silence_and_further_columns():
    profile = "Grapheme\tIPA\tFREQUENCY\n^\tNULL\t1\n^k\tx\t1\n"
    profile += "k\tk\t2\na\tá/a\t2\nh$\tNULL\t1\nka$\tke\t1"
    language = read_language(file("kakah\naka\n"), orthography_file=file(profile))
    assert words_in(language) == ["a k e", "x a k a"]


def test_an_alphabet_with_letters_from_ipa_is_still_spelling():
    rules = file("spelling,segments\nɔ,ɔ\nky,tɕ\ny,j\nɛ,ɛ\n")
    language = read_language(file("kyɛ\nɔyɛ\n"), orthography_file=rules)
    assert words_in(language) == ["tɕ ɛ", "ɔ j ɛ"]
    assert read("yɔkyɛ\n", language) == ["j ɔ tɕ ɛ"]


@pytest.mark.parametrize(
    ("words", "rules", "message"),
    [
        (WORDS + "zaa\ntäpa\n", orthography(), r"“z” \(in zaa\), “ä” \(in täpa\)"),
        (WORDS, file("spelling,segments\na,a\na,e\n"), "Row 3.*given above with other segments"),
        (WORDS, file("a\nb\n"), "needs the columns spelling and segments"),
        (WORDS, None, "looks like spelling"),
        ("ID,Language_ID,Segments\n1,x,p a\n2,y,t a\n", None, "words of 2 languages"),
    ],
)
def test_what_cannot_be_read_is_named(words, rules, message):
    with pytest.raises(UserError, match=message):
        read_language(file(words), orthography_file=rules)


@pytest.mark.parametrize(
    "text",
    [
        "tʃaŋa\npaːti\nʔiɲa\nkitʃi\n",
        "changa\t/ˈtʃa.ŋa/\npaati\t/ˈpaː.ti/\ninya\t/ˈʔi.ɲa/\nkichi\t/ˈki.tʃi/\n",
        "ID,Language_ID,Parameter_ID,Form,Segments\n"
        "1,x,a,cana,tʃ a ŋ a\n2,x,b,pati,p áː/aː _ t i\n3,x,c,ina,ʔ i + ɲ a\n4,x,d,kici,k i tʃ i\n",
        "ID,Language_ID,Parameter_ID,Form,Segments\n"
        "1,x,a,tʃaŋa,\n2,x,b,paːti,\n3,x,c,ʔiɲa,\n4,x,d,kitʃi,\n",
    ],
)
def test_ipa_needs_neither_spaces_nor_a_chart(text):
    language = read_language(file(text))
    assert words_in(language) == sorted(SPACED)
    assert len(set(language.chart.rows.values())) == len(language.segments)
    assert read("ˈʧapaː\nt͡ʃiŋi\n", language) == ["tʃ a p aː", "tʃ i ŋ i"]
    assert read("pata\nkipa\n", language) == ["p a t a", "k i p a"]


def test_tone_and_stress_are_on_the_vowel():
    toned = read_language(file("m a ˧˥\nm a n ˥\n"))
    assert words_in(toned) == ["m a˥ n", "m a˧˥"]
    assert read("nam˧˥\n", toned) == ["n a˧˥ m"]
    assert read_language(file("pˈata\ntapˈiʃ\n")).stressed == {"ˈa", "ˈi"}


def test_a_made_chart_changes_no_model_that_needs_none():
    language = read_language(file("\n".join(SPACED)))
    names, words = ["bigram:syl", "bigram:unsyl", "coleman"], [("p", "a", "ŋ", "i")]
    without = registry.predict(Language(language.lexicon), words, names, {})
    assert registry.predict(language, words, names, {}).predictions == without.predictions


@pytest.mark.parametrize(
    ("lexicon", "chart", "note"),
    [
        ("sh a\np a\n", None, "have no features: sh (in sh a)"),
        ("j a\na i̯\n", None, "same features would go to i̯ (in a i̯), j (in j a)"),
        ("r a\nɾ a\n", ",syllabic\na,+\nr,-\nɾ,-\n", "same features to r (in r a), ɾ (in ɾ a)"),
    ],
)
def test_trouble_with_features_is_named_with_a_word(lexicon, chart, note):
    assert note in " ".join(read_language(file(lexicon), chart and file(chart)).notes)


@needs_languages
def test_items_may_be_spelled_transcribed_or_some_of_each():
    spanish = read_language(language="es")
    assert read("id,spelling\n1,Quépa\n2,llorral\n", spanish) == ["k ˈe p a", "ʝ o r ˈa l"]
    assert read("item,text\n1,sopa\ntepa,Es una tepa\n", spanish) == ["s ˈo p a", "t ˈe p a"]
    mixed = "word,ipa\ncepa,\nxepa,ʃeˈpa\ntepa,t e p a\n"
    assert read(mixed, spanish) == ["s ˈe p a", "ʃ e p ˈa", "t ˈe p a"]
    assert "wordfreq 3." in spanish.sources[0]


@needs_languages
def test_a_ready_language_reads_ones_own_word_list():
    language = read_language(file("kelime,sıklık\nIşık,3\nçay,9\n"), language="tr")
    assert words_in(language) == ["tʃ a j", "ɯ ʃ ɯ k"]


@needs_languages
def test_english_spelling_is_scored_only_when_asked():
    with pytest.raises(UserError, match=r"“word” looks like spelling.*B L EY1 N for blane"):
        read("word\nblane\nsnode\n", read_language())
    assert read("word\nblane\n", read_language(language="en")) == ["B L EY1 N"]


@pytest.mark.parametrize(
    "line", ["{} = {}", "{}={}", "{} -> {}", "{} {}", "<{}>,/{}/", "⟨{}⟩ → [{}]"]
)
def test_an_orthography_is_read_as_a_linguist_types_it(line):
    rules = file("\n".join(line.format(*rule) for rule in RULES.items()))
    language = read_language(file(WORDS), orthography_file=rules)
    assert words_in(language) == sorted(SPACED)
    assert language.orthography.transcribe("xa") == ("k", "s", "a")


@needs_languages
@pytest.mark.parametrize("code", ["ru", "uk", "bg"])
def test_a_cyrillic_stress_accent_changes_no_segment(code):
    rules = find_language(code).orthography
    assert rules.transcribe("бла\u0301мя") == rules.transcribe("бламя")
