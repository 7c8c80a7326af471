"""A study's lists of trials, and the order in which they go out. All follows from the seed.

A *cell* is a group with one order of its blocks. Every cell has the same number of lists: the
least in which each block's own lists all come equally often. Lists are numbered cell by cell.
"""

from collections import Counter
from dataclasses import replace
from math import ceil, lcm
from random import Random

from wordlikeness.design.blocks import Block
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.mistakes import DefinitionError, Mistake
from wordlikeness.design.orders import count_orders, order_blocks
from wordlikeness.design.plans import Pool, check_size, plan_trials
from wordlikeness.design.presentation import Trial
from wordlikeness.models.errors import UserError


def build_lists(definition: StudyDefinition) -> list[list[Trial]]:
    """Each list runs through the blocks of one group."""
    own: dict[tuple[str, str], list[list[Trial]]] = {}
    for block in definition.blocks:
        for group in definition.groups_of(block):
            own[block.name, group] = build_block_lists(definition, block, group)
            # Checked as they come, so that a design that is far too large is refused quickly.
            each = _count_lists_in_cell(definition, own)
    lists = []
    for group in definition.groups or [""]:
        of_group = [
            [
                trial
                for block in order_blocks(definition, group, order)
                for trial in own[block.name, group][number % len(own[block.name, group])]
            ]
            for order in range(count_orders(definition))
            for number in range(each)
        ]
        # Only now, since a block's own list may come in several of the group's.
        for block in definition.blocks:
            if block.task.shuffles_options:
                of_group = _with_shuffled_options(of_group, block, definition.seed)
        lists += of_group
    return lists


def build_block_lists(definition: StudyDefinition, block: Block, group: str) -> list[list[Trial]]:
    """Each: the practice, then the main trials with fillers and checks spread among them.

    The seed leaves the group out, so groups that share a block's items share its orders.
    """
    seed = str(definition.seed)
    if block.name != definition.blocks[0].name:
        seed += f" {block.name}"
    pool = Pool(definition, block, definition.items_in(block, group), _count_cells(definition))
    try:
        plan = plan_trials(pool, Random(f"lists {seed}"))
    except UserError as error:
        place = ("blocks", [each.name for each in definition.blocks].index(block.name), "design")
        text = f"{name_part(definition, block, group)}{error}"
        raise DefinitionError([Mistake(place, text)]) from None
    random, names = Random(f"extras {seed}"), [item.name for item in pool.items]
    part = (block.name, group)
    practice = [Trial("practice", stimuli, None, *part) for stimuli in block.practice]
    fillers = [Trial("filler", stimuli, None, *part) for stimuli in block.fillers]
    checks = [Trial("check", check.stimuli, n, *part) for n, check in enumerate(block.checks)]
    lists = []
    for planned in plan:
        main = [Trial("main", tuple(names[n] for n in trial), None, *part) for trial in planned]
        lists.append(practice + _spread(checks, _spread(fillers, main, random), random))
    return lists


def name_part(definition: StudyDefinition, block: Block, group: str) -> str:
    """What goes before a sentence about one block in one group; nothing in a study of one part."""
    if group:
        return f"Block “{block.name}”, group “{group}”: "
    return f"Block “{block.name}”: " if definition.names_blocks else ""


def slot_lists(definition: StudyDefinition, list_count: int, slots: int) -> list[int]:
    """The list of each slot, in rounds of all the lists. More slots only add to it.

    Wherever the slots end, the groups differ by at most one, and so do a group's orders, and a
    block's lists in a cell.
    """
    random, cells = Random(f"slots {definition.seed}"), _count_cells(definition)
    if not list_count:
        return []
    if cells == 1 and len(definition.blocks) == 1:
        rounds = range(ceil(slots / list_count))
        return [n for _ in rounds for n in random.sample(range(list_count), list_count)][:slots]
    orders, each = count_orders(definition), list_count // cells
    groups = cells // orders
    handed_out = []
    for turn in range(ceil(slots / cells)):
        sequences = [random.sample(range(orders), orders) for _ in range(groups)]
        for step in range(orders):
            for group in random.sample(range(groups), groups):
                order = sequences[group][step]
                # A cell's lists go out one after another, which takes every block's in turn.
                handed_out.append((group * orders + order) * each + (turn + order) % each)
    return handed_out[:slots]


def _count_cells(definition: StudyDefinition) -> int:
    return (len(definition.groups) or 1) * count_orders(definition)


def _count_lists_in_cell(
    definition: StudyDefinition, own: dict[tuple[str, str], list[list[Trial]]]
) -> int:
    each = lcm(*map(len, own.values()))
    lengths: Counter[str] = Counter()
    for (_, group), lists in own.items():
        lengths[group] += len(lists[0])
    advice = "Use fewer trials, or give the blocks numbers of lists that divide one another."
    check_size(each * _count_cells(definition), max(lengths.values()), advice)
    return each


def _with_shuffled_options(lists: list[list[Trial]], block: Block, seed: int) -> list[list[Trial]]:
    """An item's options turn by one place each time it comes, so each is as often in each place.

    Of the turns that an item has yet to take, it gets the one that its list has had least.
    """
    keys = list(block.task.option_frames)
    random = Random(f"options {seed} {block.name}")
    waiting: dict[tuple[str, ...], list[tuple[str, ...]]] = {}

    def turn_options(trial: Trial, used: Counter[tuple[int, str]]) -> Trial:
        if trial.block != block.name:
            return trial
        if not waiting.get(trial.stimuli):
            order = random.sample(keys, len(keys))
            waiting[trial.stimuli] = [(*order[n:], *order[:n]) for n in range(len(keys))]
        turns = waiting[trial.stimuli]
        options = min(turns, key=lambda turn: sum(used[place] for place in enumerate(turn)))
        turns.remove(options)
        used.update(enumerate(options))
        return replace(trial, options=options)

    turned = []
    for trials in lists:
        used: Counter[tuple[int, str]] = Counter()
        turned.append([turn_options(trial, used) for trial in trials])
    return turned


def _spread(extras: list[Trial], trials: list[Trial], random: Random) -> list[Trial]:
    """Cut the whole into equal stretches, and put one extra at a random place in each."""
    total, count = len(trials) + len(extras), len(extras)
    placed = {
        random.randrange(n * total // count, (n + 1) * total // count): extra
        for n, extra in enumerate(random.sample(extras, count))
    }
    rest = iter(trials)
    return [placed.get(place) or next(rest) for place in range(total)]
