"""A result's tables, as the command prints them and the dashboard offers them."""

from collections.abc import Callable, Iterable

import pandas as pd
from pydantic import BaseModel

from wordlikeness.analysis.regression.specification import Means, Result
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


def _tabulate(records: Iterable[BaseModel], columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame([record.model_dump() for record in records], columns=columns)


def _check_means(result: Result) -> tuple[Means, ...]:
    if not result.means:
        raise UserError("This regression has no factor of a few levels. Name the means to give.")
    return result.means
