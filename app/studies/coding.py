"""What a researcher has made of typed answers: their categories, and which may be published.

Only digests are kept, so that a participant's words are gone once their answers are erased.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.tables import Study

UNCODED = "uncoded"


class TypedForm(NamedTuple):
    source: str  # from `name_block` or `name_question`
    item: str  # empty for a question
    text: str

    @property
    def key(self) -> str:
        return _digest(*self)

    def key_for(self, participant: str) -> str:
        """Of one person's answer, so that a later answer in the same words is another."""
        return _digest(*self, participant)


@dataclass(frozen=True)
class Coding:
    categories: dict[str, dict[str, str]] = field(default_factory=dict)  # by source, then form
    withheld: frozenset[str] = frozenset()  # forms
    released: frozenset[str] = frozenset()  # answers

    @classmethod
    def of(cls, study: Study) -> "Coding":
        if (stored := study.coding) is None:
            return cls()
        return cls(stored["categories"], *map(frozenset, (stored["withheld"], stored["released"])))

    def is_coded(self, source: str) -> bool:
        return bool(self.categories.get(source))

    def category_of(self, form: TypedForm) -> str:
        return self.categories.get(form.source, {}).get(form.key, UNCODED)

    def is_released(self, form: TypedForm, participant: str) -> bool:
        return form.key_for(participant) in self.released and form.key not in self.withheld


def name_block(name: str) -> str:
    return f"block:{name}"


def name_question(name: str) -> str:
    return f"question:{name}"


def save_coding(
    session: Session,
    study: Study,
    decisions: Mapping[TypedForm, tuple[str, bool]],
    release: Iterable[str] = (),
) -> None:
    """Give each form its category (empty for none) and whether it is withheld.

    `release` has the keys of answers that the researcher has read.
    """
    with writing(session):
        lock(session, study)
        session.refresh(study, ["coding"])
        before = Coding.of(study)
        categories = {source: dict(own) for source, own in before.categories.items()}
        withheld = set(before.withheld) - {form.key for form in decisions}
        for form, (category, is_withheld) in decisions.items():
            own = categories.setdefault(form.source, {})
            own.pop(form.key, None)
            if category and category != UNCODED:
                own[form.key] = category
            if is_withheld:
                withheld.add(form.key)
        study.coding = {
            "categories": categories,
            "withheld": sorted(withheld),
            "released": sorted(before.released.union(release)),
        }


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]
