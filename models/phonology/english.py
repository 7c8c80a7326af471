"""The bundled English lexicon and ARPABET feature chart."""

import csv
from functools import cache
from pathlib import Path

from wordlikeness.models.phonology.chart import FeatureChart
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Entry, Lexicon

DATA = Path(__file__).resolve().parent.parent / "data"


def _rows(name: str) -> list[list[str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


@cache
def english_chart() -> FeatureChart:
    header, *rows = _rows("english_features.tsv")
    return FeatureChart(header[1:], {row[0]: row[1:] for row in rows}, "English (ARPABET)")


@cache
def english_chart_without_stress() -> FeatureChart:
    chart = english_chart()
    kept = [i for i, feature in enumerate(chart.features) if feature not in ("stress", "primary")]
    rows = {
        s.rstrip("1"): [row[i] for i in kept] for s, row in chart.rows.items() if s[-1] not in "02"
    }
    return FeatureChart([chart.features[i] for i in kept], rows, "English (ARPABET, no stress)")


@cache
def english_lexicon() -> Lexicon:
    entries = (
        Entry(word, tuple(transcription.split()), 1, float(frequency))
        for word, transcription, frequency in _rows("english_lexicon.tsv")[1:]
    )
    return Lexicon(entries, "English (bundled)")


@cache
def english() -> Language:
    """The default language."""
    return Language(english_lexicon(), english_chart())
