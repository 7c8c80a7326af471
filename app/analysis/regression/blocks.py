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
        elif task.measure == "option" and len(task.answers) > 2 and not block.correct:
            changes["response"] = write(call("I", call("==", task.column, Text(task.answers[0]))))
    return specification.model_copy(update=changes)
