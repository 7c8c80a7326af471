"""A study's lists of trials, and the order in which they go out. All follows from the seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import comb
from random import Random
from typing import Literal

from wordlikeness.design.definition import MAX_LIST_TRIALS, StudyDefinition, nfc
from wordlikeness.design.pairs import Pair, kept_apart, round_robin, sample_of_pairs
from wordlikeness.models.errors import UserError

MAX_TOTAL_TRIALS = 500_000

# The main trials of each list, as positions in the definition's items.
Plan = Sequence[Sequence[tuple[int, ...]]]


@dataclass(frozen=True, slots=True)
class Trial:
    kind: Literal["practice", "main", "filler", "check"]
    stimuli: tuple[str, ...]
    check: int | None = None  # the position in the definition's checks


def build_lists(definition: StudyDefinition) -> list[list[Trial]]:
    """Each list: the practice, then the main trials with fillers and checks spread among them."""
    plan = _PLANNERS[definition.design.kind](definition, Random(f"lists {definition.seed}"))
    random = Random(f"extras {definition.seed}")
    names = [item.name for item in definition.items]
    practice = [Trial("practice", stimuli) for stimuli in definition.practice]
    fillers = [Trial("filler", stimuli) for stimuli in definition.fillers]
    checks = [Trial("check", check.stimuli, n) for n, check in enumerate(definition.checks)]
    lists = []
    for planned in plan:
        main = [Trial("main", tuple(names[item] for item in trial)) for trial in planned]
        lists.append(practice + _spread(checks, _spread(fillers, main, random), random))
    return lists


def slot_lists(definition: StudyDefinition, list_count: int, slots: int) -> list[int]:
    """The list of each slot: rounds of all lists in random order. More slots only add to it."""
    random = Random(f"slots {definition.seed}")
    rounds = -(-slots // list_count) if list_count else 0
    return [n for _ in range(rounds) for n in random.sample(range(list_count), list_count)][:slots]


def _spread(extras: list[Trial], trials: list[Trial], random: Random) -> list[Trial]:
    """Cut the whole into equal stretches, and put one extra at a random place in each."""
    total, count = len(trials) + len(extras), len(extras)
    placed = {
        random.randrange(n * total // count, (n + 1) * total // count): extra
        for n, extra in enumerate(random.sample(extras, count))
    }
    rest = iter(trials)
    return [placed.get(place) or next(rest) for place in range(total)]


def _check_size(definition: StudyDefinition, lists: int, main_trials: int, advice: str) -> None:
    length = main_trials + len(definition.extra_trials)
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


def _every_item(definition: StudyDefinition, random: Random) -> Plan:
    size, orders = len(definition.items), definition.design.orders
    _check_size(definition, orders, size, "Use balanced subsets, or fewer orders.")
    return [[(item,) for item in random.sample(range(size), size)] for _ in range(orders)]


def _trials_each(definition: StudyDefinition, most: int, what: str) -> int:
    trials = definition.design.trials
    if trials is None:
        raise UserError(f"Say how many {what} each participant should judge (“trials”).")
    if trials > most:
        raise UserError(f"There are only {most:,} {what}: ask for at most that many trials.")
    return trials


def _check_sample(definition: StudyDefinition, lists: int, trials: int, needed: int) -> None:
    _check_size(definition, lists, trials, "Ask for fewer trials or fewer lists.")
    if lists * trials < needed:
        raise UserError(
            f"{lists:,} × {trials:,} trials cannot cover {len(definition.items):,} items. "
            f"Ask for more trials, or at least {-(-needed // trials):,} participants and lists."
        )


def _subsets(definition: StudyDefinition, random: Random) -> Plan:
    """Deal from a shuffled pack of the items, and take a new pack only when it is used up."""
    size = len(definition.items)
    trials = _trials_each(definition, size, "items")
    lists = definition.design.lists or definition.participants or -(-size // trials)
    _check_sample(definition, lists, trials, size)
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


def _latin_square(definition: StudyDefinition, random: Random) -> Plan:
    sets = _item_sets(definition)
    conditions, orders = len(sets[0]), definition.design.orders
    _check_size(definition, conditions * orders, len(sets), "Use fewer sets or fewer orders.")
    plan = []
    for _ in range(orders):
        random.shuffle(sets)
        for shift in range(conditions):
            trials = [(versions[(n + shift) % conditions],) for n, versions in enumerate(sets)]
            plan.append(random.sample(trials, len(trials)))
    return plan


def _item_sets(definition: StudyDefinition) -> list[list[int]]:
    """The items of each set, in one order of conditions."""
    columns = (definition.design.set_column, definition.design.condition_column)
    if len(set(columns) & set(definition.attribute_names)) < 2:
        raise UserError(
            "A Latin square needs two different columns of the items: one for the set and one "
            f"for the condition. The items have: {', '.join(definition.attribute_names) or 'none'}."
        )
    sets: dict[str, dict[str, int]] = {}
    for number, item in enumerate(definition.items):
        name, condition = (nfc(item.attributes.get(column, "")) for column in columns)
        if not name or not condition:
            raise UserError(f"Give “{item.name}” both its “{columns[0]}” and its “{columns[1]}”.")
        if sets.setdefault(name, {}).setdefault(condition, number) != number:
            raise UserError(f"The set “{name}” has two items in “{condition}”. Keep one.")
    conditions = sorted({condition for versions in sets.values() for condition in versions})
    for name, versions in sets.items():
        if missing := [condition for condition in conditions if condition not in versions]:
            raise UserError(f"The set “{name}” has no item in “{missing[0]}”. Add one.")
    return [[versions[condition] for condition in conditions] for versions in sets.values()]


def _every_pair(definition: StudyDefinition, random: Random) -> Plan:
    size = len(definition.items)
    _check_size(definition, size // 2, size - 1 + size % 2, "Use a balanced sample of pairs.")
    return [kept_apart(pairs, random) for pairs in round_robin(size, random)]


def _sampled_pairs(definition: StudyDefinition, random: Random) -> Plan:
    size = len(definition.items)
    trials = _trials_each(definition, comb(size, 2), "pairs")
    most = comb(size, 2) // trials
    # Once the pairs run out, participants share lists.
    lists = definition.design.lists or min(definition.participants or -(-size // trials), most)
    if lists > most:
        raise UserError(f"The pairs fill only {most:,} such lists. Ask for fewer lists or trials.")
    _check_sample(definition, lists, trials, size - 1)
    pairs = sample_of_pairs(size, lists * trials, random)
    return [kept_apart(pairs[n * trials : (n + 1) * trials], random) for n in range(lists)]


def _given_pairs(definition: StudyDefinition, random: Random) -> Plan:
    """Half of a list's pairs are turned round, and the next list is its mirror image."""
    orders = definition.design.orders
    _check_size(definition, orders, len(definition.design.pairs), "Use fewer pairs or orders.")
    pairs = _numbered_pairs(definition)
    plan = []
    for order in range(orders):
        if order % 2 == 0:
            random.shuffle(pairs)
        sided = [(b, a) if (n + order) % 2 else (a, b) for n, (a, b) in enumerate(pairs)]
        plan.append(kept_apart(sided, random))
    return plan


def _numbered_pairs(definition: StudyDefinition) -> list[Pair]:
    numbers = {nfc(item.name): number for number, item in enumerate(definition.items)}
    given = definition.design.pairs
    if not given:
        raise UserError("Give the pairs to be judged, or choose another design.")
    if unknown := sorted({name for pair in given for name in pair if nfc(name) not in numbers}):
        named = ", ".join(f"“{name}”" for name in unknown[:10])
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


_PLANNERS: dict[str, Callable[[StudyDefinition, Random], Plan]] = {
    "every_item": _every_item,
    "subsets": _subsets,
    "latin_square": _latin_square,
    "every_pair": _every_pair,
    "sampled_pairs": _sampled_pairs,
    "given_pairs": _given_pairs,
}
