"""`wordlikeness stimuli`."""

from typing import Any

import click

from wordlikeness.api import stimuli as workshop
from wordlikeness.cli.options import reading_options
from wordlikeness.cli.streams import FILE, print_csv, print_frame
from wordlikeness.stimuli.templates import COUNT, SEED

sonority_option = click.option(
    "--sonority",
    default=workshop.SONORITY,
    show_default=True,
    help="paper, liquids, fine, or segments in steps, as in 'P T K < M N < L'.",
)


@click.group()
def stimuli() -> None:
    """Audit items against a lexicon, or construct them."""


@stimuli.command()
@click.argument("items", type=FILE)
@sonority_option
@reading_options
def audit(**options: Any) -> None:
    """Print each item's neighbours, embedded words, onset count, sonority rise and flags."""
    rows, _ = workshop.audit_rows(**options)
    print_csv(*rows)


@stimuli.command()
@click.argument("onsets", type=FILE, required=False)
@click.argument("tails", type=FILE, required=False)
@click.option(
    "--each", default=workshop.EACH, show_default=True, help="How many tails each onset gets."
)
@click.option("--template", metavar="CVCVC", help="In place of onsets and tails.")
@click.option("--count", default=COUNT, show_default=True, help="Items from the template.")
@click.option("--seed", default=SEED, show_default=True, help="Another gives other such items.")
@click.option("--drop", multiple=True, metavar="ITEM", help="Never choose it. Repeatable.")
@sonority_option
@reading_options
def construct(**options: Any) -> None:
    """Print a balanced set of items, from onsets and tails or from a template."""
    print_frame(workshop.construct(**options))
