import pytest

from tests.needs import SHARED_DATA, needs_shared
from tests.samples import CHART, LEXICON, workbook
from wordlikeness.design.definition import Item
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.english import english
from wordlikeness.readers.chart import read_chart
from wordlikeness.readers.language import read_language
from wordlikeness.readers.lexicon import read_entries
from wordlikeness.readers.segments import UnmappedSegments, words_of


def entries(text, **options):
    found = read_entries(text.encode(), "f", **options).entries
    return [(e.word, " ".join(e.segments), e.count, e.frequency) for e in found]


def shared(name):
    return (SHARED_DATA / name).read_bytes(), name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Word;Freq;Transcription\npat;2,5;p a t\n", [("pat", "p a t", 1, 2.5)]),
        ("My lexicon\ntranscription\tcount\np a\t3\n", [("", "p a", 3, None)]),
        ("K AE1 T\nK AE1 T\nAY1\n", [("", "K AE1 T", 1, None)] * 2 + [("", "AY1", 1, None)]),
        ("p a t,12\nt a,3\n", [("", "p a t", 1, 12), ("", "t a", 1, 3)]),
        ("ääntämys,määrä\np a,1\nt a,2\n", [("", "p a", 1, 1), ("", "t a", 1, 2)]),
        ("Polish words\np a\nt a\n", [("", "p a", 1, None), ("", "t a", 1, None)]),
        ("p a\tnoun\nt a\tverb\n", [("", "p a", 1, None), ("", "t a", 1, None)]),
        ("onset,frequency\np l,12\nt,3\n", [("p l", "p l", 12, None), ("t", "t", 3, None)]),
        ("/ˈp a. t͡ ʃ a ː/\n", [("", "p a t͡ʃ aː", 1, None)]),
        ("ʧ a\ntʃ i\ntʃ u\n", [("", f"tʃ {vowel}", 1, None) for vowel in "aiu"]),
        ("K.AE1.T\nS.IH1.NG\n", [("", "K AE1 T", 1, None), ("", "S IH1 NG", 1, None)]),
        ("pa.lik\nti\n", [("", "p a l i k", 1, None), ("", "t i", 1, None)]),
        ("p l,12\nt,3\n", [("", "p l", 12, None), ("", "t", 3, None)]),
        ("pat\tp a t\nta\tt a\n", [("pat", "p a t", 1, None), ("ta", "t a", 1, None)]),
        (
            ";;; a comment, with a comma\nCAT  K AE1 T\nCAT(1)  K AA1 T\nB  B IY1\nAX  AE1 K S\n",
            [("CAT", "K AE1 T", 1, None), ("B", "B IY1", 1, None), ("AX", "AE1 K S", 1, None)],
        ),
        ("cat K AE1 T # noun\na AH0\n", [("cat", "K AE1 T", 1, None), ("a", "AH0", 1, None)]),
    ],
)
def test_each_form_of_lexicon(text, expected):
    assert entries(text) == expected


def test_what_the_numbers_are_can_be_said():
    assert entries("p a,12\n", number="count") == [("", "p a", 12, None)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path\ntapa\ncat\n", "looks like spelling"),
        ("transcription,frequency\np a,1\nt a,many\n", "Row 3, column “frequency”"),
        ("p l,1.5\nt,2\n", "whole number"),
        ("word,transcription\npa,p a\nta,\n", "Row 3, column “transcription”"),
    ],
)
def test_a_lexicon_that_cannot_be_read(text, cause):
    with pytest.raises(UserError, match=cause):
        entries(text)


@pytest.mark.parametrize(
    "saved",
    [
        CHART.replace(",", "\t"),
        CHART.replace(",", "\t").lstrip("\t"),
        CHART.replace(",", "  "),
        "symbol" + CHART.replace("0", "n") + "#,-,-,-,-,-,-\n",
        "Toy chart\n\n" + CHART.replace("-", "−").replace("0", "").replace(",", ";"),
        CHART.replace("syllabic", "Syllabic").replace("\n", ",as in pat\n"),
        workbook([[0 if c == "0" else c for c in line.split(",")] for line in CHART.splitlines()]),
    ],
    ids=range(7),
)
def test_each_form_of_chart(saved):
    chart = read_chart(saved if isinstance(saved, bytes) else saved.encode(), "f")
    assert chart.features == ("syllabic", "sonorant", "voice", "labial", "nasal", "high")
    assert "".join(chart.segments) == "pbtɡmlai" and "".join(chart.rows["a"]) == "+++00-"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CHART.replace("p,-,-", "p,-,1"), "Row 2, column “sonorant”"),
        (CHART + "p,+,+,+,+,+,+\n", "other values"),
        (",p,a\nsyllabic,-,+\nvoice,-,+\n", "Transpose"),
        (LEXICON, "not a feature chart"),
    ],
)
def test_a_chart_that_cannot_be_read(text, cause):
    with pytest.raises(UserError, match=cause):
        read_chart(text.encode(), "f")


@pytest.mark.parametrize(
    ("typed", "arpabet"),
    [
        ("b l ih1 k", "B L IH1 K"),
        ("B L IH1 KCoda", "B L IH1 K"),
        ("/ˈbliːɡɪf/", "B L IY1 G IH0 F"),
        ("ʃ ɹ ˈɑ . s ɪ p", "SH R AA1 S IH0 P"),
        ("ˌt͡ʃeɪdʒəˈnaɪz", "CH EY2 JH AH0 N AY1 Z"),
        ("ˈblɪkər", "B L IH1 K ER0"),
        ("[ˈblɪk.ɚ]", "B L IH1 K ER0"),
        ("ˈblɪkə(r)", "B L IH1 K ER0"),
        ("ˈblɪkəʳ", "B L IH1 K ER0"),
        ("ˈblɪkə˞", "B L IH1 K ER0"),
        ("ˈblɜrk", "B L ER1 K"),
        ("ˈblɜːk", "B L ER1 K"),
        ("ˈblɝːk", "B L ER1 K"),
        ("ˈblɜɹi", "B L ER1 IY0"),
        ("bəˈrɪk", "B AH0 R IH1 K"),
        ("ˈblajk", "B L AY1 K"),
        ("ˈblowk", "B L OW1 K"),
        ("ˈ b l aw k", "B L AW1 K"),
        ("ˈblejk", "B L EY1 K"),
        ("ˈblɔjk", "B L OY1 K"),
        ("ˈblijk", "B L IY1 K"),
        ("ˈbluwk", "B L UW1 K"),
        ("ˈbləʊk", "B L OW1 K"),
        ("ˈblaɪ̯ər", "B L AY1 ER0"),
        ("bəˈweɪ", "B AH0 W EY1"),
        ("ˈblɪjə", "B L IH1 Y AH0"),
        ("ˈblɒk", "B L AA1 K"),
        ("ˈblɑːrk", "B L AA1 R K"),
        ("ˈblɪə", "B L IH1 R"),
        ("ˈbleər", "B L EH1 R"),
        ("ˈblork", "B L AO1 R K"),
        ("ˈblɪkl̩", "B L IH1 K AH0 L"),
        ("ˈblɪk.ᵊn", "B L IH1 K AH0 N"),
        ("ˈblɪ.kl", "B L IH1 K AH0 L"),
        ("ˈblɪkl", "B L IH1 K L"),
        ("ˈpʰlɪt̬ɪ̃n", "P L IH1 T IH0 N"),
        ("ˈt͡ ʃ ɪ m", "CH IH1 M"),
        ("ˈblekiː", "B L EH1 K IY0"),
        ("ˈblekɛt", "B L EY1 K EH0 T"),
        ("ˈ n ʌ t ʃ ɛ l", "N AH1 T SH EH0 L"),
    ],
)
def test_english_in_arpabet_or_ipa(typed, arpabet):
    assert words_of([Item(name="w", transcription=typed)], english(), {}) == [
        tuple(arpabet.split())
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("B L IH K IY", "end each vowel in 1"), ("blɪki", "put ˈ before"), ("ˈbɬɪk", r"ɬ \(in w\)")],
)
def test_nothing_is_guessed(typed, cause):
    with pytest.raises(UserError, match=cause):
        words_of([Item(name="w", transcription=typed)], english(), {})


@needs_shared
def test_turkish_names_its_two_segments_and_trains_once_they_are_mapped():
    files = shared("turkish/lexicon.csv"), shared("turkish/features.txt")
    with pytest.raises(UnmappedSegments) as refusal:
        read_language(*files)
    mapping = {found.segment: found.look_alike for found in refusal.value.unknown}
    assert mapping == {"ɫ": "l", "ɾ": "r"}
    assert all(f"{segment} (in " in str(refusal.value) for segment in mapping)
    language = read_language(*files, mapping)
    words = words_of([Item(name=w, transcription=w) for w in ("g a ɾ", "ɾ g a")], language, mapping)
    good, bad = registry.predict(language, words, ["albright:syl"]).predictions["albright:syl"]
    assert good > bad


@needs_shared
def test_the_polish_onsets_train_as_they_are():
    language = read_language(shared("polish/onsets.csv"), shared("polish/features.txt"))
    assert language.onset_counts[("p",)] == 4335 and not language.lexicon.has_frequencies
    result = registry.predict(language, [("p", "r"), ("r", "p")], ["bigram", "hw100"])
    assert list(result.left_out) == ["bigram:syl", "hw100:syl"]
    assert all(good > bad for good, bad in result.predictions.values())


@needs_shared
def test_a_chart_from_the_wild():
    chart = read_chart(*shared("english/features_ipa.csv"))
    assert len(chart.segments) == 37 and {"tʃ", "ŋ"} <= chart.rows.keys() - chart.marked("syllabic")


def test_a_stored_chart_with_a_short_row_still_opens():
    chart = CHART.replace("p,-,-,", "p,-,").encode(), "f"
    with pytest.raises(UserError, match="5 values for 6"):
        read_language((LEXICON.encode(), "f"), chart)
    assert read_language((LEXICON.encode(), "f"), chart, strict=False).chart.rows["p"][-1] == "0"


def test_every_bundled_word_comes_back_from_dictionary_ipa():
    spelled = dict(
        pair.split("=")
        for pair in [
            "AA=ɑ",
            "AE=æ",
            "AH=ə",
            "AO=ɔ",
            "AW=aw",
            "AY=aj",
            "EH=ɛ",
            "ER=ɜr",
            "EY=ej",
            "IH=ɪ",
            "IY=iː",
            "OW=ow",
            "OY=ɔj",
            "UH=ʊ",
            "UW=uː",
            "CH=t͡ʃ",
            "JH=dʒ",
            "DH=ð",
            "TH=θ",
            "SH=ʃ",
            "ZH=ʒ",
            "HH=h",
            "NG=ŋ",
            "Y=j",
        ]
    )
    marks = {"0": ".", "1": "ˈ", "2": "ˌ"}

    def in_ipa(word):
        sounds = [spelled.get(s.rstrip("012"), s.lower()) for s in word]
        return "".join(marks.get(s[-1], ".") + ipa for s, ipa in zip(word, sounds, strict=True))

    # A last full stop and sonorant would be a syllabic consonant.
    words = [w for w in english().lexicon.words[::9] if w[-1] not in "LMN" and "1" in "".join(w)]
    items = [Item(name="w", transcription=in_ipa(word)) for word in words]
    assert words_of(items, english(), {}) == words


def test_a_mapping_overrules_the_dropping_of_marks():
    language = read_language(("p ˈa\nt a\n".encode(), "f"), (CHART.encode(), "f"), {"ˈa": "i"})
    assert language.lexicon.words == (("p", "i"), ("t", "a"))
