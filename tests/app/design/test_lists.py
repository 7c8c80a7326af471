from collections import Counter
from itertools import combinations, pairwise
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlikeness.design.balance import balance_report
from wordlikeness.design.lists import build_lists, slot_lists
from wordlikeness.design.study_file import bundled_study, checked_definition
from wordlikeness.models.errors import UserError

seeds = st.integers(0, 10**6)


def study(size, design, **changes):
    task = "pairs" if "pair" in design["kind"] else "likert"
    items = [{"name": f"w{n}"} for n in range(size)]
    return checked_definition(
        {"title": "T", "task": task, "items": items, "design": design} | changes
    )


def main(definition):
    return [[t.stimuli for t in trials if t.kind == "main"] for trials in build_lists(definition)]


@pytest.mark.parametrize("size", [*range(2, 25), 96, 97])
def test_every_pair_is_judged_once(size):
    definition = study(size, {"kind": "every_pair"}, seed=size)
    lists = main(definition)
    assert len(lists) == size // 2
    assert Counter(frozenset(pair) for pairs in lists for pair in pairs) == Counter(
        map(frozenset, combinations(definition.items_by_name, 2))
    )
    for pairs in lists:
        assert len({left for left, _ in pairs}) == len({right for _, right in pairs}) == len(pairs)
        assert size < 5 or all(set(one).isdisjoint(other) for one, other in pairwise(pairs))


@pytest.mark.slow
@settings(max_examples=300)
@given(st.integers(2, 25), seeds, st.data())
def test_sampled_pairs_are_different_and_even(size, seed, data):
    wanted = data.draw(st.integers(size - 1, comb(size, 2)))
    trials = data.draw(st.sampled_from([n for n in range(1, wanted + 1) if wanted % n == 0]))
    design = {"kind": "sampled_pairs", "trials": trials}
    lists = main(study(size, design, participants=wanted // trials, seed=seed))
    pairs = [pair for pairs in lists for pair in pairs]
    assert {len(pairs) for pairs in lists} == {trials}
    assert len(set(map(frozenset, pairs))) == len(pairs) == wanted
    counts = Counter(name for pair in pairs for name in pair)
    assert len(counts) == size
    assert max(counts.values()) - min(counts.values()) <= 3


@given(st.integers(2, 30), st.integers(0, 9), seeds, st.data())
def test_subsets_use_items_equally(size, more, seed, data):
    trials = data.draw(st.integers(1, size))
    people = -(-size // trials) + more
    lists = main(study(size, {"kind": "subsets", "trials": trials}, participants=people, seed=seed))
    assert [len(set(items)) for items in lists] == [trials] * people
    counts = Counter(item for items in lists for item in items)
    assert len(counts) == size
    assert max(counts.values()) - min(counts.values()) <= 1


@given(st.integers(1, 9), st.integers(2, 4), st.integers(1, 3), seeds)
def test_a_latin_square_shows_one_version_of_each(sets, conditions, orders, seed):
    items = [
        {"name": f"{s}{c}", "attributes": {"s": s, "c": c}}
        for s in range(sets)
        for c in range(conditions)
    ]
    design = {"kind": "latin_square", "set_column": "s", "condition_column": "c", "orders": orders}
    lists = main(study(0, design, items=items, seed=seed))
    assert Counter(name for trials in lists for (name,) in trials) == {
        i["name"]: orders for i in items
    }
    for trials in lists:
        assert sorted(int(name[0]) for (name,) in trials) == list(range(sets))
        assert max(Counter(name[1] for (name,) in trials).values()) == -(-sets // conditions)


@given(seeds)
def test_given_pairs_swap_sides_and_match_in_nfc(seed):
    design = {"kind": "given_pairs", "pairs": [["e\u0301", "a"], ["a", "b"]]}
    lists = main(study(0, design, items=[{"name": name} for name in "\xe9ab"], seed=seed))
    assert Counter("".join(pair) for pairs in lists for pair in pairs) == dict.fromkeys(
        ["\xe9a", "a\xe9", "ab", "ba"], 2
    )


@given(seeds)
def test_practice_comes_first_and_checks_are_spread(seed):
    checks = [{"instruction": "Press 1", "stimuli": [name], "accept": ["1"]} for name in "xy"]
    definition = study(
        9, {"kind": "every_item"}, practice=[["p"]], fillers=[["f"]], checks=checks, seed=seed
    )
    lists = build_lists(definition)
    assert (
        lists
        == build_lists(definition)
        != build_lists(definition.model_copy(update={"seed": seed + 1}))
    )
    for trials in lists:
        assert trials[0].kind == "practice"
        assert sorted(t.stimuli[0] for t in trials) == sorted([*"pfxy", *definition.items_by_name])
        assert sum(t.kind == "check" for t in trials[1:7]) == 1
        assert {t.check: t.stimuli for t in trials if t.kind == "check"} == {0: ("x",), 1: ("y",)}


@given(st.integers(1, 12), st.integers(0, 40))
def test_slots_go_out_in_rounds_and_only_grow(lists, slots):
    definition = study(2, {"kind": "every_item"})
    longer = slot_lists(definition, lists, lists * 40)
    assert slot_lists(definition, lists, slots) == longer[:slots]
    assert all(sorted(longer[n * lists : (n + 1) * lists]) == list(range(lists)) for n in range(40))


@pytest.mark.parametrize(
    ("size", "design", "message"),
    [
        (2001, {"kind": "every_item"}, "limit is 2,000"),
        (1500, {"kind": "every_pair"}, "limit is 500,000"),
        (9, {"kind": "subsets"}, "how many items"),
        (9, {"kind": "subsets", "trials": 2, "lists": 4}, "at least 5 participants"),
        (4, {"kind": "sampled_pairs", "trials": 3, "lists": 3}, "only 2 such lists"),
        (4, {"kind": "latin_square"}, "two different columns"),
        (4, {"kind": "given_pairs", "pairs": [["w0", "W1"]]}, "“W1”"),
        (4, {"kind": "given_pairs", "pairs": [["w0", "w0"]]}, "itself"),
        (4, {"kind": "given_pairs", "pairs": [["w0", "w1"], ["w1", "w0"]]}, "twice"),
    ],
)
def test_an_impossible_design_is_explained(size, design, message):
    with pytest.raises(UserError, match=message):
        build_lists(study(size, design))


def test_the_balance_of_the_papers_round_robin():
    definition = bundled_study("daland2011-pairs")
    assert balance_report(definition, build_lists(definition))[:-1] == [
        "The design has 48 lists of 95 main trials.",
        "With 48 participants, every list is used once.",
        "Each item is judged 95 times in all, and at most twice by one person.",
        "Pairs judged: 4,560 of the 4,560 possible, each once.",
        "An item's appearances on the left and on the right differ by at most 1.",
        "No item is in two main trials in a row.",
    ]


@pytest.mark.parametrize(("people", "words"), [(3, "need 4 participants"), (10, "8 or 12 would")])
def test_the_report_says_when_people_do_not_fit_the_lists(people, words):
    definition = study(5, {"kind": "every_item"}, participants=people)
    report = balance_report(definition, build_lists(definition))
    assert words in report[1]
    assert f"Each item is judged {people} times in all" in report[2]
