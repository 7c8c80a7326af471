import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlikeness.readers.missing_codes import guess_missing_codes

SIX = [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("code", [999, -99, 99, -999, 9999, -1, -9, 98, 88, 77, 997, 9])
@pytest.mark.parametrize("scale", [SIX, [1, 2, 3, 4, 5], [0, 1, 2, 6], [2, 5]])
def test_a_code_among_ratings_is_found(scale, code):
    assert guess_missing_codes([*scale, code]) == [code]


@pytest.mark.parametrize(
    ("numbers", "codes"),
    [
        ([*SIX, 999, -99, 98, 99], [-99, 98, 99, 999]),
        ([1.35, 3.8, 5.2, 999], [999]),
        ([-1.2, 0.3, -1, 1.9, -99], [-99]),  # z-scores
        ([0.1, 0.64, 0.9, -1], [-1]),  # proportions
        ([0, 35, 77, 99, 100, 999, -1], [-1, 999]),
        ([1, 2, 3, 4, 5, 6, 7, 8, 9, 99], [99]),
        ([-1, 0, 1], []),
        ([-3, -2, -1, 0, 1, 2, 3], []),
        ([-1, 0, 2, 3, -3], []),
        ([-100, -99, -1, 20, 99], []),
        ([3, 10, 77, 88, 97, 99], []),  # a slider that few have moved
        ([10, 50, 200, 500, 999], []),  # magnitudes
    ],
)
def test_a_code_lies_outside_the_scale(numbers, codes):
    assert guess_missing_codes(numbers) == codes


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.integers(0, 100)), st.integers(12, 76))
def test_a_slider_is_left_alone(ratings, middling):
    assert guess_missing_codes([*ratings, middling]) == []


def test_compare_treats_a_code_as_an_empty_cell(command, tmp_path):
    def compare(last, *options):
        words = [
            "B L IH1 K,5.5",
            "B N IH1 K,3",
            "L B IH1 K,1.5",
            "P L AA1 M,5",
            f"S T IH1 N,{last}",
        ]
        (tmp_path / "f.csv").write_text("\n".join(["transcription,score", *words]))
        asked = ["--human", "score", "--model", "bigram:unsyl", *options]
        return command("compare", tmp_path / "f.csv", *asked).stdout

    assert ",overall,4," in compare(999) == compare("")
    assert ",overall,5," in compare(999, "--missing", "none")
