"""What a study's lists guarantee, counted from the lists themselves."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import ceil, comb

from wordlikeness.design.blocks import Block
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.lists import name_part, slot_lists
from wordlikeness.design.parts import quote_names
from wordlikeness.design.presentation import Trial, present_trial

# Assumptions for planning, not measurements.
SECONDS_TO_BEGIN = 120
SECONDS_PER_TRIAL = 4
SECONDS_PER_RECORDING = 2


def balance_report(
    definition: StudyDefinition, lists: Sequence[Sequence[Trial]], only_block: Block | None = None
) -> list[str]:
    """About the whole study, and then about each block in each group."""
    people = definition.participants or len(lists)
    holders = Counter(slot_lists(definition, len(lists), people))
    lengths = [sum(trial.kind == "main" for trial in trials) for trials in lists]
    sentences = [
        f"The design has {_counted([len(lists)], 'list')} of {_counted(lengths, 'main trial')}.",
        _spread_of_people(people, len(lists)),
        *_about_groups(definition, lists, holders),
        *_about_unused_items(definition),
    ]
    for block in [only_block] if only_block else definition.blocks:
        for group in definition.groups_of(block):
            main = {
                number: [t.stimuli for t in trials if (t.kind, t.block) == ("main", block.name)]
                for number, trials in enumerate(lists)
                if trials[0].group == group
            }
            about = _about_block(definition, block, group, main, holders)
            part = name_part(definition, block, group)
            sentences += [part + " ".join(about)] if part else about
    seconds = _estimate_seconds(definition, lists)
    sentences.append(
        f"A list takes about {estimate_minutes(definition, lists)} minutes, assuming "
        f"{_counted(seconds, 'second')} a trial and {SECONDS_TO_BEGIN // 60} minutes to begin."
    )
    return sentences


def estimate_minutes(definition: StudyDefinition, lists: Sequence[Sequence[Trial]]) -> int:
    """How long the longest list takes."""
    return ceil((SECONDS_TO_BEGIN + sum(_estimate_seconds(definition, lists))) / 60)


def _estimate_seconds(definition: StudyDefinition, lists: Sequence[Sequence[Trial]]) -> list[int]:
    shown = (present_trial(definition, trial) for trial in max(lists, key=len))
    return [SECONDS_PER_TRIAL + SECONDS_PER_RECORDING * len(trial.recordings) for trial in shown]


def _about_unused_items(definition: StudyDefinition) -> list[str]:
    """A cell such as “Test” among “test” keeps an item out of every block."""
    used = {name for block in definition.blocks for trial in block.extra_trials for name in trial}
    for block in definition.blocks:
        for group in definition.groups_of(block):
            used.update(item.name for item in definition.items_in(block, group))
    unused = [item.name for item in definition.items if item.name not in used]
    if not unused:
        return []
    return [f"No block takes {_counted([len(unused)], 'item')}: {quote_names(unused)}."]


def _about_groups(
    definition: StudyDefinition, lists: Sequence[Sequence[Trial]], holders: Counter[int]
) -> list[str]:
    orders: dict[str, Counter[str]] = {}
    for number, trials in enumerate(lists):
        order = ", ".join(dict.fromkeys(trial.block for trial in trials))
        orders.setdefault(trials[0].group, Counter())[order] += holders[number]
    sentences = []
    for group, people in orders.items():
        if group:
            sentences.append(f"Group “{group}” gets {_counted([people.total()], 'participant')}.")
        if len(people) > 1:
            listed = "; ".join(f"{order} for {count:,}" for order, count in people.items())
            sentences.append(f"The order of {'its' if group else 'the'} blocks is {listed}.")
    return sentences


def _about_block(
    definition: StudyDefinition,
    block: Block,
    group: str,
    main: dict[int, list[tuple[str, ...]]],
    holders: Counter[int],
) -> list[str]:
    """`main` has the block's main trials in each of the group's lists."""
    judged = {item.name: 0 for item in definition.items_in(block, group)}
    repeats = 0
    for number, trials in main.items():
        for name, count in Counter(name for trial in trials for name in trial).items():
            judged[name] += count * holders[number]
            repeats = max(repeats, count)
    sentences = [
        f"Each item is {'judged' if block.task.column else 'presented'} "
        f"{_counted(judged.values(), 'time')} in all, and at most {_counted([repeats], 'time')} "
        f"{'by' if block.task.column else 'to'} one person."
    ]
    unjudged = [name for name, count in judged.items() if not count]
    if unjudged and block.gives_results:
        sentences.append(
            f"{_counted([len(unjudged)], 'item')} will get no score, such as “{unjudged[0]}”."
        )
    used = Counter({number: holders[number] for number in main if holders[number]})
    if used and len(block.task.stimulus_columns) == 2:
        sentences += _about_pairs(main, used, len(judged))
    return sentences


def _spread_of_people(people: int, lists: int) -> str:
    each, over = divmod(people, lists)
    if not each:
        return f"The lists need {lists:,} participants: with {people:,}, some are never used."
    if over:
        return (
            f"{people:,} participants do not spread evenly over the lists; "
            f"{each * lists:,} or {(each + 1) * lists:,} would."
        )
    return (
        f"With {_counted([people], 'participant')}, every list is used {_counted([each], 'time')}."
    )


def _about_pairs(
    main: dict[int, list[tuple[str, ...]]], holders: Counter[int], size: int
) -> list[str]:
    met: Counter[frozenset[str]] = Counter()
    lead: Counter[str] = Counter()
    running = 0
    for number, people in holders.items():
        for left, right in main[number]:
            met[frozenset((left, right))] += people
            lead[left] += people
            lead[right] -= people
        running += sum(not set(one).isdisjoint(other) for one, other in pairwise(main[number]))
    gap = max(map(abs, lead.values()))
    return [
        f"Pairs judged: {len(met):,} of the {comb(size, 2):,} possible, "
        f"each {_counted(met.values(), 'time')}.",
        f"An item's appearances on the left and on the right differ by at most {gap:,}."
        if gap
        else "Each item is as often on the left as on the right.",
        f"An item is in two main trials in a row in {_counted([running], 'place')}."
        if running
        else "No item is in two main trials in a row.",
    ]


def _counted(counts: Collection[int], noun: str) -> str:
    low, high = min(counts), max(counts)
    if low < high:
        return f"{low:,} to {high:,} {noun}s"
    if noun == "time" and low in (1, 2):
        return "once" if low == 1 else "twice"
    return f"{low:,} {noun}{'' if low == 1 else 's'}"
