"""Which words the models disagree about most, since those tell the models apart."""

from collections.abc import Mapping

import pandas as pd

from wordlikeness.analysis.ranking import find_partial_models


def disagreement(predictions: pd.DataFrame, family: Mapping[str, str]) -> pd.DataFrame:
    """`item,spread,likes,highest,dislikes,lowest`, the greatest spread first.

    Each model ranks the words from 0 (worst) to 1. A family's rank is the mean of its models', so
    that one with many variants counts once, and the spread is the SD of the families' ranks. A
    model that ties all the words says nothing, and one that lacks some has ranks of another kind.
    """
    values = predictions.set_index("item")
    values = values.loc[:, values.nunique() > 1]
    values = values.loc[:, ~find_partial_models(values.notna().to_numpy())]
    ranks = (values.rank() - 1) / (values.count() - 1)
    by_family = ranks.T.groupby([family[name] for name in ranks], sort=False).mean().T
    by_family = by_family[by_family.count(axis="columns") > 1]
    if by_family.empty:
        return pd.DataFrame(columns=["item", "spread", "likes", "highest", "dislikes", "lowest"])
    table = pd.DataFrame(
        {
            "spread": by_family.std(axis="columns"),
            "likes": by_family.idxmax(axis="columns"),
            "highest": by_family.max(axis="columns"),
            "dislikes": by_family.idxmin(axis="columns"),
            "lowest": by_family.min(axis="columns"),
        }
    )
    return table.sort_values("spread", ascending=False, kind="stable").reset_index()
