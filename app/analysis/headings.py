"""What a paper calls the columns of our tables. CSV keeps the names, for programs to read."""

import pandas as pd

_CAPITALISED = (
    "item level subset model term group block score mean share strength correct estimate statistic "
    "contrast formula parameters reliability reason standing participants items responses power "
    "minutes cost runs constraint weight observed expected segments tier harmony spread prediction "
    "error neighbours onset sonority tail flags first second category transcription beta "
    "neighbour_words real_word embedded_words repeated_consonants onset_count suggested_class "
    "proportion_won correlated_with"
)
HEADINGS = {name: name.replace("_", " ").capitalize() for name in _CAPITALISED.split()} | {
    **{name: name.upper() for name in ("se", "sd", "vif", "aic", "bic")},
    "low": "95% CI, lower",
    "high": "95% CI, upper",
    "z": "Mean z-score",
    "rho": "Spearman's rho",
    "p_vs_best": "p against the best",
    "added_r2": "Added R-squared",
    "ceiling": "Noise ceiling",
    "df_error": "Error df",
    "log_likelihood": "Log-likelihood",
    "chi_squared": "Chi-squared",
    "means": "Means of",
    "by": "Within",
    "failed": "Failed runs",
    "number": "No.",
    "likes": "Liked most by",
    "highest": "Highest rank",
    "dislikes": "Liked least by",
    "lowest": "Lowest rank",
}


def name_figures(table: pd.DataFrame) -> list[str]:
    """Each column's name, or "" where that is a value of the data, such as the onset “p”.

    As in any pivoted frame, the columns of such a table have a name, and the first labels its rows.
    """
    names = [str(name) for name in table.columns]
    return names if table.columns.name is None else [*names[:1], *("" for _ in names[1:])]


def write_headings(table: pd.DataFrame) -> list[str]:
    """A column that is not ours, such as an attribute or a model, keeps its name."""
    names = zip(name_figures(table), table.columns, strict=True)
    return [_write_heading(name) or str(given) for name, given in names]


def _write_heading(name: str) -> str:
    measure, _, end = name.rpartition("_")
    if end in ("low", "high") and measure in HEADINGS:
        return f"{HEADINGS[measure]}: {HEADINGS[end]}"
    if name.startswith("share_"):
        return f"Share of {name.removeprefix('share_')}"
    return HEADINGS.get(name, "")
