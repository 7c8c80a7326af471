"""`wordlikeness regress`: a mixed-effects regression of responses on the items' attributes."""

from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from wordlikeness.analysis.regression.specification import Method, Result, Slope, Specification
from wordlikeness.cli.streams import FILE, assignments, print_csv, say
from wordlikeness.models.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("term", "estimate", "se", "statistic", "p", "df", "low", "high")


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
    from wordlikeness.analysis.regression import analysis
    from wordlikeness.analysis.regression.defaults import default_method
    from wordlikeness.analysis.regression.formula import parse

    mentioned = [*parse(fixed).variables, *_listed(random or "")]
    mentioned += [text.partition("=")[0].strip() for text in (*only, *slope)]
    responses, items, people = _read(responses_file, items_file, people_file, missing, mentioned)

    levels = {name: _listed(values) for name, values in assignments("--order", order)}
    factors = {
        name.strip().strip("`"): _listed(values)
        for name, _, values in (text.partition("=") for text in factor)
    }
    if stray := [name for name in levels | factors if name not in parse(fixed).variables]:
        raise UserError(f"Levels are given for “{stray[0]}”, which is not in the formula.")
    subset: dict[str, tuple[str, ...]] = {}
    for name, value in assignments("--only", only):
        subset[name] = (*subset.get(name, ()), value)
    slopes = tuple(Slope(group=group, term=term) for group, term in assignments("--slope", slope))
    spec = Specification(
        method=method or default_method(responses),
        fixed=fixed,
        random=None if random is None else _listed(random),
        slopes=slopes,
        safeguards=safeguards,
        factors=factors,
        levels=levels,
        subset=subset,
    )
    _print(analysis.regress(responses, items, spec, people))


def _read(
    responses_file: Path,
    items_file: Path,
    people_file: Path | None,
    missing: str | None,
    mentioned: list[str],
) -> tuple["pd.DataFrame", "pd.DataFrame", "pd.DataFrame | None"]:
    """Columns are named as the options spell them, whatever their letter case in the files."""
    import pandas as pd

    from wordlikeness.readers.items import items_frame, items_table, read_items
    from wordlikeness.readers.missing_codes import parse_missing_codes
    from wordlikeness.readers.responses import Reading, read_responses, responses_table
    from wordlikeness.readers.table import folded, read_table

    def respelled(frame: pd.DataFrame) -> pd.DataFrame:
        wanted = {folded(name): name for name in mentioned if name not in frame}
        fixed = ("item", "participant", *mentioned)
        return frame.rename(columns=lambda c: c if c in fixed else wanted.get(folded(c), c))

    items = read_items(items_table(items_file.read_bytes(), items_file.name))
    responses = read_responses(
        responses_table(responses_file.read_bytes(), responses_file.name),
        items,
        Reading(missing=parse_missing_codes(missing)),
    )
    for note in (responses.source, *responses.notes):
        say(note)
    people = responses.participants
    if people_file:
        table = read_table(people_file.read_bytes(), people_file.name, {"": ["participant"]})
        given = pd.DataFrame([row.cells for row in table.rows], columns=table.columns)
        given = respelled(given.rename(columns={table.column("participant"): "participant"}))
        people = given.merge(people, "outer", "participant", suffixes=("", " in the responses"))
    return respelled(responses.frame), respelled(items_frame(responses.items)), respelled(people)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(part.strip().strip("`") for part in text.split(",") if part.strip())


def _print(result: Result) -> None:
    if not result.coefficients:
        raise UserError(" ".join(result.notes))
    print_csv(COLUMNS, ([getattr(row, name) for name in COLUMNS] for row in result.coefficients))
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
