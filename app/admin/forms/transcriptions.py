"""Checking and correcting the transcriptions that were made from spellings."""

from collections.abc import Iterator

from flask import request
from wtforms import HiddenField

from wordlikeness.admin.forms.fields import text_field
from wordlikeness.admin.forms.settings import SettingsForm
from wordlikeness.admin.paging import paginate
from wordlikeness.modelling.setup import Modelling
from wordlikeness.modelling.transcriptions import (
    check_transcription,
    list_transcriptions,
    suggest_transcription,
)
from wordlikeness.models.errors import UserError
from wordlikeness.readers.spelling import spelling_of

REMARKS = {
    "corrected": "corrected",
    "suggested": "not yet saved",
    "missing": "needs a transcription",
}


class TranscriptionsForm(SettingsForm):
    """For one page of the spellings: the hidden `spelling-0`, and `transcription-0`."""

    def __init__(self, modelling: Modelling) -> None:
        self._modelling = modelling
        spelled = {spelling_of(i): i for i in modelling.items if not i.transcription.strip()}
        self.page = paginate(spelled.values(), [spelling_of])
        self.found = list_transcriptions(modelling, self.page.rows)
        self.names = [(f"spelling-{n}", f"transcription-{n}") for n in range(len(self.found))]
        stored, fields = dict[str, str](), {}
        for (spelling, transcription), row in zip(self.names, self.found, strict=True):
            stored |= {spelling: row.spelling, transcription: row.transcription}
            fields[spelling] = HiddenField()
            fields[transcription] = text_field(
                row.spelling, description=REMARKS.get(row.origin, "automatic")
            )
        super().__init__(stored, fields)

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        return ((spelling, [transcription]) for spelling, transcription in self.names)

    def problems(self) -> Iterator[tuple[str, str]]:
        for (spelling, name), row in zip(self.names, self.found, strict=True):
            if self[spelling].data != row.spelling:
                continue
            text = self[name].data
            try:
                if text and text != suggest_transcription(self._modelling, row.spelling):
                    check_transcription(self._modelling, row.spelling, text)
            except UserError as error:
                yield name, str(error)

    @property
    def transcriptions(self) -> dict[str, str]:
        """By spelling. A suggestion counts only if the page that was sent showed it."""
        return {
            self[spelling].data: self[name].data
            for spelling, name in self.names
            if self.edited(name) or request.form.get(spelling) == self[spelling].data
        }
