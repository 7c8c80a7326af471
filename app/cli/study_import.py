"""`wordlikeness study import`: a study of responses that were collected elsewhere."""

from pathlib import Path
from typing import Any

import click

from wordlikeness.cli.database import find_owner, open_session, owner_option
from wordlikeness.cli.streams import FILE, as_lists, say
from wordlikeness.readers.tools.detection import TOOLS


@click.command("import")
@click.argument("slug")
@click.argument("file", type=FILE)
@click.option("--items", "items_file", type=FILE, help="Transcriptions and attributes.")
@click.option("--tool", type=click.Choice(list(TOOLS)), help="What wrote the file.")
@click.option("--sheet", help="A workbook's sheet: its title or number.")
@click.option("--header-row", type=click.IntRange(min=0), help="Its number, or 0 for none.")
@click.option("--participant", metavar="COLUMN", help="Who answered.")
@click.option("--item", metavar="COLUMN", help="What was rated.")
@click.option("--rating", metavar="COLUMN", help="The rating.")
@click.option("--left", metavar="COLUMN", help="The left item of a pair.")
@click.option("--right", metavar="COLUMN", help="The right item of a pair.")
@click.option("--chosen", metavar="COLUMN", help="The choice.")
@click.option("--left-answer", default="", metavar="CODE", help="The choice that means left.")
@click.option(
    "--only", multiple=True, callback=as_lists, metavar="COLUMN=VALUE", help="Keep only these rows."
)
@click.option("--all-rows", is_flag=True, help="Leave out no row by a guess.")
@click.option("--missing", metavar="CODES", help="Codes for no answer, such as 999,-99, or none.")
@click.option(
    "--scale-start", type=click.FloatRange(-1000, 1000), help="What a recorded 0 stands for."
)
@click.option("--private", multiple=True, metavar="COLUMN", help="Keep it out of all results.")
@click.option("--public", multiple=True, metavar="COLUMN", help="Publish it after all.")
@click.option("--title", help="By default, the file's name.")
@owner_option
def import_study(
    slug: str,
    file: Path,
    items_file: Path | None,
    private: tuple[str, ...],
    public: tuple[str, ...],
    title: str | None,
    owner: str | None,
    **reading: Any,
) -> None:
    """Make a study of the responses in FILE. What no option says is guessed, and reported."""
    # These load pandas, which most subcommands of `study` do without.
    from wordlikeness.api.responses import read_given_responses
    from wordlikeness.studies.importing import import_responses
    from wordlikeness.studies.uploaded import UploadedData

    responses = read_given_responses(file, items_file, to_store=True, **reading)
    session = open_session()
    researcher = find_owner(session, owner)
    privacy = dict.fromkeys(public, False) | dict.fromkeys(private, True)
    title = title or click.format_filename(file.stem)
    study = import_responses(session, researcher, title, responses, privacy, slug)
    say(*UploadedData(study).describe_columns())
    say(f"Created {slug}: {responses.summary}")
