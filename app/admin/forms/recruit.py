"""The forms of the Recruit pages."""

from typing import Any

from wtforms import BooleanField, FileField, StringField
from wtforms.validators import Length

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import text_field, tidy_text
from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.design.definition import Ending, Recruiter, StudyDefinition
from wordlikeness.recruiting import presets

EXIT_LABELS: dict[Ending, str] = {
    "completed": "Completed",
    "declined": "Did not consent (optional)",
    "screened_out": "Screened out (optional)",
    "sound_failed": "Failed the sound check (optional)",
    "full": "The study is full or closed (optional)",
}


class RecruiterForm(StudyForm):
    """A recruiter is known by its name, which therefore cannot change. "" is a new service."""

    name = text_field("The service's name")
    parameter = text_field(
        "The parameter that holds the ID",
        description="As in the link's ?participantId=…, with the same capitals.",
    )

    def __init__(self, definition: StudyDefinition, known_as: str) -> None:
        self.known_as, self.recruiter = known_as, definition.recruiter_named(known_as)
        super().__init__(definition)

    def more_fields(self) -> dict[str, Any]:
        return {key: text_field(label) for key, label in EXIT_LABELS.items()}

    def stored_values(self) -> Values:
        exits = self.recruiter.exits if self.recruiter else {}
        values: Values = {"parameter": self.recruiter.parameter if self.recruiter else ""}
        return values | {str(ending): exits.get(ending, "") for ending in EXIT_LABELS}

    def problems(self) -> list[tuple[str, str]]:
        if not self.known_as and self.definition.recruiter_named(self.name.data):
            return [("name", "This study has a recruiter of that name already.")]
        return presets.find_problems(self._typed_recruiter())

    def changes(self) -> Values:
        by_name: Values = {each.name: each for each in self.definition.recruiters}
        by_name[self.known_as] = self._typed_recruiter().model_dump()
        changes: Values = {"recruiters": list(by_name.values())}
        if self.recruiter is None and self.definition.open_link:
            # Anyone could otherwise drop their ID from the link, and take a paid place again.
            changes["open_link"] = False
            self.remarks.append("The open link is now off: only people with an ID can take part.")
        return changes

    def _typed_recruiter(self) -> Recruiter:
        exits = {ending: self[ending].data for ending in EXIT_LABELS}
        name = self.known_as or self.name.data or ""
        return presets.make_recruiter(name, self.parameter.data or "", exits, self.recruiter)


class OpenLinkForm(Form):
    allowed = BooleanField(false_values=("no", ""))


class ProlificExportForm(Form):
    export = FileField(
        "Prolific's export",
        description="Only its IDs, statuses and completion codes are read. Those who returned the "
        "study leave the analysis, and their lists reopen.",
    )


class ExclusionForm(Form):
    reason = StringField(
        "Reason for excluding",
        [Length(max=300)],
        description="For your own records. The published data set says only that a researcher "
        "excluded them.",
        filters=[lambda text: " ".join(tidy_text(text).split())],
    )


class SurplusForm(Form):
    analysed = BooleanField(false_values=("no", ""))
