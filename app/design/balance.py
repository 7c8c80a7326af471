"""What a study's lists guarantee, counted from the lists themselves."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import ceil, comb

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.lists import Trial, slot_lists

# Assumptions for planning, not measurements.
SECONDS_TO_BEGIN = 120
SECONDS_PER_TRIAL = 4
SECONDS_PER_RECORDING = 2


def balance_report(definition: StudyDefinition, lists: Sequence[Sequence[Trial]]) -> list[str]:
    main = [[trial.stimuli for trial in trials if trial.kind == "main"] for trials in lists]
    people = definition.participants or len(lists)
    holders = Counter(slot_lists(definition, len(lists), people))
    judged = dict.fromkeys(definition.items_by_name, 0)
    repeats = 0
    for number, trials in enumerate(main):
        for name, count in Counter(name for trial in trials for name in trial).items():
            judged[name] += count * holders[number]
            repeats = max(repeats, count)
    each = SECONDS_PER_TRIAL
    if definition.audio:
        each += SECONDS_PER_RECORDING * len(main[0][0])
    minutes = ceil((SECONDS_TO_BEGIN + each * max(map(len, lists))) / 60)
    sentences = [
        f"The design has {_counted([len(lists)], 'list')} of "
        f"{_counted([len(trials) for trials in main], 'main trial')}.",
        _spread_of_people(people, len(lists)),
        f"Each item is judged {_counted(judged.values(), 'time')} in all, "
        f"and at most {_counted([repeats], 'time')} by one person.",
    ]
    if unjudged := [name for name, count in judged.items() if not count]:
        sentences.append(
            f"{_counted([len(unjudged)], 'item')} will get no score, such as “{unjudged[0]}”."
        )
    if definition.task == "pairs":
        sentences += _about_pairs(main, holders, len(judged))
    sentences.append(
        f"A list takes about {minutes} minutes, assuming {each} seconds a trial and "
        f"{SECONDS_TO_BEGIN // 60} minutes to begin."
    )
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


def _about_pairs(main: list[list[tuple[str, ...]]], holders: Counter[int], size: int) -> list[str]:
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
