"""`wordlikeness regress`: a mixed-effects regression of responses on the items' attributes."""

from typing import Any, get_args

import click

from wordlikeness.analysis.regression.specification import Method
from wordlikeness.analysis.regression.tables import TABLES
from wordlikeness.api import regression
from wordlikeness.api.regression import split_list
from wordlikeness.cli.streams import FILE, as_lists, assignments, print_frame


@click.command()
@click.argument("responses", type=FILE)
@click.option("--items", type=FILE, required=True, help="Items and attributes.")
@click.option("--participants", type=FILE, help="Background answers.")
@click.option("--formula", metavar="FORMULA", help="The whole model, as lme4 writes it.")
@click.option("--fixed", metavar="FORMULA", help="Or the predictors alone, with + * : as in R.")
@click.option(
    "--random",
    metavar="A,B,C",
    help="Random intercepts. Default: the intercepts and slopes that the design calls for.",
)
@click.option("--slope", multiple=True, metavar="GROUP=TERMS", help="Uncorrelated random slopes.")
@click.option("--order", multiple=True, metavar="COLUMN=A,B,C", help="Levels, lowest first.")
@click.option("--factor", multiple=True, metavar="COLUMN[=A,B,C]", help="Make it a factor.")
@click.option(
    "--sum-coded", multiple=True, metavar="COLUMN[=A,B,C]", help="Levels against their mean."
)
@click.option("--safeguards", is_flag=True, help="With --random: treat terms as the default does.")
@click.option(
    "--only", multiple=True, callback=as_lists, metavar="COLUMN=VALUE", help="Use only this subset."
)
@click.option("--method", type=click.Choice(get_args(Method)), help="Default: by the response.")
@click.option("--missing", metavar="CODES", help="Codes for no answer, such as 999,-99, or none.")
@click.option("--means", multiple=True, metavar="A|B", help="Estimated means of A, within B.")
@click.option("--against", metavar="FORMULA", help="A second model to compare it with.")
@click.option("--table", type=click.Choice(list(TABLES)), help="The table to print.")
def regress(
    slope: tuple[str, ...],
    order: tuple[str, ...],
    factor: tuple[str, ...],
    sum_coded: tuple[str, ...],
    **options: Any,
) -> None:
    """Fit a regression with crossed random effects."""
    table = regression.regress(
        slope=assignments("--slope", slope),
        order={name: split_list(levels) for name, levels in assignments("--order", order)},
        factor=_read_levels(factor),
        sum_coded=_read_levels(sum_coded),
        **options,
    )
    print_frame(table)


def _read_levels(options: tuple[str, ...]) -> dict[str, list[str]]:
    parts = [text.partition("=") for text in options]
    return {name.strip(" `"): split_list(levels) for name, _, levels in parts}
