"""Where a preview begins."""

from wtforms import IntegerField, SelectField
from wtforms.validators import NumberRange, Optional

from wordlikeness.admin.formats import options
from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from
from wordlikeness.design.definition import StudyDefinition


class PreviewForm(Form):
    block = SelectField("Block", default="")
    group = SelectField("Group", default="")
    list_number = IntegerField("List", [Optional(), NumberRange(1)], name="list")

    def __init__(self, definition: StudyDefinition) -> None:
        super().__init__()
        names = [block.name for block in definition.blocks]
        self.block.choices = choices_from(options(names, "the first"))
        self.group.choices = choices_from(options(definition.groups, "any"))
