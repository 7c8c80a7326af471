"""`wordlikeness regress`: a mixed-effects regression of responses on the items' attributes."""

from pathlib import Path
from typing import get_args

import click
import pandas as pd

from wordlikeness.analysis.regression.regress import coefficient_table
from wordlikeness.analysis.regression.regress import regress as regress_frames
from wordlikeness.analysis.regression.specification import Method, Result
from wordlikeness.cli.streams import FILE, assignments, print_csv, say
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import items_frame, items_table, read_items
from wordlikeness.readers.missing_codes import parse_missing_codes
from wordlikeness.readers.responses import Reading, read_responses, responses_table
from wordlikeness.readers.table import read_table


@click.command()
@click.argument("responses_file", metavar="RESPONSES", type=FILE)
@click.option("--items", "items_file", type=FILE, required=True, help="Items and attributes.")
@click.option("--participants", "people_file", type=FILE, help="Background answers.")
@click.option("--fixed", required=True, metavar="FORMULA", help="Predictors, with + * : as in R.")
@click.option(
    "--random",
    metavar="A,B,C",
    help="Random intercepts. Default: the intercepts and slopes that the design calls for.",
)
@click.option("--slope", multiple=True, metavar="GROUP=TERMS", help="Uncorrelated random slopes.")
@click.option("--order", multiple=True, metavar="COLUMN=A,B,C", help="Levels, lowest first.")
@click.option("--factor", multiple=True, metavar="COLUMN[=A,B,C]", help="Make it a factor.")
@click.option("--safeguards", is_flag=True, help="With --random: treat terms as the default does.")
@click.option("--only", multiple=True, metavar="COLUMN=VALUE", help="Use only this subset.")
@click.option("--method", type=click.Choice(get_args(Method)), help="Default: linear or paired.")
@click.option("--missing", metavar="CODES", help="Codes for no answer, such as 999,-99, or none.")
def regress(
    responses_file: Path,
    items_file: Path,
    people_file: Path | None,
    fixed: str,
    random: str | None,
    slope: tuple[str, ...],
    order: tuple[str, ...],
    factor: tuple[str, ...],
    safeguards: bool,
    only: tuple[str, ...],
    method: Method | None,
    missing: str | None,
) -> None:
    """Fit a regression with crossed random effects."""
    responses = read_responses(
        responses_table(responses_file.read_bytes(), responses_file.name),
        read_items(items_table(items_file.read_bytes(), items_file.name)),
        Reading(missing=parse_missing_codes(missing)),
    )
    for note in (responses.source, *responses.notes):
        say(note)
    people = responses.participants
    if people_file:
        given = _read_participants(people_file)
        people = given.merge(people, "outer", "participant", suffixes=("", " in the responses"))
    kept = assignments("--only", only)
    factors = [text.partition("=") for text in factor]
    result = regress_frames(
        responses.frame,
        items_frame(responses.items),
        fixed,
        participants=people,
        method=method,
        random=None if random is None else _split_list(random),
        slope=assignments("--slope", slope),
        safeguards=safeguards,
        order={name: _split_list(levels) for name, levels in assignments("--order", order)},
        factor={name.strip(" `"): _split_list(levels) for name, _, levels in factors},
        only={name: [value for column, value in kept if column == name] for name, _ in kept},
    )
    _print_result(result)


def _read_participants(path: Path) -> pd.DataFrame:
    table = read_table(path.read_bytes(), path.name, {"": ["participant"]})
    people = pd.DataFrame([row.cells for row in table.rows], columns=table.columns)
    return people.rename(columns={table.column("participant"): "participant"})


def _split_list(text: str) -> list[str]:
    return [part.strip(" `") for part in text.split(",") if part.strip()]


def _print_result(result: Result) -> None:
    if not result.coefficients:
        raise UserError(" ".join(result.notes))
    table = coefficient_table(result)
    print_csv(table.columns, table.itertuples(index=False))
    counts = result.counts
    say(
        f"Method: {result.specification.method}. Responses: {counts.responses:,}. "
        f"Participants: {counts.participants:,}. Items: {counts.items:,}."
    )
    for line in (result.formula, *result.legend):
        say(line)
    for effect in result.random:
        say(f"SD of {effect.term} by {effect.group}: {effect.sd:.4g}")
    if result.residual_sd is not None:
        say(f"Residual SD: {result.residual_sd:.4g}")
    for line in (*(row.sentence for row in result.coefficients), *result.notes):
        say(line)
