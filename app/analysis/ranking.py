"""Which models may be set side by side: only those that predict the same items."""

import numpy as np

from wordlikeness.analysis.coding import Mask


def find_common_items(predicted: Mask) -> Mask:
    """The items on which models are ranked. `predicted` is items by models.

    They are those of the model that predicts the most, so that a model with gaps takes no evidence
    from the others. Of several such sets, the one that most models share is taken.
    """
    if not predicted.size:
        return np.zeros(len(predicted), dtype=bool)
    sizes = predicted.sum(axis=0)
    widest = predicted[:, sizes == sizes.max()].T
    sharers = [(widest == items).all(axis=1).sum() for items in widest]
    common: Mask = widest[np.argmax(sharers)]
    return common


def find_partial_models(predicted: Mask) -> Mask:
    """For each model, whether it lacks any of the items on which the others are ranked."""
    partial: Mask = ~predicted[find_common_items(predicted)].all(axis=0)
    return partial
