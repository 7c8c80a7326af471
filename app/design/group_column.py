"""In results, `group` is the participant's group, even if the items have such a column too."""

from typing import Any

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.study_file import checked_definition


def rename_group_column(definition: StudyDefinition) -> StudyDefinition:
    """The same study, with the items' `group` called `item_group` if people are in groups.

    Frames need no change, since `{group}` already stands for the participant's group there.
    """
    if not definition.groups or "group" not in definition.attribute_names:
        return definition
    name = "item_group"
    while name in definition.attribute_names:
        name += "_"

    def rename(by_column: dict[str, Any]) -> dict[str, Any]:
        return {name if column == "group" else column: own for column, own in by_column.items()}

    fields = definition.model_dump()
    fields["levels"] = rename(fields["levels"])
    for item in fields["items"]:
        item["attributes"] = rename(item["attributes"])
    for block in fields["blocks"]:
        block["only"] = rename(block["only"])
        for key in ("set_column", "condition_column"):
            if block["design"][key] == "group":
                block["design"][key] = name
    return checked_definition(fields)
