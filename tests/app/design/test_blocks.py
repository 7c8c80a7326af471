from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.needs import ROOT
from wordlikeness.design.balance import balance_report
from wordlikeness.design.lists import build_lists, slot_lists
from wordlikeness.design.orders import balanced_orders
from wordlikeness.design.study_file import (
    changed_definition,
    checked_definition,
    read_study_file,
    write_study_file,
)
from wordlikeness.models.errors import UserError

STUDIES = ROOT / "tests" / "data" / "studies"


def example(name, old="", new=""):
    text = (STUDIES / f"{name}.toml").read_text()
    assert old in text
    return read_study_file(text.replace(old, new).encode(), name)


def study(blocks, size=9, **more):
    items = [{"name": f"w{n}"} for n in range(size)]
    return checked_definition(
        {"title": "T", "task": "yes_no", "items": items, "blocks": blocks} | more
    )


def spread(counts, kinds):
    return max(counts.values(), default=0) - (min(counts.values()) if len(counts) == kinds else 0)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(1, 3), st.booleans())
def test_groups_orders_and_lists_are_even_at_every_number_of_people(orders, groups, moved):
    blocks = [
        {"name": f"b{n}", "design": {"kind": "every_item", "orders": count}}
        for n, count in enumerate(orders)
    ]
    moved = [block["name"] for block in blocks] if moved and blocks[1:] else []
    definition = study(blocks, groups=list("xyz"[:groups]), counterbalance=moved)
    lists, sequences = build_lists(definition), {0: 1, 2: 2, 3: 6}[len(moved)]
    slots = slot_lists(definition, len(lists), 2 * len(lists))
    assert Counter(slots) == dict.fromkeys(range(len(lists)), 2)
    assert slot_lists(definition, len(lists), 5)[:2] == slots[:2]
    people, in_group, in_cell = Counter(), {}, {}
    for number in slots:
        trials = lists[number]
        [group], order = {t.group for t in trials}, tuple(dict.fromkeys(t.block for t in trials))
        people[group] += 1
        in_group.setdefault(group, Counter())[order] += 1
        assert spread(people, groups) <= 1 and spread(in_group[group], sequences) <= 1
        for block, count in zip(blocks, orders, strict=True):
            used = in_cell.setdefault((group, order, block["name"]), Counter())
            used[tuple(t.stimuli for t in trials if t.block == block["name"])] += 1
            assert spread(used, count) <= 1


@pytest.mark.parametrize("size", range(2, 8))
def test_each_block_is_as_often_in_each_place_and_after_each_other(size):
    orders = balanced_orders(size)
    places = Counter(place for order in orders for place in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert spread(places, size * size) == spread(neighbours, size * (size - 1)) == 0


def test_blocks_move_together_and_go_only_to_their_groups():
    blocks = [{"name": name} for name in "abcd"] + [{"name": "e", "groups": "y"}]
    more = {"groups": ["x", "y"], "counterbalance": [["a", "b"], "d"]}
    lists = build_lists(study(blocks, design={"kind": "every_item", "orders": 1}, **more))
    met = [trials[0].group + "".join(dict.fromkeys(t.block for t in trials)) for trials in lists]
    assert met == ["xabcd", "xdcab", "yabcde", "ydcabe"]


@given(st.integers(2, 5), st.integers(2, 6), st.integers(0, 10**6))
def test_repeats_are_whole_passes_and_never_adjacent(size, repeat, seed):
    block = {"name": "b", "repeat": repeat, "design": {"kind": "every_item", "orders": 2}}
    for trials in build_lists(study([block], size, seed=seed)):
        names = [trial.stimuli[0] for trial in trials]
        assert len(names) == size * repeat and all(a != b for a, b in pairwise(names))
        assert all(len(set(names[n : n + size])) == size for n in range(0, len(names), size))


def test_shuffled_options_are_as_often_in_each_place():
    definition = example("wug")
    lists = build_lists(definition)
    firsts = Counter((t.stimuli, t.options[0]) for trials in lists for t in trials if t.options)
    assert list(firsts.values()) == [1] * 6


def test_options_go_on_turning_when_a_blocks_list_comes_again():
    fields = example("wug").model_dump()
    for block, orders in zip(fields["blocks"], (4, 1), strict=True):
        block["design"]["orders"] = orders
    lists = [[t for t in trials if t.options] for trials in build_lists(checked_definition(fields))]
    firsts = Counter((t.stimuli, t.options[0]) for trials in lists for t in trials)
    assert list(firsts.values()) == [2] * 6
    assert all(len({t.options for t in trials}) == 2 for trials in lists)


def test_the_report_names_the_items_that_no_block_takes():
    text = (STUDIES / "magnitude.toml").read_text()
    for part, said in (("test", []), ("Test", ["No block takes 1 item: “treft”."])):
        typed = text.replace('"treft", part = "test"', f'"treft", part = "{part}"')
        definition = read_study_file(typed.encode(), "f")
        report = balance_report(definition, build_lists(definition))
        assert [sentence for sentence in report if "No block" in sentence] == said


def test_the_report_speaks_of_each_block_and_group():
    definition = example("artificial-grammar")
    report = balance_report(definition, build_lists(definition))
    assert "Group “voiced” gets 4 participants." in report
    assert (
        "Block “training”, group “voiceless”: Each item is presented 12 times in all, "
        "and at most 3 times to one person."
    ) in report


@pytest.mark.parametrize("file", sorted(STUDIES.iterdir()), ids=lambda file: file.stem)
def test_a_study_with_blocks_comes_back_exactly(file):
    definition = example(file.stem)
    assert read_study_file(write_study_file(definition).encode(), "f") == definition


def test_keys_at_the_top_hold_for_blocks_that_do_not_set_them():
    blocks = [{"name": "a"}, {"name": "b", "audio": False}]
    definition = study(blocks, design={"kind": "every_item"}, audio={"autoplay": True})
    assert [bool(block.audio) for block in definition.blocks] == [True, False]
    assert read_study_file(write_study_file(definition).encode(), "f") == definition


def test_a_hole_in_a_latin_square_is_refused_with_its_block_and_row():
    square = {"kind": "latin_square", "set_column": "sonority", "condition_column": "syllables"}
    changes = {"design": square, "only": {"item": ["bnif", "benif", "lbif"]}}
    with pytest.raises(UserError, match=r"“test”: The set “fall” has no item in “two” .see row 5"):
        build_lists(changed_definition(example("syllable-count"), changes, "test"))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("wug", "Yesterday {name}", "{nmae}", r"block “production”: \{nmae\} is not known"),
        ("wug", "Which past", "{group}", r"block “choice”: \{group\} is not known"),
        ("wug", '"gled"', '""', r"block “choice”: row 2 \(“gleed”\) has no value for \{irreg"),
        ("wug", '"gled"', '"gleeded"', "row 2 .* the option “gleeded” twice"),
        ("wug", '"typed"', '"typed"\nfillers = [["x"]]', r"filler 1 .* no value for \{name\}"),
        ("wug", '"typed"', '"type"', "block “production”: the task must be one of"),
        ("wug", "shuffle", "shufle", "block “choice” › choice › shufle: is not a known"),
        ("wug", '"production"', '"choice"', "each block needs a name of its own"),
        ("wug", "participants = 4", 'counterbalance = ["choice", "x"]', "no block “x”"),
        ("wug", "participants = 4", "rules = { accuracy = 0.5 }", "rule on accuracy needs"),
        ("wug", "true", "true, play = true", "audio must be switched on"),
        ("artificial-grammar", '"voiceless"]', '"nasal"]', "“training”: .* no item .* “nasal”"),
        ("artificial-grammar", "only = { part", "only = { prat", "chosen by “prat”"),
        ("artificial-grammar", "repeat = 3", 'groups = ["z"]', "“z” is not among"),
        ("artificial-grammar", "repeat = 3", 'correct = "x"', "takes no answer"),
        ("artificial-grammar", '"after"', '"after"\nkind = "several"', "needs options"),
        ("syllable-count", '"one", son', '"1", son', "“test”: row 3 .* key “1”.*one, two"),
        ("syllable-count", "timing =", 'layout = "page"\ntiming =', "one trial at a time"),
        ("magnitude", 'reference = "poik", ', "", "“test” › magnitude › reference: is missing"),
        ("slider", "maximum = 100", "maximum = 0", ": slider: the minimum must be below"),
        ("slider", 'task = "slider"', 'task = "likert"', "settings “slider”"),
    ],
)
def test_bad_input_is_refused_with_its_block_and_row(name, old, new, message):
    with pytest.raises(UserError, match=message):
        build_lists(example(name, old, new))
