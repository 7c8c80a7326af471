"""Forms that edit something stored. None overwrites a change that it has not shown.

A page carries a digest of each value that it showed. When it comes back, a field that was left
alone takes the value that is stored by then, and one that two people changed is refused.
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import request
from werkzeug.datastructures import CombinedMultiDict, MultiDict
from wtforms import Field, HiddenField, SelectFieldBase

from wordlikeness.admin.forms.base import Form
from wordlikeness.admin.forms.fields import tidy_text
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.mistakes import DefinitionError, Mistake, Place
from wordlikeness.design.study_file import changed_definition
from wordlikeness.models.errors import UserError
from wordlikeness.studies.editing import revise_study
from wordlikeness.web.database import db

# A checkbox holds a bool, a set of checkboxes a list, and any other field text, a number or None.
Values = dict[str, Any]


class SettingsForm(Form):
    """`stored` gives each field's stored value, by the field's name. The template draws `seen`.

    Read `stored` and save under one lock, or two saves at the same moment can still cross.
    """

    seen = HiddenField()

    def __init__(self, stored: Values, more_fields: Mapping[str, Any] | None = None) -> None:
        self.add_fields(more_fields or {})
        self.stored = stored
        self._edited: set[str] = set()
        self._stale: set[str] = set()
        self._clashes: list[str] = []
        self._orphans: list[str] = []  # what was typed into fields that no longer exist
        now = {name: _digest(_as_posted(value)) for name, value in stored.items()}
        merged = self._merge(now) if request.method == "POST" else None
        super().__init__(formdata=merged, data=stored)
        self.seen.data = urlencode(now)

    def edited(self, *names: str) -> bool:
        """Whether saving would change any of these fields."""
        return not self._edited.isdisjoint(names)

    def is_stale(self, name: str) -> bool:
        """Whether someone else has changed this since the page was drawn."""
        return name in self._stale

    def count_stale(self) -> int:
        return len(self._stale)

    def needs_attention(self, names: Iterable[str]) -> bool:
        """Whether any of these fields has a mistake or an unsaved change, so must not be hidden."""
        return any(self[name].errors or self.edited(name) for name in names)

    def rows(self) -> Iterable[tuple[str, list[str]]]:
        """For repeated groups of fields: the field that says which thing a row is, and the rest."""
        return ()

    def problems(self) -> Iterable[tuple[str, str]]:
        """Mistakes that lie between fields: the name of the field to mark, and the message."""
        return ()

    def validate(self, extra_validators: Any = None) -> bool:
        valid = super().validate(extra_validators)
        for name, message in self.problems():
            self[name].errors = [*self[name].errors, message]
            self.refuse("Nothing was saved. See the marked fields.")
            valid = False
        for name in self._clashes:
            theirs = self._describe(name)
            self.refuse(f"Someone else has meanwhile changed this to: {theirs}", self[name])
        if self._clashes:
            self.refuse(
                "Nothing was saved: since you opened this page, someone else has changed what is "
                "marked below. Your own entries are kept. Save again to put them in its place."
            )
        if self._orphans:
            self.refuse(
                "Nothing was saved: since you opened this page, someone else has removed what you "
                f"typed this for: “{'”, “'.join(self._orphans)}”. Save again to keep the rest."
            )
        return valid and not self._clashes and not self._orphans

    def _merge(self, now: dict[str, str]) -> Any:
        """What was posted, with the stored value in each field that this page left alone."""
        posted = MultiDict(request.form)
        seen = dict(parse_qsl(posted.get("seen", ""))) or now
        blank = _digest([])
        typed = {name: self._typed(name, posted) for name in self.stored}
        mine = {
            name
            for name, values in typed.items()
            if values is not None and _digest(values) != seen.get(name, blank)
        }
        theirs = {name for name in now if now[name] != seen.get(name, blank)}
        for identity, others in self.rows():
            # The row now stands for another thing, so a mixture of the two would be nonsense.
            if identity in theirs and mine & {identity, *others}:
                mine |= {name for name in (identity, *others) if typed[name] is not None}
                theirs |= {identity, *others}
        self._stale = theirs
        self._edited = {name for name in mine if _digest(typed[name] or []) != now[name]}
        self._clashes = [name for name in now if name in self._edited & theirs]
        self._orphans = [
            posted[name]
            for name, digest in seen.items()
            if name not in now and posted.get(name) and _digest(posted.getlist(name)) != digest
        ]
        for name in self.stored.keys() - self._edited:
            posted.setlist(name, _as_posted(self.stored[name]))
        return CombinedMultiDict([request.files, posted])

    def _typed(self, name: str, posted: MultiDict[str, str]) -> list[str] | None:
        """None for a field that was not sent, as a disabled one is not."""
        if name not in posted and name in posted.getlist("disabled"):
            return None
        if isinstance(self.stored[name], bool):
            return _as_posted(bool(posted.get(name)))
        if name in posted or isinstance(self.stored[name], list):
            return posted.getlist(name)
        return None

    def _describe(self, name: str) -> str:
        value = self.stored[name]
        if isinstance(value, bool):
            return "ticked" if value else "not ticked"
        choices = self[name].iter_choices() if isinstance(self[name], SelectFieldBase) else ()
        labels = {str(choice.value): choice.label for choice in choices}
        texts = [f"“{labels.get(text, text)}”" for text in _as_posted(value) if text]
        return ", ".join(texts) or "nothing"


class StudyForm(SettingsForm):
    """Edits a study's definition. `admin.editing.edit_study` shows and saves it."""

    def __init__(self, definition: StudyDefinition) -> None:
        self.definition = definition
        self.remarks: list[str] = []  # for the message that follows a save
        self.disabled: list[str] = []  # the page says which, since such a box is sent as unticked
        super().__init__(self.stored_values(), self.more_fields())

    @property
    def block_name(self) -> str | None:
        """The block to which a block's keys in `changes` go; None for every block."""
        return None

    def stored_values(self) -> Values:
        """Each field's value in `self.definition`."""
        raise NotImplementedError

    def more_fields(self) -> dict[str, Any]:
        return {}

    def changes(self) -> Values:
        """The fields of the definition that the validated form replaces."""
        raise NotImplementedError

    def frozen_fields(self) -> Iterable[str]:
        """Those that cannot change once people have taken part."""
        return ()

    def field_at(self, place: Place) -> str | None:
        """The name of the field for a place in the definition."""
        return str(place[0]) if place else None

    def revise(self) -> StudyDefinition:
        return changed_definition(self.definition, self.changes(), self.block_name)

    def save(self, study: Study) -> None:
        revise_study(db(), study, self.revise(), based_on=self.definition)

    def show_refusal(self, error: UserError) -> None:
        """Above the form, and each mistake beside its field."""
        for mistake in error.mistakes if isinstance(error, DefinitionError) else ():
            if (field := self._find_field(mistake)) is not None:
                self.refuse(f"{mistake.text[0].upper()}{mistake.text[1:].rstrip('.')}.", field)
        self.refuse(str(error))

    def explain(self, mistake: Mistake) -> str:
        field = self._find_field(mistake)
        return mistake.text if field is None else f"{field.label.text}: {mistake.text}"

    def freeze(self) -> None:
        """Disable the frozen fields. One with an unsaved change stays, so that it can be undone."""
        self.disabled = [name for name in self.frozen_fields() if not self.edited(name)]
        for name in self.disabled:
            self[name].render_kw = (self[name].render_kw or {}) | {"disabled": True}

    def _find_field(self, mistake: Mistake) -> Field | None:
        name = self.field_at(mistake.place)
        return self[name] if name and name in self else None


def _as_posted(value: Any) -> list[str]:
    if isinstance(value, bool):
        return ["y"] if value else []
    if isinstance(value, list):
        return [str(entry) for entry in value]
    return ["" if value is None else str(value)]


def _digest(values: list[str]) -> str:
    texts = sorted(filter(None, map(tidy_text, values)))
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:12]
