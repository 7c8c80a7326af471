"""A log-linear trigram model whose weights are alike for symbols with alike features.

Q(y | a, b) ∝ exp(F[b,y] + G[a,y] + [a = #]·H[b,y]). F, G and H are stacked as `tables`, and
# is the last symbol. Each table B has the penalty (λ/2)·tr(Bᵀ K⁻¹ B K⁻¹), where the kernel K
says how much two symbols have in common.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordlikeness.models.numerics.lbfgs import minimise
from wordlikeness.models.phonology.encoding import Encoding, Floats, Ints

# From the tables, the log loss and the counts that they expect.
Loss = Callable[[Floats], tuple[float, Floats]]


def feature_kernel(encoding: Encoding) -> Floats:
    """ZZᵀ / (mean row sum of Z), for the symbols and #.

    Z has a binary column for a bias, each role (onset, vowel, coda, #), each feature value and
    each role by feature value, without duplicates.
    """
    features, rows = encoding.feature_table
    values = np.array([*rows, ("0",) * len(features)])
    role = np.append(np.where(encoding.is_vowel, 1, np.where(encoding.is_coda, 2, 0)), 3)
    everything = np.ones((len(role), 1), dtype=np.bool_)
    roles = np.hstack([everything, role[:, None] == np.arange(4)])
    feature_values = np.hstack([everything, values == "+", values == "-"])
    products = roles[:, :, None] & feature_values[:, None, :]
    properties = np.unique(products.reshape(len(role), -1), axis=1).astype(np.float64)
    kernel: Floats = properties @ properties.T / properties.sum(axis=1).mean()
    return kernel


class TrigramCounts:
    """Counts of trigrams (3 × all of them, with a weight each) among `size` symbols."""

    def __init__(self, trigrams: Ints, weights: Floats, size: int) -> None:
        self.size = size
        self._codes, code_of_trigram = np.unique(self._encode(trigrams), return_inverse=True)
        self._counts = np.bincount(code_of_trigram, weights)
        a, b, y = trigrams
        self.contexts = self._count_pairs(a, b, weights)
        self.observed = np.array(
            [
                self._count_pairs(b, y, weights),
                self._count_pairs(a, y, weights),
                self._count_pairs(b, y, weights * (a == size - 1)),
            ]
        )

    def _encode(self, trigrams: Ints) -> Ints:
        return np.asarray(np.ravel_multi_index(tuple(trigrams), (self.size,) * 3))

    def _count_pairs(self, first: Ints, second: Ints, weights: Floats) -> Floats:
        counts = np.bincount(first * self.size + second, weights, self.size**2)
        return counts.astype(np.float64).reshape(self.size, self.size)

    def of(self, trigrams: Ints) -> Floats:
        codes = self._encode(trigrams)
        places = np.searchsorted(self._codes, codes).clip(max=len(self._codes) - 1)
        return np.where(self._codes[places] == codes, self._counts[places], 0.0)

    def following(self, a: Ints, b: Ints) -> Floats:
        """contexts × symbols: how often each symbol follows each ab."""
        cells = np.divmod(self._codes, self.size)
        table = csr_array((self._counts, cells), (self.size**2, self.size))
        counts: Floats = table[a * self.size + b].toarray()
        return counts


def _potentials(tables: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """exp F; exp G; the whole product where a = #; and the normaliser of each context [a, b].

    The normaliser is a matrix product, so no table over all trigrams is ever built.
    """
    adjacent, distant, initial = np.exp(np.clip(tables, -200, 200))
    initial *= adjacent * distant[-1]
    normalisers = distant @ adjacent.T
    normalisers[-1] = initial.sum(axis=1)
    return adjacent, distant, initial, normalisers


def probabilities(tables: Floats, trigrams: Ints) -> Floats:
    """Q(y | a, b) for each trigram."""
    adjacent, distant, initial, normalisers = _potentials(tables)
    a, b, y = trigrams
    products = np.where(a == len(adjacent) - 1, initial[b, y], adjacent[b, y] * distant[a, y])
    by_features: Floats = products / normalisers[a, b]
    return by_features


def distributions(tables: Floats, a: Ints, b: Ints) -> Floats:
    """contexts × symbols: Q(y | a, b) for every y."""
    adjacent, distant, initial, normalisers = _potentials(tables)
    products = np.where((a == len(adjacent) - 1)[:, None], initial[b], adjacent[b] * distant[a])
    by_features: Floats = products / normalisers[a, b, None]
    return by_features


def blend(counts: Floats, in_context: Floats, prior: Floats, backoff: float) -> Floats:
    return (counts + backoff * prior) / (in_context + backoff)


class TrigramModel(NamedTuple):
    """P(y | a, b): the counts, backed off to Q."""

    counts: TrigramCounts
    tables: Floats
    backoff: float

    def probabilities(self, trigrams: Ints) -> Floats:
        in_context = self.counts.contexts[trigrams[0], trigrams[1]]
        prior = probabilities(self.tables, trigrams)
        return blend(self.counts.of(trigrams), in_context, prior, self.backoff)

    def distributions(self, a: Ints, b: Ints, without: Floats | float = 0.0) -> Floats:
        """contexts × symbols: P for every y, as if the counts `without` had not been seen."""
        counts = self.counts.following(a, b) - without
        prior = distributions(self.tables, a, b)
        return blend(counts, counts.sum(axis=1, keepdims=True), prior, self.backoff)


def log_loss(tables: Floats, counts: TrigramCounts) -> tuple[float, Floats]:
    """-Σ count · ln Q, and the counts that Q expects: the gradient is expected - observed."""
    adjacent, distant, initial, normalisers = _potentials(tables)
    rates = counts.contexts / normalisers
    expected = np.empty_like(tables)
    expected[2] = initial * rates[-1, :, None]
    expected[0] = adjacent * (rates[:-1].T @ distant[:-1]) + expected[2]
    expected[1] = distant * (rates @ adjacent)
    expected[1, -1] = expected[2].sum(axis=0)
    loss = np.vdot(counts.contexts, np.log(normalisers)) - np.vdot(counts.observed, tables)
    return float(loss), expected


def fit_tables(
    loss_of: Loss, observed: Floats, kernel: Floats, penalty: float, start: Floats, tolerance: float
) -> Floats:
    """Minimise the penalised log loss by L-BFGS, in coordinates where the curvature is near 1.

    The penalty curves along the kernel's eigenvectors, and the loss cell by cell, by about the
    cell's count. So weights are scaled along the eigenvectors as if every cell had the mean
    count, and then cell by cell. Cell by cell alone is ten times slower at some settings.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(kernel)
    precision = np.linalg.inv(kernel)
    mean_count = observed.mean(axis=(1, 2), keepdims=True)
    axis_scale = 1 / np.sqrt(penalty / np.outer(eigenvalues, eigenvalues) + mean_count)
    mean_curvature = penalty * np.outer(np.diag(precision), np.diag(precision)) + mean_count
    cell_scale = np.sqrt(mean_curvature / (mean_curvature + observed))

    def tables_at(point: Floats) -> Floats:
        tables: Floats = (
            eigenvectors @ (point.reshape(start.shape) * axis_scale) @ eigenvectors.T * cell_scale
        )
        return tables

    def objective(point: Floats) -> tuple[float, Floats]:
        tables = tables_at(point)
        loss, expected = loss_of(tables)
        penalty_gradient = penalty * (precision @ tables @ precision)
        gradient = (
            eigenvectors.T
            @ ((expected - observed + penalty_gradient) * cell_scale)
            @ eigenvectors
            * axis_scale
        )
        return loss + float(np.vdot(tables, penalty_gradient)) / 2, gradient.ravel()

    first = eigenvectors.T @ (start / cell_scale) @ eigenvectors / axis_scale
    return tables_at(minimise(objective, first.ravel(), tolerance))
