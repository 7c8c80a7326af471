"""Giving each onset some tails, as an integer program.

x[o,t] is 1 if onset o gets tail t. Each onset gets the same number of tails, and the tails are used
equally often. The cost is the audit's flags plus its unevenness, so the solver minimises just what
the audit then reports.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, eye_array, hstack, kron

from wordlikeness.design.definition import MAX_STIMULUS_LENGTH, Item, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.stimuli.audit import Finding, audit, even_share, shortcomings

MAX_CANDIDATES = 20_000
# Against 1 for a use of a tail beyond its even share. The paper ranks its demands in this order.
FLAG_COSTS = {"real word": 1000, "neighbours": 4, "repeated consonant": 3, "embedded word": 1}
# A limit on work gives the same set on any machine. The one on time is only a last resort.
MAX_NODES, MAX_SECONDS = 200, 30

Part = tuple[Item, Word]  # an onset or a tail, and its segments


@dataclass(frozen=True)
class Construction:
    findings: list[Finding]
    proven_best: bool

    @property
    def verdict(self) -> str:
        if not shortcomings(self.findings):
            return "Every demand is met."
        if self.proven_best:
            return "Not every demand can be met, and no other set falls short by less."
        return "Not every demand is met. This is the best set that the solver found in its time."


def candidates(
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
            items.append(Item(name=name, transcription=said, attributes=attributes))
            words.append(start + end)
    if twice := [name for name, n in Counter(nfc(item.name) for item in items).items() if n > 1]:
        raise UserError(f"“{twice[0]}” can be made in two ways. Spell its parts differently.")
    return [
        replace(found, item=_described(found)) for found in audit(items, words, language, scale)
    ]


def construct(offered: Sequence[Finding], tails: int, each: int) -> Construction:
    """`offered` is what `candidates` gives for this many tails."""
    if not 1 <= each <= tails:
        raise UserError(f"Each onset can have 1 to {tails} tails.")
    onsets = offered[::tails]
    levels = list(dict.fromkeys(level for onset in onsets for level in onset.levels))
    inside = np.array([[level in onset.levels for onset in onsets] for level in levels], float)
    shares = np.array([even_share(each * int(n), tails) for n in inside.sum(axis=1)])
    low, high = np.repeat(shares, tails, axis=0).T

    # After x come two slack variables for each level and tail: the uses too few, and too many.
    uses, cells = kron(csr_array(inside), eye_array(tails)), len(levels) * tails
    per_onset = kron(eye_array(len(onsets)), np.ones((1, tails)))
    most_slack = np.repeat([0 if factor == "overall" else np.inf for factor, _ in levels], tails)
    cost = [sum(FLAG_COSTS[flag] for flag in found.flags) for found in offered]
    result = milp(
        np.concatenate([cost, np.ones(2 * cells)]),
        integrality=np.ones(len(offered) + 2 * cells),
        bounds=Bounds(0, np.concatenate([np.ones(len(offered)), most_slack, most_slack])),
        constraints=[
            LinearConstraint(hstack([per_onset, csr_array((len(onsets), 2 * cells))]), each, each),
            LinearConstraint(hstack([uses, eye_array(cells), -eye_array(cells)]), low, high),
        ],
        options={"node_limit": MAX_NODES, "time_limit": MAX_SECONDS, "mip_rel_gap": 0},
    )
    if result.x is None:
        raise UserError("No set was found in time. Try fewer onsets or fewer tails.")
    chosen = [found for found, x in zip(offered, result.x, strict=False) if x > 0.5]
    return Construction(chosen, bool(result.success))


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


def _described(found: Finding) -> Item:
    """With the attributes that the paper's analyses use."""
    attributes = dict(found.item.attributes)
    attributes["attestedness"] = attributes.get("attestedness") or found.suggested_class
    attributes.setdefault("sonority", "" if found.sonority is None else str(found.sonority))
    return found.item.model_copy(update={"attributes": attributes})
