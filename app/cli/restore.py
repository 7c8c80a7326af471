"""`wordlikeness restore`."""

from pathlib import Path

import click

from wordlikeness.api.progress import progress_line
from wordlikeness.cli.database import open_session
from wordlikeness.cli.streams import FILE, say
from wordlikeness.settings import Settings
from wordlikeness.studies.removals import restore_backup


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Replace a database that is in use, keeping a copy.")
def restore(file: Path, replace: bool) -> None:
    """Fill the database from a backup. Stop the server first, or use its dashboard."""
    with progress_line("Restoring the backup"):
        say(restore_backup(open_session(), file, replace, Settings.from_environment().data_folder))
