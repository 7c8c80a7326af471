"""Responses for a regression, whose response may be any column: a time, say, or yes and no."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from wordlikeness.design.definition import Item
from wordlikeness.design.tasks import TASKS
from wordlikeness.readers.cells import Row
from wordlikeness.readers.numbers import is_missing, is_number, strip_label
from wordlikeness.readers.responses import Reading, Responses, guess_columns, read_responses
from wordlikeness.readers.tools.base import ResultsTable

TWO_ANSWERS = ("correct", "chosen")


def read_with_response(
    table: ResultsTable,
    items: Sequence[Item],
    reading: Reading,
    names: Sequence[str],
    predictors: Collection[str],
    is_logistic: bool,
) -> Responses:
    """`names` are the columns of the response, and `predictors` the formula's others.

    With no names, the response is the rating, or else a column of two answers. It is read as
    ratings are, so that its blanks and missing codes are found, and then given its name.
    """
    task, guessed = guess_columns(table, items)
    if not names and (is_logistic or "rating" not in guessed):
        names = [name for name in TWO_ANSWERS if table.find(name)]
    name = next(iter(names), "rating")
    heading = table.find(name) or (guessed.get("rating") if name == "rating" else None)
    if TASKS[task].measure == "pair" or heading is None:
        return read_responses(table, items, reading)
    reading = replace(reading, columns={**reading.columns, "rating": heading})
    given = [cell for cell in table.cells(heading) if not is_missing(cell)]
    has_numbers = 2 * sum(is_number(strip_label(cell)) for cell in given) >= len(given)
    if not has_numbers and (names or is_logistic):
        read = read_labels(table, items, reading, heading, {cell: cell for cell in given})
    else:
        read = read_responses(table, items, reading)
    # The reader keeps these names for its own columns, and so has renamed the file's.
    own = {f"{column}_original": column for column in [*names[1:], *predictors]}
    freed = {old: new for old, new in own.items() if new in ("rating", "chosen") and new != name}
    source = read.source.replace("rating from", f"{name} from")
    return replace(read, frame=read.frame.rename(columns={"rating": name, **freed}), source=source)


def read_labels(
    table: ResultsTable,
    items: Sequence[Item],
    reading: Reading,
    heading: str,
    labels: Mapping[str, str],
) -> Responses:
    """Responses whose `rating` is the label of the cell under `heading`. No label, no answer."""
    numbers = {label: n for n, label in enumerate(dict.fromkeys(labels.values()))}
    codes = {cell: str(numbers[label]) for cell, label in labels.items()}
    place = table.columns.index(heading)
    rows = [
        Row(r.number, [*r.cells[:place], codes.get(r.cells[place], ""), *r.cells[place + 1 :]])
        for r in table.rows
    ]
    columns = {role: name for role, name in reading.columns.items() if role != "chosen"}
    as_numbers = replace(reading, columns=columns | {"rating": heading}, missing=(), scale_start=0)
    read = read_responses(replace(table, rows=rows, index_column=""), items, as_numbers)
    labelled = read.frame["rating"].map(dict(enumerate(numbers)))
    return replace(read, frame=read.frame.assign(rating=labelled))
