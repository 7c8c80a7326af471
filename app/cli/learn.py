"""`wordlikeness learn`."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.cli.model_options import progress_line
from wordlikeness.cli.reading import Reader, reading_options
from wordlikeness.cli.streams import FILE, print_csv, say
from wordlikeness.models.families.learner.model import PhonotacticLearner
from wordlikeness.models.families.learner.settings import GENERALITIES, Settings, parse_accuracy
from wordlikeness.readers.constraints import read_constraints


@click.command()
@click.option("--size", default=100, show_default=True, help="How many constraints to learn.")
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
@click.option("--items", "items_file", type=FILE, help="Print their violations, not the grammar.")
@reading_options
def learn(
    size: int,
    longest: int,
    accuracy: str,
    complements: bool,
    variance: float,
    generality: str,
    unsyllabified: bool,
    constraints: Path | None,
    items_file: Path | None,
    **options: Any,
) -> None:
    """Run the Phonotactic Learner, and print its grammar."""
    reader = Reader(**options)
    language = reader.language
    listed, words = reader.read(items_file) if items_file else (None, [])
    if not (unsyllabified or language.has_vowels):
        say("The lexicon has no vowels, so it is not syllabified.")
    given = read_constraints(constraints.read_bytes(), constraints.name) if constraints else []
    learner = PhonotacticLearner(
        syllabified=language.has_vowels and not unsyllabified,
        constraints=given,
        size=size,
        longest=longest,
        accuracy=parse_accuracy(accuracy),
        complements=complements,
        variance=variance,
        generality=generality,
    )
    with progress_line() as progress:
        grammar = learner.fit(language, progress).grammar
    if not given and (found := len(grammar.constraints)) < size:
        say(f"The learner stopped at {found} constraints: no other was accurate enough.")
    names = [item.name for item in listed.items] if listed else []
    table = grammar.violation_table(names, words) if names else grammar.table()
    print_csv(table.columns, table.rows)
