"""An author's jsPsych files: one for each person, and more people later."""

import io
import json
import zipfile

import pytest

import wordlikeness as wl
from tests.actors import PASSWORD, upload
from tests.needs import on_sqlite
from wordlikeness.csv_text import csv_text
from wordlikeness.readers.doubtful_people import find_second_attempts
from wordlikeness.readers.tools.several_files import zip_files

STUDY = "/admin/studies/onsets"
WORDS = ["blick", "bnick", "frop", "fnop"]


def recruiters_id(number):
    return f"a{number:023}"


def trials_of(number, who=None, words=WORDS, attends=True, named=True):
    """The rating of the word at `place` is `(number + place) % 7 + 1`."""
    button = {"trial_type": "html-button-response", "task": "rating"}
    screens = [
        {"trial_type": "survey-text", "response": {"age": str(20 + number)}},
        *(button | {"stimulus": w, "response": (number + n) % 7} for n, w in enumerate(words)),
        button | {"task": "attention", "stimulus": "2", "response": 1, "correct": attends},
    ]
    ids = {"subject_id": f"s{number}", "PROLIFIC_PID": recruiters_id(who or number)}
    return [
        screen | {"trial_index": n, "time_elapsed": 900 * n + number} | (ids if named else {})
        for n, screen in enumerate(screens)
    ]


def file_of(number, ending="csv", **how):
    trials = trials_of(number, **how)
    name = f"{recruiters_id(number)}.{ending}"
    if ending == "json":
        return json.dumps(trials).encode(), name
    # jsPsych orders the columns as it meets them, so that they differ from file to file.
    columns = sorted({key for trial in trials for key in trial}, reverse=bool(number % 2))
    cells = ([trial.get(column, "") for column in columns] for trial in trials)
    rows = [[c if isinstance(c, str) else json.dumps(c) for c in row] for row in cells]
    return csv_text(columns, rows).encode(), name


def first_files():
    files = [file_of(number) for number in range(1, 5)]
    return [*files, file_of(5, attends=False), file_of(6, words=WORDS[:1]), file_of(7, who=2)]


def send(researcher, page, files, **ticked):
    researcher.get(page).press("Read the responses", responses=[upload(*f) for f in files])
    researcher.press("Check")
    return researcher.press("Save and see the scores", title="Onsets", **ticked)


def blick(researcher):
    row = next(row for row in researcher.csv(f"{STUDY}/scores.csv") if row["item"] == "blick")
    return int(row["n"]), float(row["score"])


def people(researcher):
    """Each row of the table, by the ID in the file."""
    rows = researcher.get(f"{STUDY}/people").page.select("tbody tr")
    cells = ([cell.text.strip() for cell in row.select("td")] for row in rows)
    return {row[1]: row for row in cells}


def open_person(researcher, own_id):
    return researcher.get(f"{STUDY}/people/{people(researcher)[own_id][0]}")


def methods_of(researcher):
    with zipfile.ZipFile(io.BytesIO(researcher.get(f"{STUDY}/export/data.zip").response.data)) as z:
        assert not any(b"a00000" in z.read(name) for name in z.namelist())
        return z.read("methods.md").decode()


def test_files_are_joined_and_someone_who_came_twice_counts_once(researcher):
    text = send(researcher, "/admin/import", first_files()).text
    assert "further attempts under the same recruiter's ID: 1 of" in text
    assert "of the usual 4 answers: 1 of" in text and "failed an attention check: 1 of" in text
    assert blick(researcher) == (6, 4.5)
    listed = people(researcher)
    assert listed["s5"][2:5] == ["counted", "4", "1"] and listed["s7"][2] == "excluded"
    assert recruiters_id(2) in listed["s7"]
    assert f"same recruiter's ID as {listed['s2'][0]}" in open_person(researcher, "s7").text
    assert list(listed) != sorted(listed)  # a label does not follow the files' names
    methods = methods_of(researcher)
    assert "Of the 7 participants" in methods and "between 1 and 4 responses" in methods
    assert "A failed attention check is recorded for 1 of them" in methods
    for own_id in ("s1", "s5", "s6"):
        open_person(researcher, own_id).press("Exclude", reason="my cousin")
    methods = methods_of(researcher)
    assert "4 stayed out" in methods and "cousin" not in methods
    for kind in ("recruiter's ID", "a researcher", "attention check", "the usual answers"):
        assert f"{kind}: 1" in methods


@pytest.mark.parametrize("named", [True, False])
def test_an_erased_person_is_not_added_again(researcher, command, tmp_path, named):
    files = [file_of(number, named=named) for number in range(1, 5)]
    send(researcher, "/admin/import", files[:2])
    command("backup", tmp_path / "two")
    send(researcher, f"{STUDY}/people", files[:3])
    researcher.get(f"{STUDY}/people/P003").press("Erase this participant", sure="y")
    assert "or was erased" in send(researcher, f"{STUDY}/people", files[:3]).text
    # Nor after going back to a time before they were added.
    assert command("restore", tmp_path / "two", "--replace").exit_code == 0
    researcher.get("/admin").press("Sign in", name="first", password=PASSWORD)
    assert "Added 1 participant." in send(researcher, f"{STUDY}/people", files).text
    assert blick(researcher) == (3, pytest.approx((2 + 3 + 5) / 3))


def test_later_people_are_added_once_and_earlier_decisions_stand(researcher):
    send(researcher, "/admin/import", first_files(), publish="age")
    open_person(researcher, "s1").press("Exclude")
    open_person(researcher, "s7").press("Include")
    later = [file_of(8, "json"), file_of(9, who=3)]
    text = send(researcher, f"{STUDY}/people", first_files() + later).text
    assert "Added 2 participants" in text and "further attempts: P00" in text
    assert blick(researcher) == (7, pytest.approx((3 + 4 + 5 + 6 + 7 + 1 + 2) / 7))
    assert {own for own, row in people(researcher).items() if row[2] == "excluded"} == {"s1", "s9"}
    # What the new people typed has not been read yet.
    assert "age" not in researcher.csv(f"{STUDY}/export/responses.csv")[0]
    assert "in the study already" in send(researcher, f"{STUDY}/people", later).text
    changed = [file_of(8, words=WORDS[::-1])]
    assert "under the same ID: s8" in send(researcher, f"{STUDY}/people", changed).text
    assert len(people(researcher)) == 9


@on_sqlite
def test_without_ids_a_file_is_a_person_whatever_its_name(researcher):
    send(researcher, "/admin/import", [file_of(n, named=False) for n in (1, 2)])
    later = [(file_of(n, named=False)[0], "data.csv") for n in (2, 3)]
    assert "Added 1 participant." in send(researcher, f"{STUDY}/people", later).text
    assert blick(researcher) == (3, 3)


@on_sqlite
def test_a_wrong_file_of_items_is_named_beside_its_own_field(researcher):
    files = {"responses": upload(*file_of(1)), "items": upload(*file_of(1, "json"))}
    page = researcher.get("/admin/import").press("Read the responses", **files).page
    assert page.select("#items-error") and not page.select("#responses-error")


def score(tmp_path, files, items=None, **options):
    (path := tmp_path / "all.zip").write_bytes(zip_files(files))
    return wl.scores(path, items, **options).set_index("item").loc["blick", ["n", "score"]].tolist()


def test_a_zip_gives_the_same_with_copies_and_hidden_files(tmp_path):
    more = [file_of(1, "json"), file_of(2), (b"\0\1", "__MACOSX/._a.csv")]
    assert score(tmp_path, first_files() + more) == [6, 4.5]
    assert score(tmp_path, [(b"Item;Rating\nblick;3", "a"), (b"rating,item\n4,blick", "b")]) == [
        2,
        3.5,
    ]


def test_a_stray_file_or_capital_is_named(tmp_path):
    with pytest.raises(wl.UserError, match=r"items\.csv has other columns"):
        score(tmp_path, [*first_files(), (b"word,ipa\nblick,blik", "items.csv")])
    with pytest.raises(wl.UserError, match=r"08\.csv, row 3, column “stimulus”: “wug” is not"):
        score(tmp_path, [*first_files(), file_of(8, words=["wug"])], {"item": WORDS})
    with pytest.raises(wl.UserError, match="which have “Blick”"):
        score(tmp_path, first_files(), {"item": ["Blick", *WORDS[1:]]})


@pytest.mark.parametrize(
    "ids, expected",
    [
        ("x1 x1 x1 x2 x3 x4", {"a": "b"}),  # the attempt with more answers stands
        ("test test test x2 x3 x4", {}),
        ("x1 x1 x1 x2 x2 x4", {}),  # several sessions
    ],
)
def test_second_attempts(ids, expected):
    assert find_second_attempts([*"abbcde"], {"PROLIFIC_PID": ids.split()}) == expected
