import io

from docx import Document

from tests.actors import rows_of, upload
from tests.needs import on_sqlite


@on_sqlite
def test_a_table_in_word_has_the_numbers_of_its_csv(researcher, command):
    command("study", "create", "trial", "--from", "daland2011-likert")
    command("study", "simulate", "trial")
    word = researcher.get("/admin/studies/trial/scores?by=attestedness").follow("Word").response
    assert "trial-simulated-scores.docx" in word.headers["Content-Disposition"]
    cells = [[c.text for c in row.cells] for row in Document(io.BytesIO(word.data)).tables[0].rows]
    rows = rows_of(researcher.get("/admin/studies/trial/scores.csv?by=attestedness").response.text)
    assert [row[:3] for row in cells[1:-1]] == [
        [row["level"], row["n"], f"{float(row['score']):.2f}"] for row in rows
    ]
    assert b"overall & 96" in researcher.get("/admin/studies/trial/reliability.tex").response.data


@on_sqlite
def test_tiny_predictions_keep_their_digits_and_the_audit_comes_in_word(researcher, command):
    command("study", "create", "trial", "--from", "daland2011-likert")
    own = "item,mine\nbleegiff,1.234e-12\nblezzig,0.5\nbreppid,70\n"
    researcher.get("/admin/studies/trial/predictions")
    button = researcher.page.select_one("form:has([name=outside]) button").text.strip()
    researcher.press(button, outside=upload(own))
    latex = researcher.get("/admin/studies/trial/predictions.tex").response.text
    assert r"bleegiff & 1.23e$-$12 \\" in latex
    word = researcher.get("/admin/studies/trial/audit").follow("Word").response.data
    assert len(Document(io.BytesIO(word)).tables[0].rows) == 1 + 96
