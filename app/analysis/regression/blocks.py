"""What a study's block adds to a regression of its responses."""

from wordlikeness.analysis.regression.expressions import Text, call, write
from wordlikeness.analysis.regression.r_syntax import r_number
from wordlikeness.analysis.regression.specification import Specification
from wordlikeness.design.definition import Block, StudyDefinition


def suit_to_block(
    specification: Specification, definition: StudyDefinition, block: Block
) -> Specification:
    """With the block's name if there are several, and the response that its task calls for."""
    changes, task = {}, block.task
    if len(definition.analysed_blocks) > 1:
        changes["block"] = block.name
    if not (specification.formula or specification.response):
        if task.log_reference:
            changes["response"] = f"log(rating/{r_number(task.log_reference)})"
        elif block.correct and task.scored_by_key:
            changes["response"] = "correct"
        elif task.measure == "option":
            changes["response"] = write_test(task.column, task.answers[0])
    return specification.model_copy(update=changes)


def write_test(column: str, answer: str) -> str:
    """The response that is 1 for this answer."""
    return write(call("I", call("==", column, Text(answer))))
