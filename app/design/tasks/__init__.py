"""The kinds of answer. Each is one class, in a file of its name: `YesNo` is in `yes_no.py`."""

from collections.abc import Container
from importlib import import_module

from wordlikeness.design.tasks.base import Task
from wordlikeness.models.errors import UserError

__all__ = ["TASKS", "Task", "task_of"]

_NAMES = ("likert", "pairs", "slider", "magnitude", "yes_no", "choice", "typed", "exposure")

TASKS: dict[str, type[Task]] = {
    name: getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
    for name in _NAMES
}


def task_of(columns: Container[str]) -> type[Task]:
    """The first task whose responses have these columns (a frame will do), for bare tables."""
    for task in TASKS.values():
        if task.column and all(name in columns for name in (*task.stimulus_columns, task.column)):
            return task
    raise UserError("Responses need an item and an answer, or else a left, a right and a choice.")
