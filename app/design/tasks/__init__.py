"""The kinds of answer. Each is one class, in a file of its name: `YesNo` is in `yes_no.py`."""

from collections.abc import Container

from wordlikeness.design.tasks.base import Measure, Task
from wordlikeness.design.tasks.choice import Choice
from wordlikeness.design.tasks.exposure import Exposure
from wordlikeness.design.tasks.likert import Likert
from wordlikeness.design.tasks.magnitude import Magnitude
from wordlikeness.design.tasks.pairs import Pairs
from wordlikeness.design.tasks.slider import Slider
from wordlikeness.design.tasks.typed import Typed
from wordlikeness.design.tasks.yes_no import YesNo

__all__ = ["TASKS", "Task", "measure_of"]

TASKS: dict[str, type[Task]] = {
    task.name: task for task in (Likert, Pairs, Slider, Magnitude, YesNo, Choice, Typed, Exposure)
}


def measure_of(columns: Container[str]) -> Measure:
    """What a bare table of responses holds, going by its columns (a frame will do)."""
    for task in TASKS.values():
        if task.column and all(name in columns for name in (*task.stimulus_columns, task.column)):
            return task.measure
    return "none"
