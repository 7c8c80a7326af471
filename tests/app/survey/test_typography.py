import pytest

from wordlikeness.design.tasks.likert import Likert
from wordlikeness.survey.typography import direction_of, isolate, label_room, render_markdown


@pytest.mark.parametrize(
    ("text", "page", "direction"),
    [
        ("{number} of {total}", "rtl", "ltr"),
        ("{number} מתוך {total}", "ltr", "rtl"),
        ("{number} / {total}", "rtl", "rtl"),
        ("Prolific ישלם לך בסוף", "rtl", "rtl"),
        ("שלום means both hello and goodbye.", "rtl", "ltr"),
        ("هل هذه كلمة؟", "ltr", "rtl"),
    ],
)
def test_a_text_runs_the_way_of_its_letters(text, page, direction):
    assert direction_of(text, page) == direction


def test_a_text_of_the_other_direction_is_set_apart_and_stays_text():
    assert isolate("a <b>", "rtl") == '<bdi dir="ltr">a &lt;b&gt;</bdi>'
    assert isolate("a <b>", "ltr") == "a &lt;b&gt;"
    page = render_markdown("Hi <i>!\n\n[שלום](https://example.org/a-long-address)", "rtl")
    assert '<p dir="ltr">Hi &lt;i&gt;!</p>' in page and '<p dir="rtl"><a' in page


def test_labels_stand_in_their_points_only_where_they_fit():
    rooms = [label_room(Likert(points=n, labels={1: "quite unacceptable"})) for n in (2, 6, 11)]
    assert rooms == ["always", "wide", "never"]
