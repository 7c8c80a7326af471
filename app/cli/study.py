"""`wordlikeness study`."""

from pathlib import Path

import click
from sqlalchemy.orm import Session

from wordlikeness.api.progress import progress_line
from wordlikeness.api.studies import say_if_simulated, score_rows
from wordlikeness.cli.database import find_owner, open_session, owner_option
from wordlikeness.cli.streams import print_csv, say
from wordlikeness.cli.study_import import import_study
from wordlikeness.cli.study_rehearse import rehearse
from wordlikeness.db.stored_studies import study_named
from wordlikeness.db.tables import Study
from wordlikeness.design.study_file import BUNDLED, bundled_study, read_new_study_file
from wordlikeness.jobs.run import run_jobs_now
from wordlikeness.models.errors import UserError
from wordlikeness.results import rows
from wordlikeness.studies import manage, simulation


@click.group()
def study() -> None:
    """Create studies and read their results."""


study.add_command(import_study)
study.add_command(rehearse)


@study.command()
@click.argument("slug")
@click.option("--from", "source", required=True, help=f"{', '.join(BUNDLED)} or a study file.")
@click.option("--open", "open_now", is_flag=True, help="Let participants in at once.")
@owner_option
def create(slug: str, source: str, open_now: bool, owner: str | None) -> None:
    """Create a study, whose participants' link is /s/SLUG."""
    if source in BUNDLED:
        definition = bundled_study(source)
    elif Path(source).is_file():
        definition = read_new_study_file(Path(source).read_bytes(), source)
    else:
        raise UserError(f"“{source}” is neither a file nor one of {', '.join(BUNDLED)}.")
    session = open_session()
    researcher = find_owner(session, owner)
    with progress_line("Making the lists"):
        created = manage.create_study(session, slug, definition, researcher)
    if open_now:
        try:
            manage.set_state(session, created, "open")
        except UserError:  # so that the command can be run again
            manage.delete_study(session, created)
            raise
    say(f"Created {slug}, {'open at' if open_now else 'a draft whose link will be'} /s/{slug}")


@study.command()
@click.argument("slug")
def lists(slug: str) -> None:
    """Print the main trials of every list."""
    session = open_session()
    print_csv(*rows.stream_lists(session, study_named(session, slug)))


@study.command()
@click.argument("slug")
def simulate(slug: str) -> None:
    """Turn a study that was never opened into a demonstration, for good."""
    session = open_session()
    with progress_line() as progress:
        simulation.simulate(session, study_named(session, slug), progress)
    say(f"{slug} is now a demonstration, filled with simulated participants.")


@study.command()
@click.argument("slug")
@click.option("--all", "everyone", is_flag=True, help="Everyone's, with their status.")
@click.option("--block", help="One block's. By default, those of every analysed block.")
def responses(slug: str, everyone: bool, block: str | None) -> None:
    """Print the counted participants' main trials."""
    print_csv(*rows.stream_responses(*_with_results(slug), everyone, block=block))


@study.command()
@click.argument("slug")
@click.option("--by", help="An attribute, such as onset, whose levels are scored instead.")
@click.option("--block", help="The block to score, if several are analysed.")
@click.option("--group", help="Only this group of participants. `--by group` scores each.")
@click.option("--version", type=int, help="Only the answers to this version's wording.")
def scores(
    slug: str, by: str | None, block: str | None, group: str | None, version: int | None
) -> None:
    """Print each item's score, with its interval."""
    print_csv(*score_rows(*_with_results(slug), by, block, group, version))


@study.command()
@click.argument("slug")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
def export(slug: str, out: Path) -> None:
    """Write the data set for publication to OUT: a .zip, or an .xlsx workbook."""
    # Imported here, so that the other subcommands load no pandas or scipy.
    from wordlikeness.export.archive import build_archive
    from wordlikeness.export.workbook import build_workbook
    from wordlikeness.modelling.predictions import predictions_of

    session, found = _with_results(slug)
    if out.suffix.lower() in (".csv", ".tsv", ".txt", ".xls"):
        raise UserError("This writes a .zip or an .xlsx. `study responses` prints CSV.")
    if not out.parent.is_dir():
        raise UserError(f"There is no folder {out.parent}.")
    with progress_line() as progress:
        run_jobs_now(session, predictions_of(session, found).jobs.values(), progress)
    predictions = predictions_of(session, found)
    if predictions.problem:
        say(f"The bundled models are left out. {predictions.problem}")
    build = build_workbook if out.suffix.lower() == ".xlsx" else build_archive
    with progress_line() as progress:
        out.write_bytes(build(session, found, predictions, progress))
    say(f"Wrote {out}")


def _with_results(slug: str) -> tuple[Session, Study]:
    session = open_session()
    found = study_named(session, slug)
    say_if_simulated(found)
    return session, found
