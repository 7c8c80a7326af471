"""The calculator's form."""

from wtforms import FileField, SubmitField, TextAreaField

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.lexicon_choice import lexicon_field


class CalculatorForm(Form):
    words_text = TextAreaField("Words")
    words = FileField("Or a file")
    lexicon = lexicon_field(
        "Lexicon or language",
        description="With a language, spellings are enough. Add your own under Lexicons.",
    )
    audit = SubmitField("Audit as stimuli")
    choose = SubmitField("Choose the columns first")
