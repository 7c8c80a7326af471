"""The workshop's items, stored in the calculator with the recipe that can make them again."""

from collections.abc import Collection, Sequence
from typing import Any

from pydantic import BaseModel, TypeAdapter
from sqlalchemy.orm import Session

from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Calculation, Researcher, StoredLexicon
from wordlikeness.design.definition import Item
from wordlikeness.modelling.calculations import add_calculation, items_in
from wordlikeness.modelling.lexicons import language_of
from wordlikeness.models.errors import UserError
from wordlikeness.readers.segments import SegmentMap, words_of
from wordlikeness.stimuli.audit import Finding
from wordlikeness.stimuli.construct import Construction, audit_candidates, construct
from wordlikeness.stimuli.templates import Filling, fill_template


class Recipe(BaseModel):
    """What `Calculation.recipe` holds."""

    onsets: list[Item]
    tails: list[Item]
    each: int
    scale: str
    dropped: list[str] = []
    notes: list[str] = []  # on how the two tables were read

    def audit_candidates(self, lexicon: StoredLexicon | None) -> list[Finding]:
        language, mapping = language_of(lexicon), _saved_mapping(lexicon)
        onsets, tails = (
            list(zip(parts, words_of(parts, language, mapping), strict=True))
            for parts in (self.onsets, self.tails)
        )
        return audit_candidates(onsets, tails, language, self.scale)

    def make(
        self, lexicon: StoredLexicon | None, earlier: Collection[str] | None = None
    ) -> Construction:
        return construct(self.audit_candidates(lexicon), self.each, self.dropped, earlier)


class TemplateRecipe(BaseModel):
    """What it holds for items that were made from a template."""

    template: str
    count: int
    seed: int
    scale: str = "paper"
    dropped: list[str] = []
    notes: list[str] = []

    def make(
        self, lexicon: StoredLexicon | None, earlier: Collection[str] | None = None
    ) -> Filling:
        """The items that are not dropped stay in any case, so `earlier` is not needed."""
        return fill_template(
            language_of(lexicon),
            self.template,
            count=self.count,
            seed=self.seed,
            dropped=self.dropped,
            scale=self.scale,
        )


_STORED_RECIPE = TypeAdapter[Recipe | TemplateRecipe | None](Recipe | TemplateRecipe | None)


def add_every_candidate(
    session: Session, owner: Researcher, lexicon: StoredLexicon | None, recipe: Recipe
) -> Calculation:
    findings = recipe.audit_candidates(lexicon)
    return _store_findings(session, owner, lexicon, "Every candidate", findings, None, recipe.notes)


def add_construction(
    session: Session,
    owner: Researcher,
    lexicon: StoredLexicon | None,
    recipe: Recipe | TemplateRecipe,
) -> tuple[Calculation, str]:
    """The balanced items, and a sentence on how well they meet the demands."""
    made = recipe.make(lexicon)
    added = _store_findings(
        session,
        owner,
        lexicon,
        "Constructed items",
        made.findings,
        recipe.model_dump(),
        recipe.notes,
    )
    return added, made.verdict


def drop_items(session: Session, calculation: Calculation, names: Collection[str]) -> str:
    """Take these out. Constructed items are then balanced again. A sentence says what changed."""
    if not names:
        raise UserError("Tick the items to drop.")
    before = items_in(calculation)
    names_before = {item.name for item in before}
    items, changes = [item for item in before if item.name not in names], ""
    recipe = _STORED_RECIPE.validate_python(calculation.recipe)
    if recipe:
        recipe.dropped = list(dict.fromkeys([*recipe.dropped, *names]))
        made = recipe.make(calculation.lexicon, names_before)
        kept = {item.name for item in items}
        items = [finding.item for finding in made.findings]
        chosen = {item.name for item in items}
        for label, changed in [("Also out", kept - chosen), ("New", chosen - kept)]:
            changes += f" {label}: {_list_names(changed)}." if changed else ""
        changes += f" {made.verdict}"
    if not items:
        raise UserError("At least one item must stay.")
    with writing(session):
        calculation.items = [item.model_dump() for item in items]
        calculation.recipe = recipe.model_dump() if recipe else None
        calculation.name = calculation.name.replace(f"({len(before):,})", f"({len(items):,})")
    return f"Dropped: {_list_names(names)}.{changes}"


def _store_findings(
    session: Session,
    owner: Researcher,
    lexicon: StoredLexicon | None,
    name: str,
    findings: Sequence[Finding],
    recipe: dict[str, Any] | None,
    notes: Sequence[str],
) -> Calculation:
    items = [finding.item for finding in findings]
    added = add_calculation(session, owner, f"{name} ({len(items):,})", items, lexicon, notes)
    # The items are in the language's own segments now, which must not be mapped a second time.
    used = {segment for finding in findings for segment in finding.onset + finding.tail}
    unchanged = {segment: segment for segment in _saved_mapping(lexicon) if segment in used}
    with writing(session):
        added.recipe, added.model_options = recipe, {"mapping": unchanged}
    return added


def _saved_mapping(lexicon: StoredLexicon | None) -> SegmentMap:
    mapping: SegmentMap = lexicon.options.get("mapping", {}) if lexicon else {}
    return mapping


def _list_names(names: Collection[str]) -> str:
    listed = ", ".join(sorted(names))
    return listed if len(listed) <= 300 else f"{len(names):,} items"
