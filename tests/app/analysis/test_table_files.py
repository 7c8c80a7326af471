import io

import numpy as np
import pandas as pd
import pytest
from docx import Document

from wordlikeness import UserError
from wordlikeness.analysis.comparison import Comparison
from wordlikeness.analysis.table_files import write_table

TABLE = pd.DataFrame(
    {
        "term": ["<w:t>&pʰa\x01", "nan"],
        "n": [3, 0],
        "estimate": [-0.00412, np.nan],
        "r": [-0.001, 0.456],
        "p": [1e-5, 0.5],
    }
)


def read_word(content):
    document = Document(io.BytesIO(content))
    rows = [[cell.text for cell in row.cells] for row in document.tables[0].rows]
    return rows, [paragraph.text for paragraph in document.paragraphs]


def test_word_has_the_rounded_table_between_its_caption_and_note():
    rows, paragraphs = read_word(write_table(TABLE, "docx", "A & B", note="So it was."))
    assert rows == [
        ["Term", "n", "Estimate", "r", "p"],
        ["<w:t>&pʰa ", "3", "−0.0041", "0.00", "<0.001"],
        ["nan", "0", "–", "0.46", "0.500"],
    ]
    assert paragraphs == ["A & B", "So it was."]


def test_a_paper_gets_headings_and_a_users_column_keeps_its_name():
    table = pd.DataFrame(columns=["my_class", "se", "low", "z_high", "share_no", "bigram:syl"])
    headings = ["my_class", "SE", "95% CI, lower", "Mean z-score: 95% CI, upper", "Share of no"]
    assert read_word(write_table(table, "docx"))[0] == [[*headings, "bigram:syl"]]
    assert rb"my\_class & SE & 95\% CI, lower \\" in write_table(table.iloc[:, :3], "tex")
    assert write_table(table, "csv").startswith(b"my_class,se,low,")


def test_a_subset_is_not_taken_for_the_figure_of_its_name():
    """A correlation of −0.3 among the items with the onset p is no p-value below 0.001."""
    table = pd.DataFrame({"model": "gnm", "subset": ["p", "low"], "r": [-0.3, 0.012]})
    wide = Comparison(table, {"p": "", "low": ""}, [], np.zeros(2, bool), "item").pivot()
    rows = [["Model", "p", "low"], ["gnm", "−0.30", "0.01"]]
    assert read_word(write_table(wide, "docx"))[0] == rows
    assert rb"gnm & $-0.30$ & $0.01$" in write_table(wide, "tex")


def test_latex_keeps_a_small_estimate_and_csv_rounds_nothing():
    assert b"& 3 & $-0.0041$ & $0.00$ & $<0.001$" in write_table(TABLE, "tex")
    assert write_table(TABLE, "tex", note="95% sure").endswith(b"\n\n95\\% sure\n")
    assert write_table(TABLE, "csv").endswith(b",3,-0.00412,-0.001,1e-05\nnan,0,,0.456,0.5\n")


def test_every_format_says_inside_the_table_that_it_is_simulated():
    assert read_word(write_table(TABLE, "docx", simulated=True))[0][-1][0] == "Simulated data"
    assert b"Simulated data" in write_table(TABLE, "tex", simulated=True)
    assert write_table(TABLE, "csv", simulated=True).count(b",yes\n") == 2


def test_an_empty_table_is_its_head_and_another_format_is_refused():
    assert read_word(write_table(TABLE[:0], "docx"))[0] == [["Term", "n", "Estimate", "r", "p"]]
    with pytest.raises(UserError, match=r"not as \.odt"):
        write_table(TABLE, "odt")


@pytest.mark.parametrize("rows", [2, 50])
def test_a_table_too_wide_for_the_page_has_stacked_headings(rows):
    names = ["score", "low", "high", "z", "z_low", "z_high"]
    table = pd.DataFrame(1.5, index=range(rows), columns=names)
    wide, narrow = (write_table(own, "tex").decode() for own in (table, table[names[:3]]))
    assert r"{@{}r@{}}Mean\\z-score:\\95\% CI,\\upper\end{tabular}" in wide
    assert r"\footnotesize" in wide and r"\footnotesize" not in narrow
