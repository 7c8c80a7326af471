"""A grammar as a Markov field over trigrams, which makes expected counts exact.

A word is padded as # # s1 … sL #, and each of its trigrams abc has the potential
ψ[a,b,c] = exp(−Σₖ wₖ Aₖ[a] Bₖ[b] Cₖ[c]). Z_L sums the product of the potentials over all strings of
L segments, and the lexicon has N_L words of that length. One pass forwards and one backwards
give every Z_L and every expected count.

ψ is the product of a part for the short constraints, which sees only bc, and a part for the
trigram constraints. To these, contexts ab that share b and begin the same ones are one state.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordlikeness.models.phonology.encoding import Floats, Ints


class Expectations(NamedTuple):
    """What a lexicon with these lengths should hold, if the grammar were right."""

    log_partition: float  # Σ_L N_L ln Z_L
    violations: Floats  # of each constraint
    bigrams: Floats
    # The factors of the expected trigrams: E[a,b,c] = ψ[a,b,c] Σₜ αₜ[a,b] βₜ[b,c].
    potentials: Floats  # b × state × c: the trigram constraints' part of ψ
    reaching: Floats  # steps × a × b: α, the weight of all that can lead to ab
    onward: Floats  # steps × b × c: β, of all that can follow, times the short constraints' part


class Field:
    def __init__(self, words_of_length: Floats, symbols: int) -> None:
        """`symbols` counts #, which is the last."""
        self.words_of_length, self.symbols = words_of_length, symbols
        self._classes = np.zeros((3, 0, symbols))
        self._is_trigram = np.zeros(0, np.bool_)
        self._latest: tuple[Floats, Expectations] | None = None
        self._lay_out_states()

    def add(self, trigrams: Floats) -> None:
        """Further constraints, as places × constraints × symbols."""
        is_trigram = ~trigrams[0].all(axis=1)
        self._classes = np.concatenate([self._classes, trigrams], axis=1)
        self._is_trigram = np.append(self._is_trigram, is_trigram)
        if is_trigram.any():
            self._lay_out_states()

    def expectations(self, weights: Floats) -> Expectations:
        if self._latest is None or not np.array_equal(weights, self._latest[0]):
            self._latest = (weights.copy(), self._expect(weights))
        return self._latest[1]

    def expected_ngrams(self, weights: Floats, length: int) -> Floats:
        """How often the lexicon should have each sequence of one, two or three symbols."""
        found = self.expectations(weights)
        if length < 3:
            return found.bigrams if length == 2 else found.bigrams.sum(axis=0)
        by_middle = found.reaching.transpose(2, 1, 0).copy() @ found.onward.transpose(1, 0, 2)
        trigrams: Floats = found.potentials.reshape(-1, self.symbols)[self._state_of_context]
        trigrams *= by_middle.transpose(1, 0, 2)
        return trigrams

    def _lay_out_states(self) -> None:
        """A prefix is a set of trigram constraints that some context has begun to violate.

        Every b gets as many states as any needs, so that a step is one batched product.
        """
        size = self.symbols
        first, second, _ = self._classes[:, self._is_trigram] > 0
        begun = (first.T[:, None] & second.T).reshape(size**2, -1)  # contexts × constraints
        bits = np.packbits(np.pad(begun, [(0, 0), (1, 0)]), axis=1).copy("C")  # never of width 0
        _, example, prefix_of_context = np.unique(
            bits.view(f"V{bits.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        self._begun_by_prefix = csr_array(begun[example], dtype=np.float64)

        codes = np.arange(size) * len(example) + prefix_of_context.reshape(size, size)
        distinct, which = np.unique(codes.ravel(), return_inverse=True)
        b, prefix = np.divmod(distinct, len(example))
        rank = np.arange(len(b)) - np.searchsorted(b, b)
        self._prefix_of_state: Ints = np.zeros((size, rank.max() + 1), np.intp)
        self._prefix_of_state[b, rank] = prefix
        state = np.ravel_multi_index((b, rank), self._prefix_of_state.shape)
        self._state_of_context: Ints = state[which].reshape(size, size)
        self._states_of_prefix = csr_array(
            (np.ones(len(state)), (prefix, state)), (len(example), self._prefix_of_state.size)
        )

    def _expect(self, weights: Floats) -> Expectations:
        is_trigram, (_, second, third) = self._is_trigram, self._classes
        harmony = -weights[:, None] * third
        short_potentials = np.exp(second[~is_trigram].T @ harmony[~is_trigram])
        prefix_potentials = np.exp(self._begun_by_prefix @ harmony[is_trigram])
        potentials = prefix_potentials[self._prefix_of_state]

        reaching, in_state, flows, scales = self._pass_forwards(potentials, short_potentials)
        endings = flows[:, :, -1].sum(axis=1)
        log_z = np.cumsum(np.log(scales)) + np.log(endings)
        onward = self._pass_backwards(potentials, short_potentials, endings, scales)

        bigrams = np.einsum("tbc,tbc->bc", flows, onward)
        onward *= short_potentials
        leaving_state = in_state.transpose(1, 2, 0) @ onward.transpose(1, 0, 2)
        leaving_prefix = self._states_of_prefix @ leaving_state.reshape(-1, self.symbols)
        last_symbols = np.empty_like(third)  # what follows the beginning of each constraint
        last_symbols[~is_trigram] = second[~is_trigram] @ bigrams
        last_symbols[is_trigram] = self._begun_by_prefix.T @ (leaving_prefix * prefix_potentials)
        violations = (last_symbols * third).sum(axis=1)
        log_partition = float(self.words_of_length @ log_z)
        return Expectations(log_partition, violations, bigrams, potentials, reaching, onward)

    def _pass_forwards(
        self, potentials: Floats, short_potentials: Floats
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """At each step, the weight of each context, of each state, and of each bc that follows.

        The contexts are rescaled to sum to 1, so that long words do not underflow, and the scales
        are given last.
        """
        steps, (size, states, _) = len(self.words_of_length), potentials.shape
        reaching, flows = np.zeros((steps, size, size)), np.empty((steps, size, size))
        in_state, scales = np.empty((steps, size, states)), np.ones(steps)
        reaching[0, -1, -1] = 1
        for step in range(steps):
            if step:
                reaching[step, :, :-1] = flows[step - 1, :, :-1]
                scales[step] = reaching[step].sum()
                reaching[step] *= 1 / scales[step]
            sums = np.bincount(
                self._state_of_context.ravel(), reaching[step].ravel(), size * states
            )
            in_state[step] = sums.reshape(size, states)
            flows[step] = (in_state[step, :, None] @ potentials)[:, 0] * short_potentials
        return reaching, in_state, flows, scales

    def _pass_backwards(
        self, potentials: Floats, short_potentials: Floats, endings: Floats, scales: Floats
    ) -> Floats:
        """At each step, the weight of all that can follow bc. An end after L counts N_L / Z_L."""
        steps = len(self.words_of_length)
        onward = np.zeros((steps, self.symbols, self.symbols))
        for step in reversed(range(steps)):
            if step + 1 < steps:
                from_state = potentials @ (onward[step + 1] * short_potentials)[:, :, None]
                onward[step] = (from_state / scales[step + 1]).take(self._state_of_context)
            onward[step, :, -1] = self.words_of_length[step] / endings[step]
        return onward
