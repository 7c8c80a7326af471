"""Code outside `design/tasks` asks what a task declares, never which task it is."""

import ast

from tests.needs import ROOT
from wordlikeness.design.tasks import TASKS

COLUMNS = {"rating", "chosen", "typed", "left"}
# Readers find a file's columns by their headings, which is how they learn its task.
READERS = ROOT / "app/readers"


def is_one_of(node, texts):
    parts = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    return any(isinstance(part, ast.Constant) and part.value in texts for part in parts)


def asks_for_task(node, is_reader):
    if not isinstance(node, ast.Compare):
        return False
    sides = [node.left, *node.comparators]
    names_task = any("task" in ast.unparse(side).lower() for side in sides)
    tests_column = isinstance(node.ops[0], ast.In | ast.NotIn) and is_one_of(node.left, COLUMNS)
    return (names_task and any(is_one_of(side, TASKS) for side in sides)) or (
        tests_column and not is_reader
    )


def test_no_module_asks_which_task_it_has():
    for question in ('block.task.name == "pairs"', '"rating" in frame', 'task in ("slider",)'):
        assert asks_for_task(ast.parse(question, mode="eval").body, is_reader=False)
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in (ROOT / "app").rglob("*.py")
        if path.parent.name != "tasks"
        for node in ast.walk(ast.parse(path.read_text()))
        if asks_for_task(node, READERS in path.parents)
    ]
    assert found == []
