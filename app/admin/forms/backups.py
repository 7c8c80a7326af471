"""Uploading a backup, and confirming a restore."""

from flask_wtf.file import FileField, FileRequired
from wtforms import BooleanField, IntegerField
from wtforms.validators import InputRequired
from wtforms.widgets import HiddenInput

from wordlikeness.admin.forms.base import Form


class UploadBackupForm(Form):
    file = FileField(
        "A backup from elsewhere",
        [FileRequired("Choose a file.")],
        description="One that you downloaded, or made with wordlikeness backup. Up to 250 MB.",
    )


class RestoreForm(Form):
    missing = IntegerField(validators=[InputRequired()], widget=HiddenInput())  # as it was shown
    confirmed = BooleanField(
        "Put this backup in the place of everything here",
        [InputRequired("Tick this to restore.")],
    )
