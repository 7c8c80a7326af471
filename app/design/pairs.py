"""Which items meet, and in what order. Items are numbers here; a pair is (left, right).

Every pair comes from Walecki's paths. A sample is cut from random cycles through all the items or,
above about half of all pairs, from Walecki's paths in random order.
"""

from itertools import pairwise
from math import ceil
from random import Random

from wordlikeness.design.orders import balanced_orders

Pair = tuple[int, int]


def round_robin(size: int, random: Random) -> list[list[Pair]]:
    """Every pair once, in size // 2 lists, with no item twice on one side of a list.

    Walecki's construction: for an even number n, list i walks i, i+1, i−1, i+2, … mod n.
    With an odd number, the spare item joins the two ends of every walk.
    """
    items = random.sample(range(size), size)
    even = size - size % 2
    spare = items[even:]
    return [
        list(pairwise([*spare, *(items[place] for place in walk), *spare]))
        for walk in balanced_orders(even)[: even // 2]
    ]


def sample_pairs(size: int, wanted: int, random: Random) -> list[Pair]:
    """Different pairs, along random cycles through all the items, which links them closely."""
    cycles = ceil(wanted / size)
    if size - 1 - 2 * (cycles - 1) < size / 2 or size < 3:
        # A further cycle may not exist. But over half of all pairs is well linked in any case.
        walks = round_robin(size, random)
        random.shuffle(walks)
        return [pair for walk in walks for pair in walk][:wanted]
    met: list[set[int]] = [set() for _ in range(size)]
    pairs: list[Pair] = []
    for _ in range(cycles):
        cycle = _cycle_of_strangers(met, random)
        for left, right in pairwise([*cycle, cycle[0]]):
            met[left].add(right)
            met[right].add(left)
            pairs.append((left, right))
    return pairs[:wanted]


def _cycle_of_strangers(met: list[set[int]], random: Random) -> list[int]:
    """A cycle in which no neighbours have met. Each item must be a stranger to half of all.

    Where neighbours a, b have met, there are then neighbours c, d that are strangers to a and b
    in turn, and reversing b … c mends the cycle there without spoiling it elsewhere.
    """
    size = len(met)
    cycle = random.sample(range(size), size)
    while True:
        at = next((i for i in range(size) if cycle[i] in met[cycle[i - 1]]), None)
        if at is None:
            return cycle
        cycle = cycle[at:] + cycle[:at]
        a, b = cycle[-1], cycle[0]
        end = next(
            i for i in range(2, size - 1) if cycle[i - 1] not in met[a] and cycle[i] not in met[b]
        )
        cycle[:end] = reversed(cycle[:end])


def keep_apart(pairs: list[Pair], random: Random) -> list[Pair]:
    """The pairs in a random order, with no item in two in a row if such an order is found."""
    attempts = []
    for _ in range(1 + 500 // len(pairs)):  # short lists have few good orders
        order, clashes = _order_apart(pairs, random)
        if not clashes:
            return order
        attempts.append((clashes, order))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _order_apart(pairs: list[Pair], random: Random) -> tuple[list[Pair], int]:
    order: list[Pair] = []
    waiting = []
    for pair in random.sample(pairs, len(pairs)):
        if order and _share(pair, order[-1]):
            waiting.append(pair)
        else:
            order.append(pair)
    for pair in waiting:
        for _ in range(20):
            gap = random.randint(0, len(order))
            if not any(_share(pair, other) for other in order[max(gap - 1, 0) : gap + 1]):
                break
        order.insert(gap, pair)
    return order, sum(_share(one, other) for one, other in pairwise(order))


def _share(one: Pair, other: Pair) -> bool:
    return one[0] in other or one[1] in other
