"""CPU time and memory of the quick model families, against uci-phonotactic-calculator.

    python -m benchmarks.models PATH/TO/uci-phonotactic-calculator

Install that package in an environment of its own. Every run is a new process that reads the
same two files, so nothing is cached. The items, and the words added to make the larger lexicon,
are simulated: the start of one bundled word joined to the end of another.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wordlikeness.models import registry
from wordlikeness.models.phonology.english import english_chart, english_lexicon
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon, Word

WORDS, ITEMS, ITEM_LENGTH, RUNS = 18_000, 96, 6, 3
ROOT = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float


def measure(command: Sequence[object], folder: Path) -> Cost:
    """The best of three runs."""
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    costs = []
    for _ in range(RUNS):
        arguments = [str(part) for part in command]
        process = subprocess.Popen(
            arguments, cwd=folder, env=environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"This failed: {' '.join(arguments)}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def spliced(words: Sequence[Word], generator: random.Random) -> Word:
    first, second = generator.choices(words, k=2)
    return first[: len(first) // 2] + second[len(second) // 2 :]


def write_lexicon(path: Path, size: int) -> Path:
    generator = random.Random(0)
    entries = generator.sample(english_lexicon().entries, WORDS)
    words = [entry.segments for entry in entries]
    with path.open("w", encoding="utf-8") as file:
        for i in range(size):
            word = words[i] if i < WORDS else spliced(words, generator)
            print(" ".join(word), entries[i % WORDS].frequency, sep=",", file=file)
    return path


def write_items(path: Path, size: int) -> Path:
    generator = random.Random(1)
    words = [word for word in english_lexicon().words if len(word) == ITEM_LENGTH]
    lines = (" ".join(spliced(words, generator)) + "\n" for _ in range(size))
    path.write_text("".join(lines), encoding="utf-8")
    return path


def score(lexicon: str, items: str, *names: str) -> None:
    """What each measured process does: read, train, predict and write."""
    with Path(lexicon).open(encoding="utf-8") as file:
        entries = [Entry("", tuple(said.split()), 1, float(n)) for said, n in csv.reader(file)]
    words = [tuple(line.split()) for line in Path(items).read_text("utf-8").splitlines()]
    result = registry.predict(Language(Lexicon(entries), english_chart()), words, names)
    csv.writer(sys.stdout).writerows(zip(*result.predictions.values(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("calculator", type=Path, help="the uci-phonotactic-calculator command")
    calculator = parser.parse_args().calculator.absolute()
    ours = [sys.executable, "-c", "import sys, benchmarks.models as b; b.score(*sys.argv[1:])"]
    quick, trigram = registry.model_names(slow=False), ["featural-trigram"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lexicons = {n: write_lexicon(folder / f"lexicon{n}.csv", n) for n in (WORDS, 10 * WORDS)}
        items = {n: write_items(folder / f"items{n}.csv", n) for n in (ITEMS, 10 * ITEMS)}
        print("| Run | Words | Items | CPU seconds | Ratio | MB |\n|---|--:|--:|--:|--:|--:|")

        def row(title: str, words: int, count: int, cost: Cost, ratio: str) -> None:
            figures = f"{cost.cpu_seconds:.2f} | {ratio} | {cost.megabytes:.0f}"
            print(f"| {title} | {words:,} | {count} | {figures} |", flush=True)

        files = [lexicons[WORDS], items[ITEMS]]
        theirs = measure([calculator, "--no-progress", *files, "scores.csv"], folder)
        row("UCI calculator, default scores", WORDS, ITEMS, theirs, "")
        for title, names in ((f"the {len(quick)} quick models", quick), (trigram[0], trigram)):
            base = measure([*ours, *files, *names], folder)
            row(title, WORDS, ITEMS, base, f"{base.cpu_seconds / theirs.cpu_seconds:.2f} of UCI")
            for words, count in ((10 * WORDS, ITEMS), (WORDS, 10 * ITEMS)):
                cost = measure([*ours, lexicons[words], items[count], *names], folder)
                row("the same", words, count, cost, f"{cost.cpu_seconds / base.cpu_seconds:.1f}×")


if __name__ == "__main__":
    main()
