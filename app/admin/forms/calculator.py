"""The calculator's form."""

from wtforms import FileField, SelectField, SubmitField, TextAreaField

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.lexicon_choice import lexicon_options
from wordlikeness.admin.forms.settings import choices_from


class CalculatorForm(Form):
    words_text = TextAreaField("Words")
    words = FileField("Or a file")
    lexicon = SelectField(
        "Lexicon or language",
        choices=lambda: choices_from(lexicon_options()),
        default="",
        description="With a language, spellings are enough. Add your own under Lexicons.",
    )
    audit = SubmitField("Audit as stimuli")
    choose = SubmitField("Choose the columns first")
