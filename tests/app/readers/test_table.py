import datetime
import io
import math
import zipfile

import pytest

from tests.samples import workbook
from wordlikeness.models.errors import UserError
from wordlikeness.readers import cells
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.readers.table import read_table
from wordlikeness.readers.words import read_word_list

CLEAN = "item,transcription,rise\nblick,B L IH1 K,2.5\nNA,N AA1,-1\nıslık,IH1 S,0\n"
ROWS = [["item", "transcription", "rise"], ["blick", "B L IH1 K", 2.5], ["NA", "N AA1", -1]]
ROWS += [["ıslık", "IH1 S", 0]]


def items(content):
    return read_items(items_table(content if isinstance(content, bytes) else content.encode(), "f"))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ";").replace("2.5", "2,5").replace("-1", "−1"),
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        "My items, second version\n\n" + CLEAN,
        "Pilot,,\nsaved on Monday,,\n" + CLEAN,
        CLEAN.replace("item,transcription,rise", "Item,TRANSCRIPTION,Rise"),
        CLEAN.replace("item,transcription", "Nonword,IPA"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "\n".join('"' + line.replace(",", '" , "') + '"' for line in CLEAN.splitlines()),
        CLEAN.replace("NA,", "item,transcription,rise\nNA,"),
        "```csv\n" + CLEAN.replace("B L", "B\xa0L") + "```\n",
        workbook(ROWS),
        workbook([["Items"], [], *([None, *row] for row in ROWS)]),
    ],
    ids=range(18),
)
def test_the_usual_ways_of_saving_change_nothing(saved):
    assert [(i.name, i.transcription, i.attributes) for i in items(saved)] == [
        ("blick", "B L IH1 K", {"rise": "2.5"}),
        ("NA", "N AA1", {"rise": "-1"}),
        ("ıslık", "IH1 S", {"rise": "0"}),
    ]


@pytest.mark.parametrize(
    ("saved", "causes"),
    [
        (CLEAN.encode("cp1254"), ["not UTF-8", "CSV UTF-8"]),
        (CLEAN.encode("utf-16"), ["not UTF-8"]),
        ("item\nabc\n".encode("utf-16-le"), ["not UTF-8"]),
        ("\n,,\n", ["is empty"]),
        ("item,rise\n", ["no rows below"]),
        ("item,a,a\nx,1,2\n", ["more than one column “a”"]),
        ("item,rise\na,1\nb,2,5\n", ["Row 3", "decimal comma"]),
        ('item,rise\n"a,1\nb,2\n', ["row 2", "quotation mark"]),
        ("item,x\né,1\n,2\ne\u0301,3\n", ["Row 3, column “item”", "Row 4", "already in row 2"]),
        (f"item\n{'a' * 201}\n", ["at most 200"]),
        (workbook([["item"], [datetime.date(2020, 3, 1)], [True]]), ["Row 2", "Row 3", "a date"]),
        (CLEAN + "Total,,1.5\n", ["row 5", "looks like a total"]),
        (b"PK\x03\x04 and no more", ["damaged"]),
    ],
    ids=range(13),
)
def test_a_file_that_cannot_be_read_gets_its_causes(saved, causes):
    with pytest.raises(UserError) as refusal:
        items(saved)
    assert all(cause in str(refusal.value) for cause in causes), refusal.value


def test_stimuli_are_never_altered():
    names = [
        "nan",
        "null",
        "TRUE",
        "-ossip",
        "pʰa",
        "I",
        "ı",
        "e\u0301",
        "<b>",
        "007",
        "word",
        '"a',
    ]
    assert [item.name for item in items("\n".join(["item\tn", *names]))] == names


def test_a_word_called_name_is_no_header():
    words = read_word_list(b"blick\nname\nbnick\n", "f").items
    assert [item.name for item in words] == ["blick", "name", "bnick"]


@pytest.mark.parametrize(
    ("column", "separator", "expected"),
    [
        (["1.234", "5"], "\t", [1.234, 5]),
        (["1,5", "1,234"], ";", [1.5, 1.234]),
        (["1.234,5", "2.000"], ";", [1234.5, 2000]),
        (["1,234", "0.5"], "\t", [1234, 0.5]),
        (["1 234", "−2e-3", ".5"], "\t", [1234, -0.002, 0.5]),
        (["NA", "", "1"], "\t", [math.nan, math.nan, 1]),
        (["1,234", "5"], "\t", "could be 1234 or 1.234"),
        (["1.234", "5"], ";", "could be 1.234 or 1234"),
        (["1", "high", "1e999"], "\t", "Row 3.*high.*\nRow 4"),
        (["1.5", "2,5"], "\t", [1.5, 2.5]),
    ],
)
def test_the_column_decides_what_a_comma_means(column, separator, expected):
    table = read_table("\n".join(f"x{separator}{cell}" for cell in ["n", *column]).encode(), "f")
    if isinstance(expected, str):
        with pytest.raises(UserError, match=expected):
            table.numbers("n")
    else:
        assert table.numbers("n") == pytest.approx(expected, nan_ok=True)


def open_document(rows, columns):
    """A heading, a block of ones, and the blank rows with which LibreOffice fills a sheet."""
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    cell = '<table:table-cell table:number-columns-repeated="{}" {}/>'.format
    body = row(1, cell(1, 'office:value-type="string" office:string-value="item"'))
    body += row(
        rows, cell(columns, 'office:value-type="float" office:value="1"') + cell(16_000, "")
    )
    body += row(1_000_000, cell(16_384, ""))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{body}</table:table>')
    return packed.getvalue()


def test_files_past_a_limit_are_refused_before_they_are_unpacked(monkeypatch):
    far_off = workbook([["item"], *[[]] * 99_999, [None] * 999 + ["x"]])
    many = "item\n" + "".join(f"w{n}\n" for n in range(20_001))
    for content, limit in [
        (far_off, "20,000,000 cells"),
        (b"a\n" * 1_100_001, "1,100,000 rows"),
        (b"a," * 1001, "1,000 columns"),
        (many, "limit is 20,000"),
    ]:
        with pytest.raises(UserError, match=limit):
            items(content)
    with pytest.raises(UserError, match="20,000,000 cells"):
        items(open_document(1_000_000, 90))
    assert read_table(open_document(2, 1), "f").cells("item") == ["1", "1"]
    monkeypatch.setattr(cells, "MAX_UNPACKED_BYTES", 10**6)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(10**6 + 1))
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        items(packed.getvalue())
