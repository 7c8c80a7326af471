import pytest

from wordlikeness.design.definition import Item
from wordlikeness.models.errors import UserError
from wordlikeness.readers.prolific import read_submissions
from wordlikeness.readers.responses import COLUMNS, Reading, read_responses, responses_table

ITEMS = [Item(name=name) for name in ("blick", "null", "left")]
PCIBEX = """#
# Results on Mon, 01 Jan 2024 10:00:00 GMT
# USER AGENT: Mozilla/5.0 (X11; Linux) (KHTML, like Gecko)
#
# Columns below this comment are as follows:
# 1. Results reception time.
# 2. MD5 hash of participant's IP address.
# 3. Label.
# 4. Value.
17,abc,consent,checked
# 5. word.
17,abc,trial,5,blick
17,abc,trial,2,null
"""


def read(text, **options):
    found = read_responses(responses_table(text.encode(), "f"), ITEMS, Reading(**options))
    return found.frame[list(COLUMNS[found.task])].to_numpy().tolist(), found.notes


@pytest.mark.parametrize(
    "saved",
    [
        "participant,item,rating\nabc,blick,5\nabc,null,2\n",
        "Run 1\n\nSubject;Word;Response\nabc;blick;5,0\nabc;null;2,0\nabc;left;NA\n",
        'subject_id,stimulus,response\n"abc","<p>""Hi"", </p>",null\nabc,blick,5\nabc,null,2\n',
    ],
)
def test_ratings_from_anywhere(saved):
    assert read(saved)[0] == [["abc", "blick", 5], ["abc", "null", 2]]


def test_pcibex_participants_who_share_an_address_or_a_second_stay_apart():
    rows, _ = read(PCIBEX + "95,abc,trial,4,blick\n95,xyz,trial,1,blick\n")
    assert rows == [["1", "blick", 5], ["1", "null", 2], ["2", "blick", 4], ["3", "blick", 1]]


def test_rows_that_are_left_out_or_repeated_are_counted():
    _, notes = read("participant,item,rating\na,blick,5\na,blick,4\na,null,\n")
    assert [note[-2:] for note in notes] == ["1.", "1."]


def test_a_choice_is_an_item_before_it_is_a_side():
    text = (
        "participant,left,right,chosen\na,blick,null,null\na,blick,left,left\na,null,blick,LEFT\n"
    )
    assert [row[3] for row in read(text)[0]] == ["null", "left", "null"]


def test_a_code_for_a_side_must_be_explained():
    text = "participant,left,right,response\na,blick,null,0\nb,blick,null,1\n"
    with pytest.raises(UserError, match="“0” is neither of the items"):
        read(text)
    assert [row[3] for row in read(text, left_answer="0")[0]] == ["blick", "null"]


def test_every_problem_is_named_at_once():
    with pytest.raises(UserError, match=r"(?s)Row 3.*participant is missing.*Row 2.*“Blick”"):
        read("participant,item,rating\na,Blick,5\n,null,2\n")


def test_someone_who_returned_and_came_back_has_not_returned():
    text = "Participant id,Status\na,RETURNED\na,Approved\nb,APPROVED\nb,RETURNED\n"
    assert read_submissions(text.encode(), "f") == dict.fromkeys("ab", ("APPROVED", ""))
