"""From tidy responses and a specification to a result, in numbers and in words."""

from collections.abc import Sequence

import pandas as pd

from wordlikeness.analysis.intervals import ALPHA
from wordlikeness.analysis.regression.fitter import Fitted, Fitter
from wordlikeness.analysis.regression.hypotheses import judge_beyond_control, run_term_tests
from wordlikeness.analysis.regression.means import estimate_means, estimate_usual_means
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.offer import list_omitted
from wordlikeness.analysis.regression.r_formula import write_formula, write_legend
from wordlikeness.analysis.regression.residuals import find_residuals
from wordlikeness.analysis.regression.sentences import describe_baseline, describe_effect
from wordlikeness.analysis.regression.specification import (
    CannotFit,
    Coefficient,
    Counts,
    Result,
    Specification,
)
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.regression.variation import note_singularity, simplify
from wordlikeness.models.base import Progress, no_progress


def fit_regression(
    responses: pd.DataFrame,
    items: pd.DataFrame,
    specification: Specification,
    participants: pd.DataFrame | None = None,
    *,
    means: Sequence[str] | None = (),
    progress: Progress = no_progress,
) -> Result:
    """Fit a specification whose names are exactly those of the columns. See `regress`."""
    spec, trials = specification, Trials(responses, items, participants)
    if not trials.size:
        counts = Counts(incomplete=trials.unanswered)
        note = "There are no responses to analyse."
        return Result(specification=spec, status="no_data", counts=counts, notes=(note,))
    model = Model(trials, spec)
    try:
        values = model.outcome.values  # a fault in the response is the first to be told
        fitted = Fitter(model).fit(values, progress)
    except CannotFit as problem:
        notes = tuple(dict.fromkeys([str(problem), *model.notes]))
        return Result(specification=spec, status=problem.status, counts=model.counts, notes=notes)
    return _report(fitted, means)


def _report(fitted: Fitted, means: Sequence[str] | None) -> Result:
    model, (kept, dropped), tests = fitted.model, simplify(fitted), run_term_tests(fitted)
    notes = [*model.notes, *note_singularity(kept, dropped)]
    if omitted := list_omitted(model):
        notes.append(
            f"The design also calls for {', '.join(omitted)}. Without such terms, p-values can "
            "be far too small."
        )
    if means is None:
        tables = estimate_usual_means(fitted)
    else:
        tables = [estimate_means(fitted, request) for request in means]
    return Result(
        specification=model.spec,
        status="singular" if any(term.is_singular for term in kept) else "ok",
        counts=model.counts,
        formula=write_formula(model, [term.bar for term in kept]),
        legend=tuple(write_legend(model)),
        notes=tuple(dict.fromkeys(notes)),
        missing_codes=tuple(dict.fromkeys(model.missing_codes)),
        coefficients=_list_coefficients(fitted),
        labels={p.name: p.label for c in model.fixed.columns for p in c.parts if p.label},
        random=tuple(effect for term in kept for effect in term.effects),
        residual_sd=fitted.fit.residual_sd,
        log_likelihood=fitted.fit.log_likelihood,
        dropped=tuple(term.describe() for term in dropped),
        tests=tuple(tests),
        verdicts=tuple(judge_beyond_control(model, tests)),
        means=tuple(tables),
        residuals=find_residuals(fitted),
    )


def _list_coefficients(fitted: Fitted) -> tuple[Coefficient, ...]:
    model, thresholds, coefficients = fitted.model, fitted.name_thresholds(), []
    columns = model.fixed.columns
    if thresholds:  # they stand for the intercept
        columns = [columns[0]] * len(thresholds) + columns[1:]
    for place, (column, test) in enumerate(zip(columns, fitted.test_coefficients(), strict=True)):
        name = thresholds[place] if place < len(thresholds) else column.name
        if column.term:
            kind = "effect"
            sentence = describe_effect(model, column, test)
            if test.p >= ALPHA:
                sentence += " The data are also consistent with no effect."
        else:
            kind = "threshold" if thresholds else "intercept"
            sentence = describe_baseline(model, name, test)
        words = {"term": name, "kind": kind, "sentence": sentence}
        coefficients.append(Coefficient.model_validate(test.model_dump() | words))
    return tuple(coefficients)
