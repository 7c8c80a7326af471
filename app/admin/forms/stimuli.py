"""The workshop's form, and dropping items after an audit."""

from wtforms import (
    FileField,
    IntegerField,
    SelectField,
    SelectMultipleField,
    SubmitField,
    TextAreaField,
)
from wtforms.validators import InputRequired, NumberRange

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import choices_from, text_field
from wordlikeness.admin.forms.lexicon_choice import choose_lexicon, lexicon_field
from wordlikeness.admin.uploads import posted_file
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.design.definition import Item
from wordlikeness.modelling.constructions import Recipe, TemplateRecipe
from wordlikeness.modelling.lexicons import language_of
from wordlikeness.readers.words import distinct_items, read_word_list
from wordlikeness.stimuli.sonority import SCALES
from wordlikeness.stimuli.templates import COUNT, MAX_COUNT, SEED

SCALE_LABELS = {name: label for name, (_, label) in SCALES.items()}


class WorkshopForm(Form):
    onsets = FileField(
        "Onsets", description="Spelling and transcription, and perhaps attestedness."
    )
    onsets_text = TextAreaField("Or paste the onsets")
    tails = FileField("Tails", description="Spelling and transcription, from the first vowel on.")
    tails_text = TextAreaField("Or paste the tails")
    each = IntegerField("Tails for each onset", [InputRequired(), NumberRange(min=1)], default=2)
    lexicon = lexicon_field()
    scale = SelectField("Sonority scale", choices=choices_from(SCALE_LABELS), default="paper")
    all = SubmitField("See where the models disagree")

    @property
    def chosen_lexicon(self) -> StoredLexicon | None:
        return choose_lexicon(self.lexicon.data)

    def read_recipe(self) -> Recipe | None:
        """None if a table cannot be read; its error is then beside it."""
        onsets, on_onsets = self._read_parts("onset")
        tails, on_tails = self._read_parts("tail")
        if not (onsets and tails):
            return None
        notes = [
            *on_onsets,
            *on_tails,
            "To change a guess, use the headings onset or tail, and transcription.",
        ]
        return Recipe(
            onsets=onsets, tails=tails, each=self.each.data, scale=self.scale.data, notes=notes
        )

    def _read_parts(self, kind: str) -> tuple[list[Item], list[str]]:
        with self.errors_shown(self[f"{kind}s"]):
            language = language_of(self.chosen_lexicon)
            data = posted_file(f"{kind}s").data
            parts = read_word_list(
                data, f"The table of {kind}s", None, language.segments, kind, language.orthography
            )
            return distinct_items(parts), parts.notes
        return [], []


class TemplateForm(Form):
    template = text_field(
        "Template",
        [InputRequired()],
        description="C for a consonant, V for a vowel, a class such as [+nasal], a choice such as "
        "{p t k}, or a segment.",
    )
    count = IntegerField("Items", [InputRequired(), NumberRange(1, MAX_COUNT)], default=COUNT)
    seed = IntegerField("Random seed", [InputRequired(), NumberRange(0, 10**9)], default=SEED)
    lexicon = lexicon_field(id="template-lexicon")

    @property
    def recipe(self) -> TemplateRecipe:
        return TemplateRecipe(
            template=self.template.data, count=self.count.data, seed=self.seed.data
        )


class DropItemsForm(Form):
    drop = SelectMultipleField("Drop", validate_choice=False)
