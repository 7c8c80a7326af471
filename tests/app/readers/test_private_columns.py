import pytest

from wordlikeness.readers.private_columns import guess_private, guess_rater_columns


@pytest.mark.parametrize(
    ("heading", "cells", "level"),
    [
        ("x", ["a@example.org", ""], "participant"),
        ("x", ["192.0.2.1", "192.0.2.1"], "participant"),
        ("x", ["2001:db8::1"], "participant"),
        ("x", ["2021-03-01 10:00:00"], "trial"),
        ("x", ["1.3.2021"], "participant"),
        ("x", ["1614679143900"], "trial"),
        ("x", ["5f8a1b2c3d4e5f6a7b8c9d0e"], "participant"),
        ("x", ["A2EXAMPLE9XYZ1"], "participant"),
        ("x", ["48213", "50177"], "participant"),
        ("Imię", ["Anna", "Piotr"], "participant"),
        ("firstName", ["kim", "kim"], "participant"),
        ("LocationLatitude", ["52.2", "50.1"], "participant"),
        ("why", ["it sounds like my street", "", "", ""], "trial"),
        ("why", ["odd", "", "", ""], "trial"),
        ("language", ["I grew up near the border with my aunt", "Polish"], "participant"),
        ("5f8a1b2c3d4e5f6a7b8c9d0e", ["1", "5"], "item"),
        ("x", ["my aunt says this", "", ""], "item"),
        ("notes", ["ask again", ""], "item"),
    ],
)
def test_what_could_identify_someone_is_private(heading, cells, level):
    assert guess_private(heading, cells, level)


@pytest.mark.parametrize(
    ("heading", "cells", "level"),
    [
        ("dialect", ["New York", "Scottish", "Welsh"], "participant"),
        ("age", ["21", "34"], "participant"),
        ("cohort", ["A", "B", "A", "B"], "participant"),
        ("latency", ["812", "1033.5", "1999.2999999998137"], "trial"),
        ("time_elapsed", ["905", "1202405"], "trial"),
        ("speaker", ["f1", "m1", "f1", "m1"], "trial"),
        ("item_id", ["1", "2"], "item"),
        ("frame", ["I like to plizz it", "They snoke every day"], "item"),
        ("logprob", ["-1.2345678901234567e-05", "0.12345678901234567890123"], "item"),
        ("location", ["initial", "final"], "item"),
        ("speaker", ["f1", "m1"], "item"),
        ("ipa", ["ˈbli:k", "a1 t"], "item"),
    ],
)
def test_what_describes_the_study_is_public(heading, cells, level):
    assert not guess_private(heading, cells, level)


def test_raters_are_told_from_measures():
    raters = ["maria lopez", "kim", "rating_ola", "张伟", "p01"]
    measures = ["sonority", "log frequency", "likert_rating", "n", "sd"]
    columns = {name: ["1", "4", ""] for name in raters + measures} | {"onset": ["bl", "lb", "b"]}
    assert guess_rater_columns(columns) == raters


def test_raters_who_answer_in_words_or_leave_a_mark_are_found_too():
    columns = {"ann lee": ["yes", "no"], "bo berg": ["no", "yes"], "kim": ["1", "2", "?"]}
    assert guess_rater_columns(columns | {"vowel height": ["high", "low"]}) == list(columns)
