"""The workshop in a ready language, whose lexicon has only the commonest words."""

import pytest

import wordlikeness as wl
from tests.needs import needs_languages

pytestmark = needs_languages


@pytest.mark.slow
@pytest.mark.parametrize(
    "code, real, invented",
    [("ru", ["кто", "Неси\u0301"], "бнызо"), ("tr", ["SIRF", "kirpi"], "lpüzök")],
)
def test_a_word_that_the_lexicon_leaves_out_is_still_real(code, real, invented):
    found = wl.audit([*real, invented], language=code)["real_word"]
    assert [bool(word) for word in found] == [True, True, False]


def test_a_spelled_onset_that_lacks_tails_is_named_by_its_spelling():
    made = wl.construct(["c", "bn"], ["ena", "uzopo"], each=2, language="es")
    assert sorted(made["item"]) == ["bnena", "bnuzopo", "cuzopo"]
    assert "dropped: c." in made.attrs["notes"]
