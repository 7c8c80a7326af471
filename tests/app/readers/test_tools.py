"""Other tools' results, as they are downloaded."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest

from wordlikeness.design.definition import Item
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.readers.responses import Reading, read_responses, responses_table

CASES = Path(__file__).parents[2] / "data" / "responses"
RATINGS = [{"plizz": 6, "snoke": 5, "lbem": 1}, {"plizz": 7, "snoke": 4, "lbem": 2}]
EXPECTED = [(n, item, x) for n, given in enumerate(RATINGS) for item, x in given.items()]


def read(data, items=None, tool=None, **reading):
    data = data.encode() if isinstance(data, str) else data
    return read_responses(responses_table(data, "f", tool=tool), items, Reading(**reading))


def trials(found):
    """With people numbered in their order, whatever the tool calls them."""
    frame = found.frame
    return list(
        zip(frame["participant"].factorize()[0], frame["item"], frame["rating"], strict=True)
    )


def private(found):
    return {column.name for column in found.other_columns if column.private}


@pytest.mark.parametrize(
    "path",
    [
        "ibex-two-line-trials/results.txt",
        "pcibex-logged-name-collides/results.csv",
        "pcibex-logged-name-collides/results-value.csv",
        "pcibex-escapes/results.csv",
        "jspsych-raw/buttons.csv",
        "jspsych-raw/survey-likert.csv",
        "qualtrics-wide/results.csv",
        "lrex-item-numbers/results.csv",
    ],
)
def test_a_raw_file_gives_what_the_clean_one_does(path):
    file = CASES / path
    clean = trials(read(file.with_name("clean.csv").read_bytes()))
    assert trials(read(file.read_bytes())) == clean and len(clean) >= 6
    if (listed := file.with_name("items.csv")).exists():
        items = read_items(items_table(listed.read_bytes(), "items"))
        assert trials(read(file.read_bytes(), items)) == clean


def test_a_logged_column_is_offered_beside_pcibex_s_own():
    data = (CASES / "pcibex-logged-name-collides/results.csv").read_bytes()
    found = read(data, columns={"item": "Label (logged)"}, only={"Label": ["test"]})
    assert trials(found) == EXPECTED
    assert {"MD5 hash of participant's IP address", "Results reception time", "EventTime"} <= (
        private(found)
    )


def test_an_ibex_form_gives_background_answers():
    found = read((CASES / "ibex-two-line-trials/results.txt").read_bytes())
    assert list(found.participants["age"]) == ["21", "22"] and "age" in private(found)
    assert list(found.frame["Time taken to answer"][:2]) == ["1623", "1734"]


def screens(given, plugin, answer):
    shown = [
        {"trial_type": "html-button-response", "stimulus": "<p>Rate each word.</p>", "response": 0},
        {"trial_type": "html-keyboard-response", "stimulus": "Press 1 to begin", "response": "1"}
        if plugin != "html-keyboard-response"
        else {"trial_type": plugin, "stimulus": "Press f to begin", "response": "f"},
        {"trial_type": "survey-text", "response": {"hometown": "Springfield"}},
        {"trial_type": plugin, "stimulus": "wug", "response": answer(3), "task": "practice"},
    ]
    for item, rating in given.items():
        shown.append({"trial_type": "html-keyboard-response", "stimulus": "+", "response": None})
        shown.append(
            {"trial_type": plugin, "stimulus": f"<b>{item}</b>", "response": answer(rating)}
        )
    return [screen | {"trial_index": n} for n, screen in enumerate(shown)]


def as_csv(people):
    text = io.StringIO()
    writer = csv.DictWriter(text, ["trial_type", "trial_index", "stimulus", "response", "task"])
    for person in people:
        writer.writeheader()
        for screen in person:
            answer = screen["response"]
            writer.writerow(
                screen | {"response": answer if type(answer) is str else json.dumps(answer)}
            )
    return text.getvalue()


def as_zip(people):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for n, person in enumerate(people):
            archive.writestr(
                f"study_result_{n}/comp-result_{2 * n}/data.txt", json.dumps(person[:3])
            )
            archive.writestr(
                f"study_result_{n}/comp-result_{2 * n + 1}/data.txt", json.dumps(person[3:])
            )
    return data.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        as_csv,
        as_zip,
        lambda people: json.dumps([screen for person in people for screen in person], indent=1),
        lambda people: json.dumps(people),
        lambda people: "\n".join(map(json.dumps, people)),
        lambda people: "".join(map(json.dumps, people)),
        lambda people: "\n".join(json.dumps(screen) for person in people for screen in person),
        lambda people: "\n".join(
            json.dumps({"workerId": n, "trials": person}) for n, person in enumerate(people)
        ),
    ],
)
@pytest.mark.parametrize(
    ("plugin", "answer"),
    [
        ("html-button-response", lambda rating: rating - 1),
        ("html-slider-response", int),
        ("html-keyboard-response", str),
        ("survey-likert", lambda rating: {"Q0": rating - 1}),
    ],
)
def test_jspsych_in_every_form(saved, plugin, answer):
    found = read(saved([screens(given, plugin, answer) for given in RATINGS]))
    assert trials(found) == EXPECTED
    assert list(found.participants["hometown"]) == ["Springfield"] * 2
    assert "hometown" in private(found)


def test_jspsych_s_scale_is_reported_and_can_start_elsewhere():
    data = (CASES / "jspsych-raw/buttons.csv").read_bytes()
    assert any("from 0" in note for note in read(data).notes)
    assert trials(read(data, scale_start=-3)) == [(n, i, x - 4) for n, i, x in EXPECTED]
    assert trials(read(data, tool="table"))[0] == (0, '<p class="word">plizz</p>', 5)


def test_a_scale_that_starts_at_1_already_is_not_moved():
    assert trials(read((CASES / "jspsych-raw/clean.csv").read_bytes(), scale_start=1)) == EXPECTED


def test_a_page_of_named_likert_questions_has_an_item_in_each():
    pages = [
        {
            "trial_type": "survey-likert",
            "trial_index": 0,
            "response": {i: x - 1 for i, x in r.items()},
        }
        for r in RATINGS
    ]
    assert trials(read(json.dumps(pages))) == EXPECTED


def test_two_likert_questions_on_a_word_are_not_averaged():
    pages = [
        {
            "trial_type": "survey-likert",
            "trial_index": n,
            "word": i,
            "response": {"Q0": x - 1, "Q1": 3},
        }
        for given in RATINGS
        for n, (i, x) in enumerate(given.items())
    ]
    assert trials(read(json.dumps(pages))) == EXPECTED


def test_jspsych_6_has_key_codes():
    rows = [
        f"p{n},html-keyboard-response,{at},{i},{48 + x}" for at, (n, i, x) in enumerate(EXPECTED)
    ]
    assert (
        trials(read("\n".join(["subject,trial_type,trial_index,stimulus,key_press", *rows])))
        == EXPECTED
    )


def test_a_submission_that_is_cut_short_is_named():
    with pytest.raises(UserError, match="line 2: this is not JSON"):
        read('[{"item": "a"}]\n[{"item": ')


@pytest.mark.parametrize(
    "wording", ["Rate each. - {}", "{} - How good?", "How good is “{}” as a word?", "{}"]
)
def test_qualtrics_items_are_what_differs_between_questions(wording):
    asked = ",".join(map(wording.format, RATINGS[0]))
    found = read(
        "Status,IPAddress,Finished,ResponseId,Q1,Q2,Q3,Q4,Q5,Q6_Page Submit\n"
        "Response Type,IP Address,Finished,Response ID,Your age in years,Any comments?,"
        f"{asked},Timing\n"
        "Survey Preview,,True,R_0,50,,1,1,1,3\n"
        "IP Address,192.0.2.1,True,R_1,21,Fun,6,5,1 - very bad,4\n"
        "IP Address,192.0.2.2,True,R_2,34,,very good (7),4,2,5\n"
        "IP Address,192.0.2.3,False,R_3,40,,3,,,\n"
    )
    assert trials(found) == EXPECTED
    assert list(found.participants["Q1 Your age in years"]) == ["21", "34"]
    assert private(found) == {"IPAddress", "Q2 Any comments?"}


def test_qualtrics_choice_texts_are_refused_with_the_remedy():
    with pytest.raises(UserError, match=r"Qualtrics.*numeric values"):
        read("ResponseId,Q1_1,Q1_2\nResponse ID,Rate - a,Rate - b\nR_1,Good,Bad\n")


def test_l_rex_without_content_tells_conditions_apart_and_drops_test_trials():
    text = (CASES / "lrex-item-numbers/results.csv").read_text() + "onsets;9;yes;1;a;1;1;plizz\n"
    found = read("\n".join(line.rpartition(";")[0] for line in text.splitlines()))
    means = found.frame.groupby("item")["rating"].mean()
    assert list(means) == [6.5, 1.5, 5.5, 2.5] and means.index[0] == "onsets-1-a"


def test_numbered_sets_in_a_plain_table_give_way_to_their_words():
    text = "subject,item,word,rating\na,1,plizz,6\nb,1,lpizz,1\na,2,snoke,5\n"
    assert list(read(text).frame["item"]) == ["plizz", "lpizz", "snoke"]
    assert "“word” differs within an item" in read(text, columns={"item": "item"}).notes[0]
    assert list(read(text, [Item(name="1"), Item(name="2")]).frame["item"]) == ["1", "1", "2"]


def test_a_lost_ibex_line_costs_only_its_own_trial():
    lines = (CASES / "ibex-two-line-trials/results.txt").read_text().splitlines()
    assert trials(read("\n".join(line for line in lines if "1623" not in line))) == EXPECTED[1:]


def test_jspsych_is_known_after_its_headings_were_retyped():
    header, rest = (CASES / "jspsych-raw/buttons.csv").read_text().split("\n", 1)
    assert trials(read(f"{header.replace('_', ' ').title()}\n{rest}")) == EXPECTED


def test_a_qualtrics_question_with_another_wording_is_reported():
    found = read("ResponseId,Q1,Q2,Q3\nResponse ID,Rate a now,Rate b now,Rte c now\nR_1,1,2,3\n")
    assert list(found.frame["item"]) == ["a", "b"] and "“Rte c now”" in found.notes[0]


def test_a_column_that_spells_out_the_participant_is_private():
    text = "participant,item,rating,file\nmaria,a,1,maria_1\nmaria,b,2,maria_2\npiotr,a,1,x\n"
    assert private(read(text)) == {"file"}
