"""A condition is one condition however it was capitalised, but a sound's capital is kept."""

import pytest

from wordlikeness.readers.capitals import match_capitals
from wordlikeness.readers.items import items_table, read_items


@pytest.mark.parametrize(
    ("cells", "matches"),
    [
        ("Legal legal legal illegal ILLEGAL illegal", {"Legal": "legal", "ILLEGAL": "illegal"}),
        ("Yes Yes yes No No no", {"yes": "Yes", "no": "No"}),
        ("Légal légal légal autre", {"Légal": "légal"}),
        ("s S s S", {}),
        ("str Str str Str", {}),
        ("in In in In", {}),
        ("Ink ink ink tSIn tSIn tSIn", {}),
        ("Polish polish rose", {}),
        ("", {}),
    ],
)
def test_only_labels_are_matched(cells, matches):
    assert match_capitals("onset type", cells.split()) == matches


def test_items_keep_their_capitals_and_conditions_do_not():
    text = "Word,Condition\nBlick,Legal\nblick,legal\nplom,legal\nbnick,illegal\n"
    items = read_items(items_table(text.encode(), "words.csv"))
    assert [item.name for item in items] == ["Blick", "blick", "plom", "bnick"]
    assert [item.attributes["condition"] for item in items] == [*["legal"] * 3, "illegal"]


@pytest.mark.parametrize("heading", ["Tail", "rhyme", "suffixes", "syllable 2", "X-SAMPA"])
def test_a_column_of_sounds_keeps_its_capitals(heading):
    assert match_capitals(heading, ["Ast", "ast", "ast", "Ast"]) == {}
