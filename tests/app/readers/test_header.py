import io

import pytest
import xlsxwriter

from wordlikeness.models.errors import UserError
from wordlikeness.readers.cells import read_sheet
from wordlikeness.readers.item_columns import HEADINGS, describe_reading
from wordlikeness.readers.items import items_table
from wordlikeness.readers.table import Layout, read_table, with_header

TABLES = [
    "Zestaw,Warunek,Słowo\n1,typ A,blik\n1,typ B,bnik\n2,typ A,tras\n2,typ B,rtas\n",
    "Sarja,Ehto,Epäsana\n1,typ A,blik\n1,typ B,bnik\n2,typ A,tras\n2,typ B,rtas\n",
    "alak;átírás\nblik;b l i k\nbnik;b n i k\ntras;t r a s\n",
    "item,rise\nblik,1\nbnik,2\ntras,3\n",
    "Epäsana\nblik\nbnik\ntras\nrtas\n",
    "item\nblik\nbnik\ntras\nrtas\n",
]
TITLES = [
    "",
    "Lista bodźców\n",
    "Stimuli\n\n",
    "Eksperyment 2,2024-03-01\n",
    "Badanie pilotażowe,wersja 2,01.03.2024\n",
    "Pilot,,2024-03-01\n\n",
    "Autor:,AK\nData:,1 marca 2024\n",
]


def table_in(text):
    return with_header(read_sheet(text.encode(), "f"), HEADINGS, optional=True)


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("clean", TABLES)
def test_a_title_changes_nothing(clean, title):
    separator = ";" if ";" in clean else ","
    header, *rows = [line.split(separator) for line in clean.splitlines()]
    table = table_in(title.replace(",", separator) + clean)
    assert table.columns == header and [row.cells for row in table.rows] == rows
    assert table.layout.header == title.count("\n") + 1


@pytest.mark.parametrize(
    "text",
    [
        "blik\nbnik\ntras\n",
        "P L IH1 Z\nS N OW1 K\n",
        "word\tW ER1 D\nname\tN EY1 M\n",
        "blik,good\nbnik,bad\ntras,good\n",
        "A\tAH0\t9\nable\tEY1 B AH0 L\t5\nact\tAE1 K T\t7\n",
        "t a:,12\np a,3\nk i,4\n",
        "p,400\nt,250\ns t,60\n",
    ],
)
def test_a_first_row_of_data_is_no_header(text):
    assert len(table_in(text).rows) == text.count("\n")


def test_the_sheet_and_the_header_are_guessed_and_can_be_chosen():
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed) as book:
        for title, rows in {
            "Notes": [["Made for the pilot"], ["Ask before changing it"]],
            "Final": [["item", "n"], ["blik", 1]],
            "Old": [["item", "n"], ["a", "b"], ["bnik", 2]],
        }.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    table = read_table(packed.getvalue(), "f", HEADINGS)
    assert table.cells("item") == ["blik"] and "other sheets are Notes, Old" in table.description
    assert read_table(packed.getvalue(), "f", HEADINGS, Layout("old", 2)).cells("a") == ["bnik"]
    with pytest.raises(UserError, match="Its sheets are: Notes, Final, Old"):
        read_table(packed.getvalue(), "f", HEADINGS, Layout("New"))


@pytest.mark.parametrize("first", ["Blick", "Thrishal", "blick"])
def test_the_first_word_of_a_list_is_kept_whatever_its_case(first):
    text = f"{first}\nbnick\nplom\ntras\n"
    for table in (table_in(text), items_table(text.encode(), "f")):
        assert [row.cells[0] for row in table.rows] == text.split()
        assert bool(describe_reading(table, {})) == first.istitle()


@pytest.mark.parametrize("heading", ["Wörter", "Mots", "Pseudoparole", "Targets", "TESTWORDS"])
def test_a_heading_over_a_list_is_no_item(heading):
    assert table_in(f"{heading}\nbnick\nplom\ntras\n").columns == [heading]
