"""Files as researchers have them. The expected numbers are those of the same content, clean."""

from itertools import islice, product

import pytest

from tests.actors import rows_of
from tests.needs import ROOT, on_sqlite

pytestmark = on_sqlite

OWN = "items.txt --lexicon lexicon.txt"
PALIK = [-12.814, -16.885, -13.038]


@pytest.fixture
def predict(command, monkeypatch):
    def run(case, arguments):
        monkeypatch.chdir(ROOT / "tests/data/cases" / case)
        model = [] if "--model" in arguments else ["--model", "bigram:unsyl"]
        return command("predict", *arguments.split(), *model)

    return run


def numbers(result):
    assert result.exit_code == 0, result.stderr
    return [float(list(row.values())[1]) for row in rows_of(result.stdout)]


@pytest.mark.parametrize(
    ("case", "arguments", "expected", "shown"),
    [
        ("label-scored-as-word", OWN, [-11.692, -11.687, -13.869, -12.812], "“column 1”"),
        ("unknown-headings", "items.csv", [-12.905, -16.715, -17.692], "transcription “phon”"),
        ("no-transcription-choice", "items.csv", [-12.905, -16.715], "not used: ipa"),
        ("repeated-test-word", "items.txt", [-12.905, -16.715, -12.905], ""),
        (
            "ipa-rhotic-vowels",
            "items.csv",
            [-17.264, -19.392, -15.739, -16.232, -22.938],
            "glipe is read as G L AY1 P",
        ),
        (
            "tie-bar",
            "items.csv --lexicon lexicon.txt --features features.txt",
            [-8.537, -10.491],
            "taken as one segment",
        ),
        (
            "onset-counts-dropped",
            "items.txt --lexicon lexicon.csv",
            [-0.917, -2.816, -7.498],
            "counts of words",
        ),
        ("dotted-segments", OWN, PALIK, ""),
        ("dotted-segments", "items-dotted.txt --lexicon clean.csv", PALIK, "read as p i l u"),
        ("marks-become-segments", OWN, PALIK, "The marks . ˈ"),
        ("marks-become-segments", "items.txt --lexicon lexicon-tilde.txt", PALIK, "~ between"),
        (
            "digit-stress-ignored",
            "items.csv --lexicon lexicon.txt --model coleman",
            [-9.223, -6.269, -8.514],
            "",
        ),
        ("missing-frequency", "items.txt --lexicon lexicon.csv", PALIK, "2 entries lack"),
        (
            "short-chart-row",
            f"{OWN} --features clean.txt --model bigram:syl",
            [-14.649, -17.234, -14.797],
            "",
        ),
    ],
)
def test_it_gives_what_the_clean_file_gives(predict, case, arguments, expected, shown):
    result = predict(case, arguments)
    assert numbers(result) == pytest.approx(expected, abs=0.0006)
    assert shown in result.stderr


def test_unstressed_arpabet_gets_the_bundled_chart(predict):
    result = predict("unstressed-arpabet-no-chart", f"{OWN} --model gnm.lin:unsyl")
    assert numbers(result) == pytest.approx([0.02036, 0.0000718], rel=0.001)


@pytest.mark.parametrize(
    ("case", "arguments", "causes"),
    [
        ("spelling-read-as-ipa", "items.csv", ["“word” looks like spelling"]),
        ("spelling-read-as-ipa", "items.csv --lexicon lexicon.txt", ["“word”", "--transcription"]),
        ("short-chart-row", f"{OWN} --features features.txt", ["Row 6: “m” has 8 values for 9"]),
    ],
)
def test_what_cannot_be_guessed_is_asked(predict, case, arguments, causes):
    result = predict(case, arguments)
    assert result.exit_code == 1 and all(cause in result.stderr for cause in causes)


def test_more_words_than_a_study_can_have(predict, tmp_path):
    words = islice(product(*["ptksmnl", "aiu"] * 3, "ptk"), 20_001)
    (tmp_path / "w.txt").write_text("\n".join(map(" ".join, words)))
    found = numbers(predict("too-many-test-words", f"{tmp_path}/w.txt --lexicon lexicon.txt"))
    assert len(found) == 20_001 and found[:2] == pytest.approx([-25.423, -24.244], abs=0.0006)


@pytest.mark.parametrize(
    ("text", "options", "readings"),
    [
        ("ˈblɪk, ˈbnɪk", [], {"ˈblɪk": "B L IH1 K", "ˈbnɪk": "B N IH1 K"}),
        ("ˈblɪk ˈbnɪk", [], {"ˈblɪk": "B L IH1 K", "ˈbnɪk": "B N IH1 K"}),
        ("ˈflɪk\nˈslɪk\nˈblɪk; ˈbnɪk", [], {f"ˈ{o}ɪk": "" for o in ("fl", "sl", "bl", "bn")}),
        ("blick, ˈblɪk\nbnick, ˈbnɪk", [], {"blick": "B L IH1 K", "bnick": "B N IH1 K"}),
        ("ˈbɪlɪk,bɪˈlɪk", [], {"ˈbɪlɪk": "B IH1 L IH0 K", "bɪˈlɪk": "B IH0 L IH1 K"}),
        ("good\tˈblɪk\ngood\tˈflɪk", [], {"ˈblɪk": "B L IH1 K", "ˈflɪk": "F L IH1 K"}),
        ("ˈblek", [], {"ˈblek": "B L EY1 K"}),
        ("ˈblek", ["--notation", "british"], {"ˈblek": "B L EH1 K"}),
        ("a,b,c\nx,ˈblɪk,ˈbnɪk", ["--header-row", "1", "--transcription", "3"], {"x": "B N IH1 K"}),
        ("My words, 2024-03-01\nˈblɪk\nˈbnɪk", [], {"ˈblɪk": "B L IH1 K", "ˈbnɪk": "B N IH1 K"}),
    ],
)
def test_each_word_has_its_own_row_and_its_reading(command, tmp_path, text, options, readings):
    (tmp_path / "w.txt").write_text(text)
    result = command("predict", tmp_path / "w.txt", "--model", "bigram:unsyl", *options)
    assert [row["item"] for row in rows_of(result.stdout)] == list(readings), result.stderr
    assert all(f"{name} is read as {word}" in result.stderr for name, word in readings.items())
