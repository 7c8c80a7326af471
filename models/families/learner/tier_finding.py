"""Finding tiers from the lexicon alone.

A class is worth a tier if its previous member, however far back, helps to say which member comes
next when the adjacent segment is already known. Tiers are taken one at a time, each for what it
adds to those before it, and every token is predicted without its own count.

The candidates are the classes with the fewest features, and the vowels without each of those.
Within a tenth of the best gain, natural and smaller classes win.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordlikeness.models.families.learner.tiers import Tier
from wordlikeness.models.phonology.chart import natural_classes
from wordlikeness.models.phonology.encoding import EncodedWords, Encoding, Floats, Ints

MOST_FOUND = 4
MOST_WORDS = 6000  # of a larger lexicon, every nth is read
MOST_CLASSES, MOST_VOWEL_SETS = 300, 150  # tried, those with the fewest features first
SHORTLIST = 60  # tried again after the first tier
LEAST_GAIN, LEAST_GAIN_A_WORD = 10.0, 0.01  # in nats
NEARLY = 0.9
PRIOR_COUNT = 3.0  # added to O and to E


class Trial(NamedTuple):
    gain: float
    tokens: Ints  # those on the tier
    chances: Floats  # for each of them, of each member, now that the previous one is known


@lru_cache(maxsize=1)  # the grammars with and without syllables ask in turn
def find_tiers(encoding: Encoding) -> list[str]:
    """The notation of each, the most useful first. There may be none."""
    step = -(-len(encoding.words) // MOST_WORDS)
    read = encoding.words.owners % step == 0
    words = EncodedWords(encoding.words.symbols[read], encoding.words.lengths[::step])
    counts = encoding.counts[::step]
    chances = _predict_from_adjacent(words, counts, encoding.boundary)
    least = max(LEAST_GAIN, LEAST_GAIN_A_WORD * counts.sum())
    candidates, found = _list_candidates(encoding), list[str]()
    while candidates and len(found) < MOST_FOUND:
        gains = {
            tier: round(_try_tier(tier, words, counts, chances).gain, 6) for tier in candidates
        }
        ranked = sorted((t for t in candidates if gains[t] >= least), key=lambda t: -gains[t])
        if not ranked:
            break
        # Of tiers that do about as well, a natural class is plainer and a small one sees further.
        level = [tier for tier in ranked if gains[tier] >= NEARLY * gains[ranked[0]]]
        level = [tier for tier in level if not _has_exception(tier)] or level
        within = [tier for tier in level if set(tier.members) <= set(level[0].members)]
        best = min(within, key=lambda tier: len(tier.members))
        trial = _try_tier(best, words, counts, chances)
        cells = np.ix_(trial.tokens, np.array(best.members))
        chances[cells] = trial.chances * chances[cells].sum(axis=1, keepdims=True)
        found.append(best.notation)
        if _has_exception(best):  # the others are mostly near copies of it
            ranked = [tier for tier in ranked if not _has_exception(tier)]
        candidates = [tier for tier in ranked if tier != best][:SHORTLIST]
    return found


def _has_exception(tier: Tier) -> bool:
    return " except " in tier.notation


def _list_candidates(encoding: Encoding) -> list[Tier]:
    """Natural classes, and the vowels without a class of transparent ones, which seldom is one."""
    classes = sorted(encoding.classes[1:], key=lambda found: len(found.features))
    tiers = [Tier(found.description, found.members) for found in classes[:MOST_CLASSES]]
    if vowels := tuple(np.flatnonzero(encoding.is_vowel).tolist()):
        listed = " ".join(encoding.symbols[vowel] for vowel in vowels)
        name = next((tier.notation for tier in tiers if tier.members == vowels), listed)
        tiers.append(Tier(name, vowels))
        features, rows = encoding.feature_table
        within = natural_classes(features, [rows[vowel] for vowel in vowels])
        skippable = [found for found in within if 2 * len(found.members) <= len(vowels)]
        for skipped in sorted(skippable, key=lambda found: len(found.features))[:MOST_VOWEL_SETS]:
            others = tuple(v for place, v in enumerate(vowels) if place not in skipped.members)
            tiers.append(Tier(f"{name} except {skipped.description}", others))
    attested = frozenset(np.unique(encoding.words.symbols).tolist())
    distinct: dict[frozenset[int], Tier] = {}
    for tier in tiers:
        distinct.setdefault(attested.intersection(tier.members), tier)
    return [tier for members, tier in distinct.items() if 1 < len(members) < len(attested)]


def _predict_from_adjacent(words: EncodedWords, counts: Floats, boundary: int) -> Floats:
    """tokens × symbols: how likely each symbol was in that place."""
    before = np.where(words.positions > 0, np.roll(words.symbols, 1), boundary)
    table = np.zeros((boundary + 1, boundary))
    np.add.at(table, (before, words.symbols), counts[words.owners])
    table += (table.sum(axis=0) + 1e-3) / table.sum()
    chances: Floats = (table / table.sum(axis=1, keepdims=True))[before]
    return chances


def _try_tier(tier: Tier, words: EncodedWords, counts: Floats, chances: Floats) -> Trial:
    """Multiply each member's chance by its O/E after the previous member, and see what is won."""
    size = len(tier.members)
    places = tier.number_symbols(chances.shape[1])[words.symbols]
    tokens = np.flatnonzero(places < size)
    member, owners, each = places[tokens], words.owners[tokens], np.arange(len(tokens))
    previous = np.where(np.diff(owners, prepend=-1) == 0, np.roll(member, 1), size)
    before = chances[tokens].take(tier.members, axis=1)
    before /= before.sum(axis=1, keepdims=True)
    weights = counts[owners]
    observed = np.bincount(previous * size + member, weights, (size + 1) * size).reshape(-1, size)
    expected = csr_array((weights, (previous, each)), (size + 1, len(tokens))) @ before
    after: Floats = (observed.astype(np.float64) + PRIOR_COUNT)[previous]
    after[each, member] -= 1
    after *= before / ((expected + PRIOR_COUNT)[previous] - before)
    after /= after.sum(axis=1, keepdims=True)
    return Trial(float(weights @ np.log(after[each, member] / before[each, member])), tokens, after)
