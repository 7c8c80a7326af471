from collections import Counter
from itertools import combinations, product

import pytest

from tests.models.languages import language
from wordlikeness.design.definition import Item
from wordlikeness.design.study_file import bundled_study
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.english import english
from wordlikeness.readers.segments import words_of
from wordlikeness.readers.words import read_word_list
from wordlikeness.stimuli.audit import FLAG_COSTS, audit_items, count_uneven_uses, list_shortcomings
from wordlikeness.stimuli.construct import audit_candidates, construct
from wordlikeness.stimuli.paper import paper_onsets_and_tails
from wordlikeness.stimuli.sonority import sonority_ranks, sonority_rise

TOY = language(("plat", 5000), "blit", "lat", "plam", "pat", "mit")
PAPER = bundled_study("daland2011-pairs").items


def parts(*words):
    return [(Item(name=word), tuple(word)) for word in words]


def audited(*words):
    return audit_items(*zip(*parts(*words), strict=True), TOY)


def names(findings):
    return {found.item.name for found in findings}


def cost(findings):
    flags = sum(FLAG_COSTS[flag] for found in findings for flag in found.flags)
    return flags + sum(count_uneven_uses(findings).values())


def test_an_audit_by_hand():
    plat, blat, lmitt = audited("plat", "blat", "lmitt")
    assert (plat.real_words, plat.embedded, plat.suggested_class) == (["plat"], ["lat"], "attested")
    assert sorted(plat.neighbour_words) == ["lat", "pat", "plam"] and plat.neighbours == 3
    assert (blat.neighbours, blat.onset_count, blat.suggested_class) == (5002, 1, "marginal")
    assert (lmitt.suggested_class, lmitt.sonority) == ("unattested", -1)
    assert lmitt.flags == ["embedded word", "repeated consonant"]


def test_unevenness_by_hand():
    # Both pl and lp keep to one tail: in each class, one use too many and one too few.
    findings = audited("plim", "plim", "lpam", "lpam")
    assert count_uneven_uses(findings) == {
        "overall": 0,
        "class": 4,
        "sonority": 4,
        "onset segment": 0,
    }


def test_the_papers_scale_gives_its_sonority_rises():
    findings = audit_items(PAPER, words_of(PAPER, english(), {}), english())
    assert [str(found.sonority) for found in findings] == [i.attributes["sonority"] for i in PAPER]


@pytest.mark.parametrize(("scale", "rise"), [("liquids", 2), ("fine", 3), ("R < Z", -1)])
def test_other_scales(scale, rise):
    assert sonority_rise(("Z", "R"), sonority_ranks(english(), scale)) == rise


def test_the_solver_finds_the_best_set_that_brute_force_does():
    candidates = audit_candidates(
        parts("bl", "lm", "tm", "mp"), parts("it", "ap", "ám"), TOY, "paper"
    )
    choices = [list(combinations(candidates[n : n + 3], 2)) for n in range(0, 12, 3)]
    sets = [[found for pair in choice for found in pair] for choice in product(*choices)]
    allowed = [
        s for s in sets if not count_uneven_uses(s)["overall"] and not any(f.real_words for f in s)
    ]
    made = construct(candidates, 2)
    assert made.findings in allowed and cost(made.findings) == min(map(cost, allowed)) > 0
    assert "no other set" in made.verdict and list_shortcomings(made.findings)


def test_a_real_word_is_not_chosen_even_to_use_tails_equally():
    candidates = audit_candidates(parts("pl", "l"), parts("at", "im"), TOY, "paper")
    assert names(construct(candidates, 1).findings) == {"plim", "lim"}
    assert construct(candidates, 2).short_onsets == ["p l", "l"]
    with pytest.raises(UserError, match="real word, or was dropped"):
        construct(candidates, 1, ["plim", "lim"])
    with pytest.raises(UserError, match="“plum” cannot be dropped"):
        construct(candidates, 1, ["plum"])


@pytest.fixture(scope="module")
def offered_by_the_paper():
    parts = zip(paper_onsets_and_tails(), ("onset", "tail"), strict=True)
    lists = (read_word_list(text.encode(), "f", called=part).items for text, part in parts)
    onsets, tails = (list(zip(x, words_of(x, english(), {}), strict=True)) for x in lists)
    return audit_candidates(onsets, tails, english(), "paper")


@pytest.mark.slow
def test_dropping_an_item_restores_the_balance_and_keeps_most_others(offered_by_the_paper):
    first = names(construct(offered_by_the_paper, 2).findings)
    second = construct(offered_by_the_paper, 2, [min(first)], first).findings
    assert min(first) not in names(second) and len(first & names(second)) >= 80
    assert set(Counter(found.tail for found in second).values()) == {16}


def test_the_papers_parts_make_a_set_at_least_as_good_as_its_own(offered_by_the_paper):
    ours = construct(offered_by_the_paper, 2).findings
    theirs = audit_items(PAPER, words_of(PAPER, english(), {}), english())
    assert set(Counter(found.onset for found in ours).values()) == {2} and len(ours) == 96
    assert set(Counter(found.tail for found in ours).values()) == {16}
    flags = [Counter(flag for found in s for flag in found.flags) for s in (ours, theirs)]
    assert flags[0] <= flags[1] and Counter(count_uneven_uses(ours)) <= Counter(
        count_uneven_uses(theirs)
    )


@pytest.mark.parametrize(
    ("onsets", "tails", "cause"), [(["pa"], ["at"], "has a vowel"), (["p"], ["ta"], "must begin")]
)
def test_parts_that_are_not_onsets_and_tails(onsets, tails, cause):
    with pytest.raises(UserError, match=cause):
        audit_candidates(parts(*onsets), parts(*tails), TOY, "paper")


def test_a_stated_class_is_kept_however_it_is_spelled():
    onset = Item(name="pl", attributes={"Attestedness": "Marginal"})
    (found,) = audit_candidates([(onset, ("p", "l"))], parts("im"), TOY, "paper")
    assert ("class", "marginal") in found.levels and "attestedness" not in found.item.attributes
