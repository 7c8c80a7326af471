"""The last row and column in use in a workbook's XML. Loading a sheet takes memory for them all."""

import re


def xlsx_extent(xml: bytes) -> tuple[int, int]:
    rows = columns = 0
    for cell in re.finditer(rb'c(?: [^<>]{0,99}?)? r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>', xml):
        column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(cell[1])))
        rows, columns = max(rows, int(cell[2])), max(columns, column)
    return rows, columns


def ods_extent(xml: bytes) -> tuple[int, int]:
    """Rows and cells may be repeated. The sheets' used rows are added up."""
    rows = columns = earlier_sheets = row = column = 0
    for tag in re.finditer(rb"<table:(table|table-row|(?:covered-)?table-cell)([ /][^<>]*)?>", xml):
        repeated = re.search(rb'-repeated="(\d{1,12})"', tag[0])
        count = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            earlier_sheets, row = rows, 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"office:" in tag[0]:
                rows, columns = earlier_sheets + row, max(columns, column)
    return rows, columns
