"""The main trials of one block's lists, for each kind of design."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, comb
from random import Random

from wordlikeness.design.blocks import Block
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.pairs import Pair, keep_apart, round_robin, sample_pairs
from wordlikeness.design.parts import MAX_LIST_TRIALS, Item, nfc, quote_names
from wordlikeness.models.errors import UserError

MAX_TOTAL_TRIALS = 500_000

# The main trials of each list, as positions in the pool's items.
Plan = Sequence[Sequence[tuple[int, ...]]]


@dataclass(frozen=True)
class Pool:
    """The items that a block has for one group."""

    definition: StudyDefinition
    block: Block
    items: Sequence[Item]
    cells: int  # how many combinations of a group and an order of blocks share the participants

    def count_lists(self, to_cover_items: int) -> int:
        """For a sampled design that does not say: one for each participant of a cell."""
        wanted = self.definition.participants
        if wanted is None:
            return to_cover_items
        return wanted if self.cells == 1 else max(ceil(wanted / self.cells), to_cover_items)

    def name_row(self, position: int) -> str:
        return f"row {self.definition.items.index(self.items[position]) + 1}"


def plan_trials(pool: Pool, random: Random) -> Plan:
    plan = _PLANNERS[pool.block.design.kind](pool, random)
    if pool.block.repeat == 1:
        return plan
    return [_repeat_trials(trials, pool.block.repeat, random) for trials in plan]


def _repeat_trials(
    trials: Sequence[tuple[int, ...]], times: int, random: Random
) -> list[tuple[int, ...]]:
    """Each further pass is shuffled anew, and does not begin as the last one ended."""
    if len(trials) < 2:
        raise UserError("A list has only one trial, so repeating would show it twice in a row.")
    whole = list(trials)
    for _ in range(times - 1):
        last = set(whole[-1])
        passes = (_shuffle_trials(trials, random) for _ in range(20))
        order = next((each for each in passes if last.isdisjoint(each[0])), None)
        # A pass that ends with the last trial cannot begin with it.
        whole += order or whole[-len(trials) :]
    return whole


def _shuffle_trials(trials: Sequence[tuple[int, ...]], random: Random) -> Sequence[tuple[int, ...]]:
    if len(trials[0]) == 1:
        return random.sample(trials, len(trials))
    return keep_apart([(left, right) for left, right in trials], random)


def _check_size(pool: Pool, lists: int, main_trials: int, advice: str) -> None:
    check_size(lists, main_trials * pool.block.repeat + len(pool.block.extra_trials), advice)


def check_size(lists: int, length: int, advice: str) -> None:
    if length > MAX_LIST_TRIALS:
        raise UserError(
            f"A list would have {length:,} trials with its practice, fillers and checks, "
            f"and the limit is {MAX_LIST_TRIALS:,}. {advice}"
        )
    if lists * length > MAX_TOTAL_TRIALS:
        raise UserError(
            f"The {lists:,} lists would have {lists * length:,} trials in all, "
            f"and the limit is {MAX_TOTAL_TRIALS:,}. {advice}"
        )


def _every_item(pool: Pool, random: Random) -> Plan:
    size, orders = len(pool.items), pool.block.design.orders
    _check_size(pool, orders, size, "Use balanced subsets, or fewer orders.")
    return [[(item,) for item in random.sample(range(size), size)] for _ in range(orders)]


def _trials_each(pool: Pool, most: int, what: str) -> int:
    trials = pool.block.design.trials
    if trials is None:
        raise UserError(f"Say how many {what} each participant should judge: the number of trials.")
    if trials > most:
        raise UserError(f"There are only {most:,} {what}: ask for at most that many trials.")
    return trials


def _check_sample(pool: Pool, lists: int, trials: int, needed: int) -> None:
    _check_size(pool, lists, trials, "Ask for fewer trials or fewer lists.")
    if lists * trials < needed:
        raise UserError(
            f"{lists:,} × {trials:,} trials cannot cover {len(pool.items):,} items. "
            f"Ask for more trials, or at least {ceil(needed / trials):,} participants and lists."
        )


def _subsets(pool: Pool, random: Random) -> Plan:
    """Deal from a shuffled pack of the items, and take a new pack only when it is used up."""
    size = len(pool.items)
    trials = _trials_each(pool, size, "items")
    lists = pool.block.design.lists or pool.count_lists(ceil(size / trials))
    _check_sample(pool, lists, trials, size)
    plan = []
    pack: list[int] = []
    for _ in range(lists):
        hand = {pack.pop() for _ in range(min(trials, len(pack)))}
        if len(hand) < trials:
            added = set(random.sample(sorted(set(range(size)) - hand), trials - len(hand)))
            pack = [item for item in random.sample(range(size), size) if item not in added]
            hand |= added
        plan.append([(item,) for item in random.sample(sorted(hand), trials)])
    return plan


def _latin_square(pool: Pool, random: Random) -> Plan:
    sets = _item_sets(pool)
    conditions, orders = len(sets[0]), pool.block.design.orders
    _check_size(pool, conditions * orders, len(sets), "Use fewer sets or fewer orders.")
    plan = []
    for _ in range(orders):
        random.shuffle(sets)
        for shift in range(conditions):
            trials = [(versions[(n + shift) % conditions],) for n, versions in enumerate(sets)]
            plan.append(random.sample(trials, len(trials)))
    return plan


def _item_sets(pool: Pool) -> list[list[int]]:
    """The items of each set, in one order of conditions."""
    columns = (pool.block.design.set_column, pool.block.design.condition_column)
    attributes = pool.definition.attribute_names
    if len(set(columns) & set(attributes)) < 2:
        raise UserError(
            "A Latin square needs two different columns of the items: one for the set and one "
            f"for the condition. The items have: {', '.join(attributes) or 'none'}."
        )
    sets: dict[str, dict[str, int]] = {}
    for number, item in enumerate(pool.items):
        name, condition = (nfc(item.attributes.get(column, "")) for column in columns)
        if not name or not condition:
            raise UserError(
                f"Give “{item.name}” ({pool.name_row(number)}) both its “{columns[0]}” "
                f"and its “{columns[1]}”."
            )
        if sets.setdefault(name, {}).setdefault(condition, number) != number:
            rows = f"{pool.name_row(sets[name][condition])} and {pool.name_row(number)}"
            raise UserError(f"The set “{name}” has two items in “{condition}” ({rows}). Keep one.")
    conditions = sorted({condition for versions in sets.values() for condition in versions})
    for name, versions in sets.items():
        if missing := [condition for condition in conditions if condition not in versions]:
            row = pool.name_row(min(versions.values()))
            raise UserError(f"The set “{name}” has no item in “{missing[0]}” (see {row}). Add one.")
    return [[versions[condition] for condition in conditions] for versions in sets.values()]


def _every_pair(pool: Pool, random: Random) -> Plan:
    size = len(pool.items)
    _check_size(pool, size // 2, size - 1 + size % 2, "Use a balanced sample of pairs.")
    return [keep_apart(pairs, random) for pairs in round_robin(size, random)]


def _sampled_pairs(pool: Pool, random: Random) -> Plan:
    size = len(pool.items)
    trials = _trials_each(pool, comb(size, 2), "pairs")
    most = comb(size, 2) // trials
    # Once the pairs run out, participants share lists.
    lists = pool.block.design.lists or min(pool.count_lists(ceil(size / trials)), most)
    if lists > most:
        raise UserError(f"The pairs fill only {most:,} such lists. Ask for fewer lists or trials.")
    _check_sample(pool, lists, trials, size - 1)
    pairs = sample_pairs(size, lists * trials, random)
    return [keep_apart(pairs[n * trials : (n + 1) * trials], random) for n in range(lists)]


def _given_pairs(pool: Pool, random: Random) -> Plan:
    """Half of a list's pairs are turned round, and the next list is its mirror image."""
    orders = pool.block.design.orders
    _check_size(pool, orders, len(pool.block.design.pairs), "Use fewer pairs or orders.")
    pairs = _numbered_pairs(pool)
    plan = []
    for order in range(orders):
        if order % 2 == 0:
            random.shuffle(pairs)
        sided = [(b, a) if (n + order) % 2 else (a, b) for n, (a, b) in enumerate(pairs)]
        plan.append(keep_apart(sided, random))
    return plan


def _numbered_pairs(pool: Pool) -> list[Pair]:
    numbers = {nfc(item.name): number for number, item in enumerate(pool.items)}
    given = pool.block.design.pairs
    if not given:
        raise UserError("Give the pairs to be judged, or choose another design.")
    if unknown := sorted({name for pair in given for name in pair if nfc(name) not in numbers}):
        named = quote_names(unknown)
        raise UserError(f"The pairs name {named}, but the items do not. Check the spelling.")
    pairs: dict[frozenset[int], Pair] = {}
    for first, second in given:
        pair = (numbers[nfc(first)], numbers[nfc(second)])
        if pair[0] == pair[1]:
            raise UserError(f"“{first}” is paired with itself. Remove that pair.")
        if frozenset(pair) in pairs:
            raise UserError(
                f"The pair “{first}” / “{second}” is given twice. Give it once: "
                "its sides are swapped from list to list."
            )
        pairs[frozenset(pair)] = pair
    return list(pairs.values())


_PLANNERS: dict[str, Callable[[Pool, Random], Plan]] = {
    "every_item": _every_item,
    "subsets": _subsets,
    "latin_square": _latin_square,
    "every_pair": _every_pair,
    "sampled_pairs": _sampled_pairs,
    "given_pairs": _given_pairs,
}
