"""The forms that make, share, copy or delete a study."""

from wtforms import BooleanField, FileField, RadioField, StringField, SubmitField
from wtforms.validators import DataRequired, InputRequired, Optional, Regexp, ValidationError

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from, language_field, text_field, title_field
from wordlikeness.admin.forms.items import ItemsFileForm
from wordlikeness.design.tasks import TASKS
from wordlikeness.design.templates import TEMPLATES
from wordlikeness.studies.manage import SLUG

# Those that make a study with no more said.
READY_TASKS = {
    name: task.title
    for name, task in TASKS.items()
    if task.column and not any(field.is_required() for field in task.model_fields.values())
}


class StartForm(ItemsFileForm):
    """Either items, or a study file to `load`."""

    template = RadioField("Start from", choices=["", *TEMPLATES], default="")
    study = FileField(
        "Study file", description="The .toml file that a study's Downloads page gives."
    )
    load = SubmitField("Load the study")


class NewStudyForm(Form):
    title = title_field()
    short_name = text_field(
        "Short name, for its link (optional)",
        [
            Optional(),
            Regexp(
                f"{SLUG.pattern}$", message="Use at most 60 letters a to z, digits and hyphens."
            ),
        ],
    )
    language = language_field()
    task = RadioField("Task", choices=choices_from(READY_TASKS), default=next(iter(TASKS)))


class ShareForm(Form):
    colleague = text_field(
        "Share with",
        [DataRequired()],
        description="The name that they sign in with. Invite someone new from the Account page.",
    )


class DeleteStudyForm(Form):
    short_name = text_field(
        validators=[DataRequired()],
        description="Every answer goes with it, a pilot's too. This cannot be undone.",
    )

    def __init__(self, slug: str) -> None:
        super().__init__()
        self.slug = slug
        self.short_name.label.text = f"Type {slug} to confirm"

    def validate_short_name(self, field: StringField) -> None:
        if field.data != self.slug:
            raise ValidationError(f"To delete the study, type its short name, {self.slug}.")


class PilotForm(Form):
    sure = BooleanField(
        "Everyone so far was a pilot, and is to stay out of this study's results for good",
        [InputRequired("Tick the box to confirm: the two cannot be joined again.")],
    )
