"""What might make an item stand out for a reason that the study is not about."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wordlikeness.design.attributes import attestedness_class, attribute_value
from wordlikeness.design.definition import Item
from wordlikeness.models.base import Progress, no_progress
from wordlikeness.models.families.neighbours import NeighbourIndex
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Word
from wordlikeness.models.phonology.syllabifier import Syllabifier
from wordlikeness.stimuli.real_words import real_words_of
from wordlikeness.stimuli.sonority import sonority_ranks, sonority_rise

MARGINAL_BELOW = 0.0005  # of the lexicon's words: fewer than 9 in 18,000
SHORTEST_EMBEDDED, LONGEST_EMBEDDED = 3, 30
FLAGS = {
    "real word": "Real words",
    "neighbours": "Items with more than one neighbour",
    "embedded word": "Items with a word inside them",
    "repeated consonant": "Items that repeat a consonant",
}
# Against 1 for a use of a tail beyond its even share. The paper ranks its demands in this order.
FLAG_COSTS = {"neighbours": 4, "repeated consonant": 3, "embedded word": 1}
FACTORS = ("overall", "class", "sonority", "onset segment")
COLUMNS = (
    *("item", "neighbours", "neighbour_words", "real_word", "embedded_words"),
    *("repeated_consonants", "onset", "onset_count", "suggested_class", "sonority"),
    *("tail", "flags"),
)


@dataclass(frozen=True)
class Finding:
    item: Item
    real_words: list[str]
    neighbours: int
    neighbour_words: list[str]
    embedded: list[str]
    repeated: list[str]
    onset: Word
    tail: Word
    onset_count: int
    suggested_class: str
    sonority: int | None

    @property
    def flags(self) -> list[str]:
        found = (self.real_words, self.neighbours > 1, self.embedded, self.repeated)
        return [flag for flag, holds in zip(FLAGS, found, strict=True) if holds]

    @property
    def cost(self) -> int:
        return sum(FLAG_COSTS.get(flag, 0) for flag in self.flags)

    @property
    def levels(self) -> list[tuple[str, str]]:
        """The groups over which tails should be spread. A class that the item states is kept."""
        stated = attribute_value(self.item, "attestedness")
        groups = [
            ("overall", ""),
            ("class", attestedness_class(stated) or stated or self.suggested_class),
        ]
        groups += [] if self.sonority is None else [("sonority", str(self.sonority))]
        return groups + [("onset segment", segment) for segment in dict.fromkeys(self.onset)]

    @property
    def row(self) -> list[object]:
        """In the order of `COLUMNS`."""
        words = map("; ".join, (self.neighbour_words, self.real_words, self.embedded))
        return [
            *(self.item.name, self.neighbours, *words, " ".join(self.repeated)),
            *(" ".join(self.onset), self.onset_count, self.suggested_class, self.sonority),
            *(" ".join(self.tail), "; ".join(self.flags)),
        ]


def audit_items(
    items: Sequence[Item],
    words: Sequence[Word],
    language: Language,
    scale: str = "paper",
    progress: Progress = no_progress,
) -> list[Finding]:
    index, sonority = NeighbourIndex(language.lexicon), sonority_ranks(language, scale)
    initial_onset = Syllabifier((), language.vowels).initial_onset
    real_words = real_words_of(language)
    rare = MARGINAL_BELOW * language.onset_counts.total()
    findings: list[Finding] = []
    for item, word in zip(items, words, strict=True):
        progress(len(findings) / len(items), "Auditing the items")
        onset, neighbours = initial_onset(word), index.neighbours(word)
        count = language.onset_counts[onset]
        consonants = Counter(segment for segment in word if segment not in language.vowels)
        findings.append(
            Finding(
                item,
                real_words.matching(item.text or item.name, word),
                sum(entry.count for entry in neighbours),
                _distinct_labels(neighbours),
                _distinct_labels(
                    entry for part in _substrings(word) for entry in index.homophones(part)
                ),
                [segment for segment, uses in consonants.items() if uses > 1],
                onset,
                word[len(onset) :],
                count,
                "unattested" if not count else "marginal" if count < rare else "attested",
                sonority_rise(onset, sonority),
            )
        )
    return findings


def count_tail_uses(findings: Sequence[Finding]) -> dict[tuple[str, str], Counter[Word]]:
    """For each level of each factor, how often each tail goes with it."""
    uses: dict[tuple[str, str], Counter[Word]] = {}
    for finding in findings:
        for level in finding.levels:
            uses.setdefault(level, Counter())[finding.tail] += 1
    return {level: uses[level] for level in sorted(uses, key=lambda x: (FACTORS.index(x[0]), x[1]))}


def count_uneven_uses(findings: Sequence[Finding]) -> dict[str, int]:
    """For each factor, how many uses of a tail lie above or below an even share of its level.

    With 12 marginal onsets, 2 tails each and 6 tails, the even share is 4. If it is not whole,
    both whole numbers beside it count as even.
    """
    tails = len({finding.tail for finding in findings})
    uneven = dict.fromkeys(FACTORS, 0)
    for (factor, _), counts in count_tail_uses(findings).items():
        low, high = even_share(counts.total(), tails)
        uneven[factor] += sum(max(low - n, n - high, 0) for n in counts.values())
        uneven[factor] += low * (tails - len(counts))
    return uneven


def even_share(uses: int, tails: int) -> tuple[int, int]:
    return uses // tails, -(-uses // tails)


def list_shortcomings(findings: Sequence[Finding]) -> list[str]:
    """A sentence for each demand that these items do not meet."""
    flagged = Counter(flag for finding in findings for flag in finding.flags)
    sentences = [
        f"{FLAGS[flag]}: {flagged[flag]:,} of {len(findings):,}." for flag in FLAGS if flagged[flag]
    ]
    if shares_tails(findings):
        sentences += [
            f"Tails are not {'equally used' if factor == 'overall' else f'even by {factor}'}: "
            f"{count:,} above or below an even share."
            for factor, count in count_uneven_uses(findings).items()
            if count
        ]
    return sentences


def shares_tails(findings: Sequence[Finding]) -> bool:
    """Whether the items are made of a few tails, so that their balance means something."""
    return 1 < len({finding.tail for finding in findings}) <= len(findings) / 2


def _substrings(word: Word) -> Iterable[Word]:
    for length in range(SHORTEST_EMBEDDED, min(len(word), LONGEST_EMBEDDED + 1)):
        yield from (word[start : start + length] for start in range(len(word) - length + 1))


def _distinct_labels(entries: Iterable[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.label for entry in entries))
