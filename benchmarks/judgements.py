"""Every bundled model against four sets of human judgements, as Markdown tables.

    python -m benchmarks.judgements DATA_FOLDER [--model M]...

docs/models.md lists the files that the folder must hold. Figures are Pearson's r. Nothing is
fitted to the judgements: each model sees only a lexicon and a chart.
"""

import argparse
import csv
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from models import registry
from models.phonology.chart import FeatureChart
from models.phonology.english import english
from models.phonology.language import Language
from models.phonology.lexicon import Entry, Lexicon, Word

SUBSETS = ("attested", "marginal", "unattested", "overall")
# The Turkish lexicon and chart come from different sources: each segment goes to its look-alike.
TURKISH_SEGMENTS = {"g": "ɡ", "t͡ʃ": "tʃ", "d͡ʒ": "dʒ", "ɫ": "l", "ɾ": "r"}

Predictions = Mapping[str, Sequence[float]]
Column = dict[str, str]


class Item(NamedTuple):
    segments: Word
    human: float
    subset: str


def rows(path: Path, delimiter: str = ",") -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file, delimiter=delimiter) if row]


def records(path: Path) -> list[dict[str, str]]:
    header, *body = rows(path)
    return [dict(zip(header, row, strict=True)) for row in body]


def chart(path: Path) -> FeatureChart:
    header, *body = rows(path, "\t")
    return FeatureChart(header[1:], {row[0]: row[1:] for row in body})


def english_language(data: Path, name: str) -> Language:
    body = rows(data / "english" / name, "\t")[1:]
    entries = (Entry(word, tuple(said.split()), 1, float(n)) for word, said, n in body)
    return Language(Lexicon(entries), chart(data / "english/features.tsv"))


def word_list(path: Path, features: Path, mapping: Mapping[str, str]) -> Language:
    words = (tuple(mapping.get(s, s) for s in row[0].split()) for row in rows(path))
    return Language(Lexicon(Entry("", word) for word in words), chart(features))


def scored_items(path: Path) -> list[Item]:
    return [
        Item(tuple(row["transcription"].split()), float(row["score"]), row.get("attestedness", ""))
        for row in records(path)
    ]


def turkish_items(folder: Path) -> list[Item]:
    ratings = defaultdict(list)
    for row in records(folder / "ratings.csv"):
        ratings[row["item"]].append(float(row["rating"]))
    return [
        Item(
            tuple(TURKISH_SEGMENTS.get(s, s) for s in row["transcription"].split()),
            fmean(ratings[row["item"]]),
            "",
        )
        for row in records(folder / "items.csv")
    ]


def figure(r: float) -> str:
    return f"{r:z.2f}".replace("0.", ".").replace("-", "−")


def correlation(predictions: Sequence[float], items: Sequence[Item], subset: str) -> str:
    pairs = [
        (prediction, item.human)
        for prediction, item in zip(predictions, items, strict=True)
        if subset in ("overall", item.subset)
    ]
    predicted, human = np.array(pairs).T
    if np.ptp(predicted) <= 1e-12 * np.abs(predicted).max():
        return "tied"
    return figure(np.corrcoef(predicted, human)[0, 1])


def column(predictions: Predictions, items: Sequence[Item], subsets: Sequence[str]) -> Column:
    return {
        name: " / ".join(correlation(values, items, subset) for subset in subsets)
        for name, values in predictions.items()
    }


def print_table(title: str, names: Sequence[str], columns: Mapping[str, Column]) -> None:
    print(f"### {title}\n\n| Model | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in names:
        print(f"| `{name}` | {' | '.join(cells.get(name, '') for cells in columns.values())} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of reference data")
    parser.add_argument("--model", action="append", help="only these models; the default is all")
    arguments = parser.parse_args()
    data, names = arguments.data, registry.resolve_names(arguments.model)
    chosen_settings: dict[str, Column] = {}
    trigram = [name for name in names if name.startswith("featural-trigram")]

    def predict(title: str, language: Language, items: Sequence[Item]) -> Predictions:
        print(f"{title}: {len(items)} items", file=sys.stderr)
        result = registry.predict(language, [item.segments for item in items], names)
        chosen_settings[title] = {
            name: " / ".join(f"{value:g}" for value in settings.values())
            for name, settings in result.provenance["settings"].items()
        }
        return result.predictions

    daland = scored_items(data / "daland2011/items.csv")
    monosyllables = scored_items(data / "english/albright_hayes2003.csv")
    published = {
        row["model"]: " / ".join(figure(float(row[subset])) for subset in SUBSETS)
        for row in records(data / "daland2011/table_v.csv")
    }
    celex = english_language(data, "lexicon_celex.tsv")
    lexicons = {"CELEX": celex, "Open": english_language(data, "lexicon_open.tsv")}
    on_daland, on_others = {"Published": published}, {}
    for title, language in (lexicons | {"Default": english()}).items():
        on_daland[title] = column(predict(title, language, daland), daland, SUBSETS)
        predictions = predict(title, language, monosyllables)
        on_others[f"A&H, {title}"] = column(predictions, monosyllables, ["overall"])

    onsets = word_list(data / "onsets/learning_data.txt", data / "onsets/features.txt", {})
    turkish = word_list(
        data / "turkish/lexicon.csv", data / "turkish/features.txt", TURKISH_SEGMENTS
    )
    for title, language, items in (
        ("Scholes", onsets, scored_items(data / "onsets/scholes1966.csv")),
        ("Turkish", turkish, turkish_items(data / "turkish")),
    ):
        on_others[title] = column(predict(title, language, items), items, ["overall"])

    print_table("Daland et al.: attested / marginal / unattested / overall", names, on_daland)
    if gnm := [name for name in names if name.startswith("gnm")]:
        words = [item.segments for item in daland]
        edged = registry.predict(celex, words, gnm, {"gnm": {"edge_cost": 1}}).predictions
        columns = {"Published": published, "CELEX, edge cost 1": column(edged, daland, SUBSETS)}
        print_table("The neighbourhood model with an edge cost of 1", gnm, columns)
    print_table("Albright & Hayes, Scholes and Turkish", names, on_others)
    if trigram:
        print_table("Settings chosen on held-out words: λ / ω / α", trigram, chosen_settings)


if __name__ == "__main__":
    main()
