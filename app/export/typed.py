"""Typed text in published tables: only what a researcher has read and released."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.csv_text import Rows, RowStream
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Study
from wordlikeness.participants.progress import list_participants
from wordlikeness.participants.standing import label_of
from wordlikeness.results.answer_columns import list_answer_columns
from wordlikeness.studies.coding import Coding, TypedForm, name_block, name_question


class ReleasedText:
    """`escape` is applied to each text that is let through. Any other is left empty."""

    def __init__(self, study: Study, escape: Callable[[str], str]) -> None:
        self.study, self.coding, self.escape = study, Coding.of(study), escape

    def mask_responses(self, responses: RowStream) -> RowStream:
        """They must be verbatim."""
        blocks = definition_of(self.study).blocks
        typed = {block.name: block.task.column for block in blocks if block.task.is_free_text}
        if not typed:
            return responses

        def mask(row: Sequence[Any]) -> list[Any]:
            cells = dict(zip(responses.columns, row, strict=True))
            if (column := typed.get(cells["block"])) and cells[column]:
                form = TypedForm(name_block(cells["block"]), cells["item"], cells[column])
                cells[column] = self._let_through(form, cells["participant"])
            return list(cells.values())

        return RowStream(responses.columns, map(mask, responses.rows))

    def add_answers(self, session: Session, people: Rows) -> Rows:
        """With a column for each free-text question that has a released answer."""
        answers = {label_of(p): p.background or {} for p in list_participants(session, self.study)}
        for column in list_answer_columns(definition_of(self.study), self.coding, with_text=True):
            if column.name in people.columns:
                continue
            source = name_question(column.question.name)
            texts = [
                self._let_through(TypedForm(source, "", column.read(answers[row[0]])), row[0])
                for row in people.rows
            ]
            if any(texts):
                rows = [[*row, text] for row, text in zip(people.rows, texts, strict=True)]
                people = Rows([*people.columns, column.name], rows)
        return people

    def _let_through(self, form: TypedForm, participant: str) -> str:
        return self.escape(form.text) if self.coding.is_released(form, participant) else ""
