"""The forms for running and paying a study through Prolific's API."""

import math
import re
from collections.abc import Sequence
from typing import Any

from wtforms import (
    BooleanField,
    Field,
    HiddenField,
    IntegerField,
    PasswordField,
    RadioField,
    SelectField,
    SelectMultipleField,
    ValidationError,
)
from wtforms.validators import DataRequired, InputRequired, NumberRange, Optional
from wtforms.widgets import CheckboxInput, ListWidget

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from, text_area, text_field, tidy_text
from wordlikeness.design.definition import MAX_PARTICIPANTS
from wordlikeness.models.errors import UserError
from wordlikeness.recruiting.prolific import drafts
from wordlikeness.recruiting.prolific.money import read_money, show_money

# Above these, the amount was most likely typed in cents or pence.
MOST_AN_HOUR = 20_000
MOST_FOR_A_BONUS = 10_000

PLACES = NumberRange(1, MAX_PARTICIPANTS)


def _read_cents(field: Field) -> int:
    try:
        return read_money(field.data or "")
    except UserError as error:
        raise ValidationError(str(error)) from None


class TokenForm(Form):
    api_token = PasswordField(
        "API token",
        [DataRequired()],
        description="Make one at Prolific, under API tokens.",
        filters=[tidy_text],
    )


class DraftForm(Form):
    name = text_field("Title", [DataRequired()])
    description = text_area(
        "Description",
        [DataRequired()],
        description="People read the title and this before they take the study.",
    )
    project = SelectField("Project")
    places = IntegerField("Places", [InputRequired(), PLACES])
    minutes = IntegerField("Minutes it takes", [InputRequired(), NumberRange(1, 600)])
    reward = text_field("Reward, such as 1.50", [DataRequired()])
    devices = SelectMultipleField(
        "Devices",
        [DataRequired("Allow at least one.")],
        choices=choices_from({"desktop": "Computer", "tablet": "Tablet", "mobile": "Phone"}),
        widget=ListWidget(),
        option_widget=CheckboxInput(),
    )
    screen_out_reward = text_field(
        "Payment for someone who is screened out",
        description="Prolific pays it at once. If your workspace does not offer that, leave this "
        "empty: they then await your review, and you pay them a bonus.",
    )
    screen_out_places = IntegerField(
        "Screen-outs to allow for",
        [Optional(), PLACES],
        description="Prolific pauses the study when they are used up.",
    )

    def __init__(self, projects: Sequence[drafts.Project], **suggested: Any) -> None:
        currency = projects[0].currency
        reward = math.ceil(drafts.ADVISED_AN_HOUR.get(currency, 1200) * suggested["minutes"] / 60)
        super().__init__(data=suggested | {"reward": f"{reward / 100:.2f}"})
        self.projects = {project.id: project for project in projects}
        self.project.choices = choices_from({each.id: each.label for each in projects})

    @property
    def currency(self) -> str:
        return (
            self.projects[self.project.data].currency if self.project.data in self.projects else ""
        )

    def validate_reward(self, field: Field) -> None:
        cents = _read_cents(field)
        if self.minutes.errors or self.project.errors:
            return
        hourly = cents * 60 // self.minutes.data
        rate = f"That is {show_money(hourly, self.currency)} an hour."
        if hourly < (least := drafts.LEAST_AN_HOUR.get(self.currency, 0)):
            raise ValidationError(f"{rate} Prolific's least is {show_money(least, self.currency)}.")
        if hourly > MOST_AN_HOUR:
            raise ValidationError(f"{rate} Give pounds or dollars, not pence or cents.")

    def validate_screen_out_reward(self, field: Field) -> None:
        if not field.data or self.reward.errors:
            return
        least = drafts.LEAST_FOR_SCREENING.get(self.currency, 1)
        if not least <= _read_cents(field) < read_money(self.reward.data):
            shown = show_money(least, self.currency)
            raise ValidationError(f"It must be at least {shown}, and less than the reward.")
        if not self.screen_out_places.data:
            raise ValidationError("Say below how many screen-outs to allow for.")

    def make_draft(self, address: str) -> drafts.Draft:
        for_screening = self.screen_out_reward.data
        return drafts.Draft(
            name=self.name.data,
            description=self.description.data,
            address=address,
            project=self.projects[self.project.data],
            places=self.places.data,
            minutes=self.minutes.data,
            reward=read_money(self.reward.data),
            devices=self.devices.data,
            screen_out_reward=read_money(for_screening) if for_screening else None,
            screen_out_places=self.screen_out_places.data or 0,
        )


class LinkForm(Form):
    prolific_study = text_field(
        "Its ID, or the address of its page at Prolific",
        description="Its completion codes take the place of those here.",
    )


class PurchaseForm(Form):
    """Without `terms` it asks for the cost. With them, it confirms that cost."""

    number = IntegerField("How many", [InputRequired(), PLACES])
    terms = HiddenField()


class ApprovalForm(Form):
    submissions = HiddenField(filters=[tidy_text])


class BonusForm(Form):
    amount = text_field("Bonus for each, such as 0.50", [DataRequired()])
    group = RadioField(
        "For whom",
        choices=choices_from(
            {
                "finished": "Everyone who finished",
                "screened_out": "Those who were screened out and are not yet paid",
                "named": "People whom I name",
            }
        ),
        default="finished",
    )
    people = text_area("Their numbers or Prolific IDs", description="Such as P003, P017.")
    further = BooleanField("Pay them even if they have had a bonus before")

    def validate_amount(self, field: Field) -> None:
        if _read_cents(field) > MOST_FOR_A_BONUS:
            raise ValidationError("That is over 100. Give pounds or dollars, not pence or cents.")

    @property
    def names(self) -> list[str]:
        return re.findall(r"[^\s,;]+", self.people.data)


class BonusPaymentForm(Form):
    payment = HiddenField(filters=[tidy_text])
    give_up = BooleanField()
