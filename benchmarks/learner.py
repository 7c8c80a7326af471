"""CPU time and memory of the Phonotactic Learner: python -m benchmarks.learner

Each row is a new process. The baseline is 100 constraints on 18,000 syllabified words of the
bundled lexicon. The larger lexicon and the larger inventory are simulated: by splicing words, and
by giving consonants one of five secondary articulations at random.
"""

import random
import resource
import subprocess
import sys
import time

from benchmarks.models import WORDS, spliced
from wordlikeness.models.families.learner.learning import learn
from wordlikeness.models.families.learner.settings import Settings
from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.english import english
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon

CASES = {
    "100 constraints": (1, 69, Settings(size=100)),
    "400 constraints": (1, 69, Settings(size=400)),
    "100, with complement classes": (1, 69, Settings(size=100, complements=True)),
    "100, ten times the lexicon": (10, 69, Settings(size=100)),
    "100, 150 segments": (1, 150, Settings(size=100)),
}
ARTICULATIONS = ("palatalised", "labialised", "velarised", "glottalised")


def language_with(times: int, segments: int) -> Language:
    generator, chart = random.Random(0), english().chart
    words = generator.sample(english().lexicon.words, WORDS)
    words += [spliced(words, generator) for _ in range(WORDS * (times - 1))]
    if segments > len(chart.segments):
        consonants = [s for s in chart.segments if s not in english().vowels]
        added = [(s, a) for a in ARTICULATIONS for s in consonants][
            : segments - len(chart.segments)
        ]
        rows = {s: [*row, *"0000"] for s, row in chart.rows.items()}
        forms = {segment: [segment] for segment in chart.segments}
        for segment, own in added:
            rows[segment + own] = [*chart.rows[segment], *("0+"[a == own] for a in ARTICULATIONS)]
            forms[segment].append(segment + own)
        chart = FeatureChart([*chart.features, *ARTICULATIONS], rows)
        words = [tuple(generator.choice(forms[segment]) for segment in word) for word in words]
    return Language(Lexicon(Entry("", word) for word in words), chart)


def run(title: str) -> None:
    times, segments, settings = CASES[title]
    language = language_with(times, segments)
    began = time.process_time()
    grammar = learn(language.encoding(syllabified=True), settings)
    assert len(grammar.constraints) == settings.size
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(time.process_time() - began, megabytes, len(grammar.encoding.classes))


def main() -> None:
    print("| Run | Classes | CPU seconds | Against the first | MB |\n|---|---|---|---|---|")
    baseline = 0.0
    for title in CASES:
        command = [sys.executable, "-m", "benchmarks.learner", title]
        seconds, megabytes, classes = map(float, subprocess.check_output(command).split())
        baseline = baseline or seconds
        cells = (
            f"{classes:,.0f}",
            f"{seconds:.1f}",
            f"{seconds / baseline:.1f}",
            f"{megabytes:.0f}",
        )
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    run(sys.argv[1]) if sys.argv[1:] else main()
