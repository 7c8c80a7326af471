"""Taking raters' leniency out of ratings, where each rater saw a different share of the items.

The model is rating = mean + item + rater + noise, with normal item and rater effects. Treating the
items as random is what lets a rater's mean speak of the rater even if nobody else saw those items.
It is sound only if items were dealt to raters at random.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordlikeness.analysis.coding import Floats, Ratings, is_constant, totals

# In uploaded ratings: the most of the items that a typical rater of subsets has seen, and the
# share of raters from which an item counts as common to all, as fillers are.
LARGEST_SUBSET = 0.8
COMMON_ITEM = 0.9
MOST_ROUNDS = 300


def has_subsets(ratings: Ratings, design: str) -> bool:
    """Whether each rater had a random subset of the items.

    Uploaded ratings show it by subsets that overlap and so link all the raters. Lists that share
    only common items may be a Latin square or separate conditions, and are not taken for it.
    """
    if design != "unknown" or not ratings.people:
        return design == "subsets"
    seen = sparse.csr_array((np.ones(len(ratings.item)), (ratings.participant, ratings.item))) > 0
    raters = seen.sum(axis=0)
    if np.median(seen.sum(axis=1)) > LARGEST_SUBSET * np.count_nonzero(raters):
        return False
    links = seen[:, (raters > 0) & (raters < COMMON_ITEM * ratings.people)]
    graph = sparse.block_array([[None, links], [links.T, None]])
    return bool(connected_components(graph, directed=False)[0] == 1)


def remove_leniency(ratings: Ratings) -> tuple[Ratings, float]:
    """The ratings less each rater's estimated leniency, and the variance of leniency.

    Effects and variances are updated in turn. A variance is the effects' sum of squares over the
    number of them that the data, rather than the prior, have determined.
    """
    if ratings.people < 2 or is_constant(ratings.rating):
        return ratings, 0.0
    rater, item = ratings.participant, np.unique(ratings.item, return_inverse=True)[1]
    items, raters = item.max() + 1, ratings.people
    per_item, per_rater = totals(item, items), totals(rater, raters)
    spread = ratings.rating.std()
    standard = (ratings.rating - ratings.rating.mean()) / spread
    leniency: Floats = np.zeros(raters)
    item_variance = rater_variance = noise_variance = 1 / 3
    for _ in range(MOST_ROUNDS):
        item_prior, rater_prior = noise_variance / item_variance, noise_variance / rater_variance
        goodness = totals(item, items, standard - leniency[rater]) / (per_item + item_prior)
        before = leniency
        leniency = totals(rater, raters, standard - goodness[item]) / (per_rater + rater_prior)
        leniency -= leniency.mean()

        # Part of each rating is spent on its item, and only the rest informs about its rater.
        information = totals(rater, raters, 1 - 1 / (per_item + item_prior)[item])
        items_known = (per_item / (per_item + item_prior)).sum()
        raters_known = (information / (information + rater_prior)).sum() * (1 - 1 / raters)
        noise = standard - goodness[item] - leniency[rater]
        item_variance = _variance(goodness, items_known)
        rater_variance = _variance(leniency, raters_known)
        noise_variance = _variance(noise, len(noise) - 1 - items_known - raters_known)
        if np.abs(leniency - before).max() < 1e-6:
            break
    adjusted = replace(ratings, rating=ratings.rating - spread * leniency[rater])
    return adjusted, float(spread**2 * rater_variance)


def _variance(effects: Floats, freedom: float) -> float:
    """Kept off zero, from which it could not recover."""
    return max(float(effects @ effects) / max(freedom, 1e-3), 1e-4)
