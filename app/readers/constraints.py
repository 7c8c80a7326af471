"""Constraints for the learner: one a line, or a table with the column `constraint`."""

import re

from wordlikeness.design.definition import nfc
from wordlikeness.readers.cells import decode_text, is_workbook
from wordlikeness.readers.table import read_table


def read_constraints(data: bytes, name: str) -> list[str]:
    """A plain list is not split at commas, since they stand between features."""
    text = "" if is_workbook(data) else nfc(decode_text(data, name))
    if text and not re.search(r"(?im)(^|[\t,;])\W?constraints?\W*([\t,;]|$)", text[:5000]):
        # The UCLA learner writes a tier and a weight after a tab.
        return [line.strip().partition("\t")[0] for line in text.splitlines() if line.strip()]
    table = read_table(data, name, {"constraint": ("constraint", "constraints")})
    return [nfc(cell) for cell in table.cells(table.column("constraint", "constraints")) if cell]
