"""A study whose judgements were uploaded: who is in it, and which of its columns are private.

`Study.imported` holds the trials as CSV, with the participants' labels. The rest is `Details`.
"""

import csv
import hashlib
import io
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

from sqlalchemy.orm import Session

from wordlikeness.csv_text import Rows, csv_text
from wordlikeness.db.engine import flush_log, lock, writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Source, Study
from wordlikeness.design.definition import Item, StudyDefinition
from wordlikeness.jobs.queue import forget_results
from wordlikeness.models.errors import UserError
from wordlikeness.participants.standing import BY_A_RESEARCHER
from wordlikeness.readers.header import fold_heading
from wordlikeness.readers.private_columns import Level, guess_private, guess_rater_columns

BY_CHOICE = "chosen by a researcher"
LEVEL_NAMES: dict[Level, str] = {
    "item": "Attributes of the items",
    "participant": "Background answers",
    "trial": "Columns of the trials",
}
_OWN_LABEL = re.compile(r"(P|simulated)\d{3,5}")


@dataclass
class Details:
    ids: dict[str, str] = field(default_factory=dict)  # by label: the one that the file had
    excluded: dict[str, str] = field(default_factory=dict)  # by label: the reason
    erased: list[str] = field(default_factory=list)
    # By label: digests of an erased person's ID and answers, by which their file is known again.
    digests: dict[str, list[str]] = field(default_factory=dict)
    levels: dict[str, Level] = field(default_factory=dict)  # of the file's further columns
    # Why a column is private, or "" if it is not. An attribute that is not here is guessed.
    private: dict[str, str] = field(default_factory=dict)


def label_participants(ids: Iterable[str]) -> dict[str, str]:
    """The label for each ID. Data that came from here keeps its labels."""
    distinct = list(dict.fromkeys(ids))
    if all(map(_OWN_LABEL.fullmatch, distinct)):
        return {label: label for label in distinct}
    return {person: f"P{number:03}" for number, person in enumerate(distinct, 1)}


class UploadedData:
    """What is stored of an uploaded study. Nothing private leaves it unless asked for by name."""

    def __init__(self, study: Study) -> None:
        self.study, self.definition = study, definition_of(study)

    @cached_property
    def details(self) -> Details:
        if self.study.import_details is not None:
            return Details(**self.study.import_details)
        return Details(ids={label: person for person, label in self._old_labels.items()})

    @cached_property
    def trials(self) -> Rows:
        """Everyone's, with the private columns. The first column is the participant's label."""
        columns, rows = self._stored
        if self._old_labels:
            rows = [[self._old_labels[row[0]], *row[1:]] for row in rows]
        return Rows(columns, rows)

    @cached_property
    def levels(self) -> dict[str, Level]:
        """Every column that could be private, and what it describes."""
        attributes: dict[str, Level] = dict.fromkeys(self.definition.attribute_names, "item")
        own = {name: level for name, level in self.details.levels.items() if level != "item"}
        return {**attributes, **own}

    @cached_property
    def reasons(self) -> dict[str, str]:
        """For each of those columns, why it is private, or ""."""
        settled = self.details.private
        unsettled = [name for name in self.definition.attribute_names if name not in settled]
        guessed = guess_private_attributes(self.definition.items, unsettled, self.study.source)
        return {name: settled.get(name, guessed.get(name, "")) for name in self.levels}

    @cached_property
    def private(self) -> set[str]:
        return {name for name, why in self.reasons.items() if why}

    @cached_property
    def public_definition(self) -> StudyDefinition:
        if self.private.isdisjoint(self.definition.attribute_names):
            return self.definition
        fields = self.definition.model_dump()
        for named in (fields["levels"], *(item["attributes"] for item in fields["items"])):
            for name in self.private:
                named.pop(name, None)
        return StudyDefinition.model_validate(fields)

    def status_of(self, label: str) -> str:
        if label in self.details.erased:
            return "erased"
        return "excluded" if label in self.details.excluded else "counted"

    def response_rows(self, everyone: bool = False, with_private: bool = False) -> Rows:
        """The counted people's trials with the file's columns. `everyone` adds the excluded."""
        stored, rows = self.trials
        if not everyone:
            rows = [row for row in rows if row[0] not in self.details.excluded]
        cells = {name: [row[place] for row in rows] for place, name in enumerate(stored)}
        items = self.definition.items_by_name
        for name in [name for name in self.details.levels if name not in stored]:
            if name == "transcription":
                cells[name] = [items[item].transcription for item in cells["item"]]
            else:
                cells[name] = [items[item].attributes.get(name, "") for item in cells["item"]]
        first = [name for name in stored if name not in self.details.levels]
        further = [n for n in self.details.levels if with_private or n not in self.private]
        table = {name: cells[name] for name in (*first, *further)}
        if everyone:
            table = _rename_clashes(table, ["status"])
            table["status"] = [self.status_of(label) for label in cells["participant"]]
        if with_private:
            table = _rename_clashes(table, ["id"])
            table["id"] = [self.details.ids[label] for label in cells["participant"]]
        return Rows(list(table), list(zip(*table.values(), strict=True)))

    def participant_rows(self) -> Rows:
        """The standing and public background answers of everyone who is not erased."""
        background = self.background()
        labels = list(background.pop("participant"))
        standing = {
            "participant": labels,
            "status": [self.status_of(label) for label in labels],
            "reason": [BY_A_RESEARCHER if n in self.details.excluded else "" for n in labels],
        }
        table = standing | _rename_clashes(background, standing)
        return Rows(list(table), list(zip(*table.values(), strict=True)))

    def background(self, with_private: bool = False) -> dict[str, list[str]]:
        """The column `participant`, and each public column that describes people."""
        columns, rows = self.trials
        people = {row[0]: row for row in rows}.values()
        hidden = () if with_private else self.private
        return {
            name: [row[place] for row in people]
            for place, name in enumerate(columns)
            if place == 0 or (self.levels.get(name) == "participant" and name not in hidden)
        }

    def digest_people(self, trials: Iterable[Sequence[str]]) -> dict[str, str]:
        """A digest of each person's answers, from rows that begin with who gave them."""
        answers = defaultdict(list)
        for person, *trial in trials:
            answers[person].append(trial)
        return {person: self.digest(own) for person, own in answers.items()}

    def digest(self, value: object) -> str:
        """Salted with the study's time of creation, which is the same in any backup."""
        return hashlib.sha256(json.dumps([str(self.study.created_at), value]).encode()).hexdigest()

    def digest_everyone(self) -> dict[str, list[str]]:
        """As `Details.digests`, with those who are not erased too."""
        width = len(self.definition.blocks[0].task.stimulus_columns) + 2  # who, and the answer
        answers = self.digest_people(row[:width] for row in self.trials.rows)
        present = {n: [self.digest(self.details.ids[n]), own] for n, own in answers.items()}
        return present | self.details.digests

    def describe_columns(self) -> list[str]:
        """A sentence on each kind of column that was kept."""
        sentences = []
        for level, kind in LEVEL_NAMES.items():
            names = [n for n, own in self.levels.items() if own == level and n not in self.private]
            if names:
                sentences.append(f"{kind}: {', '.join(names)}.")
        if held := [f"{name} ({why})" for name, why in self.reasons.items() if why]:
            sentences.append(f"Held private: {', '.join(held)}.")
        return sentences

    @cached_property
    def _stored(self) -> Rows:
        header, *rows = csv.reader(io.StringIO(self.study.imported))
        return Rows(header, rows)

    @cached_property
    def _old_labels(self) -> dict[str, str]:
        """Without details the trials have the file's own IDs, as release 0.1.0 stored them."""
        if self.study.import_details is not None or self.study.source == "scores":
            return {}
        return label_participants(row[0] for row in self._stored.rows)


def guess_private_attributes(
    items: Sequence[Item], names: Iterable[str], source: Source
) -> dict[str, str]:
    """For each of these attributes, why it seems private, or ""."""
    columns = {name: [item.attributes.get(name, "") for item in items] for name in names}
    guessed = {name: guess_private(name, cells, "item") for name, cells in columns.items()}
    for name in guess_rater_columns(columns) if source == "scores" else ():
        guessed[name] = "perhaps one person's ratings, under their name"
    return guessed


def overrule_privacy(reasons: Mapping[str, str], privacy: Mapping[str, bool]) -> dict[str, str]:
    """The reasons, after a researcher has said of some columns whether they are private."""
    chosen = dict(reasons)
    by_heading = {fold_heading(name): name for name in reasons}
    for column, is_private in privacy.items():
        name = column if column in reasons else by_heading.get(fold_heading(column))
        if name is None:
            raise UserError(
                f"“{column}” is not among the further columns: {', '.join(reasons) or 'none'}."
            )
        chosen[name] = (reasons[name] or BY_CHOICE) if is_private else ""
    return chosen


def public_definition(study: Study) -> StudyDefinition:
    """Any study's definition, without the attributes that an upload holds private."""
    is_uploaded = study.source in ("responses", "scores")
    return UploadedData(study).public_definition if is_uploaded else definition_of(study)


def set_privacy(session: Session, study: Study, privacy: Mapping[str, bool]) -> None:
    with writing(session):
        data = lock_data(session, study)
        private = overrule_privacy(data.reasons, privacy)
        store_data(session, data, replace(data.details, private=private))


def set_exclusion(session: Session, study: Study, label: str, reason: str | None) -> None:
    """Leave someone out of every result, or with no `reason` count them again."""
    with writing(session):
        data = lock_data(session, study, label)
        excluded = {other: why for other, why in data.details.excluded.items() if other != label}
        if reason is not None:
            excluded[label] = reason or BY_A_RESEARCHER
        store_data(session, data, replace(data.details, excluded=excluded))


def erase_uploaded_participant(session: Session, study: Study, label: str) -> None:
    """The label remains, so that nobody else's changes, and digests that keep them out."""
    with writing(session):
        data = lock_data(session, study, label)
        store_erasure(session, data, label, data.digest_everyone().get(label))
    flush_log(session)


def store_erasure(
    session: Session, data: UploadedData, label: str, digests: list[str] | None
) -> None:
    details = replace(
        data.details,
        ids=data.details.ids | {label: ""},
        excluded={other: why for other, why in data.details.excluded.items() if other != label},
        erased=[*data.details.erased, label],
        digests=data.details.digests | ({label: digests} if digests else {}),
    )
    store_data(session, data, details)


def lock_data(session: Session, study: Study, label: str | None = None) -> UploadedData:
    lock(session, study)
    session.expire(study, ["imported", "import_details"])
    data = UploadedData(study)
    if label is not None and (label not in data.details.ids or label in data.details.erased):
        raise UserError(f"This study has no participant {label}.")
    return data


def store_data(
    session: Session, data: UploadedData, details: Details, trials: Rows | None = None
) -> None:
    """With the same trials, unless others are given. Those of erased people are dropped."""
    if data.study.source == "responses":
        columns, rows = trials or data.trials
        data.study.imported = csv_text(columns, (r for r in rows if r[0] not in details.erased))
    data.study.import_details = asdict(details)
    forget_results(session, data.study.id)


def _rename_clashes(table: dict[str, list[str]], taken: Collection[str]) -> dict[str, list[str]]:
    return {
        f"{name}_original" if name.lower() in taken else name: cells
        for name, cells in table.items()
    }
