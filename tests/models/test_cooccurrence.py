import pytest

from tests.models.languages import language
from wordlikeness.models.cooccurrence import count_pairs
from wordlikeness.models.errors import UserError

LINES = [("pata", 3), ("pitli", 2), ("tapi", 1), ("a", 9)]


def cells(table):
    return {(first, second): tuple(numbers) for _, first, second, *numbers in table.rows()}


@pytest.mark.parametrize("options", [{}, {"chart": None}])
def test_a_tier_by_hand(options):
    # aa 3, ii 2, ai 1. Firsts: a 4, i 2. Seconds: a 3, i 3.
    table = count_pairs(language(*LINES, **options), tier="vowels")
    assert cells(table) == {
        ("a", "a"): (3, 2, 1.5),
        ("a", "i"): (1, 2, 0.5),
        ("i", "a"): (0, 1, 0),
        ("i", "i"): (2, 1, 2),
    }
    assert [entry.word for entry in table.list_words(0, 1)] == ["tapi"]


def test_adjacent_classes_by_hand():
    # Of 20 pairs, 12 begin with p or t, 12 end in a vowel, and 10 do both. 2 end in l, all after t.
    table = count_pairs(language(*LINES), first=["[-sonorant]", "m"], second=["[+syllabic]", "l"])
    assert cells(table)["[-sonorant]", "[+syllabic]"] == pytest.approx((10, 7.2, 10 / 7.2))
    assert cells(table)["[-sonorant]", "l"] == pytest.approx((2, 1.2, 2 / 1.2))
    assert cells(table)["m", "l"] == (0, 0, None)
    assert [entry.word for entry in table.list_words(0, 0)] == ["pata", "pitli", "tapi"]


def test_a_class_needs_a_chart():
    with pytest.raises(UserError, match=r"\[\+high\] needs a feature chart"):
        count_pairs(language(*LINES, chart=None), first=["[+high]"])
