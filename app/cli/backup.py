"""`wordlikeness backup`."""

from pathlib import Path

import click

from wordlikeness.api.progress import progress_line
from wordlikeness.cli.database import open_session
from wordlikeness.cli.streams import say
from wordlikeness.db.backup import back_up


@click.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
def backup(out: Path) -> None:
    """Copy everything to the new file OUT. The server may be running."""
    with progress_line("Copying the database"):
        summary = back_up(open_session().connection().engine, out)
    say(f"Backed up to {out} ({summary}).")
