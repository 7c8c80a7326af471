"""A stored trial and its answer as cells of a table, whatever the tasks of its blocks."""

from collections.abc import Sequence
from typing import Any

from wordlikeness.csv_text import spreadsheet_safe
from wordlikeness.db.tables import StoredTrial
from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.design.parts import MISSED
from wordlikeness.design.presentation import Trial, find_right_answer
from wordlikeness.studies.coding import Coding, TypedForm, name_block

# The first arguments of `TrialCells.make_cells`.
TRIAL_KEY = (
    *(StoredTrial.kind, StoredTrial.block, StoredTrial.group),
    *(StoredTrial.first, StoredTrial.second, StoredTrial.options),
)


class TrialCells:
    """`leading` names the stimuli and the answers, and `trailing` what describes the trial."""

    def __init__(
        self,
        definition: StudyDefinition,
        blocks: Sequence[Block],
        with_answers: bool,
        verbatim: bool = False,
        coding: Coding | None = None,
    ) -> None:
        self.definition, self.verbatim, self.coding = definition, verbatim, coding or Coding()
        tasks = [block.task for block in blocks]
        names = [name for task in tasks for name in task.stimulus_columns]
        wanted = {"options": any(task.shuffles_options for task in tasks)}
        if with_answers:
            names += [task.column for task in tasks]
            wanted["category"] = any(self.coding.is_coded(name_block(b.name)) for b in blocks)
            wanted["correct"] = any(block.correct for block in blocks)
            wanted["missed"] = any(block.timing.deadline_ms for block in blocks)
            wanted["time_problem"] = any(block.timing.is_timed for block in blocks)
        self.leading = list(dict.fromkeys(names))
        self.trailing = ["group", "block", *(name for name in wanted if wanted[name])]

    def make_cells(
        self,
        kind: Any,
        block: str,
        group: str,
        first: str,
        second: str | None,
        options: str,
        answer: str | None = None,
        time_problem: str | None = None,
    ) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        task = self.definition.block_named(block).task
        stimuli = (first,) if second is None else (first, second)
        cells: dict[str, Any] = dict(zip(task.stimulus_columns, stimuli, strict=True))
        cells |= {"group": group, "block": block, "options": options}
        cells |= {"missed": int(answer == MISSED), "time_problem": time_problem}
        if answer is not None and answer != MISSED:
            cells[task.column] = task.export_answer(answer, stimuli)
            if task.is_free_text:
                form = TypedForm(name_block(block), first, cells[task.column])
                cells["category"] = self.coding.category_of(form)
                cells[task.column] = form.text if self.verbatim else spreadsheet_safe(form.text)
            if right := find_right_answer(
                self.definition, Trial(kind, stimuli, None, block, group)
            ):
                cells["correct"] = int(task.is_right(answer, right))
        return tuple(map(cells.get, self.leading)), tuple(map(cells.get, self.trailing))
