"""The Recordings page: the files, and how they are played."""

from collections.abc import Iterable
from dataclasses import replace

from wtforms import BooleanField, IntegerField, MultipleFileField
from wtforms.validators import NumberRange, ValidationError

from wordlikeness.admin.forms.settings import StudyForm, Values
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import Audio, StudyDefinition
from wordlikeness.design.media import SOUND_ENDINGS
from wordlikeness.models.errors import UserError
from wordlikeness.studies.file_names import match_file_names
from wordlikeness.studies.recording_edits import DecodedFile, decode_files, store_recordings
from wordlikeness.studies.recordings import list_wanted_recordings
from wordlikeness.web.database import db


class RecordingsForm(StudyForm):
    files = MultipleFileField(
        "Recordings",
        description="Choose them all at once: WAV, MP3, M4A, FLAC, Ogg, WebM or AIFF. Each is "
        "named after its item, as in blick.wav, or as the items' recording column says.",
        render_kw={"accept": ",".join(SOUND_ENDINGS)},
    )
    audio = BooleanField("Play the recordings to participants")
    show_text = BooleanField("Show the written words as well")
    plays = IntegerField("Most plays for a trial", [NumberRange(1, 20)])

    def __init__(self, definition: StudyDefinition, has_recordings: bool) -> None:
        self.has_recordings = has_recordings
        # Blocks that differ in how they play keep their own settings.
        self.sets_audio = len({block.audio for block in definition.blocks}) == 1
        self.decoded: list[DecodedFile] = []
        super().__init__(definition)

    def stored_values(self) -> Values:
        audio = self.definition.audio
        # Whoever uploads a first recording means it to be played.
        played = audio is not None or not self.has_recordings
        return {"audio": played, **(audio or Audio()).model_dump(exclude={"autoplay"})}

    def validate_files(self, field: MultipleFileField) -> None:
        chosen = [file for file in field.data or () if getattr(file, "filename", "")]
        for file in chosen:
            file.seek(0)  # a save that meets another is tried again
        try:
            self.decoded = decode_files([(file.filename, file.read()) for file in chosen])
        except UserError as error:
            raise ValidationError(str(error)) from error

    def problems(self) -> Iterable[tuple[str, str]]:
        nothing_to_play = not (self.has_recordings or self.decoded or self.files.errors)
        if self.audio.data and self.definition.audio is None and nothing_to_play:
            yield "files", "Choose the recordings. Without any, participants read the words."
        if self.edited("audio", "show_text", "plays") and not self.sets_audio:
            yield "files", "The blocks now differ in how they play. Set each under Task and lists."

    def changes(self) -> Values:
        if not self.sets_audio:
            return {}
        stored = self.definition.audio
        typed = {"plays": self.plays.data, "show_text": self.show_text.data}
        audio = (stored or Audio()).model_copy(update=typed) if self.audio.data else None
        return {} if audio == stored else {"audio": audio and audio.model_dump()}

    def save(self, study: Study) -> None:
        wanted = list_wanted_recordings(self.definition)
        names = match_file_names([file.name for file in self.decoded], wanted, SOUND_ENDINGS)
        files = [replace(f, name=names.renamed.get(f.name, f.name)) for f in self.decoded]
        with writing(db()):  # the files and the settings, or neither
            replaced = store_recordings(db(), study, files)
            super().save(study)
        self.remarks += names.remarks
        if replaced:
            self.remarks.append(
                f"Replaced: {', '.join(replaced)}. Any answers to the earlier versions are now "
                "left out of the results. To count them after all, see Replaced recordings below."
            )
