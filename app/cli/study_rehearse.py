"""`wordlikeness study rehearse`."""

from typing import Any

import click

from wordlikeness.cli.streams import as_lists, print_frame


@click.command()
@click.argument("slug")
@click.option("--fixed", required=True, help="The predictors, with + * : as in R.")
@click.option("--effect", required=True, type=float, help="In residual SDs; logits for choices.")
@click.option("--participants", multiple=True, type=int, help="A number to try. Repeatable.")
@click.option("--term", help="The term that has the effect; by default the highest interaction.")
@click.option("--block", help="The block to analyse, if there are several.")
@click.option("--method", help="ordinal, in place of linear, for a Likert scale.")
@click.option("--only", multiple=True, callback=as_lists, help="COLUMN=VALUE: a subset.")
@click.option("--pilot", help="A study whose answers give the variation and the minutes.")
@click.option("--participant-sd", type=float, help="How much people differ, in the effect's unit.")
@click.option("--item-sd", type=float, help="How much items differ.")
@click.option("--cluster-sd", type=float, help="How much onsets, tails or sets differ.")
@click.option("--slope-sd", type=float, help="How much the effect differs among people.")
@click.option("--item-slope-sd", type=float, help="How much it differs among items or clusters.")
@click.option("--baseline", type=float, help="The typical rating, or share of successes.")
@click.option("--residual-sd", type=float, help="The residual SD, in points of the scale.")
@click.option("--minutes", type=float, help="How long one person takes.")
@click.option("--hourly-pay", type=float, help="The pay for an hour; by default 12.")
@click.option("--fee", type=float, help="The recruiter's percentage on top; by default 33.3.")
@click.option("--runs", type=int, help="Simulated studies for each number of people.")
@click.option("--seed", type=int, help="Another seed gives other simulated studies.")
def rehearse(slug: str, **options: Any) -> None:
    """Print the power of each number of participants, from simulated people on the real lists."""
    # Imported here, so that the other subcommands of `study` load no pandas or scipy.
    from wordlikeness.api import rehearsal

    print_frame(rehearsal.rehearse(slug, **options))
