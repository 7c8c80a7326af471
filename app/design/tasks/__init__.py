"""The kinds of answer. Each is one class, in a file of its name: `YesNo` is in `yes_no.py`."""

from collections.abc import Container
from importlib import import_module

from wordlikeness.design.tasks.base import Measure, Task

__all__ = ["TASKS", "Task", "measure_of"]

_NAMES = ("likert", "pairs", "slider", "magnitude", "yes_no", "choice", "typed", "exposure")

TASKS: dict[str, type[Task]] = {
    name: getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
    for name in _NAMES
}


def measure_of(columns: Container[str]) -> Measure:
    """What a bare table of responses holds, going by its columns (a frame will do)."""
    for task in TASKS.values():
        if task.column and all(name in columns for name in (*task.stimulus_columns, task.column)):
            return task.measure
    return "none"
