"""Non-words of one shape, such as CVCVC, in any language.

Candidates are drawn so that segments follow one another as they do in the lexicon. They are then
taken one at a time: next is the one with the fewest flags, and the segments least used so far.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from wordlikeness.design.definition import Item, nfc
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.encoding import Floats
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.stimuli.audit import Finding, audit_items
from wordlikeness.stimuli.english_spelling import spell_english
from wordlikeness.stimuli.real_words import real_words_of

COUNT, SEED = 40, 1
MAX_COUNT, MAX_SLOTS = 500, 20
DRAWS_AN_ITEM, FEWEST_DRAWS = 10, 1000
UNSEEN_PAIR = 1e-6  # as a count: it is drawn only where the template leaves nothing else

Slot = frozenset[str]


@dataclass(frozen=True)
class Filling:
    findings: list[Finding]
    verdict: str


def fill_template(
    language: Language,
    template: str,
    *,
    count: int = COUNT,
    seed: int = SEED,
    dropped: Collection[str] = (),
    scale: str = "paper",
) -> Filling:
    """`count` spelled non-words. Dropping one brings in another and leaves the rest as they are."""
    if not 1 <= count <= MAX_COUNT or seed < 0:
        raise UserError(f"Ask for 1 to {MAX_COUNT} items, with a seed of 0 or more.")
    slots = _fix_stress(parse_template(template, language), language)
    words = _draw_words(slots, language, max(FEWEST_DRAWS, DRAWS_AN_ITEM * count), seed)
    unwanted = set(map(nfc, dropped))
    in_order = _spell_in_order(words, language, template.strip(), scale)
    findings = list(islice((f for f in in_order if nfc(f.item.name) not in unwanted), count))
    if not findings:
        raise UserError("Every word of this template is real, has no spelling, or was dropped.")
    verdict = f"Items made from the template: {len(findings):,}."
    if len(findings) < count:
        verdict += " The others that were drawn are real, have no spelling, or were dropped."
    if language.orthography is None and spell_english(words[0]):
        verdict += " English spellings are made by rule: check that each suggests its sounds."
    elif language.orthography is None:
        verdict += " The lexicon has no orthography, so the items are named by their segments."
    return Filling(findings, verdict)


def parse_template(template: str, language: Language) -> list[Slot]:
    """For each place, the segments of the lexicon that may fill it."""
    segments, text = frozenset(language.lexicon.segments), nfc(template)[:1000]
    named = {s: frozenset({s}) for s in segments}
    named |= {"C": segments - language.vowels, "V": segments & language.vowels}
    longest_first = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    slots = []
    for part in re.findall(rf"\[[^\]]*\]|\{{[^}}]*\}}|{longest_first}|[^\s.]", text):
        if len(part) > 1 and part[0] in "[{":
            slots.append(segments & _parse_choice(part, language))
        elif part in named:
            slots.append(named[part])
        else:
            raise UserError(
                f"In the template, “{part}” is not C, V, a class in [ ], a choice in {{ }} or a "
                "segment of the lexicon."
            )
        if not slots[-1]:
            raise UserError(f"In the template, no segment of the lexicon is {part[:40]}.")
    if not 1 <= len(slots) <= MAX_SLOTS:
        raise UserError(f"A template has 1 to {MAX_SLOTS} places, as in CVCVC.")
    return slots


def _parse_choice(part: str, language: Language) -> Slot:
    # Imported here because it loads scipy, which an audit need not pay for.
    from wordlikeness.models.families.learner.tiers import parse_tier

    encoding = language.encoding(syllabified=False)
    members = parse_tier(part.strip("{}"), encoding, "template's").members
    return frozenset(encoding.symbols[member] for member in members)


def _fix_stress(slots: list[Slot], language: Language) -> list[Slot]:
    """Keep to the lexicon's commonest pattern of stress, of those that the template allows."""

    def degree(vowel: str) -> tuple[bool, bool]:
        return vowel in language.stressed, vowel.endswith("2") or "ˌ" in vowel

    places = [place for place, slot in enumerate(slots) if slot <= language.vowels]
    allowed = [set(map(degree, slots[place])) for place in places]
    patterns = Counter(
        tuple(degree(segment) for segment in word if segment in language.vowels)
        for word in (language.lexicon.words if language.stressed else ())
    )
    for pattern, _ in patterns.most_common():
        if len(pattern) == len(places) and all(map(set.__contains__, allowed, pattern)):
            wanted = dict(zip(places, pattern, strict=True))
            return [
                frozenset(s for s in slot if place not in wanted or degree(s) == wanted[place])
                for place, slot in enumerate(slots)
            ]
    return slots


def _draw_words(slots: Sequence[Slot], language: Language, draws: int, seed: int) -> list[Word]:
    """Distinct words, by the lexicon's bigrams, given that they fit the slots."""
    encoding = language.encoding(syllabified=False)
    steps = encoding.ngram_counts(2) + UNSEEN_PAIR
    steps /= steps.sum(axis=1, keepdims=True)
    # onward[n][s]: the chance of ending the word as the template asks, with s in place n.
    onward: list[Floats] = []
    ending = steps[:, -1]
    for slot in reversed(slots):
        onward.insert(0, ending * np.isin(encoding.labels, list(slot)))
        ending = steps @ (onward[0] / onward[0].sum())
    random, drawn = np.random.default_rng(seed), [np.full(draws, encoding.boundary)]
    for chances in onward:
        running = np.cumsum(steps[drawn[-1]] * chances, axis=1)
        drawn.append((running > random.random((draws, 1)) * running[:, -1:]).argmax(axis=1))
    return list(
        dict.fromkeys(map(tuple, np.array(encoding.labels)[np.array(drawn[1:]).T].tolist()))
    )


def _spell_in_order(
    words: Sequence[Word], language: Language, template: str, scale: str
) -> Iterator[Finding]:
    """The best first. Spelling is slow, so a word is spelled only when its turn comes."""
    unspelled = [Item(name=" ".join(word)) for word in words]
    audited = audit_items(unspelled, words, language, scale)
    costs = np.array([np.inf if found.real_words else found.cost for found in audited], float)
    segments, names = np.array(words), set()
    while np.isfinite(costs[best := int(costs.argmin())]):
        costs[best], word = np.inf, words[best]
        if (name := _spell(word, language)) and name not in names:
            item = Item(name=name, transcription=" ".join(word), attributes={"template": template})
            if not real_words_of(language).matching(name, word):
                names.add(name)
                costs += (segments == segments[best]).mean(axis=1)
                yield replace(audited[best], item=item)


def _spell(word: Word, language: Language) -> str | None:
    if language.orthography:
        return language.spell(word)
    separator = " " if any(segment.isupper() for segment in word) else ""
    return spell_english(word) or separator.join(word)
