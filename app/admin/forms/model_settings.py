"""The lexicon, the mapping of segments and the models' settings, of a study or the calculator."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from wtforms import BooleanField, FloatField, IntegerField, SelectField
from wtforms.validators import InputRequired, NumberRange, Optional
from wtforms.widgets import NumberInput

from wordlikeness.admin.forms.fields import (
    choices_from,
    lines_of,
    segment_fields,
    text_area,
    text_field,
)
from wordlikeness.admin.forms.lexicon_choice import choose_lexicon, lexicon_options, option_for
from wordlikeness.admin.forms.settings import SettingsForm
from wordlikeness.db.tables import StoredLexicon
from wordlikeness.design.definition import nfc
from wordlikeness.modelling.lexicons import language_of
from wordlikeness.modelling.setup import Modelling, ModelOptions
from wordlikeness.models.base import positive_setting
from wordlikeness.models.families.learner.learning import parse_constraints
from wordlikeness.models.families.learner.model import PhonotacticLearner
from wordlikeness.models.families.learner.settings import MAX_CONSTRAINTS, Settings, parse_accuracy
from wordlikeness.models.families.learner.tiers import parse_tiers
from wordlikeness.readers.constraints import read_constraints

GENERALITY_LABELS = {
    "boundary": "more segments, and # counts as all of them",
    "segments": "more segments, as published",
    "tokens": "more occurrences in the lexicon",
}
LEARNER_DEFAULTS = asdict(Settings())


class ModelSettingsForm(SettingsForm):
    lexicon = SelectField("The models learn from")
    size = IntegerField("Constraints to learn", [InputRequired(), NumberRange(1, MAX_CONSTRAINTS)])
    longest = SelectField(
        "Most classes in a constraint",
        choices=choices_from({length: str(length) for length in (1, 2, 3)}),
        coerce=int,
    )
    variance = FloatField("Variance of the prior, σ²", [InputRequired()], widget=NumberInput("any"))
    accuracy = text_field(
        "Accuracy schedule",
        description="Thresholds for observed over expected violations, taken in turn.",
    )
    generality = SelectField(
        "A class is more general if it has", choices=choices_from(GENERALITY_LABELS)
    )
    complements = BooleanField("Allow a complement class, such as [^+voice]; this is slower")
    constraints = text_area(
        "Your own constraints",
        description="One a line. If there are any, only their weights are fitted, as the model "
        "hw.given.",
    )
    tiers = text_area(
        "Tiers for hw.tiers",
        description="One a line: a class, some segments, or as in [+syllabic] except i e. Left "
        "empty, they are found in the lexicon.",
    )
    edge_cost = FloatField(
        "Edge cost",
        [Optional()],
        widget=NumberInput("any"),
        description="What a segment costs in the edit table's first row and column. Left empty, "
        "0.7 as printed in the paper; 1 comes closer to its Table V.",
    )

    def __init__(self, modelling: Modelling) -> None:
        self._modelling = modelling
        learner = LEARNER_DEFAULTS | modelling.options.settings.get("hw", {})
        shown = {
            "lexicon": option_for(modelling.lexicon),
            "accuracy": ", ".join(map(str, learner["accuracy"])),
            "constraints": "\n".join(learner.get("constraints", ())),
            "tiers": "\n".join(learner.get("tiers", ())),
            "edge_cost": modelling.options.settings.get("gnm", {}).get("edge_cost"),
        }
        known = modelling.options.mapping
        unknown = [found for found in modelling.unknown if found.segment not in known]
        rows = [(old, new, "") for old, new in known.items()]
        rows += [(found.segment, found.look_alike, found.word) for found in unknown]
        fields: dict[str, Any] = {}
        for number, (old, new, word) in enumerate(rows):
            shown |= {f"old-{number}": old, f"new-{number}": new}
            fields |= segment_fields(number, old, word, new)
        self.segment_rows = [(f"old-{number}", f"new-{number}") for number in range(len(rows))]
        super().__init__(learner | shown, fields)
        self.lexicon.choices = choices_from(lexicon_options(modelling.lexicon))

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        return ((old, [new]) for old, new in self.segment_rows)

    @property
    def chosen_lexicon(self) -> StoredLexicon | None:
        current = self._modelling.lexicon
        return choose_lexicon(self.lexicon.data, current) if self.edited("lexicon") else current

    def read_options(self) -> ModelOptions | None:
        """None if a setting is refused; its error is then beside it."""
        entered = {"hw": self._read_learner(), "gnm": self._read_neighbourhood()}
        if self.errors:
            return None
        options = self._modelling.options
        settings = {name: chosen for name, chosen in (options.settings | entered).items() if chosen}
        pairs = [(self[old].data, self[new].data) for old, new in self.segment_rows]
        mapping = {nfc(old): nfc(new) for old, new in pairs if new}
        return replace(options, mapping=mapping, settings=settings)

    def _read_learner(self) -> dict[str, Any]:
        """Only what differs from the defaults is a choice, and is stored."""
        chosen: dict[str, Any] = {}
        for name, default in LEARNER_DEFAULTS.items():
            with self.errors_shown(self[name]):
                value = self[name].data
                if name == "accuracy":
                    value = parse_accuracy(value)
                Settings(**{name: value})
                if value != default:
                    chosen[name] = value
        if self.constraints.data:
            with self.errors_shown(self.constraints):
                notation = read_constraints(self.constraints.data.encode(), "The pasted text")
                language = language_of(self.chosen_lexicon)
                parse_constraints(notation, language.encoding(language.has_vowels))
                chosen["constraints"] = notation
        if tiers := lines_of(self.tiers):
            with self.errors_shown(self.tiers):
                language = language_of(self.chosen_lexicon)
                parse_tiers(tiers, language.encoding(language.has_vowels))
                PhonotacticLearner(tiers=tiers, constraints=chosen.get("constraints", ()))
                chosen["tiers"] = tiers
        return chosen

    def _read_neighbourhood(self) -> dict[str, Any]:
        if self.edge_cost.data is not None:
            with self.errors_shown(self.edge_cost):
                return {"edge_cost": positive_setting("edge_cost", self.edge_cost.data)}
        return {}
