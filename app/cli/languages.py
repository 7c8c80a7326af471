"""`wordlikeness languages`."""

import click

from wordlikeness.api.languages import language_rows
from wordlikeness.cli.streams import print_csv


@click.command()
def languages() -> None:
    """List the languages that --language takes, with their sources and licences."""
    print_csv(*language_rows())
