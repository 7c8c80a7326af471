"""A grammar as a Markov field over trigrams, which makes expected counts exact.

A word is padded as # # s1 … sL #, and each of its trigrams abc has the potential
ψ[a,b,c] = exp(−Σₖ wₖ Aₖ[a] Bₖ[b] Cₖ[c]). Z_L sums the product of the potentials over all strings of
L segments, and the lexicon has N_L words of that length. One pass forwards and one backwards
give every Z_L and every expected count.

Contexts ab that share b and begin the same constraints behave alike, so they are one state.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordlikeness.models.phonology.encoding import Floats, Ints

# States with the same last symbol are stacked in blocks, so that a step is one batched product.
BLOCK = 8


class Passes(NamedTuple):
    log_partition: float  # Σ_L N_L ln Z_L
    potentials: Floats  # blocks × BLOCK × next symbol
    forward: Floats  # steps × blocks × BLOCK: the weight of reaching a state
    onward: Floats  # steps × b × c: the weight of all that can follow bc, scaled by N_L / Z_L


class Expectations(NamedTuple):
    """What a lexicon with these lengths should hold, if the grammar were right."""

    violations: Floats  # of each constraint
    bigrams: Floats
    passes: Passes


class Field:
    def __init__(self, words_of_length: Floats, symbols: int) -> None:
        """`symbols` counts #, which is the last."""
        self.words_of_length, self.symbols = words_of_length, symbols
        self._classes = np.zeros((3, 0, symbols))
        # a × b; alike contexts are equal
        self._kind_of_context = np.tile(np.arange(symbols), (symbols, 1))
        self._lay_out_states()

    def add(self, trigrams: Floats) -> None:
        """Further constraints, as places × constraints × symbols."""
        self._classes = np.concatenate([self._classes, trigrams], axis=1)
        for first, second in zip(trigrams[0], trigrams[1], strict=True):
            split = 2 * self._kind_of_context + (np.outer(first, second) > 0)
            self._kind_of_context = (np.cumsum(np.bincount(split.ravel()) > 0) - 1)[split]
        self._lay_out_states()

    def _lay_out_states(self) -> None:
        kinds, example = np.unique(self._kind_of_context, return_index=True)
        a, b = np.divmod(example, self.symbols)  # a context of each kind, sorted by b
        per_symbol = np.bincount(b)
        blocks = -(-per_symbol // BLOCK)
        first_state = (np.cumsum(blocks) - blocks) * BLOCK
        state = first_state[b] + kinds - (np.cumsum(per_symbol) - per_symbol)[b]
        self._last_symbol: Ints = np.repeat(np.arange(self.symbols), blocks)  # of each block
        self._state_of_context: Ints = state[self._kind_of_context]
        self._next_state: Ints = self._state_of_context[self._last_symbol].ravel()
        self._states = len(self._last_symbol) * BLOCK
        last = np.repeat(self._last_symbol, BLOCK)
        self._ending_in = csr_array((np.ones(len(last)), (last, np.arange(len(last)))))
        self._last_expectations: tuple[Floats, Expectations] | None = None

        # Short constraints depend on b alone, which is cheaper to work with than the state.
        first, second, _ = self._classes > 0
        self._is_trigram = ~first.all(axis=1)
        begun = np.zeros((self._states, self._is_trigram.sum() + 1), np.bool_)  # never of width 0
        begun[state, 1:] = first[self._is_trigram].T[a] & second[self._is_trigram].T[b]
        bits = np.packbits(begun, axis=1)
        _, example, self._set_of_state = np.unique(
            bits.view(f"V{bits.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        self._trigrams_begun = csr_array(begun[:, 1:], dtype=np.float64)  # states × trigrams
        self._trigrams_begun_by_set = self._trigrams_begun[example]

    def expectations(self, weights: Floats) -> Expectations:
        if self._last_expectations is None or not np.array_equal(
            weights, self._last_expectations[0]
        ):
            self._last_expectations = (weights.copy(), self._expectations(weights))
        return self._last_expectations[1]

    def expected_ngrams(self, weights: Floats, length: int) -> Floats:
        """How often the lexicon should have each sequence of one, two or three symbols."""
        expectations = self.expectations(weights)
        if length < 3:
            return expectations.bigrams if length == 2 else expectations.bigrams.sum(axis=0)
        return self._expected_trigrams(expectations.passes)

    def _expectations(self, weights: Floats) -> Expectations:
        passes = self._passes(weights)
        onward = passes.onward.transpose(1, 0, 2)[self._last_symbol]
        transitions = passes.forward.transpose(1, 2, 0) @ onward
        transitions *= passes.potentials
        transitions = transitions.reshape(self._states, -1)
        bigrams = self._ending_in @ transitions
        _, second, third = self._classes
        before_last = np.empty_like(third)
        before_last[~self._is_trigram] = second[~self._is_trigram] @ bigrams
        before_last[self._is_trigram] = self._trigrams_begun.T @ transitions
        return Expectations((before_last * third).sum(axis=1), bigrams, passes)

    def _expected_trigrams(self, passes: Passes) -> Floats:
        """E[a,b,c] = ψ[a,b,c] Σₜ αₜ[a,b] βₜ[b,c]."""
        steps, size = len(passes.forward), self.symbols
        potentials = passes.potentials.reshape(self._states, size)
        # αₜ[a,b], from the states one step earlier, and rescaled as the forward pass was.
        contexts = np.zeros((size, steps, size))  # a × step × b
        contexts[-1, 0, -1] = 1
        for a in range(size):
            blocks_ending_in_a = self._last_symbol == a
            reached = passes.forward[:-1, blocks_ending_in_a].reshape(steps - 1, -1)
            contexts[a, 1:, :-1] = (
                reached @ passes.potentials[blocks_ending_in_a].reshape(-1, size)[:, :-1]
            )
        contexts /= contexts.sum(axis=(0, 2))[:, None]
        by_middle = contexts.transpose(2, 0, 1) @ passes.onward.transpose(1, 0, 2)
        expected: Floats = potentials[self._state_of_context]
        expected *= by_middle.transpose(1, 0, 2)
        return expected

    def _potentials(self, weights: Floats) -> Floats:
        _, second, third = self._classes
        harmony = -weights[:, None] * third
        short_harmonies = second[~self._is_trigram].T @ harmony[~self._is_trigram]
        # Many states begin the same long constraints, and exponentials are dear.
        trigram_potentials = np.exp(self._trigrams_begun_by_set @ harmony[self._is_trigram])
        potentials: Floats = trigram_potentials[self._set_of_state].reshape(-1, BLOCK, self.symbols)
        potentials *= np.exp(short_harmonies)[self._last_symbol, None]
        return potentials

    def _passes(self, weights: Floats) -> Passes:
        """Each step is rescaled to sum to 1, so that long words do not underflow."""
        potentials, counts = self._potentials(weights), self.words_of_length
        steps, blocks = len(counts), len(self._last_symbol)
        forward = np.zeros((steps, blocks, BLOCK))
        forward[0].flat[self._state_of_context[-1, -1]] = 1
        scale, weight_of_ending = np.ones(steps + 1), np.ones(steps)
        for step in range(steps):
            flow = (forward[step, :, None] @ potentials)[:, 0]
            weight_of_ending[step] = flow[:, -1].sum()
            if step + 1 < steps:
                flow[:, -1] = 0
                reached = np.bincount(self._next_state, flow.ravel(), self._states)
                scale[step + 1] = reached.sum()
                forward[step + 1] = reached.reshape(blocks, BLOCK) / scale[step + 1]

        onward = np.zeros((steps, self.symbols, self.symbols))
        onward[-1, :, -1] = counts[-1] / weight_of_ending[-1]
        for step in reversed(range(steps - 1)):
            backward = potentials @ onward[step + 1][self._last_symbol, :, None]
            onward[step] = (backward.ravel() / scale[step + 1])[self._state_of_context]
            onward[step, :, -1] = counts[step] / weight_of_ending[step]
        log_z = np.cumsum(np.log(scale[:-1])) + np.log(weight_of_ending)
        return Passes(float(counts @ log_z), potentials, forward, onward)
