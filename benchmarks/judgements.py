"""Every bundled model against four sets of human judgements, as Markdown tables.

    python -m benchmarks.judgements DATA_FOLDER [--model M]...

results/judgements.md has the tables, and lists the files that the folder must hold. Nothing is
fitted to the judgements: each model sees only a lexicon and a chart.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import mannwhitneyu

from wordlikeness.models import registry
from wordlikeness.models.phonology.english import english
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.readers.items import items_table, read_items
from wordlikeness.readers.language import read_language
from wordlikeness.readers.responses import read_responses, responses_table
from wordlikeness.readers.segments import words_of
from wordlikeness.readers.table import read_table

SUBSETS = ("attested", "marginal", "unattested", "overall")
# The Turkish lexicon and chart come from different sources: each segment goes to its look-alike.
TURKISH_SEGMENTS = {"g": "ɡ", "t͡ʃ": "tʃ", "d͡ʒ": "dʒ", "ɫ": "l", "ɾ": "r"}

Predictions = Mapping[str, Sequence[float]]
Column = dict[str, str]


class Item(NamedTuple):
    segments: Word
    human: float
    subset: str


def file(path: Path) -> tuple[bytes, str]:
    return path.read_bytes(), path.name


def english_language(data: Path, name: str) -> Language:
    return read_language(file(data / "english" / name), file(data / "english/features.tsv"))


def scored_items(path: Path, language: Language) -> list[Item]:
    table = items_table(*file(path))
    items = read_items(table)
    return [
        Item(word, score, item.attributes.get("attestedness", ""))
        for word, score, item in zip(
            words_of(items, language, {}), table.numbers("score"), items, strict=True
        )
    ]


def turkish_items(folder: Path, language: Language) -> list[Item]:
    items = read_items(items_table(*file(folder / "items.csv")))
    ratings = read_responses(responses_table(*file(folder / "ratings.csv")), items).frame
    means = ratings.groupby("item")["rating"].mean()
    words = words_of(items, language, TURKISH_SEGMENTS)
    return [Item(word, means[item.name], "") for word, item in zip(words, items, strict=True)]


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


def quechua_column(data: Path, names: Sequence[str]) -> Column:
    """The chance that a legal test word is scored above an illegal one."""
    folder = data / "quechua"
    language = read_language(file(folder / "learning_data.txt"), file(folder / "features.txt"))
    rows = [
        line.split("\t") for line in (folder / "testing_data.txt").read_text("utf-8").splitlines()
    ]
    legal = np.array([kind.strip() == "legal" for _, kind in rows])
    result = registry.predict(language, [tuple(word.split()) for word, _ in rows], names)
    areas = {}
    for name, values in result.predictions.items():
        above = mannwhitneyu(np.compress(legal, values), np.compress(~legal, values)).statistic
        areas[name] = f"{above / legal.sum() / (~legal).sum():.3f}".removeprefix("0")
    return areas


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
    trigram = [name for name in names if name.startswith("featural-trigram:")]

    def predict(title: str, language: Language, items: Sequence[Item]) -> Predictions:
        print(f"{title}: {len(items)} items", file=sys.stderr)
        result = registry.predict(language, [item.segments for item in items], names)
        chosen_settings[title] = {
            name: " / ".join(f"{value:g}" for value in settings.values())
            for name, settings in result.provenance["settings"].items()
            if name in trigram
        }
        return result.predictions

    daland = scored_items(data / "daland2011/items.csv", english())
    monosyllables = scored_items(data / "english/albright_hayes2003.csv", english())
    table_v = read_table(*file(data / "daland2011/table_v.csv"))
    published = {
        model: " / ".join(map(figure, cells))
        for model, *cells in zip(
            table_v.cells("model"), *map(table_v.numbers, SUBSETS), strict=True
        )
    }
    celex = english_language(data, "lexicon_celex.tsv")
    lexicons = {"CELEX": celex, "Open": english_language(data, "lexicon_open.tsv")}
    on_daland, on_others = {"Published": published}, {}
    for title, language in (lexicons | {"Default": english()}).items():
        on_daland[title] = column(predict(title, language, daland), daland, SUBSETS)
        predictions = predict(title, language, monosyllables)
        on_others[f"A&H, {title}"] = column(predictions, monosyllables, ["overall"])

    onsets = read_language(
        file(data / "onsets/learning_data.txt"), file(data / "onsets/features.txt")
    )
    turkish = read_language(
        file(data / "turkish/lexicon.csv"), file(data / "turkish/features.txt"), TURKISH_SEGMENTS
    )
    for title, language, items in (
        ("Scholes", onsets, scored_items(data / "onsets/scholes1966.csv", onsets)),
        ("Turkish", turkish, turkish_items(data / "turkish", turkish)),
    ):
        on_others[title] = column(predict(title, language, items), items, ["overall"])

    print_table("Daland et al.: attested / marginal / unattested / overall", names, on_daland)
    if gnm := [name for name in names if name.startswith("gnm")]:
        words = [item.segments for item in daland]
        edged = registry.predict(celex, words, gnm, {"gnm": {"edge_cost": 1}}).predictions
        columns = {"Published": published, "CELEX, edge cost 1": column(edged, daland, SUBSETS)}
        print_table("The neighbourhood model with an edge cost of 1", gnm, columns)
    print_table("Albright & Hayes, Scholes and Turkish", names, on_others)
    print_table("Quechua: legal against illegal words", names, {"AUC": quechua_column(data, names)})
    if trigram:
        print_table("Settings chosen on held-out words: λ / ω / α", trigram, chosen_settings)


if __name__ == "__main__":
    main()
