"""Giving each onset some tails, as an integer program.

x[o,t] is 1 if onset o gets tail t. It is held at 0 for a real word or a dropped item. Each onset
gets the same number of tails, or all that it has left. The cost is the audit's flags plus its
unevenness, so the solver minimises just what the audit then reports.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp
from scipy.sparse import csr_array, eye_array, hstack, kron

from wordlikeness.design.attributes import find_attribute
from wordlikeness.design.definition import MAX_STIMULUS_LENGTH, Item, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.encoding import Floats, Ints
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.stimuli.audit import Finding, audit_items, even_share, list_shortcomings

MAX_CANDIDATES = 20_000
UNEQUAL_USE_COST = 1000  # for a tail's uneven use over all the items: before any flag
# A limit on work gives the same set on any machine. The one on time is only a last resort.
MAX_NODES, MAX_SECONDS = 200, 30

Part = tuple[Item, Word]  # an onset or a tail, and its segments


@dataclass(frozen=True)
class Construction:
    findings: list[Finding]
    proven_best: bool
    short_onsets: list[str]  # those left with fewer tails than were asked for

    @property
    def verdict(self) -> str:
        if self.short_onsets:
            return (
                "These onsets have fewer tails than you asked for, because the others make real "
                f"words or were dropped: {', '.join(self.short_onsets[:20])}. Add tails to mend it."
            )
        if not list_shortcomings(self.findings):
            return "Every demand is met."
        if self.proven_best:
            return "Not every demand can be met, and no other set falls short by less."
        return "Not every demand is met. This is the best set that the solver found in its time."


def audit_candidates(
    onsets: Sequence[Part], tails: Sequence[Part], language: Language, scale: str
) -> list[Finding]:
    """Every onset with every tail, onset by onset."""
    _check_parts(onsets, tails, language)
    items, words = [], []
    for onset, start in onsets:
        for tail, end in tails:
            parts = {"onset": onset.name.rstrip("-"), "tail": tail.name.lstrip("-")}
            attributes = parts | tail.attributes | onset.attributes
            name, said = parts["onset"] + parts["tail"], " ".join(start + end)
            if not 0 < len(name) <= MAX_STIMULUS_LENGTH or len(said) > 1000 or len(attributes) > 90:
                raise UserError(f"“{name[:40]}” is empty or too long, or has too many attributes.")
            word = start + end
            if language.orthography and not (onset.transcription or tail.transcription):
                # A letter's sound may depend on its neighbours, so a spelling is read as a whole.
                word, said = language.orthography.transcribe(name), ""
            items.append(Item(name=name, transcription=said, attributes=attributes))
            words.append(word)
    if twice := [name for name, n in Counter(nfc(item.name) for item in items).items() if n > 1]:
        raise UserError(f"“{twice[0]}” can be made in two ways. Spell its parts differently.")
    return [
        replace(found, item=_with_analysis_attributes(found))
        for found in audit_items(items, words, language, scale)
    ]


def construct(
    candidates: Sequence[Finding],
    each: int,
    dropped: Collection[str] = (),
    earlier: Collection[str] | None = None,
) -> Construction:
    """Give each onset `each` tails, among what `audit_candidates` gave and is not `dropped`.

    Of equally good sets it takes the nearest to `earlier`, which the researcher has already read
    through: by default, the set that is made when nothing is dropped.
    """
    tails = len({found.tail for found in candidates})
    if not 1 <= each <= tails:
        raise UserError(f"Each onset can have 1 to {tails} tails.")
    names = [nfc(found.item.name) for found in candidates]
    unwanted = set(map(nfc, dropped))
    if unknown := sorted(unwanted - set(names)):
        raise UserError(f"“{unknown[0][:40]}” cannot be dropped: no onset and tail spell it.")
    usable = np.array(
        [not (f.real_words or name in unwanted) for f, name in zip(candidates, names, strict=True)]
    )
    if not usable.any():
        raise UserError("Every onset with every tail is a real word, or was dropped.")
    tails_given = np.minimum(usable.reshape(-1, tails).sum(axis=1), each)
    cost, bounds, constraints = _build_program(candidates, usable, tails_given)
    best = _solve(cost, bounds, constraints)
    if best.x is None:
        raise UserError("No set was found in time. Try fewer onsets or fewer tails.")
    solution = best.x
    if unwanted:
        if earlier is None:
            earlier = [found.item.name for found in construct(candidates, each).findings]
        is_new = np.zeros(len(cost))
        is_new[: len(names)] = ~np.isin(names, [nfc(name) for name in earlier])
        as_good = LinearConstraint(cost, ub=round(best.fun))
        nearest = _solve(is_new, bounds, [*constraints, as_good])
        solution = solution if nearest.x is None else nearest.x
    chosen = [found for found, x in zip(candidates, solution, strict=False) if x > 0.5]
    # A spelled onset may sound different before each tail, so it goes by its spelling.
    onsets = [
        " ".join(found.onset) if found.item.transcription else found.item.attributes["onset"]
        for found in candidates[::tails]
    ]
    short = [onset for onset, given in zip(onsets, tails_given, strict=True) if given < each]
    return Construction(chosen, bool(best.success), short)


def _build_program(
    candidates: Sequence[Finding], usable: NDArray[np.bool_], tails_given: Ints
) -> tuple[Floats, Bounds, list[LinearConstraint]]:
    """After x come two slack variables for each level and tail: the uses too few, and too many."""
    tails = len(candidates) // len(tails_given)
    onsets = candidates[::tails]
    levels = list(dict.fromkeys(level for onset in onsets for level in onset.levels))
    has_onset = np.array([[level in onset.levels for onset in onsets] for level in levels], float)
    shares = np.array([even_share(int(uses), tails) for uses in has_onset @ tails_given])
    fewest, most = np.repeat(shares, tails, axis=0).T
    uses, cells = kron(csr_array(has_onset), eye_array(tails)), len(levels) * tails
    per_onset = kron(eye_array(len(onsets)), np.ones((1, tails)))
    slack_costs = np.repeat([UNEQUAL_USE_COST if f == "overall" else 1 for f, _ in levels], tails)
    return (
        np.concatenate([[found.cost for found in candidates], slack_costs, slack_costs]).astype(
            float
        ),
        Bounds(0, np.concatenate([usable, np.full(2 * cells, np.inf)])),
        [
            LinearConstraint(
                hstack([per_onset, csr_array((len(onsets), 2 * cells))]), tails_given, tails_given
            ),
            LinearConstraint(hstack([uses, eye_array(cells), -eye_array(cells)]), fewest, most),
        ],
    )


def _solve(cost: Floats, bounds: Bounds, constraints: list[LinearConstraint]) -> OptimizeResult:
    return milp(
        cost,
        integrality=np.ones(len(cost)),
        bounds=bounds,
        constraints=constraints,
        options={"node_limit": MAX_NODES, "time_limit": MAX_SECONDS, "mip_rel_gap": 0},
    )


def _check_parts(onsets: Sequence[Part], tails: Sequence[Part], language: Language) -> None:
    if len(onsets) * len(tails) > MAX_CANDIDATES:
        raise UserError(f"Onsets times tails can be at most {MAX_CANDIDATES:,}.")
    if not language.has_vowels:
        raise UserError("The lexicon has no vowels, or none that are known, so it has no tails.")
    for onset, word in onsets:
        if language.vowels.intersection(word):
            raise UserError(f"The onset “{onset.name}” has a vowel.")
    seen: dict[Word, str] = {}
    for tail, word in tails:
        if word[0] not in language.vowels:
            raise UserError(f"The tail “{tail.name}” must begin with a vowel.")
        if seen.setdefault(word, tail.name) != tail.name:
            raise UserError(f"The tails “{seen[word]}” and “{tail.name}” sound the same.")


def _with_analysis_attributes(found: Finding) -> Item:
    """With the attributes that the paper's analyses use."""
    attributes = dict(found.item.attributes)
    stated_class = find_attribute(attributes, "attestedness") or "attestedness"
    attributes[stated_class] = attributes.get(stated_class) or found.suggested_class
    if not find_attribute(attributes, "sonority"):
        attributes["sonority"] = "" if found.sonority is None else str(found.sonority)
    return found.item.model_copy(update={"attributes": attributes})
