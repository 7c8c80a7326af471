"""Responses with other labs' headings, labels, prompts and codes."""

import pytest

from wordlikeness.readers.responses import Reading, read_responses, responses_table

OWN = "ResponseId,Q1,Q2,Q3,Q4,Q5\nResponse ID,"


def read(text, **reading):
    return read_responses(responses_table(text.encode(), "f"), None, Reading(**reading))


@pytest.mark.parametrize(
    "text",
    [
        "VP;Wort;Urteil\n1;plizz;7\n1;snoke;4\n1;lbem;1\n",
        "participant,item,rating\na,plizz,7 - very good\na,snoke,4\na,lbem,awful (1)\n",
        "participant,item,rating\na,plizz,7\na,snoke,4\na,lbem,1\nb,lbem,-66\n",
        f"{OWN}Alter,Gender,plizz,snoke,lbem\nR_1,23,2,7,4,1\n",
        "trial_type,stimulus,response\n"
        + "".join(
            f"html-keyboard-response,<p>{item}</p><p>Press 1-7</p>,{key}\n"
            for item, key in [("plizz", 7), ("snoke", 4), ("lbem", 1)]
        ),
    ],
)
def test_only_the_items_and_their_ratings_are_read(text):
    rows = read(text).frame[["item", "rating"]].to_numpy().tolist()
    assert rows == [["plizz", 7], ["snoke", 4], ["lbem", 1]]


def test_a_missing_code_is_no_age():
    people = ["a,20,0", "b,999,1", "c,31,9"]
    rows = "".join(f"{person},{item},4\n" for person in people for item in "xy")
    text = f"participant,age,years,item,rating\n{rows}"
    found = read(text).participants
    assert (list(found["age"]), list(found["years"])) == (["20", "", "31"], ["0", "1", "9"])
    assert list(read(text, missing=[]).participants["age"]) == ["20", "999", "31"]


def test_a_group_of_people_is_no_attention_check():
    text = "subject,condition,item,rating\na,attention,x,7\na,attention,y,4\nb,load,x,1\n"
    assert list(read(text).frame["rating"]) == [7, 4, 1]
    assert list(read(f"{text}a,load,z,2\n").frame["rating"]) == [1, 2]


def test_a_changed_mind_in_pcibex_counts_once():
    columns = "Results reception time,MD5 hash of participant's IP address,Controller name"
    columns += ",Order number of item,PennElementName,Parameter,Value,EventTime,word"
    text = "# Columns below this comment are as follows:\n"
    text += "".join(f"# {n}. {name}.\n" for n, name in enumerate(columns.split(","), 1))
    for time, (trial, rating) in enumerate([(1, 2), (1, 3), (1, 7), (2, 4), (3, 1)]):
        text += f"17,abc,PennController,{trial},scale,Choice,{rating},{time},{'xyx'[trial - 1]}\n"
    assert list(read(text).frame["rating"]) == [7, 4, 1]
