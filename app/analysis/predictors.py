"""Models' predictions, lined up with what people judged: items, or pairs of them."""

import numpy as np
import pandas as pd

from wordlikeness.analysis.coding import ROUNDING, Codes, Floats, Mask, attribute_codes, is_constant


def align_predictions(predictions: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """A column for each model and a row for each of `items`, in order. Infinity becomes NaN."""
    numbers = predictions.set_index("item").reindex(items["item"]).astype(float)
    return numbers.where(np.isfinite(numbers)).reset_index(drop=True)


def align_scores(scores: pd.DataFrame, items: pd.DataFrame) -> Floats:
    return np.asarray(align_predictions(scores[["item", "score"]], items)["score"])


def locate_pairs(shares: pd.DataFrame, items: pd.DataFrame) -> tuple[Codes, Codes]:
    """The rows in `items` of each pair's first and second item."""
    names = pd.Index(items["item"])
    return names.get_indexer(shares["first"]), names.get_indexer(shares["second"])


def subtract_within_pairs(predicted: pd.DataFrame, first: Codes, second: Codes) -> pd.DataFrame:
    """For each pair and each model, the first item's prediction less the second's."""
    values = predicted.to_numpy()
    equal = np.isclose(values[first], values[second], rtol=ROUNDING, atol=0)
    differences = np.where(equal, 0, values[first] - values[second])
    return pd.DataFrame(differences, columns=predicted.columns)


def subtract_means(predicted: pd.DataFrame, items: pd.DataFrame, column: str) -> pd.DataFrame:
    """Each prediction less the model's mean for all items with the same value of `column`."""
    codes = attribute_codes(items, column)[1]
    rest = predicted - predicted.groupby(np.where(codes < 0, np.nan, codes)).transform("mean")
    return rest.mask(rest.abs() <= ROUNDING * predicted.abs(), 0.0)


def varies_only_with(predicted: pd.DataFrame, codes: Codes) -> Mask:
    """For each model, whether items with the same code always get the same prediction."""
    groups = predicted.groupby(codes)
    if groups.ngroups == len(predicted):  # no value is shared, so only a constant can be known
        return np.array(
            [is_constant(column.dropna().to_numpy()) for _, column in predicted.items()]
        )
    widest = (groups.max() - groups.min()).max()
    return np.asarray(widest <= ROUNDING * predicted.abs().max())
