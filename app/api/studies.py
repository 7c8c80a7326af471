"""`wl.study`. Responses and lists by the command load no pandas."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from wordlikeness.api.messages import say, with_notes
from wordlikeness.csv_text import Rows, frame_of
from wordlikeness.db import tables
from wordlikeness.db.migrate import open_database
from wordlikeness.db.stored_studies import study_named
from wordlikeness.design.tasks import measure_of
from wordlikeness.models.errors import UserError
from wordlikeness.results import rows
from wordlikeness.settings import Settings
from wordlikeness.studies.uploaded import public_definition

if TYPE_CHECKING:
    import pandas as pd

    from wordlikeness.results.judgements import Judgements


def study(slug: str, *, data: str | os.PathLike[str] | None = None) -> Study:
    """A stored study, whose methods give its tables as they are at that moment.

    data  a data folder; by default the commands' database, from WORDLIKENESS_DATA or DATABASE_URL

    >>> trial = wl.study("trial")
    >>> trial.responses()[["participant", "item", "rating"]].shape
    (1920, 3)
    >>> len(trial.scores(by="onset"))
    48
    """
    settings = Settings.from_environment()
    if data is not None:
        settings = replace(settings, data_folder=Path(data).expanduser().resolve(), database_url="")
    if not (settings.database_url or any(settings.data_folder.glob("*.sqlite"))):
        raise UserError(
            f"There is no database in {settings.data_folder}. Give the data folder as `data`."
        )
    found = Study(slug, settings)
    with found._opened():
        return found


@dataclass(frozen=True)
class Study:
    """What `study` returns. No table has anything that identifies a participant."""

    slug: str
    settings: Settings = field(repr=False)

    @with_notes
    def responses(self, *, all: bool = False, block: str | None = None) -> pd.DataFrame:
        """The counted participants' main trials; with `all`, everyone's, with their status.

        They are those of `block`, or else of every analysed block.
        """
        with self._opened() as (session, stored):
            say_if_simulated(stored)
            frame = frame_of(rows.response_rows(session, stored, all, block=block, verbatim=True))
        if stored.imported is not None and measure_of(frame) == "rating":  # it is stored as text
            frame["rating"] = frame["rating"].astype(float)
        return frame

    @with_notes
    def scores(
        self,
        by: str | None = None,
        *,
        block: str | None = None,
        group: str | None = None,
        version: int | None = None,
    ) -> pd.DataFrame:
        """Each item's score with its interval, or each level's of the attribute `by`.

        A study with several analysed blocks needs the name of one as `block`. `by="group"` scores
        the groups of participants, and `group` keeps to one. Typed answers give their forms.
        If the study was reworded while it ran, `version` keeps to the answers to one wording.
        """
        with self._opened() as (session, stored):
            say_if_simulated(stored)
            return frame_of(score_rows(session, stored, by, block, group, version, verbatim=True))

    @with_notes
    def participants(self) -> pd.DataFrame:
        """Everyone's standing and chosen background answers."""
        with self._opened() as (session, stored):
            say_if_simulated(stored)
            return frame_of(rows.participant_rows(session, stored))

    def lists(self) -> pd.DataFrame:
        """The main trials of every list."""
        with self._opened() as (session, stored):
            return frame_of(rows.list_rows(session, stored))

    def items(self) -> pd.DataFrame:
        """The items, with their transcriptions and attributes."""
        from wordlikeness.api.frames import with_whole_numbers  # it loads pandas
        from wordlikeness.readers.items import items_frame  # so does this

        with self._opened() as (_, stored):
            return with_whole_numbers(items_frame(public_definition(stored).items))

    @contextmanager
    def _opened(self) -> Iterator[tuple[Session, tables.Study]]:
        """A notebook stays open for days, so it keeps no connection between calls."""
        engine = open_database(self.settings)
        try:
            with Session(engine) as session:
                yield session, study_named(session, self.slug)
        finally:
            engine.dispose()


def score_rows(
    session: Session,
    stored: tables.Study,
    by: str | None,
    block: str | None,
    group: str | None = None,
    version: int | None = None,
    verbatim: bool = False,
) -> Rows:
    """Unless `verbatim`, typed text is made safe for a spreadsheet."""
    judgements = _judgements_of(session, stored, block).in_version(version)
    if judgements.wording_note:
        say(judgements.wording_note)
    judgements = judgements.within(group)
    say(*judgements.gaps)
    if judgements.forms is not None and not by:
        return judgements.as_rows(judgements.forms if verbatim else judgements.tabulate_forms())
    if by and by not in (*judgements.definition.attribute_names, *judgements.scored_by):
        hint = "" if judgements.collected_here else " Is it among the study's private columns?"
        raise UserError(f"The items have no attribute “{by}”.{hint}")
    if judgements.responses is not None:
        say(*judgements.scores(by).notes)
    return judgements.as_rows(judgements.score_table(by))


def say_if_simulated(stored: tables.Study) -> None:
    if stored.source == "demonstration":
        say(f"{stored.slug} is a demonstration: these data are simulated.")


def _judgements_of(session: Session, stored: tables.Study, block: str | None) -> Judgements:
    from wordlikeness.results.judgements import judgements_of  # it loads pandas

    return judgements_of(session, stored, block)
