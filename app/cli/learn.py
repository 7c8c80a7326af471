"""`wordlikeness learn`."""

from typing import Any

import click

from wordlikeness.api.learning import SIZE, learn_rows
from wordlikeness.cli.options import reading_options, tier_option
from wordlikeness.cli.streams import FILE, print_csv
from wordlikeness.models.families.learner.settings import GENERALITIES, Settings


@click.command()
@click.option("--size", default=SIZE, show_default=True, help="How many constraints to learn.")
@click.option("--longest", default=3, show_default=True, help="The most classes in a constraint.")
@click.option(
    "--accuracy",
    default=",".join(map(str, Settings.accuracy)),
    show_default=True,
    help="The thresholds for O/E, in turn.",
)
@click.option("--complements", is_flag=True, help="Allow one complement class in a constraint.")
@click.option("--variance", default=1.0, show_default=True, help="Of the prior on each weight.")
@click.option("--generality", default=Settings.generality, type=click.Choice(GENERALITIES))
@click.option("--unsyllabified", is_flag=True, help="Do not tell codas from onsets.")
@click.option("--constraints", type=FILE, help="Fit only the weights of these.")
@tier_option
@click.option("--find-tiers", is_flag=True, help="Learn on tiers found in the lexicon too.")
@click.option("--items", type=FILE, help="Print their violations, not the grammar.")
@reading_options
def learn(**options: Any) -> None:
    """Run the Phonotactic Learner, and print its grammar."""
    rows, _ = learn_rows(**options)
    print_csv(*rows)
