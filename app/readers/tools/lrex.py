"""In L-Rex, `item` numbers a set whose members are its conditions. The stimulus is `content`."""

from wordlikeness.readers.table import Table
from wordlikeness.readers.tools.base import ResultsTable, RowGroup, build_table, split_into_records

_PARTS_OF_A_STIMULUS = ("materials", "item", "condition")


def recognises(table: Table) -> bool:
    return all(map(table.find, _PARTS_OF_A_STIMULUS))


def read(table: Table) -> ResultsTable:
    records = split_into_records(table)
    parts = [table.column(part) for part in _PARTS_OF_A_STIMULUS]
    content = table.find("content") or "content"
    for _, cells in records:
        cells[content] = cells.get(content) or "-".join(cells[part] for part in parts)
    test = table.find("is_test_trial")
    return build_table(
        table.name,
        records,
        tool="lrex",
        first_choices={"item": ["content"], "rating": ["rating1"]},
        not_trials=[RowGroup(test, yes) for yes in ("yes", "True", "TRUE") if test],
    )
