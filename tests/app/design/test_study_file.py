import csv
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.actors import small_definition
from tests.needs import SHARED_DATA, needs_shared
from wordlikeness.design.definition import ITEM_COLUMNS, nfc
from wordlikeness.design.study_file import (
    BUNDLED,
    bundled_study,
    checked_definition,
    read_new_study_file,
    read_study_file,
    write_study_file,
)
from wordlikeness.models.errors import UserError

SMALL = """format = 1
title = "Words"
task = "likert"
items = [{ item = "nan", weight = 1.50, name = "x" }, { item = "pʰa" }]
design = { kind = "every_item" }
"""
line = st.text(st.characters(min_codepoint=32, codec="utf-8"), min_size=1, max_size=6)
cell = st.text(st.sampled_from("\r\n\t\\\"' ,\x7f\u2028אʰ"), max_size=8)


@given(
    st.lists(line, min_size=2, max_size=4, unique_by=nfc),
    st.dictionaries(line.filter(lambda key: key not in ITEM_COLUMNS), cell, max_size=3),
    cell,
)
def test_a_definition_comes_back_exactly(names, attributes, text):
    definition = checked_definition(
        {
            "title": "Words",
            "task": "pairs",
            "description": text,
            "audio": {},
            "items": [{"name": name, "text": text, "attributes": attributes} for name in names],
            "design": {"kind": "given_pairs", "pairs": [names[:2]]},
            "practice": [names[:2]],
            "levels": {names[0]: [text]},
            "scale": {"labels": {1: "low"}},
            "rules": {"seconds_per_trial": 1e-7},
            "checks": [{"instruction": "Left", "stimuli": names[:2], "accept": ["left"]}],
            "background": [{"name": "q", "label": "Q", "options": dict.fromkeys(names, "A")}],
            "recruiters": [{"name": "R", "parameter": "id", "exits": {"full": "C"}}],
            "texts": {"consent": f'a\n{text}"'},
        }
    )
    written = write_study_file(definition)
    read = read_study_file(written.encode(), "f")
    assert read == definition
    assert write_study_file(read) == written


def test_a_typed_file_keeps_its_values():
    first = read_study_file(SMALL.replace("\n", "\r\n").encode("utf-8-sig"), "f").items[0]
    assert (first.name, first.attributes) == ("nan", {"weight": "1.50", "name": "x"})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SMALL.replace("format = 1", "format = 3").encode(), "newer"),
        (SMALL.replace("format = 1", "").encode(), "format = 2"),
        (SMALL.encode("utf-16"), "UTF-8"),
        (SMALL.replace("title", "titel").encode(), "title: is missing; titel: is not a known"),
        (
            SMALL.replace('"pʰa"', "true").encode(),
            "items › 2 › name: must be text, in quotation marks.$",
        ),
        (SMALL.replace("pʰa", "nan").encode(), "“nan” is repeated"),
        (b"a = " + b"[" * 5000, "TOML"),
    ],
    ids=range(7),
)
def test_mistakes_are_named(data, message):
    with pytest.raises(UserError, match=f"^mine.toml: .*{message}"):
        read_study_file(data, "mine.toml")


@settings(max_examples=300)
@given(st.integers(0, len(SMALL)), st.integers(0, 9), st.binary(max_size=4) | cell.map(str.encode))
def test_a_damaged_file_gives_a_definition_or_a_message(at, cut, noise):
    data = SMALL.encode()
    with suppress(UserError):
        assert len(read_study_file(data[:at] + noise + data[at + cut :], "f").items) == 2


@needs_shared
@pytest.mark.parametrize("name", [name for name in BUNDLED if name.startswith("daland2011")])
def test_bundled_items_are_the_papers(name):
    columns = ("transcription", "onset", "tail", "attestedness", "sonority")
    rows = csv.DictReader((SHARED_DATA / "daland2011/items.csv").read_text().splitlines())
    assert {
        item.name: {"transcription": item.transcription, **item.attributes}
        for item in bundled_study(name).items
    } == {row["item"]: {column: row[column] for column in columns} for row in rows}


@pytest.mark.parametrize(
    ("version", "task", "design", "question"),
    [
        (2, "yes_no", "every_item", "Could this be a word?"),
        (2, "likert", "every_item", "How good a word would this be?"),
        (1, "pairs", "every_pair", "How good a word would this be?"),
    ],
)
def test_a_file_with_no_question_asks_one_that_suits_its_task(version, task, design, question):
    text = f"""format = {version}
title = "T"
task = "{task}"
items = [{{ item = "a" }}, {{ item = "b" }}]
design = {{ kind = "{design}" }}
"""
    assert read_study_file(text.encode(), "f").texts.question == question


@pytest.mark.parametrize("key", ["fixation_ms", "show_ms", "gap_ms", "deadline_ms"])
def test_seconds_for_milliseconds_are_refused_in_a_new_file_only(key):
    slip, meant = (write_study_file(small_definition(timing={key: n})).encode() for n in (2, 2000))
    with pytest.raises(UserError, match=f"{key} = 2 is too short"):
        read_new_study_file(slip, "f")
    assert read_new_study_file(meant, "f") != read_study_file(slip, "f")
