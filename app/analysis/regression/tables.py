"""A result's tables, as the command prints them and the dashboard offers them."""

from collections.abc import Callable, Iterable

import pandas as pd
from pydantic import BaseModel

from wordlikeness.analysis.phrases import describe_p
from wordlikeness.analysis.regression.specification import Difference, Means, Result
from wordlikeness.models.errors import UserError


def coefficient_table(result: Result) -> pd.DataFrame:
    """A row for each coefficient. `df` is missing where the test is by z."""
    columns = ["term", "estimate", "se", "statistic", "p", "df", "low", "high"]
    return _tabulate(result.coefficients, columns).astype({"df": float})


def term_table(result: Result) -> pd.DataFrame:
    """A row for each whole term. The statistic is F, or χ² where `df_error` is missing."""
    columns = ["term", "statistic", "df", "df_error", "p"]
    return _tabulate(result.tests, columns).astype({"df_error": float})


def random_table(result: Result) -> pd.DataFrame:
    """A row for each SD, and for each correlation of `term` with another."""
    rows: list[tuple[str, str, str, float]] = []
    for effect in result.random:
        rows.append((effect.group, effect.term, "", effect.sd))
        rows += [(effect.group, effect.term, *pair) for pair in effect.correlations.items()]
    if result.residual_sd is not None:
        rows.append(("Residual", "", "", result.residual_sd))
    return pd.DataFrame(rows, columns=["group", "term", "correlated_with", "estimate"])


def mean_table(result: Result) -> pd.DataFrame:
    tables = []
    for means in _check_means(result):
        labels = [", ".join(m.levels[: len(means.columns)]) for m in means.means]
        within = [", ".join(m.levels[len(means.columns) :]) for m in means.means]
        figures = _tabulate(means.means, ["estimate", "se", "df", "low", "high"])
        tables.append(
            pd.DataFrame({"means": means.name, "level": labels, "by": within}).join(figures)
        )
    return pd.concat(tables, ignore_index=True).astype({"df": float})


def difference_table(result: Result) -> pd.DataFrame:
    """Pairs of means, with Tukey's p-values."""
    rows = [
        {**difference.model_dump(), "means": means.name, "by": ", ".join(difference.by)}
        for means in _check_means(result)
        for difference in means.differences
    ]
    columns = ["means", "contrast", "by", "estimate", "se", "statistic", "df", "p"]
    return pd.DataFrame(rows, columns=columns).astype({"df": float})


def comparison_table(result: Result) -> pd.DataFrame:
    """As R's `anova` of two fits: the test stands in the row of the larger."""
    if (comparison := result.comparison) is None:
        raise UserError("Name a second model to compare this one against.")
    table = _tabulate(comparison.fits, ["formula", "parameters", "log_likelihood", "aic", "bic"])
    test = comparison.model_dump(include={"chi_squared", "df", "p"})
    return table.join(pd.DataFrame(test, index=[1], dtype=float))


TABLES: dict[str, Callable[[Result], pd.DataFrame]] = {
    "coefficients": coefficient_table,
    "terms": term_table,
    "random": random_table,
    "means": mean_table,
    "pairs": difference_table,
    "comparison": comparison_table,
}


def describe_table(result: Result, name: str) -> str:
    """What one of the `TABLES` shows, in sentences for a paper."""
    pairs = [_describe_difference(m, each) for m in result.means for each in m.differences]
    sentences = {
        "coefficients": [
            *(row.sentence for row in result.coefficients if row.kind == "effect"),
            *result.legend,
        ],
        "terms": [f"{test.term}: {test.report}." for test in result.tests],
        "random": [f"The model was {result.formula}. Estimates are SDs, or else correlations."],
        "means": [_describe_means(means) for means in result.means],
        "pairs": [*pairs, "The p-values are corrected by Tukey's method."],
        "comparison": list(result.comparison.notes) if result.comparison else [],
    }
    return " ".join(sentences[name])


def _describe_means(means: Means) -> str:
    figures = "; ".join(
        f"{mean.estimate:.3g} (95% interval {mean.low:.3g} to {mean.high:.3g}) for "
        + _name_levels((*means.columns, *means.by), mean.levels)
        for mean in means.means
    )
    scale = ", ".join(filter(None, [means.scale, means.where]))
    return f"The estimated means ({scale}) were {figures}."


def _describe_difference(means: Means, pair: Difference) -> str:
    where = f" for {_name_levels(means.by, pair.by)}" if pair.by else ""
    test = "z" if pair.df is None else f"t({pair.df:.1f})"
    return (
        f"In {', '.join(means.columns)}, the difference {pair.contrast}{where} was "
        f"{pair.estimate:.3g} (SE {pair.se:.3g}, {test} = {pair.statistic:.2f}, "
        f"{describe_p(pair.p)})."
    )


def _name_levels(columns: Iterable[str], levels: Iterable[str]) -> str:
    return " and ".join(f"{name} “{level}”" for name, level in zip(columns, levels, strict=True))


def _tabulate(records: Iterable[BaseModel], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame([record.model_dump() for record in records], columns=columns)


def _check_means(result: Result) -> tuple[Means, ...]:
    if not result.means:
        raise UserError("This regression has no factor of a few levels. Name the means to give.")
    return result.means
