"""A correction to a trigram model, from what stands further back in the word.

P′(y | prefix) ∝ P(y | a, b)·exp(Σ B[x,y]), over each kind of context's table B and the symbols x
that the prefix has as that kind. The tables have the prior of `feature_prior`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordlikeness.models.numerics.feature_prior import TrigramModel, fit_tables
from wordlikeness.models.phonology.encoding import EncodedWords, Encoding, Floats, Ints

# The trigram has seen the first, and may have credited it with what the others explain.
KINDS = ("two back", "previous vowel", "previous consonant", "earlier segments")
PENALTIES = tuple(4.0**power for power in range(2, -4, -1))  # tried until one does worse
SEARCH_TOLERANCE, FINAL_TOLERANCE = 0.3, 0.1
BATCH = 2000  # prefixes scored together, which then stay in the processor's cache


class Prefixes(NamedTuple):
    """The distinct beginnings of some words. Rows follow `EncodedWords.ngrams`' trigrams."""

    of_trigram: Ints  # the prefix that its last symbol follows
    last_two: Ints  # 2 × prefixes
    contexts: csr_array  # prefixes × (kind, symbol); none for a prefix of under two symbols


def find_prefixes(words: EncodedWords, is_vowel: NDArray[np.bool_]) -> Prefixes:
    """`is_vowel` is for each symbol, and # is the number after the last."""
    boundary, size = len(is_vowel), len(is_vowel) + 1
    trigrams, _ = words.ngrams(3, boundary)
    first_trigram = words.starts + np.arange(len(words))
    of_trigram = np.zeros(trigrams.shape[1], np.intp)
    # The prefixes of one length come from those of the last, beginning with the empty one.
    last_two, count = [np.full((2, 1), boundary)], 1
    vowel, consonant, earlier = (
        np.full(1, boundary),
        np.full(1, boundary),
        np.zeros((1, size), bool),
    )
    rows, columns = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    for length in range(1, words.lengths.max(initial=0) + 1):
        at = first_trigram[words.lengths >= length] + length
        shorter = of_trigram[at - 1] - (count - len(vowel))
        codes, which = np.unique(shorter * size + trigrams[1, at], return_inverse=True)
        parent, b = np.divmod(codes, size)
        earlier, (three_back, a) = earlier[parent], last_two[-1][:, parent]
        own = np.arange(len(codes))
        earlier[own, three_back] = True
        vowel = np.where(is_vowel[b], b, vowel[parent])
        consonant = np.where(is_vowel[b], consonant[parent], b)
        if length > 1:
            holder, symbol = np.nonzero(earlier[:, :-1])
            rows += [count + own] * 3 + [count + holder]
            columns += [a, size + vowel, 2 * size + consonant, 3 * size + symbol]
        of_trigram[at] = count + which
        last_two.append(np.array([a, b]))
        count += len(codes)
    cells = np.concatenate(rows), np.concatenate(columns)
    contexts = csr_array((np.ones(len(cells[0]), np.float32), cells), (count, len(KINDS) * size))
    return Prefixes(of_trigram, np.hstack(last_two), contexts)


class Correction(NamedTuple):
    tables: Floats  # kinds × symbols × symbols
    penalty: float

    def log_ratios(self, words: EncodedWords, encoding: Encoding, model: TrigramModel) -> Floats:
        """ln P′ − ln P, for each trigram of the words."""
        prefixes = find_prefixes(words, encoding.is_vowel)
        (a, b, y), _ = words.ngrams(3, encoding.boundary)
        ratios = np.zeros(len(y))
        for start in range(0, len(y), BATCH):
            part = slice(start, start + BATCH)
            sums = prefixes.contexts[prefixes.of_trigram[part]] @ np.vstack(list(self.tables))
            sums -= sums.max(axis=1, keepdims=True)
            normalisers = (model.distributions(a[part], b[part]) * np.exp(sums)).sum(axis=1)
            ratios[part] = sums[np.arange(len(sums)), y[part]] - np.log(normalisers)
        return ratios


def fit_correction(
    encoding: Encoding,
    held_out: Floats,
    on_training: TrigramModel,
    on_everything: TrigramModel,
    kernel: Floats,
    progress: Callable[[float], None],
) -> Correction | None:
    """With the penalty that best predicts the held-out words; None if it is no help to them.

    `held_out` is for each entry, and `on_training` has been fitted to the other words.
    """
    prefixes = find_prefixes(encoding.words, encoding.is_vowel)
    training = Continuations(encoding, prefixes, encoding.counts - held_out, on_training, seen=True)
    test = Continuations(encoding, prefixes, held_out, on_training, seen=False)
    best, least_loss, tables = None, -1e-3, np.zeros(training.observed.shape)
    for number, penalty in enumerate(PENALTIES):
        progress(number / (len(PENALTIES) + 1))
        tables = training.fit(kernel, penalty, tables, SEARCH_TOLERANCE)
        if (loss := test.log_loss(tables)[0]) < least_loss:
            best, least_loss = Correction(tables, penalty), loss
        elif best or loss > 1:
            break
    if best is None:
        return None
    everything = Continuations(encoding, prefixes, encoding.counts, on_everything, seen=True)
    return best._replace(tables=everything.fit(kernel, best.penalty, best.tables, FINAL_TOLERANCE))


class Continuations:
    """How often each symbol follows each prefix, and what the trigram model says of it.

    If the model has `seen` these words, each prefix's own counts are taken out of it. Otherwise it
    would seem to need no correction.
    """

    def __init__(
        self,
        encoding: Encoding,
        prefixes: Prefixes,
        counts: Floats,
        model: TrigramModel,
        seen: bool,
    ) -> None:
        size, contexts = encoding.boundary + 1, prefixes.contexts
        (_, _, y), owners = encoding.words.ngrams(3, encoding.boundary)
        table = csr_array((counts[owners], (prefixes.of_trigram, y)), (contexts.shape[0], size))
        self.observed: Floats = (contexts.T @ table).toarray().reshape(-1, size, size)
        totals = table.sum(axis=1)
        used = np.flatnonzero((totals > 0) & (np.diff(contexts.indptr) > 0))
        self._batches = []
        for start in range(0, len(used), BATCH):
            rows = used[start : start + BATCH]
            a, b = prefixes.last_two[:, rows]
            chances = model.distributions(a, b, table[rows].toarray() if seen else 0.0)
            self._batches.append((contexts[rows], chances.astype(np.float32), totals[rows]))

    def fit(self, kernel: Floats, penalty: float, start: Floats, tolerance: float) -> Floats:
        return fit_tables(self.log_loss, self.observed, kernel, penalty, start, tolerance)

    def log_loss(self, tables: Floats) -> tuple[float, Floats]:
        """How far −Σ count · ln P′ lies above the trigram's, and the counts that P′ expects."""
        weights = tables.reshape(-1, tables.shape[2]).astype(np.float32)
        loss, expected = -float(np.vdot(self.observed, tables)), np.zeros(weights.shape)
        for contexts, chances, totals in self._batches:
            odds = contexts @ weights
            np.exp(np.minimum(odds, 60, out=odds), out=odds)
            odds *= chances
            normalisers = odds @ np.ones(odds.shape[1], np.float32) + np.float32(1e-30)
            loss += float(totals @ np.log(normalisers))
            odds *= (totals / normalisers).astype(np.float32)[:, None]
            expected += contexts.T @ odds
        return loss, expected.reshape(tables.shape)
