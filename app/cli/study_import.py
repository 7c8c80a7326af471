"""`wordlikeness study import`: a study of responses that were collected elsewhere."""

from pathlib import Path

import click

from wordlikeness.accounts import first_researcher, known_researcher
from wordlikeness.cli.database import open_session
from wordlikeness.cli.streams import FILE, assignments, say
from wordlikeness.readers.table import Layout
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
@click.option("--only", multiple=True, metavar="COLUMN=VALUE", help="Keep only these rows.")
@click.option("--all-rows", is_flag=True, help="Leave out no row by a guess.")
@click.option("--missing", metavar="CODES", help="Codes for no answer, such as 999,-99, or none.")
@click.option(
    "--scale-start", type=click.FloatRange(-1000, 1000), help="What a recorded 0 stands for."
)
@click.option("--private", multiple=True, metavar="COLUMN", help="Keep it out of all results.")
@click.option("--public", multiple=True, metavar="COLUMN", help="Publish it after all.")
@click.option("--title", help="By default, the file's name.")
@click.option("--owner", help="A researcher's name. By default, the first account.")
def import_study(
    slug: str,
    file: Path,
    items_file: Path | None,
    tool: str | None,
    sheet: str | None,
    header_row: int | None,
    left_answer: str,
    only: tuple[str, ...],
    all_rows: bool,
    missing: str | None,
    scale_start: float | None,
    private: tuple[str, ...],
    public: tuple[str, ...],
    title: str | None,
    owner: str | None,
    **columns: str | None,
) -> None:
    """Make a study of the responses in FILE. What no option says is guessed, and reported."""
    # These load pandas, which most subcommands of `study` do without.
    from wordlikeness.readers.items import items_table, read_items
    from wordlikeness.readers.missing_codes import parse_missing_codes
    from wordlikeness.readers.responses import Reading, read_responses, responses_table
    from wordlikeness.studies.importing import import_responses
    from wordlikeness.studies.uploaded import UploadedData

    kept: dict[str, list[str]] = {}
    for column, value in assignments("--only", only):
        kept.setdefault(column, []).append(value)
    reading = Reading(
        {role: column for role, column in columns.items() if column},
        only=kept,
        left_out=() if all_rows else None,
        missing=parse_missing_codes(missing),
        scale_start=scale_start,
        left_answer=left_answer,
    )
    items = read_items(items_table(items_file.read_bytes(), items_file.name)) if items_file else []
    table = responses_table(file.read_bytes(), file.name, Layout(sheet, header_row), tool)
    if table.layout.header is not None:
        say(table.description)
    responses = read_responses(table, items, reading)

    session = open_session()
    researcher = known_researcher(session, owner) if owner else first_researcher(session)
    privacy = dict.fromkeys(public, False) | dict.fromkeys(private, True)
    study = import_responses(session, researcher, title or file.stem, responses, privacy, slug)
    for line in (responses.source, *responses.notes, *UploadedData(study).describe_columns()):
        say(line)
    say(f"Created {slug}: {responses.summary}")
