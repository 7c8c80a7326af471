"""The published account of a study that was reworded while it ran."""

from dataclasses import replace
from itertools import groupby

from sqlalchemy import ColumnElement
from sqlalchemy.orm import Session

from wordlikeness.analysis.phrases import counted
from wordlikeness.csv_text import Rows
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Study
from wordlikeness.db.versions import definitions_of
from wordlikeness.design.wording import Part
from wordlikeness.export.redaction import redact
from wordlikeness.results.rows import analysed, took_part
from wordlikeness.results.wordings import QUESTION, Wording, changed_wordings

COLUMNS = {
    "part": "What was reworded: the consent, instructions, question, a block's instructions or "
    "prompt, a background question or an item's shown text.",
    "wording": "What was shown.",
    "versions": "The versions of the study that had this wording.",
    "participants": "Who answered it. Someone who reloaded a page can be under two wordings.",
}
MOST_ITEMS_NAMED = 5


def wording_rows(session: Session, study: Study, published: set[str]) -> Rows:
    """Each wording of a reworded part, with the `published` participants who answered it."""
    rows = [
        [str(found.part), found.text, " ".join(map(str, found.versions)), " ".join(people)]
        for found in _redacted_wordings(session, study, took_part(study))
        if (people := [label for label in found.participants if label in published])
    ]
    return Rows(list(COLUMNS), rows)


def list_wordings(table: Rows | None, part: Part) -> str:
    """For the codebook: a part's wordings in `wording_rows`, or "" if it was not reworded."""
    return "; ".join(
        f"“{text}” (version {versions.replace(' ', ', ')}: {people.replace(' ', ', ')})"
        for name, text, versions, people in (table.rows if table else ())
        if name == str(part)
    )


def analysed_wordings(session: Session, study: Study) -> dict[Part, list[Wording]]:
    """For the methods: the parts that the analysed people did not all see as they now stand."""
    by_part = groupby(_redacted_wordings(session, study, analysed(study)), lambda w: w.part)
    return {part: list(wordings) for part, wordings in by_part}


def describe_wordings(parts: dict[Part, list[Wording]]) -> list[str]:
    sentences = []
    items = [part for part in parts if part.kind == "item"]
    for part, wordings in parts.items():
        if part == QUESTION:
            sentences.append(f"The question was {_quote(wordings)}.")
        elif part.kind == "background":
            sentences.append(f"The background question {part.name} read {_quote(wordings)}.")
        elif part.kind == "prompt":
            sentences.append(f"The prompt of the block {part.name} was {_quote(wordings)}.")
        elif part in items[:MOST_ITEMS_NAMED]:
            sentences.append(f"The item {part.name} was shown as {_quote(wordings)}.")
        elif part.kind in ("text", "instructions"):
            groups = " and ".join(f"one for {_count_people(wording)}" for wording in wordings)
            sentences.append(
                f"The {part} page was reworded during the study. The table of wordings "
                f"gives the text: {groups}."
            )
    if more := len(items[MOST_ITEMS_NAMED:]):
        sentences.append(f"The table of wordings has {counted(more, 'more corrected item')}.")
    return sentences


def _quote(wordings: list[Wording]) -> str:
    return " and ".join(f"“{wording.text}” for {_count_people(wording)}" for wording in wordings)


def _count_people(wording: Wording) -> str:
    return counted(len(wording.participants), "participant")


def _redacted_wordings(session: Session, study: Study, who: ColumnElement[bool]) -> list[Wording]:
    """An earlier text may hold a completion code that only its own version lists."""
    definitions = definitions_of(session, study).values()
    recruiters = tuple(recruiter for found in definitions for recruiter in found.recruiters)
    all_codes = definition_of(study).model_copy(update={"recruiters": recruiters})
    return [
        found if found.part.kind == "item" else replace(found, text=redact(found.text, all_codes))
        for found in changed_wordings(session, study, who)
    ]
