"""What participants typed, in trials and in questions, for a researcher to read and code."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.participants.progress import list_participants
from wordlikeness.participants.standing import label_of
from wordlikeness.results.rows import response_rows
from wordlikeness.studies.coding import Coding, TypedForm, name_block, name_question


@dataclass(frozen=True)
class GivenForm:
    form: TypedForm
    people: tuple[str, ...]  # who gave it

    @property
    def answer_keys(self) -> list[str]:
        return [self.form.key_for(person) for person in self.people]

    def count_unreleased(self, coding: Coding) -> int:
        return sum(not coding.is_released(self.form, person) for person in self.people)


def list_sources(definition: StudyDefinition) -> dict[str, str]:
    """Each block and question that takes free text, with its label."""
    blocks = [block.name for block in definition.blocks if block.task.is_free_text]
    questions = [question.name for question in definition.background if question.kind == "text"]
    return {name_block(name): f"Block {name}" for name in blocks} | {
        name_question(name): f"Question {name}" for name in questions
    }


def list_given_forms(session: Session, study: Study, source: str) -> list[GivenForm]:
    """Those of everyone who finished, practice included: by item, and the commonest first."""
    finished = {label_of(p): p for p in list_participants(session, study) if p.finished_at}
    people: dict[TypedForm, set[str]] = defaultdict(set)
    for block in definition_of(study).blocks:
        if name_block(block.name) == source:
            table = response_rows(session, study, True, True, block.name, verbatim=True)
            item, text = (table.columns.index(name) for name in ("item", block.task.column))
            for row in table.rows:
                if row[text] and row[0] in finished:
                    people[TypedForm(source, row[item], row[text])].add(row[0])
    for label, person in finished.items():
        for name, answer in (person.background or {}).items():
            if answer and name_question(name) == source:
                people[TypedForm(source, "", answer)].add(label)
    forms = sorted(people, key=lambda form: (form.item, -len(people[form]), form.text))
    return [GivenForm(form, tuple(sorted(people[form]))) for form in forms]


def suggest_category(definition: StudyDefinition, form: TypedForm) -> str:
    """The one column of its item that spells this form, such as `regular`; else nothing."""
    item = definition.items_by_name.get(form.item)
    cells = item.attributes if item else {}
    names = [name for name, cell in cells.items() if cell.casefold() == form.text.casefold()]
    return names[0] if len(names) == 1 else ""
