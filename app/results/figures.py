"""Each figure, from a study's own judgements."""

import pandas as pd
from sqlalchemy.orm import Session

from wordlikeness.analysis.plots import figures
from wordlikeness.analysis.plots.charts import Figure
from wordlikeness.analysis.regression.specification import Result
from wordlikeness.db.stored_studies import definition_of, studies_of
from wordlikeness.db.tables import Researcher, Study
from wordlikeness.design.attributes import attestedness_class
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.readers.missing_codes import guess_attribute_codes
from wordlikeness.results.judgements import Judgements


def draw_scores(judgements: Judgements, by: str | None) -> Figure:
    if judgements.needs_coding and (forms := judgements.forms) is not None:
        labels = forms["item"] + ": " + forms[judgements.block.task.column]
        table = forms.assign(item=labels, score=forms["share"])
        return figures.plot_scores(table, judgements.score_label, style=_style(judgements))
    return figures.plot_scores(
        judgements.score_table(by),
        judgements.score_label,
        items=judgements.items if (by or "item") in judgements.items else None,
        column=by or "item",
        style=_style(judgements, judgements.main_grouping),
    )


def draw_model(judgements: Judgements, predictions: pd.DataFrame, by: str | None) -> Figure:
    model, items = predictions.columns[1], judgements.items
    if judgements.shares is not None:
        return figures.plot_pairs(
            judgements.shares, predictions, items, model, style=_style(judgements)
        )
    table, label = judgements.score_table(), judgements.score_label
    return figures.plot_model(table, predictions, items, model, label, style=_style(judgements, by))


def draw_onset_effects(judgements: Judgements, result: Result) -> Figure:
    """Figure 1."""
    onset, items = judgements.column("onset"), judgements.items
    effects = next((term.effects for term in result.random if term.group == onset), {})
    sonority = pd.to_numeric(items[judgements.column("sonority")], errors="coerce")
    is_unattested = items[judgements.column("attestedness")].map(attestedness_class) == "unattested"
    sonority = sonority[is_unattested & ~sonority.isin(guess_attribute_codes(sonority))]
    table = sonority.rename("sonority").groupby(items[onset].rename("onset")).mean().reset_index()
    table["effect"] = table["onset"].map(effects)
    return figures.plot_onset_effects(table.dropna(), style=_style(judgements))


def find_related_studies(
    session: Session, study: Study, researcher: Researcher
) -> dict[str, Study]:
    """The researcher's other studies with items of this one. Simulated goes only with simulated."""
    simulated = Study.source == "demonstration"
    alike = simulated if study.source == "demonstration" else ~simulated
    candidates = studies_of(researcher).where(Study.id != study.id, alike).order_by(Study.id.desc())
    names = definition_of(study).items_by_name.keys()
    return {
        other.slug: other
        for other in session.scalars(candidates)
        if len(names & definition_of(other).items_by_name.keys()) >= 3
        and _is_scored(definition_of(other))
    }


def _is_scored(definition: StudyDefinition) -> bool:
    """Whether its first analysed block, which Figure 2 takes, gives each item a score."""
    return any(not block.task.is_free_text for block in definition.analysed_blocks[:1])


def draw_two_studies(across: tuple[str, Judgements], up: tuple[str, Judgements]) -> Figure:
    """Figure 2. Each study comes with its name."""
    (x_name, x), (y_name, y) = across, up
    return figures.plot_two_studies(
        x.score_table(),
        y.score_table(),
        y.items,
        (f"{x.score_label} ({x_name})", f"{y.score_label} ({y_name})"),
        onset=y.column("onset"),
        style=_style(y, y.main_grouping),
    )


def draw_models_by_item(
    judgements: Judgements, predictions: pd.DataFrame, by: str | None
) -> Figure:
    """Figure 3."""
    table = judgements.score_table()
    return figures.plot_models_by_item(
        table, predictions, judgements.items, style=_style(judgements, by)
    )


def draw_models_by_onset(
    judgements: Judgements, predictions: pd.DataFrame, by: str | None
) -> Figure:
    """Figure 4."""
    table = judgements.score_table()
    onset, tail = (judgements.column(role) or role for role in ("onset", "tail"))
    return figures.plot_models_by_onset(
        table, predictions, judgements.items, onset=onset, tail=tail, style=_style(judgements, by)
    )


def _style(judgements: Judgements, by: str | None = None) -> figures.Style:
    return figures.Style(by, judgements.definition.levels, judgements.simulated)
